//! The platform's own sheet with the grades filled in, and what that did to the teacher's marks.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;

use super::explain;
use super::style::WARN;
use crate::model::{Platform, Report, Sheet, SheetGap, Submission};
use crate::table::number;
use crate::text::{shorten, visible};

/// The end of a comment of ours, by which a later run tells it from the teacher's.
const SIGNATURE: &str = " (gradelight)";

pub fn file_name(platform: Platform) -> &'static str {
    match platform {
        Platform::Canvas => "canvas.csv",
        Platform::Moodle => "moodle.csv",
    }
}

/// What becomes of a student's cell.
enum Cell<'a> {
    Grade(String, &'a Submission),
    /// The cell stays as it was, for this reason.
    Stays(&'static str),
}

fn cell<'a>(gap: &SheetGap, submission: Option<&'a Submission>, sheet: &Sheet) -> Cell<'a> {
    let Some(one) = submission else { return Cell::Stays("no work under this name") };
    match one.score {
        _ if one.missing && !gap.was.is_empty() && one.set_score().is_none() => {
            Cell::Stays("nothing was handed in")
        }
        _ if SheetGap::is_exempt(&gap.was) => Cell::Stays("exempt, though work was handed in"),
        None => Cell::Stays("not judged"),
        Some(score) => {
            let grade = explain::number(score / 100.0 * sheet.full_mark);
            Cell::Grade(if sheet.decimal_comma { grade.replace('.', ",") } else { grade }, one)
        }
    }
}

/// The line for Moodle's "Feedback comments", which Moodle shows as HTML.
fn comment_line(one: &Submission) -> String {
    let mut sentences = vec![explain::standing(one)];
    sentences.extend(one.missing.then(|| "Nothing was handed in".to_owned()));
    let lost = explain::number(one.lost_to_lateness());
    sentences.extend(
        (lost != "0" && one.set_score().is_none())
            .then(|| format!("Lateness cost {lost}% of what was earned")),
    );
    sentences.extend(one.comment().map(|text| Vec::from_iter(text.split_whitespace()).join(" ")));
    let mut line = String::new();
    for c in visible(sentences.join(". ")).chars() {
        // Excel may start a cell after a semicolon, and would run a formula there.
        let is_formula = "=+-@＝＋－＠".contains(c) && line.trim_end().ends_with(';');
        match c {
            '<' => line += "&lt;",
            '>' => line += "&gt;",
            '&' => line += "&amp;",
            _ if is_formula => line += &format!("&#{};", u32::from(c)),
            _ => line.push(c),
        }
    }
    line + SIGNATURE
}

/// The line that takes the place of what the student's comment cell held, if one does.
fn new_comment(gap: &SheetGap, cell: &Cell<'_>) -> Option<String> {
    let (was, Cell::Grade(_, one)) = (&gap.comment.as_ref()?.was, cell) else { return None };
    let is_ours = was.starts_with("Score ") && was.ends_with(SIGNATURE);
    (was.is_empty() || is_ours).then(|| comment_line(one))
}

fn cells<'a>(
    report: &'a Report,
    sheet: &'a Sheet,
) -> impl Iterator<Item = (&'a SheetGap, Cell<'a>)> {
    let with_ids = report.submissions.iter().filter_map(|one| Some((one.id.as_deref()?, one)));
    let by_id: HashMap<&str, &Submission> = with_ids.collect();
    sheet.gaps.iter().map(move |gap| (gap, cell(gap, by_id.get(gap.id.as_str()).copied(), sheet)))
}

pub fn write(report: &Report, sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    let mut quoting = csv::WriterBuilder::new();
    quoting.delimiter(sheet.separator.unwrap_or(',') as u8).buffer_capacity(64);
    quoting.terminator(csv::Terminator::Any(b'\n'));
    let mut fill = |before: &str, text: &str| -> Result<()> {
        let mut field = Vec::new();
        if !text.is_empty() {
            quoting.from_writer(&mut field).write_record([text])?;
        }
        out.write_all(before.as_bytes())?;
        Ok(out.write_all(field.strip_suffix(b"\n").unwrap_or_default())?)
    };
    for (gap, cell) in cells(report, sheet) {
        fill(&gap.before, if let Cell::Grade(grade, _) = &cell { grade } else { &gap.was })?;
        if let Some(comment) = &gap.comment {
            fill(&comment.before, new_comment(gap, &cell).as_ref().unwrap_or(&comment.was))?;
        }
    }
    Ok(out.write_all(sheet.end.as_bytes())?)
}

/// For the terminal: the column that was filled, and each mark or comment that was replaced or kept.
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
            Cell::Grade(grade, _) if number(&grade) == number(&gap.was) => {}
            Cell::Grade(grade, _) => replaced += &format!("  {held} is now {grade}\n"),
            Cell::Stays(reason) => kept += &format!("  {held} stays ({reason})\n"),
        }
    }
    let (mut rewritten, mut teachers) = (String::new(), String::new());
    for (gap, cell) in cells(report, sheet).filter(|(_, cell)| matches!(cell, Cell::Grade(..))) {
        let Some(was) = gap.comment.as_ref().map(|it| &it.was).filter(|it| !it.is_empty()) else {
            continue;
        };
        let held =
            |was: &str| format!("  {}\n", visible(format!("{} ({}): {was}", gap.name, gap.id)));
        match new_comment(gap, &cell) {
            None => teachers += &held(&shorten(was, 60)),
            // In full, since the teacher may have written inside our line.
            Some(line) if line != *was => rewritten += &held(was),
            Some(_) => {}
        }
    }
    let (column, full_mark) = (visible(column), sheet.full_mark);
    let mut text =
        format!("The grades in {file} are in the column {column}, out of {full_mark}.\n");
    for (title, lines) in [
        ("Marks replaced", replaced),
        ("Cells left as they were", kept),
        ("Comments of an earlier run, now replaced", rewritten),
        ("Your own comments, which stay in place of ours", teachers),
    ] {
        if !lines.is_empty() {
            text += &format!("{WARN}{title}:{WARN:#}\n{lines}");
        }
    }
    text
}
