//! GitHub Actions: annotations for the log, and Markdown for the job's summary.

use std::path::Path;

use super::checks::{self, CiCheck, Status};
use super::{explain, mark};
use crate::model::{CommandName, Report, Submission};
use crate::text::{Medium, break_markers, count, shorten, visible};

/// GitHub shows ten of a kind for a step, and cuts each at 4,096 characters.
const MOST_ANNOTATIONS: usize = 10;
const LONGEST_ANNOTATION: usize = 4000;
/// GitHub drops a step's summary whole at 1 MiB, and one step may run several commands.
const LARGEST_SUMMARY: usize = 200 << 10;
const MOST_EXPLAINED: usize = 10;

/// The report's errors and warnings as GitHub's workflow commands, a line each.
pub fn annotations(report: &Report) -> String {
    let (warnings, errors): (Vec<_>, Vec<_>) =
        troubles(report).partition(|(_, check)| check.status == Status::Warning);
    let lines = |kind: &str, troubles: &[(Option<&Submission>, CiCheck)]| -> String {
        let shown = troubles.iter().take(MOST_ANNOTATIONS);
        shown.map(|(submission, check)| annotation(report, kind, *submission, check)).collect()
    };
    lines("error", &errors) + &lines("warning", &warnings)
}

/// What needs the reader's attention. In a class, a student's failure is a mark and not a trouble.
fn troubles(report: &Report) -> impl Iterator<Item = (Option<&Submission>, CiCheck)> {
    let of_run = checks::of_run(report).into_iter();
    let of_run = of_run.filter(|check| check.is_bad() || check.status == Status::Warning);
    let of_submissions = report.submissions.iter().flat_map(move |submission| {
        let matters = move |check: &CiCheck| match report.command {
            CommandName::Grade => check.status == Status::Error,
            _ => check.is_bad(),
        };
        let checks = checks::of_submission(report, submission).into_iter();
        checks.filter(matters).map(move |check| (Some(submission), check))
    });
    of_run.map(|check| (None, check)).chain(of_submissions)
}

fn title(submission: Option<&Submission>, check: &CiCheck) -> String {
    let who = submission.map_or("gradelight".to_owned(), explain::who);
    let verdict = check.verdict.map_or(String::new(), |verdict| format!(": {verdict}"));
    format!("{who}, {}{verdict}", check.name)
}

fn annotation(
    report: &Report,
    kind: &str,
    submission: Option<&Submission>,
    check: &CiCheck,
) -> String {
    let data = |text: &str| {
        let text = break_markers(text, Medium::Log);
        text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut properties = Vec::new();
    // A student's path is inside the submissions, not the repository.
    if let Some(submission) = submission.filter(|_| report.command != CommandName::Grade)
        && let Some(path) = &submission.path
    {
        properties.push(format!("file={}", property(&visible(path.trim_start_matches("./")))));
        properties.extend(failing_line(submission, path).map(|line| format!("line={line}")));
    }
    properties.push(format!("title={}", property(&title(submission, check))));
    let message = shorten(&check.full_text(), LONGEST_ANNOTATION);
    format!("::{kind} {}::{}\n", properties.join(","), data(&message))
}

/// The line of a compiler's first `FILE:LINE:` that is an error in the candidate's own file.
fn failing_line(submission: &Submission, path: &str) -> Option<u32> {
    let file = format!("{}:", Path::new(path).file_name()?.to_str()?);
    let lines = submission.compiler_message.as_ref()?.lines();
    let mut errors = lines.filter(|line| line.contains("error") || line.contains("-->"));
    errors.find_map(|line| line.split_once(&file)?.1.split(':').next()?.parse().ok())
}

pub fn summary(report: &Report) -> String {
    let troubles: Vec<_> = troubles(report).take(1000).collect();
    let has = |status| troubles.iter().any(|(_, check)| check.status == status);
    let outcome = match report.command {
        _ if has(Status::Error) => "⚠️ could not judge".to_owned(),
        _ if has(Status::Failed) => "❌ failed".to_owned(),
        CommandName::Grade => format!("✅ graded {}", count(report.submissions.len(), "student")),
        _ => "✅ passed".to_owned(),
    };
    let shard =
        report.shard.as_ref().map(|shard| format!(", shard {}/{}", shard.index, shard.count));
    let (problem, shard) = (markdown(&report.problem), shard.unwrap_or_default());
    let mut pieces = vec![format!("### gradelight, {problem}{shard}: {outcome}\n\n")];
    if !report.submissions.is_empty() {
        pieces.push(format!("Sandbox: {}\n\n", report.sandbox));
    }
    if let (CommandName::Test, [submission]) = (report.command, report.submissions.as_slice()) {
        let standing = format!("{}: {}", explain::who(submission), explain::standing(submission));
        pieces.push(format!("{}\n\n", markdown(&standing)));
        let sum = mark::sum(submission);
        pieces.extend((!sum.is_empty()).then(|| fenced(&sum.join("\n")) + "\n"));
    }
    for (submission, check) in troubles.iter().take(MOST_EXPLAINED) {
        let text = fenced(&shorten(&check.full_text(), LONGEST_ANNOTATION));
        pieces.push(format!("**{}**\n\n{text}\n", markdown(&title(*submission, check))));
    }
    pieces.extend(table(report));
    let mut summary = String::new();
    for piece in pieces {
        if summary.len() + piece.len() > LARGEST_SUMMARY {
            return summary
                + "\nThe rest is too long for a summary. The JSON report has it all.\n\n";
        }
        summary.push_str(&piece);
    }
    summary + "\n"
}

fn table(report: &Report) -> Vec<String> {
    let (header, rows): (&[&str], Vec<Vec<String>>) = match report.submissions.as_slice() {
        [] => return Vec::new(),
        [submission] if matches!(report.command, CommandName::Test | CommandName::Stress) => {
            let row = |check: CiCheck| {
                let verdict = check.verdict.map_or("", |verdict| verdict.code());
                vec![check.name, verdict.to_owned(), check.headline]
            };
            let checks = checks::of_submission(report, submission);
            (&["Case", "Verdict", "Note"], checks.into_iter().map(row).collect())
        }
        submissions => {
            let row = |one: &Submission| {
                let score = one.score.map(explain::percentage).unwrap_or_default();
                let note = mark::labels(one).into_iter().chain(explain::first_fault(report, one));
                let note = Vec::from_iter(note).join("; ");
                vec![explain::who(one), one.verdict.to_string(), score, note]
            };
            (&["Submission", "Verdict", "Score", "Note"], submissions.iter().map(row).collect())
        }
    };
    let head = format!("| {} |\n|{}\n", header.join(" | "), "---|".repeat(header.len()));
    let line = |row: Vec<String>| {
        let cells: Vec<String> = row.iter().map(|cell| markdown(&shorten(cell, 200))).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    std::iter::once(head).chain(rows.into_iter().map(line)).collect()
}

/// Text that Markdown shows as it is: no tag, link, picture or table cell of a candidate's.
fn markdown(text: &str) -> String {
    let text = visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        let is_special = match character {
            '_' => !(escaped.ends_with(char::is_alphanumeric) && next.is_alphanumeric()),
            ':' => next == '/',
            '.' => escaped.ends_with("www"),
            '#' => escaped.is_empty(),
            _ => "\\`*[]|~$@".contains(character),
        };
        if is_special {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn fenced(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or_default().max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}
