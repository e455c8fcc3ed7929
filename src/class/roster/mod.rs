//! Who is in the class: Canvas's gradebook export, Moodle's grading worksheet, or a plain list.

mod canvas;
mod list;
mod moodle;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::model::{CommentGap, Sheet, SheetGap};
use crate::table::{Edit, Table};
use crate::text::Encoding;

/// This mark stands in a cell where a grade will go. No table holds it otherwise.
const GAP: &str = "\0";

#[derive(Default)]
pub struct Roster {
    pub(super) file: String,
    pub(super) members: Vec<RosterMember>,
    /// The sheet to fill in, if the roster is a platform's, whose ids are those of its download.
    pub(super) sheet: Option<Sheet>,
    pub(super) warnings: Vec<String>,
    /// Whether the sheet says that students hand in as teams.
    pub(super) has_teams: bool,
    /// Whether no titles were recognised, so that the first member may be a row of them.
    pub(super) is_untitled: bool,
    pub(super) tells_who_is_late: bool,
    ids: HashSet<String>,
}

#[derive(Default)]
pub(super) struct RosterMember {
    pub line: usize,
    pub name: String,
    pub id: Option<String>,
    /// Student numbers, user names and mail addresses, which a file may be named after.
    pub logins: Vec<String>,
    /// What the member's team might be called, if they hand in as one.
    pub teams: Vec<String>,
    pub late: bool,
    pub days_late: Option<u32>,
    /// Whether the member has a row only if they hand something in.
    pub is_optional: bool,
}

impl RosterMember {
    pub fn aliases(&self) -> Vec<String> {
        [&self.name].into_iter().chain(&self.id).chain(&self.logins).cloned().collect()
    }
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
        let table = Table::read(path, choice.encoding, "the roster")?;
        let mut roster = Self::parse(&table, choice).with_context(|| file.clone())?;
        roster.warnings.extend(table.guessed.map(|guessed| {
            format!("{file} is read as {guessed}; if its names look wrong, give --encoding")
        }));
        ensure!(!roster.members.is_empty(), "{file} lists no students");
        for member in roster.members.iter_mut().filter(|member| member.name.is_empty()) {
            member.name = member.id.clone().unwrap_or_default();
        }
        // A student in two sections is listed twice.
        roster.members.retain(|one| one.id.clone().is_none_or(|id| roster.ids.insert(id)));
        Ok(Self { file, ..roster })
    }

    fn parse(table: &Table, choice: &SheetChoice<'_>) -> Result<Self> {
        if let Some(roster) = canvas::read(table, choice)? {
            return Ok(roster);
        }
        let mut roster = match moodle::read(table, choice)? {
            Some(roster) => roster,
            None => list::read(table)?,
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

/// The edited table, cut open at each [`GAP`]: its gaps, and the text after the last.
/// `students` has each member, what their grade's cell held, and the same for a comment's cell.
fn cut<'a>(
    table: &Table,
    edits: impl IntoIterator<Item = Edit<'a>>,
    students: impl Iterator<Item = (&'a RosterMember, (&'a str, Option<&'a str>))>,
) -> Result<(Vec<SheetGap>, String)> {
    let text = table.edited(edits)?;
    let mut pieces = text.split(GAP).map(str::to_owned);
    let mut next = || pieces.next().unwrap_or_default();
    let gaps = students.map(|(member, (was, comment))| SheetGap {
        before: next(),
        id: member.id.clone().unwrap_or_default(),
        name: member.name.clone(),
        was: was.to_owned(),
        comment: comment.map(|was| CommentGap { before: next(), was: was.to_owned() }),
    });
    Ok((gaps.collect(), pieces.collect()))
}

fn is_digits(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}
