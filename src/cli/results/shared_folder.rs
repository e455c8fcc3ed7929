//! Writes into a folder that may also hold the user's files, and never replaces one of those.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::draft::remove;
use crate::digest::Digest;
use crate::files::{folder_of, read_at_most, read_json, stays_inside, write_whole};
use crate::model::Bytes;
use crate::sandbox::interrupt;
use crate::text::visible;

/// Has a digest of each file that we wrote. It is no folder, which JPlag would take for a student.
const MANIFEST: &str = ".gradelight-files";
/// A larger file is taken for the user's.
const LARGEST: Bytes = Bytes::mib(1024);

pub struct SharedFolder {
    folder: PathBuf,
    /// Holds the new files, each under its index in `changed`, until all of them are written.
    aside: TempDir,
    changed: Vec<String>,
    earlier: BTreeMap<String, String>,
    now: BTreeMap<String, String>,
}

impl SharedFolder {
    pub fn open(folder: &Path) -> Result<Self> {
        let aside = fs::create_dir_all(folder).and_then(|()| TempDir::new_in(folder));
        let aside = aside.map_err(|error| std::io::Error::from(error.kind()));
        let aside = aside.with_context(|| format!("cannot write in {}", folder.display()))?;
        let earlier = read_json(&folder.join(MANIFEST), Bytes::mib(64)).unwrap_or_default();
        let (changed, now) = Default::default();
        Ok(Self { folder: folder.to_owned(), aside, changed, earlier, now })
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        interrupt::check_signal()?;
        let (path, new) = (self.folder.join(name), digest(bytes));
        let shown = visible(path.as_os_str().as_encoded_bytes());
        ensure!(stays_inside(name), "{shown} would lie outside {}", self.folder.display());
        let twin = self.now.insert(name.to_owned(), new.clone());
        ensure!(twin.as_ref().is_none_or(|twin| *twin == new), "two different files are {shown}");
        let found = digest_at(&path);
        if twin.is_some() || found == Some(new) {
            return Ok(());
        }
        let is_absent =
            path.symlink_metadata().is_err_and(|it| it.kind() == std::io::ErrorKind::NotFound);
        ensure!(
            is_absent || (found.is_some() && found.as_ref() == self.earlier.get(name)),
            "{shown} would replace a file that you wrote or edited; move that, or name another folder"
        );
        let aside = self.aside.path().join(self.changed.len().to_string());
        self.changed.push(name.to_owned());
        fs::write(aside, bytes).with_context(|| format!("cannot write {shown}"))
    }

    /// Moves the files into place, and removes those of an earlier run that are no longer wanted.
    /// Gives the ones of those that stay, since the user has edited them.
    pub fn finish(self) -> Result<Vec<PathBuf>> {
        let (mut listed, mut edited) = (self.now.clone(), Vec::new());
        let is_stale = |name: &str| !self.now.contains_key(name) && stays_inside(name);
        for (name, written) in self.earlier.iter().filter(|(name, _)| is_stale(name)) {
            let path = self.folder.join(name);
            if digest_at(&path).as_ref() == Some(written) {
                remove(&self.folder, name)?;
            } else if path.exists() {
                listed.insert(name.clone(), written.clone());
                edited.push(path);
            }
        }
        for (index, name) in self.changed.iter().enumerate() {
            let path = self.folder.join(name);
            fs::create_dir_all(folder_of(&path))
                .and_then(|()| fs::rename(self.aside.path().join(index.to_string()), &path))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let manifest = self.folder.join(MANIFEST);
        write_whole(&manifest, |out| Ok(serde_json::to_writer_pretty(out, &listed)?))?;
        Ok(edited)
    }
}

fn digest(bytes: &[u8]) -> String {
    Digest::default().part(bytes).finish()
}

fn digest_at(path: &Path) -> Option<String> {
    Some(digest(&path.is_file().then(|| read_at_most(path, LARGEST).ok())??))
}
