//! Keeps a sheet or a feedback file under `-o` that the teacher wrote or edited.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{folder_of, read_at_most};
use crate::model::Bytes;
use crate::table::{Row, Table, number};
use crate::text::{shorten, some_of};

/// A larger file is kept without being compared.
const LARGEST: Bytes = Bytes::mib(256);
const MOST_NAMED: usize = 50;

/// A copy of each such file as we wrote it, to tell an edit by.
pub struct Originals {
    folder: PathBuf,
    copies: PathBuf,
}

impl Originals {
    pub fn new(folder: &Path, state: &Path) -> Self {
        Self { folder: folder.to_owned(), copies: state.join("as-written") }
    }

    pub fn remember(&self, name: &str) -> io::Result<()> {
        if is_for_upload(name) || name.starts_with("feedback/") {
            let copy = self.copies.join(name);
            fs::create_dir_all(folder_of(&copy))?;
            fs::copy(self.folder.join(name), copy)?;
        }
        Ok(())
    }

    pub fn forget(&self, name: &str) {
        // Most files have no copy.
        let _ = fs::remove_file(self.copies.join(name));
    }

    /// Renames the file unless it is as we wrote it, or the same as the `new` one.
    pub fn keep_if_edited(
        &self,
        name: &str,
        new: Option<&Path>,
        warn: &mut dyn FnMut(String),
    ) -> Result<()> {
        let read = |path: &Path| read_at_most(path, LARGEST).ok();
        let (path, original) = (self.folder.join(name), read(&self.copies.join(name)));
        if !path.is_file() || (original.is_none() && !is_for_upload(name)) {
            return Ok(());
        }
        let found = read(&path);
        if found.is_some() && (found == original || found == new.and_then(read)) {
            return Ok(());
        }
        let kept = free_name(&path);
        let (shown, kept_shown) = (path.display(), kept.display());
        fs::rename(&path, &kept).with_context(|| format!("cannot keep {shown} as {kept_shown}"))?;
        let Some(original) = original else {
            warn(format!(
                "{shown} was there already, and may hold your marks; it is kept as {kept_shown}"
            ));
            return Ok(());
        };
        let edits =
            found.filter(|_| is_sheet(name)).and_then(|found| edits(&original, &found).ok());
        let edits = edits.filter(|edits| !edits.is_empty());
        let edits =
            edits.map(|edits| format!(" ({})", some_of(&edits, MOST_NAMED))).unwrap_or_default();
        warn(format!(
            "{shown} was edited by hand{edits}; it is kept as {kept_shown}, \
             and the new results do not have your edits"
        ));
        Ok(())
    }
}

/// Whether a teacher may have made a file of this name before we wrote one.
fn is_for_upload(name: &str) -> bool {
    is_sheet(name) || name.ends_with(".zip")
}

fn is_sheet(name: &str) -> bool {
    name.ends_with(".csv")
}

/// `grades.kept-1.csv`, or the first such name that nothing has.
fn free_name(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let mut names = (1u64..).map(|count| path.with_extension(format!("kept-{count}.{extension}")));
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not run out")
}

/// The cells that differ, though a spreadsheet may have sorted the rows and spelt them its own way.
fn edits(original: &[u8], edited: &[u8]) -> Result<Vec<String>> {
    let (original, edited) =
        (Table::parse(original, None, "it")?, Table::parse(edited, None, "it")?);
    let header = original.rows.first().context("it is empty")?;
    let mut by_name = HashMap::<&str, Vec<&Row>>::new();
    original.rows.iter().for_each(|row| by_name.entry(row.cell(0)).or_default().push(row));
    let is_same = |a: &str, b: &str| {
        a.eq_ignore_ascii_case(b) || (number(a).is_some() && number(a) == number(b))
    };
    let show = |cell: &str| shorten(if cell.is_empty() { "blank" } else { cell }, 40);
    let changes = |before: &Row, row: &Row| {
        let changed = (0..row.cells.len()).filter(|&at| !is_same(before.cell(at), row.cell(at)));
        Vec::from_iter(changed.map(|at| {
            let (from, to) = (show(before.cell(at)), show(row.cell(at)));
            format!("{}: {} from {from} to {to}", row.cell(0), header.cell(at))
        }))
    };
    let of_row = |row: &Row| {
        let namesakes = by_name.get(row.cell(0)).into_iter().flatten();
        let nearest = namesakes.map(|before| changes(before, row)).min_by_key(Vec::len);
        nearest.unwrap_or_else(|| vec![format!("a row for {}", show(row.cell(0)))])
    };
    Ok(edited.rows.iter().flat_map(of_row).collect())
}
