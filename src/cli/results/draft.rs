//! Every file is written aside first and only then moved into place, so a full disk or an interrupt
//! leaves an earlier gradebook as it was.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::edits::Originals;
use crate::files::{folder_of, read_at_most, read_json, stays_inside, write_json};
use crate::model::Bytes;

/// Lists what was written, so that a later run removes its own stale files and nobody else's.
const MANIFEST: &str = "written.json";

pub struct Draft<'a> {
    folder: &'a Path,
    manifest: PathBuf,
    aside: PathBuf,
    originals: Originals,
    /// The names of the new files, each of which lies aside under its index here.
    changed: Vec<String>,
    all: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    pub fn new(folder: &'a Path, state: &Path) -> Self {
        let (manifest, aside) = (state.join(MANIFEST), state.join("draft"));
        let originals = Originals::new(folder, state);
        Self { folder, manifest, aside, originals, changed: Vec::new(), all: BTreeSet::new() }
    }

    pub fn add(
        &mut self,
        name: String,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let target = self.folder.join(&name);
        let write = || -> Result<()> {
            if target.is_dir() {
                bail!("a folder has that name");
            }
            fs::create_dir_all(folder_of(&target))?;
            fs::create_dir_all(&self.aside)?;
            let mut out = BufWriter::new(File::create(self.path_aside(self.changed.len()))?);
            fill(&mut out)?;
            Ok(out.flush()?)
        };
        write().with_context(|| format!("cannot write {}", target.display()))?;
        self.all.insert(name.clone());
        self.changed.push(name);
        Ok(())
    }

    /// A file that is left alone keeps its time stamp, which shows whose feedback is new.
    pub fn add_if_changed(&mut self, name: String, text: &[u8]) -> Result<()> {
        let earlier = read_at_most(&self.folder.join(&name), Bytes(text.len() as u64));
        if earlier.is_ok_and(|earlier| earlier == text) {
            self.all.insert(name);
            return Ok(());
        }
        self.add(name, |out| Ok(out.write_all(text)?))
    }

    fn path_aside(&self, index: usize) -> PathBuf {
        self.aside.join(index.to_string())
    }

    /// `warn` hears of each file of the teacher's that had to make way.
    pub fn move_into_place(self, warn: &mut dyn FnMut(String)) -> Result<()> {
        let (folder, manifest) = (self.folder, &self.manifest);
        let earlier: BTreeSet<String> = read_json(manifest, Bytes::mib(64)).unwrap_or_default();
        if !self.all.is_subset(&earlier) {
            write_json(manifest, &(&earlier | &self.all))?;
        }
        for (index, name) in self.changed.iter().enumerate() {
            let target = folder.join(name);
            let new = self.path_aside(index);
            self.originals.keep_if_edited(name, Some(&new), warn)?;
            fs::rename(new, &target)
                .and_then(|()| self.originals.remember(name))
                .with_context(|| format!("cannot write {}", target.display()))?;
        }
        let stale = Vec::from_iter(earlier.difference(&self.all).filter(|name| stays_inside(name)));
        for name in &stale {
            self.originals.keep_if_edited(name, None, warn)?;
            self.originals.forget(name);
            remove(folder, name)?;
        }
        if stale.is_empty() { Ok(()) } else { write_json(manifest, &self.all) }
    }
}

/// Removes a file of ours from `folder`, with the folders that this leaves empty.
pub fn remove(folder: &Path, name: &str) -> Result<()> {
    let path = folder.join(name);
    if let Err(error) = fs::remove_file(&path)
        && error.kind() != io::ErrorKind::NotFound
    {
        return Err(error).context(format!("cannot remove {}", path.display()));
    }
    for parent in path.ancestors().skip(1).take(name.matches('/').count()) {
        // This fails, rightly, while anything is left in it.
        let _ = fs::remove_dir(parent);
    }
    Ok(())
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.aside);
    }
}
