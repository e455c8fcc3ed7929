//! The cases of our own naming that have a `case.toml`, a `[[case]]`, `files/` or `expected/`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::draft::{CaseDraft, lay_over};
use super::keys;
use super::listing::Listing;
use super::naming::{CASES_FILE, EXPECTED, GIVEN, relative};
use crate::model::Bytes;
use crate::source::SourceFile;
use crate::{files, text};

/// These leave half of a working folder to the program.
const MAX_CASE_FILES: usize = 5000;
const MAX_CASE_BYTES: Bytes = Bytes::mib(128);
const MAX_ALL_BYTES: Bytes = Bytes::mib(2048);

/// Drafts the cases that have a TOML file or a folder of files, and takes their pairs.
pub fn drafts(
    root: &Path,
    Listing { pairs, tomls, file_folders: folders, .. }: &mut Listing,
    reader: &mut CaseFileReader,
) -> Result<Vec<CaseDraft>> {
    let mut found: BTreeMap<String, CaseDraft> = BTreeMap::new();
    for toml in tomls {
        let home = files::folder_of(toml);
        let is_list = toml.file_name().is_some_and(|name| name.eq_ignore_ascii_case(CASES_FILE));
        for (place, keys) in
            if is_list { keys::read_many(toml)? } else { vec![keys::read_one(toml)?] }
        {
            let mut homes = vec![home.to_owned()];
            match keys.name.as_deref() {
                Some(name) if !name.trim().is_empty() && files::stays_inside(name) => {
                    homes.push(home.join(name));
                }
                _ => ensure!(!is_list, "{place}: a case needs a `name` that could be a folder's"),
            }
            let name = relative(root, &homes[homes.len() - 1]);
            if let Some(other) = found.get(&name) {
                bail!("{place}: {} is named {} too; rename one", other.place, text::visible(name));
            }
            let draft = CaseDraft { name, place, keys, homes, ..CaseDraft::default() };
            found.insert(draft.name.clone(), draft);
        }
    }
    let taken = BTreeSet::from_iter(found.values().flat_map(|draft| draft.homes.clone()));
    for home in folders.iter().map(|one| files::folder_of(one)).filter(|one| !taken.contains(*one))
    {
        let (name, place) = (relative(root, home), home.display().to_string());
        let draft = CaseDraft { name, place, homes: vec![home.into()], ..CaseDraft::default() };
        found.insert(draft.name.clone(), draft);
    }
    for draft in found.values_mut() {
        (draft.input, draft.answer) = pairs.remove(&draft.name).unwrap_or_default().into_paths();
        reader.start_case();
        let own = draft.homes.iter().flat_map(|home| [home.join(GIVEN), home.join(EXPECTED)]);
        for folder in Vec::from_iter(own.filter(|folder| folders.contains(folder))) {
            read_folder(&folder, draft, reader)?;
        }
    }
    Ok(found.into_values().collect())
}

fn read_folder(folder: &Path, draft: &mut CaseDraft, reader: &mut CaseFileReader) -> Result<()> {
    let is_given = folder.ends_with(GIVEN);
    // A dot file may be part of the task, so only what tools leave behind is dropped.
    let is_litter = |name: &str| match name.starts_with('.') {
        true => [".DS_Store", ".gitkeep", ".keep"].contains(&name) || name.ends_with(".swp"),
        false => files::is_clutter(name),
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        let (path, inner) = (entry.path(), relative(folder, entry.path()));
        if entry.path_is_symlink() && path.is_symlink() {
            let home = files::folder_of(folder).canonicalize()?;
            let inside = home.join(if is_given { GIVEN } else { EXPECTED });
            ensure!(
                path.canonicalize()?.starts_with(inside),
                "{} is a link that leads out of {}; put a copy there",
                path.display(),
                folder.display()
            );
        }
        if !entry.file_type().is_dir() {
            ensure!(entry.file_type().is_file(), "{} is not a regular file", path.display());
            let file = reader.read(path, inner)?;
            lay_over(if is_given { &mut draft.files } else { &mut draft.expected }, file);
        } else if is_given && entry.depth() > 0 {
            draft.folders.push(inner);
        }
    }
    Ok(())
}

/// Reads the files that cases give and expect, within the limits on one case and on all.
#[derive(Default)]
pub struct CaseFileReader {
    files_of_case: usize,
    bytes_of_case: u64,
    all_bytes: u64,
}

impl CaseFileReader {
    pub fn start_case(&mut self) {
        (self.files_of_case, self.bytes_of_case) = (0, 0);
    }

    /// `name` is the file's path in the working folder.
    pub fn read(&mut self, path: &Path, name: String) -> Result<SourceFile> {
        let bytes = files::read_at_most(path, MAX_CASE_BYTES)?;
        self.files_of_case += 1;
        self.bytes_of_case += bytes.len() as u64;
        self.all_bytes += bytes.len() as u64;
        ensure!(
            self.files_of_case <= MAX_CASE_FILES
                && self.bytes_of_case <= MAX_CASE_BYTES.0
                && self.all_bytes <= MAX_ALL_BYTES.0,
            "{} is past the limit: {MAX_CASE_FILES} files or {MAX_CASE_BYTES} for a case, and \
             {MAX_ALL_BYTES} for all",
            path.display()
        );
        Ok(SourceFile { path: name, bytes })
    }
}
