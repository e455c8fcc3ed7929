//! What `test` prints: a line a case, the story of each failure, and a summary.

use std::fmt::Write;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::style::{self, BAD, BOLD, DIM, GOOD, HINT};
use crate::model::{
    CaseInfo, CaseResult, Detail, DiffLine, Limits, SandboxLevel, Side, Speaker, Submission,
    Verdict,
};
use crate::text::{self, visible, visible_lines};

pub const INDENT: &str = "     ";
const SMALL_INPUT_LINES: usize = 16;
const SMALL_INPUT_WIDTH: usize = 100;

pub fn heading(problem: &str, submission: &str, sandbox: SandboxLevel, limits: &Limits) -> String {
    let (submission, problem, seconds) =
        (visible(submission), visible(problem), limits.cpu.as_millis() as f64 / 1000.0);
    format!(
        "{BOLD}{submission}{BOLD:#} on {problem} {DIM}({seconds} s, {}, sandbox {sandbox}){DIM:#}\n\n",
        limits.memory
    )
}

pub fn case_line(result: &CaseResult, name_width: usize) -> String {
    let name = visible(&result.name);
    let mut line = format!("{} {name}", style::code(result.verdict, 4));
    let padding = name_width.saturating_sub(name.width());
    if result.wall_ms > 0.0 {
        let (cpu, memory) = (time(result.cpu_ms), memory(result.memory_kb));
        let _ = write!(line, "{:padding$} {DIM}{cpu:>9} {memory:>10}{DIM:#}", "");
    } else if result.hidden && result.verdict != Verdict::Skipped {
        let _ = write!(line, "{:padding$} {DIM}{:>9}{DIM:#}", "", "hidden");
    }
    if let Some(message) = &result.message {
        let _ = write!(line, "  {}", visible(message));
    }
    line + "\n"
}

fn time(milliseconds: f64) -> String {
    if milliseconds < 1000.0 {
        format!("{milliseconds:.1} ms")
    } else {
        format!("{:.2} s", milliseconds / 1000.0)
    }
}

fn memory(kib: u64) -> String {
    format!("{:.1} MiB", kib as f64 / 1024.0)
}

/// What goes under a failed case's line.
pub fn failure(result: &CaseResult, info: &CaseInfo, repeat: &str) -> String {
    let is_small = |input: &&String| {
        (1..=SMALL_INPUT_LINES).contains(&input.lines().count())
            && input.lines().all(|line| line.len() <= SMALL_INPUT_WIDTH)
    };
    let input = info.input.as_ref().filter(is_small).map(|input| block("input", input));
    let text = String::from_iter(input.into_iter().chain(result.detail.as_deref().map(detail)));
    format!("{text}{INDENT}{DIM}repeat:{DIM:#} {}\n\n", visible(repeat))
}

pub fn detail(detail: &Detail) -> String {
    let mut text = String::from_iter(detail.command.as_deref().map(|line| block("command", line)));
    text += &diff(&detail.diff);
    if !detail.exchange.is_empty() {
        let _ = writeln!(text, "{INDENT}{DIM}exchange (< interactor, > candidate){DIM:#}");
    }
    for turn in &detail.exchange {
        let (mark, colour) =
            if turn.from == Speaker::Interactor { ('<', HINT) } else { ('>', Style::new()) };
        let _ = writeln!(text, "{INDENT}  {colour}{mark} {}{colour:#}", visible(&turn.text));
    }
    let title = |output: &str| if output.is_empty() { "no output" } else { "output" };
    text.extend(detail.output.as_deref().map(|output| block(title(output), output)));
    text.extend(detail.test.as_deref().map(|said| block("test", said)));
    text.extend(detail.checker.as_deref().map(|said| block("checker", said)));
    text.extend(detail.stderr.as_deref().map(|stderr| block("stderr", stderr)));
    let hint = detail.hint.as_deref().map(visible);
    text.extend(hint.map(|hint| format!("{INDENT}{HINT}hint:{HINT:#} {hint}\n")));
    text
}

/// Sets someone else's text under a title, behind a bar that the text cannot leave.
pub fn block(title: &str, body: &str) -> String {
    let mut text = format!("{INDENT}{DIM}{title}{DIM:#}\n");
    for line in visible_lines(body).lines() {
        let _ = writeln!(text, "{INDENT}  {DIM}│{DIM:#} {line}");
    }
    text
}

fn diff(lines: &[DiffLine]) -> String {
    let Some(width) = lines.iter().map(|line| line.line.to_string().len()).max() else {
        return String::new();
    };
    let mut text =
        format!("{INDENT}{DIM}diff{DIM:#} {GOOD}- expected{GOOD:#} {BAD}+ actual{BAD:#}\n");
    for line in lines {
        let (mark, colour) = match line.side {
            Side::Expected => ('-', GOOD),
            Side::Actual => ('+', BAD),
            Side::Both => (' ', Style::new()),
            Side::Note => (' ', DIM),
        };
        let number = if line.side == Side::Note { String::new() } else { line.line.to_string() };
        let shown = format!("{colour}{mark} {}{colour:#}", visible(&line.text));
        let _ = writeln!(text, "{INDENT}  {DIM}{number:>width$} │{DIM:#} {shown}");
    }
    text
}

/// Why no case ran, with what the compiler said.
pub fn rejection(submission: &Submission) -> String {
    let (verdict, name) = (style::code(submission.verdict, 4), visible(&submission.name));
    let reason = visible(submission.message.as_deref().unwrap_or_default());
    let output = submission.compiler_message.as_deref().map(|output| block("compiler", output));
    format!("{verdict} {name}: {reason}\n{}", output.unwrap_or_default())
}

pub fn summary(submission: &Submission) -> String {
    let mut text = String::new();
    for group in &submission.groups {
        let verdict = style::code(group.verdict, 4);
        let most = group.max_points.map(|most| format!(" of {most}")).unwrap_or_default();
        let (name, points) = (visible(&group.name), (group.points * 100.0).round() / 100.0);
        text += &format!("{verdict} group {name}: {points}{most} points\n");
    }
    let cases = &submission.cases;
    let (meaning, all) = (submission.verdict.meaning(), text::count(cases.len(), "case"));
    let (verdict, passed) = (style::code(submission.verdict, 0), submission.passed());
    let _ = write!(text, "{verdict} ({meaning}): {passed} of {all} passed");
    let skipped = cases.iter().filter(|case| case.verdict == Verdict::Skipped).count();
    text.extend((skipped > 0).then(|| format!(", {skipped} not run")));
    let partial = submission.score.filter(|&score| score < 100.0);
    text.extend(partial.map(|score| format!(", score {:.1}%", score.min(99.9))));
    if let Some(slowest) =
        cases.iter().map(|case| case.cpu_ms).reduce(f64::max).filter(|&slowest| slowest > 0.0)
    {
        let largest = cases.iter().map(|case| case.memory_kb).max().unwrap_or_default();
        let _ = write!(text, " {DIM}(at most {}, {}){DIM:#}", time(slowest), memory(largest));
    }
    text + "\n"
}
