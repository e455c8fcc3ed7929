//! `--adjust`: the teacher's sheet of marks, excuses and comments.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::directory::{Addressee, Directory};
use crate::model::Adjustment;
use crate::table::{Row, Table, letters, number};
use crate::text::{self, Encoding, shorten};

const LONGEST_COMMENT: usize = 10_000;
const STUDENT: [&str; 4] = ["student", "name", "student name", "full name"];
const ID: [&str; 2] = ["id", "student id"];
const SCORE: [&str; 1] = ["score"];
const EXCUSE: [&str; 1] = ["excuse_late"];
const COMMENT: [&str; 2] = ["comment", "comments"];
const YES: [&str; 13] =
    ["yes", "y", "true", "1", "x", "✓", "✔", "excused", "ja", "oui", "wahr", "vrai", "verdadero"];
const NO: [&str; 11] = ["", "no", "n", "false", "0", "-", "nein", "non", "falsch", "faux", "falso"];

/// The adjustment of each of `students`, and warnings on the sheet.
pub fn read_adjustments(
    path: &Path,
    students: &[Addressee<'_>],
    encoding: Option<Encoding>,
) -> Result<(Vec<Option<Adjustment>>, Vec<String>)> {
    let file = path.display().to_string();
    let table = Table::read(path, encoding, "the adjustments")?;
    let is_header = |row: &Row| {
        row.column(&[&STUDENT[..], &ID].concat()).is_some()
            && row.column(&[&SCORE[..], &EXCUSE, &COMMENT].concat()).is_some()
    };
    let (header, rows) = table.titled(is_header).with_context(|| {
        let line = table.rows.first().map_or(1, |row| row.line);
        format!("{file}, line {line}: expected the titles student and any of score, excuse_late and comment")
    })?;
    let place = |row: &Row| format!("{file}, line {}", row.line);
    let unknown = check_titles(header).with_context(|| place(header))?;
    let mut warnings = Vec::from_iter(unknown.map(|warning| format!("{file}: {warning}")));
    warnings.extend(table.guessed.map(|guessed| {
        format!("{file} is read as {guessed}; if its comments look wrong, give --encoding")
    }));

    let directory = Directory::new(students);
    let mut found: Vec<Option<(usize, Adjustment)>> = vec![None; students.len()];
    for row in rows {
        let cell = |titles: &[&str]| header.column(titles).map_or("", |column| row.cell(column));
        ensure!(
            row.cells.iter().skip(header.cells.len()).all(String::is_empty),
            "{}: there are more cells than titles; put quotes around a cell with {:?} in it",
            place(row),
            table.separator
        );
        let student = directory.find(cell(&STUDENT), cell(&ID)).with_context(|| place(row))?;
        // Such a comment would lose the rows below, and show them to its student.
        let mut later =
            cell(&COMMENT).lines().skip(1).filter_map(|it| it.split_once(table.separator));
        ensure!(
            later.all(|(start, _)| directory.matches(start.trim()).is_subset(&[student].into())),
            "{}: the comment runs on into another student's row; close its quotes",
            place(row)
        );
        let adjustment = adjustment(cell(&SCORE), cell(&EXCUSE), cell(&COMMENT));
        let adjustment = adjustment.with_context(|| place(row))?;
        if let Some(score) = adjustment.score.filter(|&score| score > 0.0 && score <= 1.0) {
            warnings.push(format!("{}: the score is taken as {score}%, out of 100", place(row)));
        }
        if let Some((earlier, _)) = found[student].replace((row.line, adjustment)) {
            let who = directory.show(student);
            bail!("{file}, lines {earlier} and {}: both are for {who}; make them one", row.line);
        }
    }
    let stated = |found: Option<(usize, Adjustment)>| {
        Some(found?.1).filter(|adjustment| *adjustment != Adjustment::default())
    };
    Ok((found.into_iter().map(stated).collect(), warnings))
}

/// Refuses a title that is misspelt or there twice, since its column would be passed over. Gives a
/// warning on any other that is unknown.
fn check_titles(header: &Row) -> Result<Option<String>> {
    let known = [&STUDENT[..], &ID, &SCORE, &EXCUSE, &COMMENT].concat();
    let mut unknown = Vec::new();
    for (column, title) in header.cells.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
        if known.iter().any(|one| letters(one) == letters(title)) {
            ensure!(header.column(&[title]) == Some(column), "two columns are titled `{title}`");
        } else if let Some(meant) = [SCORE[0], EXCUSE[0], COMMENT[0]].into_iter().find(|one| {
            header.column(&[one]).is_none()
                && strsim::osa_distance(&letters(one), &letters(title)) <= 1
        }) {
            bail!("unknown title `{title}`; did you mean `{meant}`?");
        } else {
            unknown.push(title.as_str());
        }
    }
    let warning = format!("these columns are not read: {}", text::some_of(&unknown, 10));
    Ok((!unknown.is_empty()).then_some(warning))
}

fn adjustment(score: &str, excuse: &str, comment: &str) -> Result<Adjustment> {
    let percentage = |cell: &str| {
        let percentage = number(cell.trim_end_matches(['%', '％']).trim_end());
        percentage.filter(|it| (0.0..=100.0).contains(it)).with_context(|| {
            format!("the score is `{}`; expected a percentage from 0 to 100", shorten(cell, 40))
        })
    };
    let word = excuse.to_lowercase();
    let word = word.strip_suffix(".0").unwrap_or(&word);
    ensure!(
        YES.contains(&word) || NO.contains(&word),
        "excuse_late is `{}`; expected yes or no",
        shorten(excuse, 40)
    );
    ensure!(
        comment.chars().count() <= LONGEST_COMMENT,
        "the comment has over {LONGEST_COMMENT} characters, the limit; is a quote not closed?"
    );
    Ok(Adjustment {
        score: (!score.is_empty()).then(|| percentage(score)).transpose()?,
        excuse_late: YES.contains(&word),
        comment: (!comment.is_empty()).then(|| comment.replace("\r\n", "\n")),
    })
}
