//! `grades.csv`: a row a student, for a spreadsheet or a script.

use std::io::Write;

use anyhow::Result;

use super::explain;
use crate::model::{ProblemResult, Report, Submission, Verdict};
use crate::text::visible;

/// With more cases than this, their verdicts are left to the JSON report.
const MOST_CASE_COLUMNS: usize = 1000;
/// The titles that may come after those of the problems.
const LATER: [&str; 4] = ["late_penalty", "adjusted", "comment", "stress"];

/// Starts a sheet that a spreadsheet opens as it is.
pub fn sheet_writer(out: &mut dyn Write) -> Result<csv::Writer<&mut dyn Write>> {
    // Without the byte order mark, Excel reads the file in the system's code page.
    out.write_all("\u{feff}".as_bytes())?;
    Ok(csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(out))
}

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut table = sheet_writer(out)?;
    let columns = columns(report);
    table.write_record(columns.iter().map(|column| text(&column.title)))?;
    for submission in &report.submissions {
        table.write_record(columns.iter().map(|column| (column.cell)(submission)))?;
    }
    Ok(table.flush()?)
}

struct Column<'a> {
    title: String,
    cell: Box<dyn Fn(&Submission) -> String + 'a>,
}

fn column<'a>(title: &str, cell: impl Fn(&Submission) -> String + 'a) -> Column<'a> {
    Column { title: title.to_owned(), cell: Box::new(cell) }
}

fn columns(report: &Report) -> Vec<Column<'_>> {
    let optional = |value: &Option<String>| value.as_deref().map(text).unwrap_or_default();
    let mut columns = vec![
        column("student", |one| text(&one.name)),
        column("score", |one| one.score.map(explain::percentage).unwrap_or_default()),
        column("verdict", |one| one.verdict.to_string()),
        column("id", move |one| optional(&one.id)),
        column("late", |one| one.late.to_string()),
        column("language", move |one| optional(&one.language)),
        column("passed", |one| one.score.map(|_| one.passed().to_string()).unwrap_or_default()),
        column("note", move |one| optional(&explain::first_fault(report, one))),
        column("file", move |one| optional(&one.path)),
        column("earned", |one| one.earned().map(explain::percentage).unwrap_or_default()),
    ];
    let problems = report.submissions.first().map_or(&[][..], |one| &one.problems);
    for (index, problem) in problems.iter().enumerate() {
        // A problem named `score` or `late` must not pass for that column.
        let name = &problem.result.name;
        let is_taken =
            columns.iter().map(|column| &*column.title).chain(LATER).any(|it| it == name);
        let title = if is_taken { format!("problem {name}") } else { name.clone() };
        columns.push(column(&title, move |one| {
            let points = one.problems.get(index).and_then(ProblemResult::points);
            points.map(explain::number).unwrap_or_default()
        }));
    }
    if report.submissions.iter().any(|one| one.late_penalty.is_some()) {
        columns.push(column("late_penalty", |one| explain::number(one.lost_to_lateness())));
    }
    if report.submissions.iter().any(|one| one.adjustment.is_some()) {
        columns.push(column("adjusted", |one| one.set_score().is_some().to_string()));
        let on_one_line = |comment: &str| text(&Vec::from_iter(comment.lines()).join(" "));
        columns
            .push(column("comment", move |one| one.comment().map(on_one_line).unwrap_or_default()));
    }
    if report.submissions.iter().flat_map(Submission::programs).any(|one| one.search.is_some()) {
        columns.push(column("stress", |one| {
            let found =
                one.programs().find_map(|it| Some(it.counterexample.as_ref()?.result.verdict));
            let passed = one.programs().any(|it| it.search.is_some()).then_some(Verdict::Accepted);
            found.or(passed).map(|verdict| verdict.to_string()).unwrap_or_default()
        }));
    }
    for index in 0..problems.len().max(1) {
        let prefix =
            problems.get(index).map(|it| format!("{}/", it.result.name)).unwrap_or_default();
        let results = report.submissions.iter().filter_map(|one| one.programs().nth(index));
        let groups = results.map(|result| &result.groups).max_by_key(|groups| groups.len());
        for name in groups.into_iter().flatten().map(|group| &group.name) {
            columns.push(column(&format!("group {prefix}{name}"), move |one| {
                let result = one.programs().nth(index).filter(|result| result.earned().is_some());
                let group = result.map(|it| it.groups.iter().find(|group| group.name == *name));
                group.map(|it| explain::number(it.map_or(0.0, |it| it.points))).unwrap_or_default()
            }));
        }
    }
    if report.cases.len() <= MOST_CASE_COLUMNS {
        columns.extend(report.cases.iter().enumerate().map(|(index, case)| {
            column(&format!("case {}", case.name), move |one| {
                one.cases.get(index).map(|result| result.verdict.to_string()).unwrap_or_default()
            })
        }));
    }
    columns
}

/// Writes text as a cell that no spreadsheet runs as a formula.
pub fn text(cell: &str) -> String {
    let starts_formula = |text: &str| text.trim_start().starts_with(|c| "=+-@＝＋－＠".contains(c));
    // Where the list separator is a semicolon, Excel starts a new cell after each one.
    let guard = |part: &str| format!("{}{part}", if starts_formula(part) { "'" } else { "" });
    visible(cell).split(';').map(guard).collect::<Vec<String>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text() {
        for (cell, written) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("＝1", "'＝1"),
            ("\t=1", "\\t=1"),
            ("a;=1", "a;'=1"),
            ("Anne-Marie 김", "Anne-Marie 김"),
        ] {
            assert_eq!(text(cell), written);
        }
    }
}
