//! Who is in the class: Canvas's gradebook export, Moodle's grading worksheet, or a plain list.

mod canvas;
mod list;
mod moodle;
mod table;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files::read_at_most;
use crate::model::{Bytes, Sheet};
use crate::text::Encoding;
use table::Table;

const LARGEST_ROSTER: Bytes = Bytes::mib(16);

#[derive(Default)]
pub struct Roster {
    pub(super) file: String,
    pub(super) members: Vec<Member>,
    /// There if the roster is a platform's, whose ids are those of its download.
    pub(super) sheet: Option<Sheet>,
    pub(super) warnings: Vec<String>,
    ids: HashSet<String>,
}

#[derive(Default)]
pub(super) struct Member {
    pub line: usize,
    pub name: String,
    pub id: Option<String>,
    /// Student numbers, user names and mail addresses, which a file may be named after.
    pub logins: Vec<String>,
    /// What their team might be called, if they hand in as one.
    pub teams: Vec<String>,
    pub late: bool,
    /// Whether they have a row only if they hand something in.
    pub is_optional: bool,
}

/// Where the grades go in a platform's sheet, and out of how much.
pub struct SheetChoice<'a> {
    pub problem: &'a str,
    pub assignment: Option<&'a str>,
    pub points: Option<f64>,
    pub encoding: Option<Encoding>,
}

impl Roster {
    pub fn read(path: &Path, choice: &SheetChoice<'_>) -> Result<Self> {
        let file = path.display().to_string();
        let bytes = read_at_most(path, LARGEST_ROSTER)?;
        let mut roster = Self::parse(&bytes, choice).with_context(|| file.clone())?;
        ensure!(!roster.members.is_empty(), "{file} lists no students");
        for member in roster.members.iter_mut().filter(|member| member.name.is_empty()) {
            member.name = member.id.clone().unwrap_or_default();
        }
        // A student in two sections is listed twice.
        roster.members.retain(|one| one.id.clone().is_none_or(|id| roster.ids.insert(id)));
        Ok(Self { file, ..roster })
    }

    fn parse(bytes: &[u8], choice: &SheetChoice<'_>) -> Result<Self> {
        let table = Table::parse(bytes, choice.encoding)?;
        if let Some(roster) = canvas::read(&table, choice)? {
            return Ok(roster);
        }
        let mut roster = match moodle::read(&table, choice)? {
            Some(roster) => roster,
            None => Self { members: list::read(&table)?, ..Self::default() },
        };
        if choice.assignment.is_some() {
            roster.warnings.push("--assignment is unused: the roster is not Canvas's".to_owned());
        }
        if choice.points.is_some() && roster.sheet.is_none() {
            roster.warnings.push("--points is unused: the roster is not a platform's".to_owned());
        }
        Ok(roster)
    }

    pub(super) fn has_id(&self, id: &str) -> bool {
        self.ids.contains(id)
    }
}

/// A mark, with a decimal point or a decimal comma.
fn number(cell: &str) -> Option<f64> {
    let has_both = cell.contains('.') && cell.contains(',');
    let thousands = if cell.rfind('.') < cell.rfind(',') { "." } else { "," };
    let plain = if has_both { cell.replace(thousands, "") } else { cell.to_owned() };
    plain.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

fn has_decimal_comma(cell: &str) -> bool {
    cell.rfind('.') < cell.rfind(',')
}

fn is_digits(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}
