//! Canvas's gradebook export: `Student,ID,...,Section,Lab 1 (123),...`, and a row of points.

use anyhow::{Context, Result, ensure};

use super::{GAP, Roster, RosterMember, SheetChoice, cut, is_digits};
use crate::model::{Platform, Sheet, SheetGap};
use crate::table::{Edit, Row, Table, has_decimal_comma, letters, number};

const LOGINS: [&str; 3] = ["SIS User ID", "SIS Login ID", "Integration ID"];

struct Assignment<'a> {
    column: usize,
    title: &'a str,
    id: &'a str,
}

/// Reads Canvas's gradebook, or gives `None` if the table is not one.
pub fn read(table: &Table, choice: &SheetChoice<'_>) -> Result<Option<Roster>> {
    let is_header = |row: &Row| {
        let has_ids = row.column(&["ID"]).is_some();
        let has_layout = row.column(&["Student", "LastName"]).is_some()
            && row.column(&["Section", LOGINS[0], LOGINS[1]]).is_some();
        has_ids && (has_layout || !assignments(row).is_empty())
    };
    let Some(first) = table.rows.iter().take(20).position(is_header) else { return Ok(None) };
    let (header, rows) = (&table.rows[first], &table.rows[first + 1..]);
    let id_column = header.column(&["ID"]).unwrap_or_default();
    let is_student = |row: &&Row| !row.cell(id_column).is_empty() && row.cells != header.cells;
    let students: Vec<&Row> = rows.iter().filter(is_student).collect();
    let members = students.iter().map(|row| member(header, id_column, row));
    let members = members.collect::<Result<Vec<RosterMember>>>()?;

    let mut warnings = Vec::new();
    let column = grade_column(header, &students, choice, &mut warnings)?;
    let mut preamble = rows.iter().take_while(|row| !is_student(row));
    let points_row = preamble.find(|row| {
        row.column(&["Points Possible"]).is_some() || row.cells.iter().any(|c| number(c).is_some())
    });
    let stated = column.zip(points_row).and_then(|(column, row)| number(row.cell(column)));
    let full_mark = choice.points.or(stated).unwrap_or(100.0);
    if column.is_some() && choice.points.or(stated).is_none_or(|points| points == 0.0) {
        warnings.push(format!(
            "the roster gives the assignment no points, so the grades are out of {full_mark}; \
             --points changes that"
        ));
    }
    let decimal_comma = match points_row {
        Some(row) => row.cells.iter().any(|cell| number(cell).is_some() && has_decimal_comma(cell)),
        None => table.separator == ';',
    };

    let last_given = assignments(header).last().map(|last| last.column);
    let after = last_given.or(header.column(&["Section"])).unwrap_or(header.cells.len() - 1);
    let edit = |row| {
        let text = match column {
            _ if is_student(&row) => GAP.to_owned(),
            Some(_) => return None,
            None if row.cells == header.cells => choice.problem.to_owned(),
            None if points_row.is_some_and(|points| std::ptr::eq(points, row)) => {
                full_mark.to_string().replace('.', if decimal_comma { "," } else { "." })
            }
            None => String::new(),
        };
        Some(Edit { row, column: column.unwrap_or(after), adds_cell: column.is_none(), text })
    };
    let held = students.iter().map(|row| column.map_or("", |column| row.cell(column)));
    let edits = table.rows[first..].iter().filter_map(edit);
    let (gaps, end) = cut(table, edits, members.iter().zip(held.map(|grade| (grade, None))))?;
    let column = Some(column.map_or(choice.problem, |column| header.cell(column)).to_owned());
    let (platform, separator) = (Platform::Canvas, Some(table.separator));
    let sheet = Sheet { platform, full_mark, decimal_comma, column, separator, gaps, end };
    Ok(Some(Roster { members, sheet: Some(sheet), warnings, ..Roster::default() }))
}

fn member(header: &Row, id_column: usize, row: &Row) -> Result<RosterMember> {
    let (id, line) = (row.cell(id_column), row.line);
    ensure!(is_digits(id), "line {line}: the ID is {id}, not a whole number; export it again");
    let titled =
        ["Student", "LastName", "FirstName"].into_iter().filter_map(|one| header.column(&[one]));
    let name = match Vec::from_iter(titled.map(|column| row.cell(column))).as_slice() {
        [] => row.cell(id_column.saturating_sub(1)).to_owned(),
        parts => parts.join(", "),
    };
    let logins = LOGINS.iter().filter_map(|title| header.column(&[title]));
    Ok(RosterMember {
        line,
        // Canvas adds this student to a course whose teacher has tried the student view.
        is_optional: name == "Student, Test",
        name,
        id: Some(id.to_owned()),
        logins: logins.map(|column| row.cell(column).to_owned()).collect(),
        ..RosterMember::default()
    })
}

fn assignments(header: &Row) -> Vec<Assignment<'_>> {
    let columns = header.cells.iter().enumerate();
    let assignments = columns.filter_map(|(column, cell)| {
        let (title, id) = cell.strip_suffix(')')?.rsplit_once('(')?;
        is_digits(id).then_some(Assignment { column, title: title.trim(), id })
    });
    assignments.collect()
}

/// The column for the grades, or `None` for a new one: no grade is written over on a guess.
fn grade_column(
    header: &Row,
    students: &[&Row],
    choice: &SheetChoice<'_>,
    warnings: &mut Vec<String>,
) -> Result<Option<usize>> {
    let all = assignments(header);
    let listed = Vec::from_iter(all.iter().map(|one| header.cell(one.column))).join(", ");
    let only = |chosen: &dyn Fn(&Assignment<'_>) -> bool| {
        let mut chosen = all.iter().filter(|one| chosen(one));
        chosen.next().filter(|_| chosen.next().is_none()).map(|one| one.column)
    };

    if let Some(asked) = choice.assignment {
        let is_asked = |one: &Assignment<'_>| {
            [one.title, one.id, header.cell(one.column)].map(letters).contains(&letters(asked))
        };
        return only(&is_asked).map(Some).with_context(|| {
            format!("--assignment {asked} must name exactly one of its assignments: {listed}")
        });
    }
    // A column that an earlier run added has no id until Canvas has imported it.
    let mut after_section =
        header.column(&["Section"]).into_iter().flat_map(|at| at + 1..header.cells.len());
    if let Some(added) = after_section.find(|&at| header.cell(at) == choice.problem) {
        return Ok(Some(added));
    }
    if let [single] = all.as_slice() {
        return Ok(Some(single.column));
    }
    let problem = letters(choice.problem);
    let is_ungraded = |one: &Assignment<'_>| {
        students
            .iter()
            .all(|row| row.cell(one.column).is_empty() || SheetGap::is_exempt(row.cell(one.column)))
    };
    if let Some(named) = only(&|one| letters(one.title) == problem) {
        return Ok(Some(named));
    }
    // Where a title mentions the problem, an empty column of another name is other work.
    let mentions = |one: &Assignment<'_>| letters(one.title).contains(&problem);
    let is_mentioned = all.iter().any(mentions);
    let guess = only(&|one| is_ungraded(one) && (mentions(one) || !is_mentioned));
    let place = match guess {
        Some(column) => format!("{}, which has none yet", header.cell(column)),
        None => format!("a new column, {}", choice.problem),
    };
    let choices =
        if all.is_empty() { String::new() } else { format!("; --assignment picks from {listed}") };
    warnings.push(format!("the grades go in {place}{choices}"));
    Ok(guess)
}
