//! Keeping an input and its answer as a native case.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};

use crate::blob::Blob;
use crate::files;
use crate::judge::Test;
use crate::problem::{ANSWER_FILE, INPUT_FILE};

/// Makes the folder `case` whole or not at all. `false` if something else already has that name.
pub fn save_case(test: &Test, with_answer: bool, case: &Path) -> Result<bool> {
    let all = [(INPUT_FILE, &test.input), (ANSWER_FILE, &test.answer)];
    let texts = &all[..if with_answer { 2 } else { 1 }];
    let is_saved = || {
        texts.iter().all(|(name, text)| {
            let found = Blob::open(&case.join(name)).ok().filter(|found| found.len() == text.len());
            found.is_some_and(|found| found.bytes().ok() == text.bytes().ok())
        })
    };
    let write = || -> std::io::Result<()> {
        let parent = files::folder_of(case);
        fs::create_dir_all(parent)?;
        let draft = tempfile::Builder::new()
            .prefix(".draft-")
            .permissions(Permissions::from_mode(0o777))
            .tempdir_in(parent)
            .map_err(|error| error.kind())?;
        for (name, text) in texts {
            text.write_to(&mut fs::File::create(draft.path().join(name))?)?;
        }
        fs::rename(draft.path(), case)
    };
    let is_taken = || case.symlink_metadata().is_ok();
    if is_taken() {
        return Ok(is_saved());
    }
    match write() {
        Ok(()) => Ok(true),
        // Another run was quicker.
        Err(_) if is_taken() => Ok(is_saved()),
        Err(error) => Err(error).with_context(|| format!("cannot write {}", case.display())),
    }
}
