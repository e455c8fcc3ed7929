//! A package's files, by paths relative to its root. Nothing outside the root is ever read.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::model::Bytes;
use crate::source::SourceFile;
use crate::{files, text};

pub const MOST_ENTRIES: usize = 1_000_000;
/// The deepest nesting of folders, which also ends a loop of links.
const MOST_DEPTH: usize = 24;
/// The limit on all that is kept in memory: programs, included files and the `.files` of cases.
const MOST_HELD: Bytes = Bytes::mib(1024);

pub struct PackageDir {
    root: PathBuf,
    /// The package's path as the user gave it.
    shown: PathBuf,
    listed: Cell<usize>,
    held: Cell<u64>,
}

pub struct PackageEntry {
    pub name: String,
    /// The entry's path from the package's root.
    pub path: String,
    pub kind: PathKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    File,
    Folder,
    /// A link to nothing, a device or a pipe.
    Broken,
    /// A link that leads out of the package.
    Outside,
}

impl PackageEntry {
    pub fn is_file(&self) -> bool {
        self.kind == PathKind::File
    }

    pub fn is_folder(&self) -> bool {
        self.kind == PathKind::Folder
    }
}

impl PackageDir {
    pub fn new(root: &Path, shown: &Path) -> Result<Self> {
        let (root, shown) = (root.canonicalize()?, shown.to_owned());
        Ok(Self { root, shown, listed: Cell::new(0), held: Cell::new(0) })
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        joined(&self.root, relative)
    }

    pub fn show(&self, relative: &str) -> String {
        text::visible(joined(&self.shown, relative).as_os_str().as_encoded_bytes())
    }

    pub fn has(&self, relative: &str) -> bool {
        self.path(relative).exists()
    }

    pub fn ensure_inside(&self, relative: &str) -> Result<()> {
        ensure!(
            self.kind_of(&self.path(relative)) != PathKind::Outside,
            "{} links to outside the package; put a copy in its place",
            self.show(relative)
        );
        Ok(())
    }

    fn kind_of(&self, path: &Path) -> PathKind {
        match path.canonicalize() {
            Ok(real) if !real.starts_with(&self.root) => PathKind::Outside,
            Ok(real) if real.is_dir() => PathKind::Folder,
            Ok(real) if real.is_file() => PathKind::File,
            _ => PathKind::Broken,
        }
    }

    /// A folder's entries by name, less clutter. A missing folder has none.
    pub fn list(&self, folder: &str) -> Result<Vec<PackageEntry>> {
        if !self.path(folder).is_dir() {
            return Ok(Vec::new());
        }
        self.ensure_inside(folder)?;
        let shown = self.show(folder);
        let is_shallow = folder.matches('/').count() < MOST_DEPTH;
        ensure!(is_shallow, "{shown} is over {MOST_DEPTH} folders deep; is there a loop of links?");
        let mut entries = Vec::new();
        let cannot_read = || format!("cannot read {shown}");
        for found in fs::read_dir(self.path(folder)).with_context(cannot_read)? {
            let found = found.with_context(cannot_read)?;
            self.listed.set(self.listed.get() + 1);
            let is_small = self.listed.get() <= MOST_ENTRIES;
            ensure!(is_small, "{} has more than {MOST_ENTRIES} files, the limit", self.show(""));
            let name = found.file_name().to_string_lossy().into_owned();
            if files::is_clutter(&name) || name.starts_with('-') {
                continue;
            }
            let kind = match found.file_type().with_context(cannot_read)? {
                kind if kind.is_file() => PathKind::File,
                kind if kind.is_dir() => PathKind::Folder,
                _ => self.kind_of(&found.path()),
            };
            entries.push(PackageEntry { path: format!("{folder}/{name}"), name, kind });
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    pub fn read(&self, relative: &str, most: Bytes) -> Result<Vec<u8>> {
        self.ensure_inside(relative)?;
        let path = self.path(relative);
        ensure!(path.is_file(), "{} is not a file", self.show(relative));
        files::read_at_most(&path, most)
    }

    /// Reads one file under its own name, or all of a folder's.
    pub fn read_all(&self, relative: &str) -> Result<Vec<SourceFile>> {
        if self.path(relative).is_file() {
            let name = relative.rsplit('/').next().unwrap_or(relative);
            return Ok(vec![SourceFile { path: name.to_owned(), bytes: self.hold(relative)? }]);
        }
        let (mut files, mut folders) = (Vec::new(), vec![relative.to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in self.list(&folder)? {
                if entry.is_folder() {
                    folders.push(entry.path);
                } else if entry.kind != PathKind::Broken {
                    let path = entry.path[relative.len() + 1..].to_owned();
                    files.push(SourceFile { path, bytes: self.hold(&entry.path)? });
                }
            }
        }
        Ok(files)
    }

    fn hold(&self, relative: &str) -> Result<Vec<u8>> {
        let bytes = self.read(relative, Bytes::mib(256))?;
        self.held.set(self.held.get() + bytes.len() as u64);
        ensure!(
            self.held.get() <= MOST_HELD.0,
            "{}: the programs and the .files folders hold more than {MOST_HELD}, the limit",
            self.show("")
        );
        Ok(bytes)
    }
}

fn joined(root: &Path, relative: &str) -> PathBuf {
    if relative.is_empty() { root.to_owned() } else { root.join(relative) }
}

/// The format treats a file with any other name as absent.
pub fn is_legal_name(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-+".contains(&byte))
}
