//! A folder or a zip as one flat list of entries, each read only when it is asked for.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;
use zip::ZipArchive;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::{STATE_FOLDER, Unusable, byproducts};
use crate::files::is_clutter;
use crate::sync::lock;
use crate::text::{Encoding, decode};

const MOST_ENTRIES: usize = 200_000;
const MOST_ENTRIES_OF_A_STUDENT: usize = 100_000;

pub struct FileTree {
    /// The folder's or the zip's own name.
    pub name: String,
    /// The entries are in order of their paths, without clutter.
    pub entries: Vec<TreeEntry>,
    store: TreeStorage,
}

pub struct TreeEntry {
    /// The names along the entry's path, in NFC. There is at least one.
    pub parts: Vec<String>,
    pub kind: EntryKind,
    /// The size that the folder or the zip states.
    pub size: u64,
    place: usize,
}

#[derive(Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A zip entry whose path, given here, is absolute or has `..` in it.
    Escape(String),
    /// A device, a pipe or a socket.
    Special,
    Unreadable(String),
}

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

enum TreeStorage {
    Folder(Vec<PathBuf>),
    Zip { archive: Mutex<ZipArchive<Box<dyn Seekable>>>, is_a_students: bool },
}

impl FileTree {
    /// `stated` is the encoding of the names that are not UTF-8.
    pub fn open(path: &Path, left_out: &[PathBuf], stated: Option<Encoding>) -> Result<Self> {
        let shown = path.display();
        let found = fs::metadata(path).with_context(|| format!("cannot read {shown}"))?;
        let name = normal_name(path.file_name().unwrap_or_default().as_encoded_bytes(), stated);
        if found.is_dir() {
            return Self::of_folder(name, path, left_out, false, stated);
        }
        ensure!(found.is_file(), "{shown} is neither a folder nor a zip");
        let file = File::open(path).with_context(|| format!("cannot read {shown}"))?;
        Self::of_zip(name, Box::new(BufReader::new(file)), false, stated).map_err(|reason| {
            anyhow!("{shown} {reason}; give a folder or a zip of submissions, or download it again")
        })
    }

    pub fn of_students_zip(name: &str, bytes: Vec<u8>) -> Result<Self, Unusable> {
        let tree = Self::of_zip(name.to_owned(), Box::new(Cursor::new(bytes)), true, None);
        tree.map_err(|reason| Unusable::Refused(format!("{name} {reason}")))
    }

    fn of_zip(
        name: String,
        mut zip: Box<dyn Seekable>,
        is_a_students: bool,
        stated: Option<Encoding>,
    ) -> Result<Self, String> {
        let broken = |_| "is not a zip, or is a broken one".to_owned();
        let most = if is_a_students { MOST_ENTRIES_OF_A_STUDENT } else { MOST_ENTRIES };
        // Counted first, because opening it loads the whole list.
        let count = ZipIterable::try_new(&mut zip, Default::default()).map_err(broken)?.len();
        if count > most {
            return Err(format!("has {count} entries, and the limit is {most}"));
        }
        let archive = ZipArchive::new(zip).map_err(broken)?;
        if archive.has_duplicate_names() && !is_a_students {
            return Err("has two entries of one name, so a submission would be lost".to_owned());
        }
        // One short name is too little to tell an encoding by.
        let stored = (0..archive.len()).filter_map(|place| archive.by_index_data(place).ok());
        let foreign =
            stored.map(|it| it.name_raw().to_vec()).filter(|it| str::from_utf8(it).is_err());
        let encoding =
            stated.unwrap_or_else(|| Encoding::guess(&Vec::from_iter(foreign).join(&b' ')));
        let mut entries = Vec::new();
        for place in 0..archive.len() {
            let stored = archive.by_index_data(place).map_err(broken)?;
            let kind = match (stored.is_dir(), stored.is_symlink()) {
                (true, _) => EntryKind::Folder,
                (_, true) => EntryKind::Link,
                _ => EntryKind::File,
            };
            let (parts, kind) =
                split_zip_path(&normal_name(stored.name_raw(), Some(encoding)), kind);
            let is_wanted = (0..parts.len()).all(|depth| !is_noise(&parts[depth], depth));
            if !parts.is_empty() && (is_wanted || matches!(kind, EntryKind::Escape(_))) {
                entries.push(TreeEntry { parts, kind, size: stored.size(), place });
            }
        }
        let storage = TreeStorage::Zip { archive: Mutex::new(archive), is_a_students };
        Ok(Self::new(name, entries, storage))
    }

    pub(super) fn of_folder(
        name: String,
        root: &Path,
        left_out: &[PathBuf],
        follows_links: bool,
        stated: Option<Encoding>,
    ) -> Result<Self> {
        fs::read_dir(root).with_context(|| format!("cannot read {}", root.display()))?;
        let real_root = root.canonicalize()?;
        let under_root = |path: &PathBuf| {
            Some(root.join(path.canonicalize().ok()?.strip_prefix(&real_root).ok()?))
        };
        let left_out: HashSet<PathBuf> = left_out.iter().filter_map(under_root).collect();
        let walk = WalkDir::new(root)
            .follow_links(follows_links)
            .min_depth(1)
            .into_iter()
            .filter_entry(|entry| {
                let name = normal_name(entry.file_name().as_encoded_bytes(), stated);
                let Some(depth) = entry.depth().checked_sub(1) else { return true };
                let is_results = || entry.file_type().is_dir() && holds_only_results(entry.path());
                !is_noise(&name, depth) && !left_out.contains(entry.path()) && !is_results()
            });
        let (mut entries, mut paths) = (Vec::new(), Vec::new());
        for step in walk {
            let (path, found) = match step {
                Ok(entry) if follows_links => (entry.path().to_owned(), fs::metadata(entry.path())),
                Ok(entry) => (entry.path().to_owned(), fs::symlink_metadata(entry.path())),
                // A dangling link or a loop is no part of a program.
                Err(_) if follows_links => continue,
                Err(error) => {
                    let path = error.path().filter(|path| *path != root);
                    (path.with_context(|| error.to_string())?.to_owned(), Err(error.into()))
                }
            };
            let (kind, size) = match found {
                Ok(found) => (kind_of(&found), found.len()),
                Err(error) => {
                    let cause = io::Error::from(error.kind());
                    (EntryKind::Unreadable(format!("cannot read {}: {cause}", path.display())), 0)
                }
            };
            let parts = path
                .strip_prefix(root)?
                .iter()
                .map(|part| normal_name(part.as_encoded_bytes(), stated));
            entries.push(TreeEntry { parts: parts.collect(), kind, size, place: paths.len() });
            paths.push(path);
            ensure!(
                entries.len() <= MOST_ENTRIES,
                "{} holds over {MOST_ENTRIES} files, the limit; is it the folder of submissions?",
                root.display()
            );
        }
        Ok(Self::new(name, entries, TreeStorage::Folder(paths)))
    }

    fn new(name: String, mut entries: Vec<TreeEntry>, store: TreeStorage) -> Self {
        entries.sort_by(|a, b| (&a.parts, a.size).cmp(&(&b.parts, b.size)));
        Self { name, entries, store }
    }

    pub fn is_zip(&self) -> bool {
        matches!(self.store, TreeStorage::Zip { .. })
    }

    /// A file's bytes, or a link's target. Never more than the size that the entry states.
    pub fn read(&self, entry: &TreeEntry) -> Result<Vec<u8>, Unusable> {
        let name = entry.parts.last().map_or("", String::as_str);
        let unread = |error: io::Error| Unusable::Unread(format!("cannot read {name}: {error}"));
        match &self.store {
            TreeStorage::Folder(paths) if entry.kind == EntryKind::Link => {
                Ok(fs::read_link(&paths[entry.place])
                    .map_err(unread)?
                    .into_os_string()
                    .into_encoded_bytes())
            }
            TreeStorage::Folder(paths) => {
                let file = File::open(&paths[entry.place]).map_err(unread)?;
                read_stated(file, entry.size).map_err(unread)
            }
            TreeStorage::Zip { archive, is_a_students } => {
                let mut archive = lock(archive);
                let file = archive.by_index(entry.place);
                let bytes = file.and_then(|file| Ok(read_stated(file, entry.size)?));
                bytes.map_err(|error| self.blame(name, &error, *is_a_students))
            }
        }
    }

    fn blame(&self, name: &str, error: &ZipError, is_a_students: bool) -> Unusable {
        let zip = &self.name;
        let reason = match error {
            ZipError::CompressionMethodNotSupported(_) => {
                let remedy = "is packed in a way that gradelight cannot read; unpack it yourself";
                return Unusable::Unread(format!("{name} in {zip} {remedy}"));
            }
            ZipError::Io(error) if error.to_string().contains("larger than") => {
                return Unusable::Refused(format!("{name} unpacks to more than {zip} says"));
            }
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => "needs a password",
            _ => "is damaged",
        };
        let reason = format!("{name} in {zip} {reason}");
        if is_a_students { Unusable::Refused(reason) } else { Unusable::Unread(reason) }
    }
}

fn read_stated(file: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(size + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > size {
        return Err(io::Error::other("it is larger than it was said to be"));
    }
    Ok(bytes)
}

/// Whether this is some run's `-o`, or only a folder around those.
fn holds_only_results(folder: &Path) -> bool {
    let walk = WalkDir::new(folder).max_depth(4).into_iter();
    let mut has_results = false;
    let mut rest = walk.filter_entry(|entry| {
        let is_results = entry.path().join(STATE_FOLDER).join("lock").is_file();
        has_results |= is_results;
        !is_results
    });
    let has_files = rest.any(|entry| !entry.is_ok_and(|entry| entry.file_type().is_dir()));
    drop(rest);
    has_results && !has_files
}

fn kind_of(found: &fs::Metadata) -> EntryKind {
    match found.file_type() {
        kind if kind.is_file() => EntryKind::File,
        kind if kind.is_dir() => EntryKind::Folder,
        kind if kind.is_symlink() => EntryKind::Link,
        _ => EntryKind::Special,
    }
}

fn normal_name(raw: &[u8], encoding: Option<Encoding>) -> String {
    decode(raw, encoding).nfc().collect()
}

/// Whether a name is clutter or a tool's folder. At the top, `venv` is more likely a student.
fn is_noise(name: &str, depth: usize) -> bool {
    is_clutter(name) || (depth > 0 && byproducts::FOLDERS.contains(&name))
}

fn split_zip_path(path: &str, kind: EntryKind) -> (Vec<String>, EntryKind) {
    // Some Windows tools write backslashes, and then a folder is known only by its last one.
    let kind = if path.ends_with('\\') { EntryKind::Folder } else { kind };
    let parts: Vec<&str> = path.split(['/', '\\']).filter(|p| !["", "."].contains(p)).collect();
    let starts_outside = path.starts_with(['/', '\\']) || parts.first() == Some(&"..");
    let escape = || EntryKind::Escape(path.to_owned());
    if starts_outside && !parts.is_empty() {
        // It is in nobody's folder, and must not cost the student whom it names their mark.
        return (vec![path.to_owned()], escape());
    }
    let kind = if parts.contains(&"..") { escape() } else { kind };
    (parts.into_iter().filter(|part| *part != "..").map(str::to_owned).collect(), kind)
}
