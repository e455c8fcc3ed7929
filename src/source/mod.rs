//! The one reader of a program's files, and the rule for where the program starts.
//!
//! [`read`] and [`read_path`] turn a folder, a zip or a file into files in memory. [`choose`] finds
//! the language and the entry point among them, and [`lay_out`] says what is built and what the
//! program finds in its working folder. Those two are pure functions.

mod byproducts;
mod choose;
mod code;
mod disk;
mod divide;
mod evidence;
mod java;
mod kotlin;
mod layout;
mod names;
mod provided;
mod read;
mod spec;
mod submit;
#[cfg(test)]
mod tests;
mod tree;

pub use choose::{Choice, Undecided, Wanted, choose, is_one_program};
pub use code::{shebang, without_comments};
pub use disk::{Access, neighbours, read_path};
pub use divide::{Destination, Division, Share, divide};
pub use layout::{CompilerInput, Layout, lay_out, named_by};
pub use provided::{decode_code, drop_built, is_makefile, lay_over, read_provided};
pub use read::{FileQuota, ProgramEntry, read};
pub use spec::{ProgramSpec, Source, SourceFile};
pub use submit::Submit;
pub use tree::{EntryKind, FileTree, TreeEntry};

/// Marks a folder of results, and holds what lets a later run go on from them.
pub const STATE_FOLDER: &str = ".gradelight";

/// Whether a file's name is that of a source in some language.
pub type IsSource<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// A program's files, as they were read.
#[derive(Debug, Default)]
pub struct ProgramFiles {
    pub own: Vec<SourceFile>,
    /// The files beside a lone source that it names.
    pub neighbours: Vec<SourceFile>,
    /// What was renamed or left out, for the author to read.
    pub notes: Vec<String>,
    /// The folders that held every file and were taken off their paths, as in `hw/stairs/`.
    pub wrapper: String,
}

/// Why a program's files cannot be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unusable {
    /// What was sent is at fault.
    Refused(String),
    /// The download, the disk or this program is.
    Unread(String),
}

/// A file's name as its stem and its extension, dot included.
pub fn split_extension(name: &str) -> (&str, &str) {
    let is_extension = |dot: &usize| {
        let letters = &name[dot + 1..];
        *dot > 0 && letters.chars().all(|c| c.is_ascii_alphanumeric() || c == '+')
    };
    let (stem, _) = name.split_at(name.rfind('.').filter(is_extension).unwrap_or(name.len()));
    name.split_at(stem.strip_suffix(".tar").unwrap_or(stem).len())
}

pub fn is_zip(name: &str) -> bool {
    split_extension(name).1.eq_ignore_ascii_case(".zip")
}

/// A note on files that play no part, if there are any.
pub fn left_out(paths: &[String], why: &str) -> Option<String> {
    (!paths.is_empty()).then(|| format!("left out, {why}: {}", crate::text::some_of(paths, 8)))
}

/// `path` as seen from `folder`, without `.` and `..`. `None` if it leads out of the program.
fn resolve(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    (!path.starts_with('/')).then(|| parts.join("/"))
}
