//! Moodle's offline grading worksheet. Its titles are in the teacher's language, so its shape has
//! to tell: `Participant 5012` in the first column, and the grade just before the full mark.

use anyhow::{Context, Result, bail};

use super::{GAP, Roster, RosterMember, SheetChoice, cut};
use crate::model::{Platform, Sheet};
use crate::table::{Edit, Row, Table, has_decimal_comma, number};

/// Reads Moodle's worksheet, or gives `None` if the table is not one.
pub fn read(table: &Table, choice: &SheetChoice<'_>) -> Result<Option<Roster>> {
    let is_wide = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count() >= 3;
    let Some(first) = table.rows.iter().position(is_wide) else { return Ok(None) };
    let header = &table.rows[first];
    let leftmost = header.cells.iter().position(|cell| !cell.is_empty());
    let id_column = header.column(&["Identifier"]).or(leftmost).unwrap_or_default();
    let is_student = |row: &&Row| participant(row.cell(id_column)).is_some();
    let students: Vec<&Row> = table.rows[first + 1..].iter().filter(is_student).collect();
    if students.is_empty() || is_student(&header) {
        return Ok(None);
    }
    let in_english = header.column(&["Identifier"]).and(header.column(&["Grade"]));
    let Some(column) = in_english.or_else(|| grade_column(header, &students)) else {
        return Ok(None);
    };
    if header.column(&["Scale"]).is_some() {
        bail!("this assignment is graded on a scale; set its grade type to points in Moodle");
    }
    let stated = students[0].cell(header.column(&["Maximum Grade"]).unwrap_or(column + 1));
    let full_mark = choice.points.or(number(stated));
    let full_mark = full_mark.context("it states no maximum grade; give one with --points")?;
    let mut warnings = Vec::new();
    if number(stated).is_some_and(|most| full_mark > most) {
        warnings.push(format!("Moodle skips a grade over {stated}, and --points is {full_mark}"));
    }

    let id = |row: &Row| participant(row.cell(id_column)).unwrap_or_default().to_owned();
    let status = header.column(&["Status"]);
    // Blind marking leaves the names and the addresses out.
    let has_addresses = students.iter().any(|row| row.cells.iter().any(|cell| cell.contains('@')));
    let has_names = (has_addresses || column > id_column + 3) && status != Some(id_column + 1);
    let name_column = header.column(&["Full name"]).unwrap_or(id_column + usize::from(has_names));
    let team_column = header.column(&["Group"]);
    let member = |row: &&Row| {
        let particulars = (name_column + 1..column).map(|column| row.cell(column).to_owned());
        let is_login =
            |cell: &String| !cell.contains(' ') && cell.contains(|c| "@0123456789".contains(c));
        RosterMember {
            line: row.line,
            name: row.cell(name_column).to_owned(),
            id: Some(id(row)),
            logins: particulars.clone().filter(is_login).collect(),
            teams: team_column
                .map_or_else(|| particulars.collect(), |at| vec![row.cell(at).into()]),
            late: status.is_some_and(|status| row.cell(status).contains(" late")),
            days_late: status.and_then(|status| days_late(row.cell(status))),
            is_optional: false,
        }
    };
    let members: Vec<RosterMember> = students.iter().map(member).collect();
    let comments = match in_english {
        Some(_) => header.column(&["Feedback comments"]).filter(|&at| at > column),
        None => comment_column(header, &students, column),
    };
    let edits = [column].into_iter().chain(comments).flat_map(|column| {
        students.iter().map(move |row| Edit { row, column, adds_cell: false, text: GAP.into() })
    });
    let held = students.iter().map(|row| (row.cell(column), comments.map(|at| row.cell(at))));
    let (gaps, end) = cut(table, edits, members.iter().zip(held))?;
    let column = Some(header.cell(column).to_owned());
    let decimal_comma = has_decimal_comma(stated);
    let (platform, separator) = (Platform::Moodle, Some(table.separator));
    let sheet = Sheet { platform, full_mark, decimal_comma, column, separator, gaps, end };
    let has_teams = team_column.is_some();
    // Other languages have a column titled Status too.
    let tells_who_is_late = in_english.and(status).is_some();
    Ok(Some(Roster {
        tells_who_is_late,
        members,
        sheet: Some(sheet),
        warnings,
        has_teams,
        ..Roster::default()
    }))
}

/// The days begun in a status such as `Submitted for grading - 1 day 3 hours late - Graded`.
fn days_late(status: &str) -> Option<u32> {
    const DAY: u64 = 86_400;
    let words = Vec::from_iter(status.split_once(" late")?.0.split_whitespace());
    let in_seconds = |pair: &[&str]| {
        let [count, unit] = pair else { return None };
        let units = [("year", 365 * DAY), ("day", DAY), ("hour", 3600), ("min", 60), ("sec", 1)];
        let (_, seconds) = units.into_iter().find(|(name, _)| unit.starts_with(name))?;
        Some(u64::from(count.parse::<u16>().ok()?) * seconds)
    };
    let seconds: u64 = words.rchunks(2).map_while(in_seconds).sum();
    u32::try_from(seconds.div_ceil(DAY)).ok().filter(|&days| days > 0)
}

/// The number in `Participant 5012`.
fn participant(cell: &str) -> Option<&str> {
    let (word, id) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
    (word.contains(char::is_alphabetic) && super::is_digits(id)).then_some(id)
}

fn grade_column(header: &Row, students: &[&Row]) -> Option<usize> {
    let is_grade = |column: &usize| {
        let most = number(students[0].cell(column + 1)).filter(|most| *most > 0.0);
        students.iter().all(|row| {
            let grade = row.cell(*column);
            most.is_some()
                && number(row.cell(column + 1)) == most
                && (grade.is_empty() || number(grade).is_some())
        })
    };
    // The status comes before it. The full mark and at least two more columns come after.
    (2..header.cells.len().saturating_sub(3)).rfind(is_grade)
}

/// The comments come last, if the assignment has them, after the time of grading. A time is `-` or
/// a date, and never blank.
fn comment_column(header: &Row, students: &[&Row], grade: usize) -> Option<usize> {
    let last =
        header.cells.iter().rposition(|title| !title.is_empty()).filter(|&at| at > grade + 4)?;
    let is_time = |cell: &str| cell == "-" || (cell.contains(':') && cell.contains("20"));
    let holds_times = |column| students.iter().all(|row| is_time(row.cell(column)));
    (holds_times(last - 1) && !holds_times(last)).then_some(last)
}
