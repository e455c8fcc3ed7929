//! A folder or a platform's zip, read as students and their files. Nothing is unpacked to disk.

mod enrol;
mod files;
mod gather;
mod platform;
mod roster;
mod spelling;
mod tree;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::model::Sheet;
use crate::program::SourceFile;
pub use roster::{Roster, SheetChoice};
use tree::Tree;

/// Marks a folder of results, and holds what lets a later run go on from them.
pub const STATE_FOLDER: &str = ".gradelight";

const MOST_STUDENTS: usize = 20_000;

/// Whether a file's name is that of a source in some language.
pub type IsSource<'a> = &'a (dyn Fn(&str) -> bool + Sync);

pub struct Class<'a> {
    /// In natural order of their names.
    pub students: Vec<Student>,
    pub sheet: Option<Sheet>,
    pub warnings: Vec<String>,
    tree: Tree,
    is_source: IsSource<'a>,
}

#[derive(Clone, Debug, Default)]
pub struct Student {
    pub name: String,
    pub id: Option<String>,
    /// Whether `id` came with the submission, and not from the roster.
    pub is_from_platform: bool,
    pub late: bool,
    /// Their first file or folder among the submissions. `None` if they sent nothing.
    pub path: Option<String>,
    items: Vec<Item>,
}

/// One of a student's entries in the tree.
#[derive(Clone, Debug)]
struct Item {
    entry: usize,
    /// Its path as the student had it, without the platform's additions.
    parts: Vec<String>,
}

/// Why a student's files cannot be had.
#[derive(Debug, PartialEq, Eq)]
pub enum Unusable {
    /// What they sent is at fault.
    Refused(String),
    /// The download, the disk or this program is.
    Unread(String),
}

impl<'a> Class<'a> {
    /// `not_submissions` are the teacher's own files and folders, which may lie among the students'.
    pub fn open(
        path: &Path,
        roster: Option<Roster>,
        not_submissions: &[PathBuf],
        is_source: IsSource<'a>,
    ) -> Result<Self> {
        let tree = Tree::open(path, not_submissions)?;
        let is_known_id = |id: &str| roster.as_ref().is_some_and(|roster| roster.has_id(id));
        let mut students = gather::students(&tree, &is_known_id, is_source);
        ensure!(
            !students.is_empty(),
            "{} holds no submissions; it should have a file, a folder or a zip for each student",
            path.display()
        );
        let (mut sheet, mut warnings) = (None, Vec::new());
        if let Some(roster) = roster {
            (students, warnings) = enrol::join(students, &roster)?;
            warnings.extend(roster.warnings);
            sheet = roster.sheet;
        }
        let found = students.len();
        ensure!(
            found <= MOST_STUDENTS,
            "{} has {found} students, and the limit is {MOST_STUDENTS}; grade it in parts",
            path.display()
        );
        students.sort_by(|a, b| {
            let by_name =
                alphanumeric_sort::compare_str(a.name.to_lowercase(), b.name.to_lowercase());
            let id = |one: &Student| one.id.clone().unwrap_or_default();
            let by_id = || alphanumeric_sort::compare_str(id(a), id(b));
            by_name.then_with(by_id).then_with(|| (&a.name, &a.path).cmp(&(&b.name, &b.path)))
        });
        Ok(Self { students, sheet, warnings, tree, is_source })
    }

    /// Reads a student's files into memory, in order of their paths.
    pub fn files(&self, student: &Student) -> Result<Vec<SourceFile>, Unusable> {
        if student.path.is_none() {
            return Err(Unusable::Refused("nothing was handed in".to_owned()));
        }
        files::read(&self.tree, &student.items, self.is_source)
    }
}

/// A file's name as its stem and its extension, dot included.
fn split_extension(name: &str) -> (&str, &str) {
    let is_extension = |dot: &usize| {
        let letters = &name[dot + 1..];
        *dot > 0 && letters.chars().all(|c| c.is_ascii_alphanumeric() || c == '+')
    };
    let (stem, _) = name.split_at(name.rfind('.').filter(is_extension).unwrap_or(name.len()));
    name.split_at(stem.strip_suffix(".tar").unwrap_or(stem).len())
}

fn is_zip(name: &str) -> bool {
    split_extension(name).1.eq_ignore_ascii_case(".zip")
}
