//! One student's entries, read into memory within limits, with their zips opened.

use std::sync::Mutex;

use super::platform::TYPED_ENTRIES;
use super::tree::{Entry, Kind, Tree};
use super::{IsSource, Item, Unusable, is_zip, split_extension};
use crate::model::Bytes;
use crate::program::SourceFile;
use crate::sync::lock;

const MOST_SOURCES: usize = 1000;
const LARGEST_SOURCES: Bytes = Bytes::mib(16);
/// A file that is not a source may be included by one, or be an executable. What does not fit is a
/// report or a video, and is left out.
const MOST_OTHER_FILES: usize = 1000;
const LARGEST_OTHER_FILES: Bytes = Bytes::mib(8);
/// Of all of a student's zips together, packed and unpacked.
const LARGEST_ZIPS: Bytes = Bytes::mib(128);
const LARGEST_UNPACKED: Bytes = Bytes::mib(1024);
const MOST_ZIPS: usize = 16;
const LONGEST_PATH: usize = 1024;

/// Zips are held in memory, so the workers take turns with them.
static OPENING_ZIPS: Mutex<()> = Mutex::new(());

pub fn read(
    tree: &Tree,
    items: &[Item],
    is_source: IsSource<'_>,
) -> Result<Vec<SourceFile>, Unusable> {
    let has_zip = items.iter().any(|item| item.parts.last().is_some_and(|name| is_zip(name)));
    let _turn = has_zip.then(|| lock(&OPENING_ZIPS));
    let mut reader = Reader {
        is_source,
        files: Vec::new(),
        sources: Allowance { count: MOST_SOURCES, bytes: LARGEST_SOURCES.0 },
        others: Allowance { count: MOST_OTHER_FILES, bytes: LARGEST_OTHER_FILES.0 },
        zips: Allowance { count: MOST_ZIPS, bytes: LARGEST_ZIPS.0 },
    };
    reader.add(tree, items)?;
    let mut files = reader.files;
    if files.is_empty() {
        let link = items.iter().find(|item| tree.entries[item.entry].kind == Kind::Link);
        return refuse(match link {
            Some(link) => format!("{} is a link, not a file", link.parts.join("/")),
            None => "there are no files in it".to_owned(),
        });
    }
    if files.iter().all(|file| TYPED_ENTRIES.contains(&file.path.as_str())) {
        return refuse("typed text or a link was handed in, not a file".to_owned());
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup_by(|a, b| a.path == b.path);
    let is_folder_too = |file: &&SourceFile| {
        let folder = format!("{}/", file.path);
        let next = files.partition_point(|other| other.path < folder);
        files.get(next).is_some_and(|other| other.path.starts_with(&folder))
    };
    if let Some(file) = files.iter().find(is_folder_too) {
        return refuse(format!("{} is both a file and a folder", file.path));
    }
    unwrap_folders(&mut files);
    Ok(files)
}

fn refuse<T>(reason: String) -> Result<T, Unusable> {
    Err(Unusable::Refused(reason))
}

struct Allowance {
    count: usize,
    bytes: u64,
}

impl Allowance {
    /// Whether there was room for one more file.
    fn spend(&mut self, size: u64) -> bool {
        let has_room = self.count > 0 && size <= self.bytes;
        if has_room {
            self.count -= 1;
            self.bytes -= size;
        }
        has_room
    }
}

struct Reader<'a> {
    is_source: IsSource<'a>,
    files: Vec<SourceFile>,
    sources: Allowance,
    others: Allowance,
    zips: Allowance,
}

impl Reader<'_> {
    fn add(&mut self, tree: &Tree, items: &[Item]) -> Result<(), Unusable> {
        let mut files = Vec::new();
        let mut unpacked: u64 = 0;
        for item in items {
            let (entry, path) = (&tree.entries[item.entry], item.parts.join("/"));
            check(tree, entry, item)?;
            unpacked = unpacked.saturating_add(entry.size);
            if unpacked >= LARGEST_UNPACKED.0 {
                return refuse(format!("it unpacks to {LARGEST_UNPACKED} or more, the limit"));
            }
            if entry.kind == Kind::File && !path.is_empty() {
                files.push((entry, path));
            }
        }
        // Beside sources, a zip is more likely a backup or test data than a part of the program.
        let opens_zips = !files.iter().any(|(_, path)| (self.is_source)(path));
        // The small ones first, so that headers are in before build products use the room up.
        files.sort_by_key(|(entry, _)| entry.size);
        for (entry, path) in files {
            if opens_zips && is_zip(&path) {
                self.add_zip(tree, entry, &path)?;
            } else {
                self.add_file(tree, entry, path)?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, tree: &Tree, entry: &Entry, path: String) -> Result<(), Unusable> {
        if (self.is_source)(&path) {
            if !self.sources.spend(entry.size) {
                let limit = format!("{MOST_SOURCES} source files and {LARGEST_SOURCES}");
                return refuse(format!("{path} takes it over the limit of {limit}"));
            }
        } else if !self.others.spend(entry.size) {
            // Its name alone can still explain why there is nothing to run.
            if self.files.is_empty() {
                self.files.push(SourceFile { path, bytes: Vec::new() });
            }
            return Ok(());
        }
        self.files.push(SourceFile { path, bytes: tree.read(entry)? });
        Ok(())
    }

    fn add_zip(&mut self, tree: &Tree, entry: &Entry, path: &str) -> Result<(), Unusable> {
        if !self.zips.spend(entry.size) {
            let limit = format!("{MOST_ZIPS} zips and {LARGEST_ZIPS}");
            return refuse(format!("{path} takes it over the limit of {limit}"));
        }
        let inner = Tree::of_students_zip(path, tree.read(entry)?)?;
        let folder = split_extension(path).0.split('/').map(str::to_owned);
        let item = |(index, entry): (usize, &Entry)| Item {
            entry: index,
            parts: folder.clone().chain(entry.parts.iter().cloned()).collect(),
        };
        self.add(&inner, &Vec::from_iter(inner.entries.iter().enumerate().map(item)))
    }
}

fn check(tree: &Tree, entry: &Entry, item: &Item) -> Result<(), Unusable> {
    let path = item.parts.join("/");
    let is_unfit = |part: &String| {
        ["", ".", ".."].contains(&part.as_str()) || part.len() > 255 || part.contains('\0')
    };
    // The item's path starts at the student's folder, and the entry's at the zip that holds it.
    let depth = item.parts.len().min(entry.parts.len());
    match &entry.kind {
        Kind::Escape(stored) => refuse(format!("the path {stored} leads out of the submission")),
        Kind::Unreadable(reason) => Err(Unusable::Unread(reason.clone())),
        _ if path.len() > LONGEST_PATH || item.parts.iter().any(is_unfit) => {
            refuse(format!("no file can be named {}", crate::text::shorten(&path, 60)))
        }
        // A link that stays inside adds nothing to the file that it leads to, and is left out.
        Kind::Link if entry.size > 4096 || leads_out(&tree.read(entry)?, depth) => {
            refuse(format!("{path} is a link that leads out of the submission"))
        }
        _ => Ok(()),
    }
}

/// `depth` counts the parts of the link's own path.
fn leads_out(target: &[u8], depth: usize) -> bool {
    let mut parts = target.split(|&byte| byte == b'/');
    let end = parts.try_fold(depth.saturating_sub(1), |depth, part| match part {
        b".." => depth.checked_sub(1),
        b"" | b"." => Some(depth),
        _ => Some(depth + 1),
    });
    target.starts_with(b"/") || end.is_none()
}

/// Takes off the folders that hold every file.
fn unwrap_folders(files: &mut [SourceFile]) {
    while let Some(slash) = files.first().and_then(|first| first.path.find('/')) {
        let folder = files[0].path[..=slash].to_owned();
        if !files.iter().all(|file| file.path.starts_with(&folder)) {
            return;
        }
        files.iter_mut().for_each(|file| file.path.replace_range(..=slash, ""));
    }
}
