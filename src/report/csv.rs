//! `grades.csv`: a row a student, for a spreadsheet or a script.

use std::io::Write;

use anyhow::Result;

use super::explain;
use crate::model::{Report, Submission};
use crate::text::visible;

/// With more cases than this, their verdicts are left to the JSON report.
const MOST_CASE_COLUMNS: usize = 1000;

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
    ];
    if report.submissions.iter().any(|one| one.search.is_some()) {
        columns.push(column("stress", |one| match (&one.counterexample, &one.search) {
            (Some(found), _) => found.result.verdict.to_string(),
            (None, Some(_)) => "AC".to_owned(),
            (None, None) => String::new(),
        }));
    }
    let groups = report.submissions.iter().map(|one| &one.groups).max_by_key(|groups| groups.len());
    for name in groups.into_iter().flatten().map(|group| &group.name) {
        columns.push(column(&format!("group {name}"), move |one| {
            let group = one.groups.iter().find(|group| group.name == *name);
            let points = group.map_or(0.0, |group| group.points);
            one.score.map(|_| explain::number(points)).unwrap_or_default()
        }));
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
