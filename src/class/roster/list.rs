//! A plain list: a student a line, with or without titles, ids and addresses.

use anyhow::{Result, ensure};

use super::{Roster, RosterMember};
use crate::table::{Row, Table};

#[rustfmt::skip]
const NAMES: [&str; 14] = [
    "name", "full name", "student", "student name", "students", "nom", "nombre", "nome", "naam",
    "이름", "성명", "姓名", "氏名", "名前",
];
const FIRST_NAMES: [&str; 5] = ["first name", "given name", "vorname", "prénom", "voornaam"];
#[rustfmt::skip]
const LAST_NAMES: [&str; 10] = [
    "last name", "surname", "family name", "nachname", "nom de famille", "apellido", "apellidos",
    "cognome", "sobrenome", "achternaam",
];
const IDS: [&str; 8] = [
    "id",
    "student id",
    "user id",
    "student number",
    "id number",
    "matrikelnummer",
    "학번",
    "学号",
];
const LOGINS: [&str; 6] = ["login", "username", "email", "email address", "아이디", "이메일"];

pub fn read(table: &Table) -> Result<Roster> {
    let titles = [&NAMES[..], &FIRST_NAMES, &LAST_NAMES, &IDS, &LOGINS].concat();
    let Some((header, rows)) = table.titled(|row| row.column(&titles).is_some()) else {
        let members = table.rows.iter().map(untitled).collect();
        return Ok(Roster { members, is_untitled: true, ..Roster::default() });
    };
    let members = rows.into_iter().map(|row| titled(table, header, row));
    let mut members = members.collect::<Result<Vec<RosterMember>>>()?;
    members.retain(|member| !member.name.is_empty());
    Ok(Roster { members, ..Roster::default() })
}

fn titled(table: &Table, header: &Row, row: &Row) -> Result<RosterMember> {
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
    // A script that took the ids for numbers saves them as `2401.0`.
    let id = cell(&IDS).map(|id| id.strip_suffix(".0").unwrap_or(&id).to_owned());
    let logins: Vec<String> = LOGINS.iter().filter_map(|title| cell(&[title])).collect();
    let holds = |name: &str, half: &str| {
        name.split([' ', ',']).any(|word| half.split(' ').any(|own| own == word))
    };
    let in_full = match (cell(&FIRST_NAMES), cell(&NAMES), cell(&LAST_NAMES)) {
        // Beside one half of a name, a column titled `Name` or `Nom` holds the other half.
        (Some(first), Some(name), None) if !holds(&name, &first) => format!("{first} {name}"),
        (None, Some(name), Some(last)) if !holds(&name, &last) => format!("{name} {last}"),
        (_, Some(name), _) => name,
        (first, None, last) => Vec::from_iter(first.into_iter().chain(last)).join(" "),
    };
    let names = [Some(in_full), logins.first().cloned(), id.clone()];
    let name = names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or_default();
    Ok(RosterMember { line: row.line, name, id, logins, ..RosterMember::default() })
}

/// A cell that is mostly digits is an id, one with `@` is an address, and the rest are the name.
fn untitled(row: &Row) -> RosterMember {
    let is_id = |cell: &&String| cell.chars().filter(char::is_ascii_digit).count() * 2 > cell.len();
    let cells = row.cells.iter().filter(|cell| !cell.is_empty());
    let (logins, name): (Vec<&String>, Vec<&String>) =
        cells.partition(|cell| is_id(cell) || cell.contains('@'));
    let parts = if name.is_empty() { &logins[..1] } else { &name };
    // A running number may stand before the id, which is longer.
    let id = logins.iter().copied().filter(is_id).max_by_key(|id| id.len());
    RosterMember {
        line: row.line,
        name: Vec::from_iter(parts.iter().map(|part| part.as_str())).join(", "),
        id: id.filter(|_| !name.is_empty()).cloned(),
        logins: logins.iter().copied().cloned().collect(),
        ..RosterMember::default()
    }
}
