//! Writing a program's files into a folder, and copying what a build made.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::files::stays_inside;
use crate::sandbox::permissions::{symlink, with_mode};
use crate::source::SourceFile;
use crate::text;

/// Creates a file that may be executed, since a zip does not say which of its files must be.
fn create(path: &Path) -> io::Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    with_mode(0o755).create(true).truncate(true).open(path)
}

/// Writes `files` into an empty folder of ours.
pub fn write_files(files: &[SourceFile], folder: &Path) -> Result<()> {
    for file in files {
        ensure!(
            stays_inside(&file.path),
            "{} would lie outside its folder",
            text::visible(&file.path)
        );
        let written =
            create(&folder.join(&file.path)).and_then(|mut copy| copy.write_all(&file.bytes));
        written.with_context(|| {
            format!("cannot make a working copy of {}", text::visible(&file.path))
        })?;
    }
    Ok(())
}

/// Copies regular files, and links that lead only downwards: the build chose where a link leads.
pub fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let copy = to.join(entry.path().strip_prefix(from)?);
            io::copy(&mut File::open(entry.path())?, &mut create(&copy)?)?;
        } else if let Ok(target) = fs::read_link(entry.path())
            && stays_inside(target.to_string_lossy().trim_start_matches("./"))
        {
            let link = to.join(entry.path().strip_prefix(from)?);
            link.parent().map(fs::create_dir_all).transpose()?;
            symlink(target, link)?;
        }
    }
    Ok(())
}
