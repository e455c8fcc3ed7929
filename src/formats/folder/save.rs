//! Keeping an input and its answer as a native case.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::naming::{ANSWER_FILE, CASE_FILE, INPUT_FILE};
use crate::blob::Blob;
use crate::files;
use crate::problem::Recipe;

const UNANSWERED: &str = "\
# No answer is known, so this case checks only that the program ends well, within its limits.
exit = 0
";

pub fn save_case(input: Blob, answer: Option<Blob>, folder: &Path) -> Result<bool> {
    save(&[(INPUT_FILE, Some(input)), (ANSWER_FILE, answer)], folder)
}

/// Keeps the way to make an input, in place of the input.
pub fn save_generated(recipe: &Recipe, answer: Option<Blob>, folder: &Path) -> Result<bool> {
    let recipe = toml::to_string(recipe)?.into_bytes().into();
    save(&[(CASE_FILE, Some(recipe)), (ANSWER_FILE, answer)], folder)
}

/// Keeps an input on which any output will do.
pub fn save_unanswered(input: Blob, folder: &Path) -> Result<bool> {
    save(&[(INPUT_FILE, Some(input)), (CASE_FILE, Some(UNANSWERED.into()))], folder)
}

/// Makes `folder` whole or not at all. Gives `false` if something else already has that name.
fn save(files: &[(&str, Option<Blob>)], folder: &Path) -> Result<bool> {
    let texts =
        Vec::from_iter(files.iter().filter_map(|(name, text)| Some((name, text.as_ref()?))));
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
        for (name, text) in &texts {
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
