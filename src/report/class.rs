//! A class on the terminal: a line a student, and what the teacher should look at.

use std::collections::BTreeMap;
use std::fmt::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::style::{self, BOLD, DIM, WARN};
use super::{explain, mark};
use crate::model::{Report, Submission, Verdict};
use crate::text::{count, some_of, visible};

const WIDEST_NAME: usize = 32;
const WIDEST_NOTE: usize = 56;
const MOST_NAMED: usize = 20;

pub fn table(report: &Report) -> String {
    let name = |one: &Submission| cut(&explain::who(one), WIDEST_NAME);
    let widest = report.submissions.iter().map(|one| name(one).width()).max();
    let width = widest.unwrap_or_default().max("student".len());
    let problems = report.submissions.first().map_or(&[][..], |one| &one.problems);
    let titles =
        Vec::from_iter(problems.iter().map(|it| cut(&visible(&it.result.name), WIDEST_NAME)));
    let of_problems = String::from_iter(titles.iter().map(|title| format!("  {title:>5}")));
    let mut table =
        format!("{BOLD}{:width$}  score  verdict  passed{of_problems}{BOLD:#}\n", "student");
    for one in &report.submissions {
        let (name, verdict) = (name(one), style::code(one.verdict, 7));
        let padding = " ".repeat(width - name.width());
        let score = one.score.map_or("-".to_owned(), explain::percentage);
        let passed = format!("{}/{}", one.passed(), one.cases.len());
        let _ = write!(table, "{name}{padding}  {score:>5}  {verdict}  {passed:>6}");
        for (problem, title) in one.problems.iter().zip(&titles) {
            let points = problem.points().map_or("-".to_owned(), explain::number);
            let _ = write!(table, "  {points:>0$}", title.width().max(5));
        }
        table.extend(mark::labels(one).iter().map(|label| format!("  {WARN}{label}{WARN:#}")));
        if let Some(note) = explain::first_fault(report, one) {
            let _ = write!(table, "  {DIM}{}{DIM:#}", cut(&note, WIDEST_NOTE));
        }
        table.push('\n');
    }
    format!("{table}\n{}", closing(report))
}

fn closing(report: &Report) -> String {
    let students = &report.submissions;
    let scores: Vec<f64> = students.iter().filter_map(|one| one.score).collect();
    let mut text = format!("{BOLD}{}{BOLD:#}", count(students.len(), "student"));
    if let Some(shard) = &report.shard {
        let _ = write!(text, " in shard {}/{}", shard.index, shard.count);
    }
    let _ = write!(text, " on {}", visible(&report.problem));
    if !scores.is_empty() {
        let mean = explain::percentage(scores.iter().sum::<f64>() / scores.len() as f64);
        let accepted = students.iter().filter(|one| one.verdict == Verdict::Accepted).count();
        let _ = write!(text, ": {accepted} accepted, mean score {mean}");
    }
    let _ = writeln!(text, " {DIM}(sandbox: {}){DIM:#}", report.sandbox);
    let mut name_those = |title: &str, chosen: fn(&Submission) -> bool| {
        let names: Vec<String> =
            students.iter().filter(|one| chosen(one)).map(explain::who).collect();
        if !names.is_empty() {
            let _ = writeln!(text, "{WARN}{title}:{WARN:#} {}", some_of(&names, MOST_NAMED));
        }
    };
    name_those("Passed every case, and still wrong", Submission::is_wrong_despite_passing);
    name_those(
        "Zero that rests on our choice among their files; look at these",
        Submission::has_zero_by_our_choice,
    );
    name_those("Files that fit no problem for certain; their feedback names them", |one| {
        !one.problems.is_empty() && one.reading.disputable && !one.has_zero_by_our_choice()
    });
    name_those("Not judged, so left blank", |one| one.score.is_none());
    for problem in built_by_nobody(report) {
        let advice = "if the fault may be in the problem, give it a `reference` and run `verify`";
        let _ =
            writeln!(text, "{WARN}Nobody's work on {} built:{WARN:#} {advice}", visible(problem));
    }
    text
}

/// The problems on which several students handed something in, and each got a `CE`.
fn built_by_nobody(report: &Report) -> impl Iterator<Item = &str> {
    let mut verdicts = BTreeMap::<&str, Vec<Verdict>>::new();
    for one in &report.submissions {
        for result in one.programs().filter(|result| !result.missing) {
            let problem = if one.problems.is_empty() { &report.problem } else { &result.name };
            verdicts.entry(problem).or_default().push(result.verdict);
        }
    }
    verdicts.retain(|_, all| all.len() > 1 && all.iter().all(|it| *it == Verdict::CompileError));
    verdicts.into_keys()
}

/// Cuts `text` to at most `most` columns.
fn cut(text: &str, most: usize) -> String {
    if text.width() <= most {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or_default();
        used < most
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
