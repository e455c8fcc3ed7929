//! One program's entries, read into memory within limits, with its zips opened.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use super::tree::{EntryKind, FileTree, TreeEntry};
use super::{IsSource, ProgramFiles, SourceFile, Unusable};
use super::{byproducts, is_zip, left_out, resolve, split_extension};
use crate::model::Bytes;
use crate::sync::lock;

/// How many zips one student may have, and how large they may be together.
const ZIPS: (usize, Bytes) = (16, Bytes::mib(128));
const LARGEST_UNPACKED: Bytes = Bytes::mib(1024);
const LONGEST_PATH: usize = 1024;

/// Zips are held in memory, so the workers take turns with them.
static OPENING_ZIPS: Mutex<()> = Mutex::new(());

/// One of a program's entries in a tree.
#[derive(Clone, Debug)]
pub struct ProgramEntry {
    pub entry: usize,
    /// The entry's path as its author had it, without a platform's additions.
    pub parts: Vec<String>,
}

impl ProgramEntry {
    pub fn all_of(tree: &FileTree, folder: &[String]) -> Vec<Self> {
        let item =
            |(entry, it): (usize, &TreeEntry)| Self { entry, parts: [folder, &it.parts].concat() };
        tree.entries.iter().enumerate().map(item).collect()
    }
}

/// How many files, and how many bytes, a program may have.
#[derive(Clone, Copy)]
pub struct FileQuota {
    pub sources: (usize, Bytes),
    /// Headers, data and executables. What does not fit is a report or a video, and is left out.
    others: (usize, Bytes),
    used: [(usize, u64); 2],
}

impl FileQuota {
    pub const IN_A_CLASS: Self =
        Self { sources: (1000, Bytes::mib(16)), others: (1000, Bytes::mib(8)), used: [(0, 0); 2] };
    /// Only one program is in memory at a time, so it may be larger.
    pub const ON_DISK: Self = Self { sources: (2000, Bytes::mib(64)), ..Self::IN_A_CLASS };
    pub const TRUSTED: Self = Self { others: Self::ON_DISK.sources, ..Self::ON_DISK };

    /// Whether one more file fits. A source that does not is an error.
    pub fn take(&mut self, path: &str, is_source: bool, size: u64) -> Result<bool, Unusable> {
        let most = if is_source { self.sources } else { self.others };
        let fits = spend(&mut self.used[usize::from(is_source)], most, size);
        if is_source && !fits {
            let limit = format!("{} source files and {}", most.0, most.1);
            return refuse(format!("{path} takes it over the limit of {limit}"));
        }
        Ok(fits)
    }
}

fn spend(used: &mut (usize, u64), most: (usize, Bytes), size: u64) -> bool {
    let fits = used.0 < most.0 && used.1.saturating_add(size) <= most.1.0;
    if fits {
        *used = (used.0 + 1, used.1 + size);
    }
    fits
}

/// Reads a program's files, in order of their paths.
pub fn read(
    tree: &FileTree,
    items: &[ProgramEntry],
    is_source: IsSource<'_>,
    quota: FileQuota,
) -> Result<ProgramFiles, Unusable> {
    let has_zip = items.iter().any(|item| item.parts.last().is_some_and(|name| is_zip(name)));
    let _turn = has_zip.then(|| lock(&OPENING_ZIPS));
    let (files, passed_over) = Default::default();
    let mut reader = ProgramReader { is_source, quota, zips: (0, 0), files, passed_over };
    reader.add(tree, items)?;
    let ProgramReader { mut files, mut passed_over, .. } = reader;
    if files.is_empty() {
        return refuse(match passed_over.iter().find(|(why, _)| *why == LINK) {
            Some((_, link)) => format!("{link} is a link, not a file"),
            None => "there are no files in it".to_owned(),
        });
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    for two in files.windows(2).filter(|two| two[0].path == two[1].path) {
        passed_over.extend((two[0].bytes != two[1].bytes).then(|| (TWIN, two[1].path.clone())));
    }
    files.dedup_by(|a, b| a.path == b.path);
    let is_folder_too = |file: &&SourceFile| {
        let folder = format!("{}/", file.path);
        let next = files.partition_point(|other| other.path < folder);
        files.get(next).is_some_and(|other| other.path.starts_with(&folder))
    };
    if let Some(file) = files.iter().find(is_folder_too) {
        return refuse(format!("{} is both a file and a folder", file.path));
    }
    let wrapper = unwrap_folders(&mut files);
    let notes = [GENERATED, LINK, TOO_LARGE, TWIN].into_iter().filter_map(|why| {
        let paths = passed_over.iter().filter(|(its, _)| *its == why);
        left_out(&Vec::from_iter(paths.map(|(_, path)| path.clone())), why)
    });
    Ok(ProgramFiles { own: files, neighbours: Vec::new(), notes: notes.collect(), wrapper })
}

const GENERATED: &str = "as a tool's work";
const LINK: &str = "as a link to no file of the submission";
const TWIN: &str = "as a second, different file of that name";
pub(super) const TOO_LARGE: &str = "as over the limit for files that are not sources";

fn refuse<T>(reason: String) -> Result<T, Unusable> {
    Err(Unusable::Refused(reason))
}

struct ProgramReader<'a> {
    is_source: IsSource<'a>,
    quota: FileQuota,
    zips: (usize, u64),
    files: Vec<SourceFile>,
    /// Paths, each after the reason.
    passed_over: BTreeSet<(&'static str, String)>,
}

impl ProgramReader<'_> {
    fn add(&mut self, tree: &FileTree, items: &[ProgramEntry]) -> Result<(), Unusable> {
        let (mut files, mut links, mut unpacked) = (Vec::new(), Vec::new(), 0_u64);
        let made = byproducts::find(&Vec::from_iter(items.iter().map(|item| &item.parts[..])));
        for (item, made) in items.iter().zip(made) {
            let (entry, path) = (&tree.entries[item.entry], item.parts.join("/"));
            if let Some(depth) = made.filter(|_| !matches!(entry.kind, EntryKind::Escape(_))) {
                self.passed_over.insert((GENERATED, item.parts[..depth].join("/")));
                continue;
            }
            check(entry, item)?;
            unpacked = unpacked.saturating_add(entry.size);
            if unpacked >= LARGEST_UNPACKED.0 && tree.is_zip() {
                return refuse(format!("it unpacks to {LARGEST_UNPACKED} or more, the limit"));
            }
            match entry.kind {
                EntryKind::File if !path.is_empty() => files.push((entry, path)),
                EntryKind::Link => links.push((entry, path)),
                _ => {}
            }
        }
        // A link is followed among the entries and never on disk, where it could reach an answer.
        let by_path: HashMap<String, &TreeEntry> =
            files.iter().map(|(entry, path)| (path.clone(), *entry)).collect();
        for (link, path) in links {
            let target = (link.size <= 4096).then(|| tree.read(link)).transpose()?;
            let target = String::from_utf8(target.unwrap_or_default()).unwrap_or_default();
            match resolve(SourceFile::named(&path).folder(), &target)
                .and_then(|it| by_path.get(&it))
            {
                Some(entry) => files.push((entry, path)),
                None => drop(self.passed_over.insert((LINK, path))),
            }
        }
        // Beside sources, a zip is more likely a backup or test data than a part of the program.
        let opens_zips = !files.iter().any(|(_, path)| (self.is_source)(path));
        // The small ones first, so that headers are in before build products use up the quota.
        files.sort_by_key(|(entry, _)| entry.size);
        for (entry, path) in files {
            if opens_zips && is_zip(&path) {
                self.add_zip(tree, entry, &path)?;
            } else if self.quota.take(&path, (self.is_source)(&path), entry.size)? {
                self.files.push(SourceFile { path, bytes: tree.read(entry)? });
            } else {
                // Its name alone can still explain why there is nothing to run.
                self.files.extend(self.files.is_empty().then(|| SourceFile::named(&path)));
                self.passed_over.insert((TOO_LARGE, path));
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, tree: &FileTree, entry: &TreeEntry, path: &str) -> Result<(), Unusable> {
        if !spend(&mut self.zips, ZIPS, entry.size) {
            let limit = format!("{} zips and {}", ZIPS.0, ZIPS.1);
            return refuse(format!("{path} takes it over the limit of {limit}"));
        }
        let inner = FileTree::of_students_zip(path, tree.read(entry)?)?;
        let folder = Vec::from_iter(split_extension(path).0.split('/').map(str::to_owned));
        self.add(&inner, &ProgramEntry::all_of(&inner, &folder))
    }
}

fn check(entry: &TreeEntry, item: &ProgramEntry) -> Result<(), Unusable> {
    let path = item.parts.join("/");
    let is_unfit = |part: &String| {
        ["", ".", ".."].contains(&part.as_str()) || part.len() > 255 || part.contains('\0')
    };
    match &entry.kind {
        EntryKind::Escape(stored) => {
            refuse(format!("the path {stored} leads out of the submission"))
        }
        EntryKind::Unreadable(reason) => Err(Unusable::Unread(reason.clone())),
        _ if path.len() > LONGEST_PATH || item.parts.iter().any(is_unfit) => {
            refuse(format!("no file can be named {}", crate::text::shorten(&path, 60)))
        }
        _ => Ok(()),
    }
}

/// Takes off the folders that hold every file, and gives their path.
pub(super) fn unwrap_folders(files: &mut [SourceFile]) -> String {
    let mut wrapper = String::new();
    while let Some(slash) = files.first().and_then(|first| first.path.find('/')) {
        let folder = files[0].path[..=slash].to_owned();
        if !files.iter().all(|file| file.path.starts_with(&folder)) {
            break;
        }
        files.iter_mut().for_each(|file| file.path.replace_range(..=slash, ""));
        wrapper += &folder;
    }
    wrapper
}
