//! The files under a folder of cases, sorted by what their names say.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::guess::LooseFile;
use super::naming::{
    self, ANSWER_FILE, CASE_FILE, CASES_FILE, CasePart, EXPECTED, GIVEN, INPUT_FILE, Naming,
    relative,
};
use crate::files;

const MAX_FILES: usize = 4_000_000;
const MAX_DEPTH: usize = 64;

pub struct Found {
    pub path: PathBuf,
    pub part: CasePart,
    pub doubtful: bool,
}

#[derive(Default)]
pub struct CaseFiles {
    pub input: Option<Found>,
    pub answer: Option<Found>,
}

impl CaseFiles {
    pub fn into_paths(self) -> (Option<PathBuf>, Option<PathBuf>) {
        (self.input.map(|found| found.path), self.answer.map(|found| found.path))
    }
}

/// What lies under a folder of cases.
#[derive(Default)]
pub struct Listing {
    /// The files that follow a judge's convention, by their case's name.
    pub pairs: HashMap<String, CaseFiles>,
    pub tomls: Vec<PathBuf>,
    /// Each `files/` and `expected/` of a case.
    pub file_folders: BTreeSet<PathBuf>,
    pub loose: Vec<LooseFile>,
}

pub fn walk(root: &Path) -> Result<Listing> {
    let mut listing = Listing::default();
    let naming_of = |path: &Path| naming::read(&relative(root, path));
    let entries = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    let mut entries =
        entries.filter_entry(|entry| !files::is_clutter(&entry.file_name().to_string_lossy()));
    for count in 0.. {
        let Some(entry) = entries.next() else { break };
        ensure!(
            count < MAX_FILES,
            "{} holds more than {MAX_FILES} files, the limit",
            root.display()
        );
        let entry = match entry {
            Ok(entry) => entry,
            // A link that leads nowhere, or in a circle, matters only if it is named as a case.
            Err(error)
                if error
                    .path()
                    .is_some_and(|path| path.is_symlink() && naming_of(path).is_none()) =>
            {
                continue;
            }
            Err(error) => bail!("cannot read the cases in {}: {error}", root.display()),
        };
        ensure!(
            entry.depth() <= MAX_DEPTH,
            "{} is more than {MAX_DEPTH} folders deep, the limit",
            entry.path().display()
        );
        if entry.file_type().is_dir() && is_file_folder(entry.path()) {
            entries.skip_current_dir();
            listing.file_folders.insert(entry.into_path());
            continue;
        }
        if entry.file_type().is_file() && is_toml(entry.file_name()) {
            listing.tomls.push(entry.into_path());
            continue;
        }
        let Some(Naming { case, part, doubtful }) =
            naming_of(entry.path()).filter(|_| !entry.file_type().is_dir())
        else {
            if entry.file_type().is_file() {
                let relative = relative(root, entry.path());
                listing.loose.push(LooseFile { path: entry.into_path(), relative, naming: None });
            }
            continue;
        };
        ensure!(entry.file_type().is_file(), "{} is not a regular file", entry.path().display());
        let pair = listing.pairs.entry(case).or_default();
        let place = if part == CasePart::Input { &mut pair.input } else { &mut pair.answer };
        let found = Found { path: entry.into_path(), part, doubtful };
        match place.as_ref().map(|other| (other, other.part, part)) {
            None | Some((_, CasePart::Output, CasePart::Answer)) => *place = Some(found),
            Some((_, CasePart::Answer, CasePart::Output)) => {}
            Some((other, ..)) => {
                let (first, second) = (other.path.display(), found.path.display());
                bail!("{first} and {second} are the same part of one case; remove or rename one")
            }
        }
    }
    Ok(listing)
}

fn is_toml(name: &OsStr) -> bool {
    name.eq_ignore_ascii_case(CASE_FILE) || name.eq_ignore_ascii_case(CASES_FILE)
}

/// Whether `folder` holds a case's files. `expected/` beside `input/` holds answers instead.
fn is_file_folder(folder: &Path) -> bool {
    if !folder.ends_with(GIVEN) && !folder.ends_with(EXPECTED) {
        return false;
    }
    let has = |name: &&str| folder.with_file_name(name).exists();
    let is_listed = || files::folder_of(folder).with_file_name(CASES_FILE).exists();
    [CASE_FILE, INPUT_FILE, ANSWER_FILE].iter().any(has)
        || (!["in", "input", "inputs"].iter().any(has)
            && (has(&CASES_FILE) || [GIVEN, EXPECTED].iter().all(has) || is_listed()))
}
