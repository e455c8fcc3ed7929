//! A test's record, as a verdict and an explanation.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::xml::{TestOutcome, TestRecord};
use crate::model::{CaseResult, Detail, Verdict, milliseconds};
use crate::text;

const MOST_LINES: usize = 20;
const MOST_PLACES: usize = 4;
const WIDTH: usize = 200;

/// A line of a trace that names a place, as pytest and the JVM write it.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:([^\s/.][^\s]*\.py:\d+):|\s+at [^\s/]+\((\w+\.\w+:\d+)\)$)")
        .expect("a valid pattern")
});

/// Only the message and the places are kept. The rest of a trace quotes the teacher's code.
pub fn describe(record: &TestRecord, result: &mut CaseResult) {
    (result.cpu_ms, result.wall_ms) = (milliseconds(record.time), milliseconds(record.time));
    let (headline, whole) = message(record);
    let (verdict, headline) = match record.outcome {
        TestOutcome::Passed => return,
        TestOutcome::Skipped => (Verdict::WrongAnswer, format!("skipped: {headline}")),
        TestOutcome::Failed if !is_exception(&headline) => (Verdict::WrongAnswer, headline),
        TestOutcome::Failed | TestOutcome::Error => (Verdict::RuntimeError, headline),
    };
    let mut lines = Vec::from_iter(
        (whole.lines().count() > 1 || whole.len() > WIDTH)
            .then(|| text::excerpt(whole.as_bytes(), MOST_LINES, 2 * WIDTH)),
    );
    lines.extend(places(&record.trace).map(|place| format!("at {place}")));
    result.verdict = verdict;
    result.message = Some(text::excerpt(headline.as_bytes(), 1, WIDTH));
    let test = (!lines.is_empty()).then(|| lines.join("\n"));
    result.detail = test.is_some().then(|| Box::new(Detail { test, ..Detail::default() }));
}

/// The line that says most, and all of the message.
fn message(record: &TestRecord) -> (String, String) {
    let marked = Vec::from_iter(record.trace.lines().filter_map(|line| line.strip_prefix("E   ")));
    if let (Some(last), "collection failure") = (marked.last(), &*record.message) {
        return (last.trim().to_owned(), marked.join("\n"));
    }
    let before_frames = record.trace.trim().split("\n\tat ").next().unwrap_or_default();
    let texts = [record.message.trim(), before_frames];
    let whole = texts.into_iter().find(|text| !text.is_empty()).unwrap_or("it gave no reason");
    (whole.lines().next().unwrap_or_default().to_owned(), whole.to_owned())
}

/// pytest calls any exception in a test a failure, as if an assertion had thrown it.
fn is_exception(headline: &str) -> bool {
    let kind = headline.split(':').next().unwrap_or_default();
    (kind.ends_with("Error") || kind.ends_with("Exception"))
        && !kind.contains([' ', '\''])
        && !kind.contains("Assert")
}

fn places(trace: &str) -> impl Iterator<Item = String> {
    let is_own = |line: &&str| {
        line.len() <= 2 * WIDTH && !["at org.junit.", "at java."].iter().any(|it| line.contains(it))
    };
    let found = trace.lines().filter(is_own).filter_map(|line| PLACE.captures(line));
    let places =
        found.filter_map(|found| Some(text::visible(found.get(1).or(found.get(2))?.as_str())));
    places.take(MOST_PLACES)
}
