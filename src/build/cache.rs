//! Built programs, a folder each, named by all that went into them.
//!
//! An entry is made under another name and renamed when whole, so runs that share the cache need no
//! lock: the second to finish throws its copy away.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::digest::Digest;
use crate::files::{entries, own_folder, write_whole};
use crate::sandbox::permissions::create_private_folder;
use crate::sync::lock;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const KEPT_DAYS: u32 = 30;
/// Holds the entry's size, which a power cut or a cleaning tool would change.
const SEAL: &str = "seal";
const CONTENTS: &str = "program";
/// Its text is part of every entry's name. A new text disowns them all, yet removes none that
/// another run is using.
const GENERATION: &str = "generation";

pub fn cache_folder() -> Option<PathBuf> {
    own_folder("XDG_CACHE_HOME", ".cache")
}

#[derive(Default)]
pub struct Cache {
    /// Stands in where the user's cache cannot be written.
    temporary: OnceLock<TempDir>,
    generation: Mutex<Option<Vec<u8>>>,
}

impl Cache {
    pub fn start_afresh(&self) {
        let new = Digest::default().unique().finish().into_bytes();
        // A cache that cannot be written is still passed over by this run.
        let _ = cache_folder()
            .map(|folder| write_whole(&folder.join(GENERATION), |out| Ok(out.write_all(&new)?)));
        *lock(&self.generation) = Some(new);
    }

    fn entry_name(&self, key: &str) -> String {
        let read = || cache_folder().and_then(|folder| fs::read(folder.join(GENERATION)).ok());
        let mut generation = lock(&self.generation);
        Digest::default()
            .part(key)
            .part(generation.get_or_insert_with(|| read().unwrap_or_default()))
            .finish()
    }

    pub fn find(&self, key: &str) -> Option<PathBuf> {
        let roots = [self.temporary.get().map(|folder| folder.path().to_owned()), builds_folder()];
        let name = self.entry_name(key);
        roots.into_iter().flatten().find_map(|root| whole(&root.join(&name)))
    }

    /// A folder that is added to, a whole file at a time, and is otherwise kept as an entry is.
    pub fn growing(&self, key: &str) -> Result<PathBuf> {
        let folder = self.draft()?.path().with_file_name(self.entry_name(key));
        create_private_folder(&folder)?;
        mark_used(&folder);
        Ok(folder)
    }

    fn draft(&self) -> Result<TempDir> {
        if let Some(draft) = builds_folder().and_then(|root| draft_in(&root).ok()) {
            return Ok(draft);
        }
        let made = tempfile::Builder::new().prefix("gradelight-builds-").tempdir()?;
        Ok(draft_in(self.temporary.get_or_init(|| made).path())?)
    }

    pub fn store(&self, key: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let draft = self.draft()?;
        let entry = draft.path().with_file_name(self.entry_name(key));
        let write = || -> Result<PathBuf> {
            let contents = draft.path().join(CONTENTS);
            fs::create_dir(&contents)?;
            fill(&contents)?;
            fs::write(draft.path().join(SEAL), size(&contents).to_string())?;
            if entry.exists() && whole(&entry).is_none() {
                // In one step, so that nobody finds half of it.
                let _ =
                    fs::rename(&entry, draft_in(draft.path().parent().unwrap_or(&entry))?.path());
            }
            let renamed = fs::rename(draft.path(), &entry);
            whole(&entry)
                .ok_or_else(|| renamed.err().map_or(anyhow::anyhow!("it vanished"), Into::into))
        };
        let stored = write().with_context(|| format!("cannot write {}", entry.display()))?;
        entry.parent().map(prune);
        Ok(stored)
    }
}

fn builds_folder() -> Option<PathBuf> {
    Some(cache_folder()?.join("builds"))
}

fn draft_in(root: &Path) -> std::io::Result<TempDir> {
    // It holds students' work.
    create_private_folder(root)?;
    tempfile::Builder::new().prefix("draft-").tempdir_in(root)
}

fn whole(entry: &Path) -> Option<PathBuf> {
    let contents = entry.join(CONTENTS);
    let sealed: u64 = fs::read_to_string(entry.join(SEAL)).ok()?.parse().ok()?;
    mark_used(entry);
    (size(&contents) == sealed).then_some(contents)
}

fn mark_used(entry: &Path) {
    if age(entry) > DAY {
        let _ = File::open(entry).and_then(|folder| folder.set_modified(SystemTime::now()));
    }
}

fn size(folder: &Path) -> u64 {
    let files =
        WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| fs::metadata(entry.path()).ok()).map(|file| file.len() + 1).sum()
}

fn age(path: &Path) -> Duration {
    let modified = fs::metadata(path).and_then(|found| found.modified());
    modified.map_or(Duration::MAX, |time| time.elapsed().unwrap_or_default())
}

/// Once a day, removes what has not been used for a month.
fn prune(root: &Path) {
    let mark = root.join("pruned");
    if age(&mark) < DAY || fs::write(&mark, "\n").is_err() {
        return;
    }
    for entry in entries(root).filter(|it| (DAY * KEPT_DAYS..Duration::MAX).contains(&age(it))) {
        let _ = fs::remove_dir_all(entry);
    }
}
