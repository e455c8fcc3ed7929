//! Keeping an input and its answer as a native case.

use std::fs::{self};

use std::path::Path;

use anyhow::{Context, Result};

use super::naming::{ANSWER_FILE, INPUT_FILE};
use crate::blob::Blob;
use crate::files;
use crate::problem::LoadedCase;

/// Makes `folder` whole or not at all. Gives `false` if something else already has that name.
pub fn save_case(case: &LoadedCase, folder: &Path) -> Result<bool> {
    let all = [(INPUT_FILE, &case.input), (ANSWER_FILE, &case.answer)];
    let texts = &all[..if case.rules.needs_answer() { 2 } else { 1 }];
    let is_saved = || {
        texts.iter().all(|(name, text)| {
            let found =
                Blob::open(&folder.join(name)).ok().filter(|found| found.len() == text.len());
            found.is_some_and(|found| found.bytes().ok() == text.bytes().ok())
        })
    };
    let write = || -> std::io::Result<()> {
        let parent = files::folder_of(folder);
        fs::create_dir_all(parent)?;
        let draft = tempfile::Builder::new()
            .prefix(".draft-")
            .tempdir_in(parent)
            .map_err(|error| error.kind())?;
        for (name, text) in texts {
            text.write_to(&mut fs::File::create(draft.path().join(name))?)?;
        }
        fs::rename(draft.path(), folder)
    };
    let is_taken = || folder.symlink_metadata().is_ok();
    if is_taken() {
        return Ok(is_saved());
    }
    match write() {
        Ok(()) => Ok(true),
        // Another run was quicker.
        Err(_) if is_taken() => Ok(is_saved()),
        Err(error) => Err(error).with_context(|| format!("cannot write {}", folder.display())),
    }
}
