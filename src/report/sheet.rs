//! The platform's own sheet with the grades filled in, and what that did to the teacher's marks.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;

use super::explain;
use super::style::WARN;
use crate::model::{Platform, Report, Sheet, SheetGap, Submission};
use crate::table::number;
use crate::text::visible;

pub fn file_name(platform: Platform) -> &'static str {
    match platform {
        Platform::Canvas => "canvas.csv",
        Platform::Moodle => "moodle.csv",
    }
}

/// What becomes of a student's cell.
enum Cell {
    Grade(String),
    /// The cell stays as it was, for this reason.
    Stays(&'static str),
}

fn cell(gap: &SheetGap, submission: Option<&Submission>, sheet: &Sheet) -> Cell {
    let Some(one) = submission else { return Cell::Stays("no work under this name") };
    match one.score {
        _ if one.missing && !gap.was.is_empty() => Cell::Stays("nothing was handed in"),
        _ if SheetGap::is_exempt(&gap.was) => Cell::Stays("exempt, though work was handed in"),
        None => Cell::Stays("not judged"),
        Some(score) => {
            let grade = explain::number(score / 100.0 * sheet.full_mark);
            Cell::Grade(if sheet.decimal_comma { grade.replace('.', ",") } else { grade })
        }
    }
}

fn cells<'a>(report: &'a Report, sheet: &'a Sheet) -> impl Iterator<Item = (&'a SheetGap, Cell)> {
    let with_ids = report.submissions.iter().filter_map(|one| Some((one.id.as_deref()?, one)));
    let by_id: HashMap<&str, &Submission> = with_ids.collect();
    sheet.gaps.iter().map(move |gap| (gap, cell(gap, by_id.get(gap.id.as_str()).copied(), sheet)))
}

pub fn write(report: &Report, sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    let mut quoting = csv::WriterBuilder::new();
    quoting.delimiter(sheet.separator.unwrap_or(',') as u8).buffer_capacity(64);
    quoting.terminator(csv::Terminator::Any(b'\n'));
    for (gap, cell) in cells(report, sheet) {
        let mut field = Vec::new();
        let text = if let Cell::Grade(grade) = &cell { grade } else { &gap.was };
        if !text.is_empty() {
            quoting.from_writer(&mut field).write_record([text])?;
        }
        out.write_all(gap.before.as_bytes())?;
        out.write_all(field.strip_suffix(b"\n").unwrap_or_default())?;
    }
    Ok(out.write_all(sheet.end.as_bytes())?)
}

/// For the terminal: the column that was filled, and every mark in it that was replaced or kept.
pub fn changes(report: &Report, sheet: &Sheet) -> String {
    let file = file_name(sheet.platform);
    let Some(column) = &sheet.column else {
        return format!(
            "{WARN}Check {file} before you import it:{WARN:#} these shards are from a release \
             that did not record the marks that the roster held, so none of them is kept.\n"
        );
    };
    let (mut replaced, mut kept) = (String::new(), String::new());
    for (gap, cell) in cells(report, sheet).filter(|(gap, _)| !gap.was.is_empty()) {
        let held = visible(format!("{} ({}): {}", gap.name, gap.id, gap.was));
        match cell {
            Cell::Grade(grade) if number(&grade) == number(&gap.was) => {}
            Cell::Grade(grade) => replaced += &format!("  {held} is now {grade}\n"),
            Cell::Stays(reason) => kept += &format!("  {held} stays ({reason})\n"),
        }
    }
    let (column, full_mark) = (visible(column), sheet.full_mark);
    let mut text =
        format!("The grades in {file} are in the column {column}, out of {full_mark}.\n");
    for (title, lines) in [("Marks replaced", replaced), ("Cells left as they were", kept)] {
        if !lines.is_empty() {
            text += &format!("{WARN}{title}:{WARN:#}\n{lines}");
        }
    }
    text
}
