//! A plain list: a student a line, with or without titles, ids and addresses.

use anyhow::{Result, ensure};

use super::Member;
use super::table::{Row, Table};

const NAMES: [&str; 7] =
    ["name", "full name", "student", "student name", "students", "이름", "성명"];
const FIRST_NAMES: [&str; 2] = ["first name", "given name"];
const LAST_NAMES: [&str; 3] = ["last name", "surname", "family name"];
const IDS: [&str; 6] = ["id", "student id", "user id", "student number", "id number", "학번"];
const LOGINS: [&str; 6] = ["login", "username", "email", "email address", "아이디", "이메일"];

pub fn read(table: &Table) -> Result<Vec<Member>> {
    let titles = [&NAMES[..], &FIRST_NAMES, &LAST_NAMES, &IDS, &LOGINS].concat();
    let Some(first) = table.rows.iter().take(20).position(|row| row.column(&titles).is_some())
    else {
        return Ok(table.rows.iter().map(untitled).collect());
    };
    let header = &table.rows[first];
    let rows = table.rows[first + 1..].iter().filter(|row| row.cells != header.cells);
    let members = rows.map(|row| titled(table, header, row)).collect::<Result<Vec<Member>>>()?;
    Ok(members.into_iter().filter(|member| !member.name.is_empty()).collect())
}

fn titled(table: &Table, header: &Row, row: &Row) -> Result<Member> {
    if header.cells.len() == 1 && header.column(&NAMES).is_some() {
        return Ok(untitled(row));
    }
    ensure!(
        row.cells.iter().skip(header.cells.len()).all(String::is_empty),
        "line {}: there are more cells than titles; put quotes around a name with {:?} in it",
        row.line,
        table.separator
    );
    let cell = |titles: &[&str]| {
        let cell = header.column(titles).map(|column| row.cell(column));
        cell.filter(|cell| !cell.is_empty()).map(str::to_owned)
    };
    let id = cell(&IDS);
    let logins: Vec<String> = LOGINS.iter().filter_map(|title| cell(&[title])).collect();
    let in_parts =
        Vec::from_iter(cell(&FIRST_NAMES).into_iter().chain(cell(&LAST_NAMES))).join(" ");
    let names = [cell(&NAMES), Some(in_parts), logins.first().cloned(), id.clone()];
    let name = names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or_default();
    Ok(Member { line: row.line, name, id, logins, ..Member::default() })
}

/// A cell that is mostly digits is an id, one with `@` is an address, and the rest are the name.
fn untitled(row: &Row) -> Member {
    let is_id = |cell: &&String| cell.chars().filter(char::is_ascii_digit).count() * 2 > cell.len();
    let cells = row.cells.iter().filter(|cell| !cell.is_empty());
    let (logins, name): (Vec<&String>, Vec<&String>) =
        cells.partition(|cell| is_id(cell) || cell.contains('@'));
    let parts = if name.is_empty() { &logins[..1] } else { &name };
    // A running number may stand before the id, which is longer.
    let id = logins.iter().copied().filter(is_id).max_by_key(|id| id.len());
    Member {
        line: row.line,
        name: Vec::from_iter(parts.iter().map(|part| part.as_str())).join(", "),
        id: id.filter(|_| !name.is_empty()).cloned(),
        logins: logins.iter().copied().cloned().collect(),
        ..Member::default()
    }
}
