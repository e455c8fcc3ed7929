//! What `verify` prints: the solutions against the cases, and what it found.

use std::fmt::Write;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::explain;
use super::style::{self, BAD, BOLD, DIM, GOOD, WARN};
use crate::model::{CaseInfo, CaseResult, Report, Submission, Verdict};
use crate::text::{count, visible, visible_lines};

/// With more cases than this, a column stands for several.
const MOST_COLUMNS: usize = 60;
const COLUMNS_A_BLOCK: usize = 10;
const LINE_WIDTH: usize = 100;

pub fn table(report: &Report) -> String {
    let (cases, solutions) = (report.cases.len(), report.submissions.len());
    let mut text = format!("{BOLD}{}{BOLD:#}: ", visible(&report.problem));
    let _ = write!(text, "{}, {}", count(cases, "case"), count(solutions, "solution"));
    let limits = || report.submissions.iter().filter_map(|one| one.time_limit_ms);
    if let Some((least, most)) = limits().reduce(f64::min).zip(limits().reduce(f64::max)) {
        let [least, most] = [least, most].map(|ms| explain::number(ms / 1000.0));
        let range = if least == most { least } else { format!("{least} to {most}") };
        let _ = write!(text, ", time limit {range} s");
    }
    let _ = writeln!(text, " {DIM}(sandbox: {}){DIM:#}\n", report.sandbox);
    if solutions > 0 {
        let layout = ColumnLayout::of(&report.cases);
        text += &rows(report, &layout);
        let _ = writeln!(text, "\n{DIM}{}{DIM:#}", legend(report, &layout));
    }
    for finding in &report.findings {
        let (colour, kind) = if finding.fault { (BAD, "fault") } else { (WARN, "warning") };
        let message = visible_lines(&finding.message).replace('\n', "\n    ");
        let _ = writeln!(text, "{colour}{kind}:{colour:#} {message}");
    }
    text + &closing(report)
}

/// Blocks of columns, each column a range of cases.
struct ColumnLayout {
    blocks: Vec<Vec<Range<usize>>>,
    cases_a_column: usize,
}

impl ColumnLayout {
    fn of(cases: &[CaseInfo]) -> Self {
        let mut runs: Vec<usize> =
            cases.chunk_by(|a, b| a.group == b.group).map(<[_]>::len).collect();
        let mut names: Vec<_> = cases.iter().map(|case| &case.group).collect();
        names.sort();
        names.dedup();
        let by_group = (2..=MOST_COLUMNS / 4).contains(&runs.len()) && runs.len() == names.len();
        let cases_a_column = cases.len().div_ceil(MOST_COLUMNS).max(1);
        if !by_group {
            runs = cases.chunks(COLUMNS_A_BLOCK * cases_a_column).map(<[_]>::len).collect();
        }
        let mut end = 0;
        let block = |length: usize| {
            end += length;
            let starts = (end - length..end).step_by(cases_a_column);
            starts.map(|start| start..end.min(start + cases_a_column)).collect()
        };
        Self { blocks: runs.into_iter().map(block).collect(), cases_a_column }
    }

    /// The number of each block's first case, where there is room for it.
    fn ruler(&self) -> String {
        let (mut ruler, mut column) = (String::new(), 0);
        for block in &self.blocks {
            if column == 0 || ruler.len() < column {
                ruler = format!("{ruler:column$}{}", block[0].start + 1);
            }
            column += block.len() + 1;
        }
        ruler
    }
}

fn rows(report: &Report, layout: &ColumnLayout) -> String {
    let names: Vec<String> = report.submissions.iter().map(|one| visible(&one.name)).collect();
    let width = names.iter().map(|name| name.width()).max().unwrap_or(0).max("solution".len());
    let ruler = layout.ruler();
    let mut text = format!("{DIM}   {:width$}  got   score  slowest  {ruler}{DIM:#}\n", "solution");
    for (one, name) in report.submissions.iter().zip(&names) {
        let (tone, sign) = match one.as_expected {
            Some(true) => (GOOD, "ok"),
            Some(false) => (BAD.bold(), "!!"),
            None => (WARN, "??"),
        };
        let (padding, verdict) = (" ".repeat(width - name.width()), style::code(one.verdict, 4));
        let _ = write!(text, "{tone}{sign}{tone:#} {name}{padding}  {verdict}");
        let ran = one.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
        let Some(slowest) = ran.map(|case| case.cpu_ms).max_by(f64::total_cmp) else {
            let why = one.message.as_deref().unwrap_or(one.verdict.meaning());
            let _ = writeln!(text, "  {DIM}{}{DIM:#}", visible(why));
            continue;
        };
        let score = one.score.map_or("-".to_owned(), explain::percentage);
        let _ = writeln!(text, "  {score:>5}  {:>5.2} s  {}", slowest / 1000.0, cells(one, layout));
    }
    text
}

fn cells(solution: &Submission, layout: &ColumnLayout) -> String {
    let cell = |column: &Range<usize>| mark(solution.cases.get(column.clone()).unwrap_or(&[]));
    let blocks = layout.blocks.iter().map(|block| block.iter().map(cell).collect::<String>());
    blocks.collect::<Vec<String>>().join(" ")
}

fn mark(results: &[CaseResult]) -> String {
    let verdicts = || results.iter().map(|result| result.verdict);
    match verdicts().find(|verdict| verdict.is_failure()) {
        Some(failure) => {
            let colour = style::of_verdict(failure);
            format!("{colour}{}{colour:#}", &failure.code()[..1])
        }
        None if verdicts().any(|verdict| verdict == Verdict::Accepted) => {
            format!("{GOOD}.{GOOD:#}")
        }
        None => format!("{DIM}-{DIM:#}"),
    }
}

/// What the marks mean, and which case each number is: all of them, or each block's first.
fn legend(report: &Report, layout: &ColumnLayout) -> String {
    let mut text = ". accepted, - not run, a letter starts the verdict".to_owned();
    let numbers: Vec<usize> = match layout.cases_a_column {
        1 => (0..report.cases.len()).collect(),
        several => {
            let _ = write!(text, "; a column shows the first failure in {several} cases");
            layout.blocks.iter().map(|block| block[0].start).collect()
        }
    };
    let mut used = LINE_WIDTH;
    for index in numbers {
        let entry = format!("{} {}", index + 1, visible(&report.cases[index].name));
        let fits = used + 2 + entry.width() <= LINE_WIDTH;
        used = entry.width() + if fits { used + 2 } else { 0 };
        let _ = write!(text, "{}{entry}", if fits { "  " } else { "\n" });
    }
    text + "\n"
}

fn closing(report: &Report) -> String {
    let faults = report.findings.iter().filter(|finding| finding.fault).count();
    let warnings = report.findings.len() - faults;
    let expected = report.submissions.iter().filter(|one| one.as_expected == Some(true)).count();
    let (colour, result) = match faults {
        0 if report.error.is_some() => (WARN.bold(), "Not verified".to_owned()),
        0 => (GOOD.bold(), "Verified".to_owned()),
        _ if report.error.is_some() => {
            (BAD.bold(), format!("Not verified, {}", count(faults, "fault")))
        }
        _ => (BAD.bold(), count(faults, "fault")),
    };
    let solutions = count(report.submissions.len(), "solution");
    let mut text = format!("{colour}{result}{colour:#}: {expected} of {solutions} as expected");
    if warnings > 0 {
        let _ = write!(text, ", {}", count(warnings, "warning"));
    }
    text + "\n"
}
