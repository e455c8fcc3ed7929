//! What `stress` prints at its end.

use std::fmt::Write;

use super::beam;
use super::style::{self, DIM, GOOD, HINT};
use super::terminal::{self, INDENT};
use crate::model::{Bytes, Counterexample, Search, ShrinkingEnd, Verdict};
use crate::text::{count, excerpt, visible};

/// A longer or wider input is cut short, and not drawn.
const MOST_LINES: usize = 24;
const MOST_WIDTH: usize = 100;

pub fn none_found(search: &Search) -> String {
    let (good, runs) = (GOOD.bold(), count(search.runs as usize, "run"));
    let distinct = search.distinct_inputs.map(|inputs| count(inputs as usize, "distinct input"));
    let distinct = distinct.map(|inputs| format!(", on {inputs}")).unwrap_or_default();
    let unchecked = search.unchecked().map(|note| format!("; {note}")).unwrap_or_default();
    format!(
        "{good}AC{good:#}   no failure in {runs} {DIM}(sizes up to {}, seed {}){DIM:#}{distinct}{unchecked}\n",
        search.largest_size, search.seed
    )
}

/// Describes the input that a search found. `retest` is the command that runs the saved case.
pub fn found(search: &Search, found: &Counterexample, retest: Option<&str>) -> String {
    let (result, verdict) = (&found.result, found.result.verdict);
    let message = visible(result.message.as_deref().unwrap_or(verdict.meaning()));
    let mut text = format!("{} {message}\n", style::code(verdict, 4));
    let input = excerpt(found.input.as_bytes(), MOST_LINES, MOST_WIDTH);
    text += &terminal::block("input", &input);
    let has_diff = result.detail.as_ref().is_some_and(|detail| !detail.diff.is_empty());
    if !has_diff && !found.expected.is_empty() {
        let title = if verdict == Verdict::WrongAnswer { "a right answer" } else { "expected" };
        text += &terminal::block(title, &excerpt(found.expected.as_bytes(), 6, MOST_WIDTH));
    }
    text.extend(result.detail.as_deref().map(terminal::detail));
    for picture in found.beams.iter().filter(|_| !input.contains('…')).map(beam::draw) {
        let (caption, grid) = picture.split_once('\n').unwrap_or((&picture, ""));
        let _ = writeln!(text, "{INDENT}{caption}\n");
        for line in grid.lines().chain([""]) {
            let _ = writeln!(text, "{}", format!("{INDENT}    {line}").trim_end());
        }
    }
    if !text.ends_with("\n\n") {
        text.push('\n');
    }
    let _ =
        writeln!(text, "found in run {} of --seed {}{}", search.runs, search.seed, story(found));
    if let Some(advice) = advice(found.shrinking.end) {
        let _ = writeln!(text, "{HINT}hint:{HINT:#} {advice}");
    }
    if let Some(saved) = &found.saved {
        let _ = writeln!(text, "saved as {}", visible(saved));
    }
    text.extend(retest.map(|retest| format!("{DIM}repeat:{DIM:#} {}\n", visible(retest))));
    text
}

fn story(found: &Counterexample) -> String {
    let (from, to) = (Bytes(found.shrinking.from_bytes), Bytes(found.shrinking.to_bytes));
    if to < from { format!(", and shrunk from {from} to {to}") } else { String::new() }
}

fn advice(end: ShrinkingEnd) -> Option<&'static str> {
    match end {
        ShrinkingEnd::Finished => None,
        ShrinkingEnd::NoValidator => Some(
            "this is the generator's own input; with --input or --validator it can be cut down further",
        ),
        ShrinkingEnd::OutOfTime => Some("a longer --shrink-time may make it smaller"),
        ShrinkingEnd::Interrupted => Some("this is the smallest so far; shrinking was interrupted"),
    }
}
