//! Writing a program's files into a folder, and copying what a build made.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::toolchain::first_bytes;
use crate::files::stays_inside;
use crate::sandbox::permissions::{symlink, with_mode};
use crate::sandbox::system::{is_native_binary, is_program};
use crate::source::SourceFile;
use crate::text;

/// Creates a file that may be executed, since a zip does not say which of its files must be.
fn create(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut file = with_mode(0o755).create(true).truncate(true).open(path)?;
    fill(&mut file)?;
    // No file can be executed while it is open for writing, as it still is in a launcher that
    // another thread is just starting. The lock lasts until that launcher has let go too.
    if file.lock().is_ok() {
        drop(file);
        File::open(path)?.lock_shared()?;
    }
    Ok(())
}

/// Writes `files` into an empty folder of ours.
pub fn write_files(files: &[SourceFile], folder: &Path) -> Result<()> {
    for file in files {
        ensure!(
            stays_inside(&file.path),
            "{} would lie outside its folder",
            text::visible(&file.path)
        );
        let written = create(&folder.join(&file.path), |copy| copy.write_all(&file.bytes));
        written.with_context(|| {
            format!("cannot make a working copy of {}", text::visible(&file.path))
        })?;
    }
    Ok(())
}

pub fn copy_files(from: &Path, to: &Path) -> Result<()> {
    copy_beside(from, &[], to)
}

/// Copies what is in the way of no `taken` path. Files keep their times, by which `make` goes. A
/// link must lead only downwards, since the build chose where it leads.
pub fn copy_beside(from: &Path, taken: &[&str], to: &Path) -> Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let path = entry.path().strip_prefix(from)?;
        if taken.iter().any(|it| path.starts_with(it) || Path::new(it).starts_with(path)) {
            continue;
        }
        if entry.file_type().is_dir() {
            fs::create_dir_all(to.join(path))?;
        } else if entry.file_type().is_file() {
            let mut original = File::open(entry.path())?;
            create(&to.join(path), |copy| {
                io::copy(&mut original, copy)?;
                copy.set_modified(original.metadata()?.modified()?)
            })?;
        } else if let Ok(target) = fs::read_link(entry.path())
            && stays_inside(target.to_string_lossy().trim_start_matches("./"))
        {
            let link = to.join(path);
            link.parent().map(fs::create_dir_all).transpose()?;
            symlink(target, link)?;
        }
    }
    Ok(())
}

/// The executables in a built `folder` that are not among `given`, the files before the build.
pub(super) fn made_programs(folder: &Path, given: &[SourceFile]) -> Vec<SourceFile> {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|it| it.file_type().is_file());
    let binaries = files.filter(|it| is_native_binary(&first_bytes(it.path())));
    let read = binaries.filter_map(|entry| {
        let path = entry.path().strip_prefix(folder).ok()?.to_str()?.to_owned();
        Some(SourceFile { path, bytes: fs::read(entry.path()).ok()? })
    });
    read.filter(|file| is_program(&file.bytes) && given.iter().all(|it| it.bytes != file.bytes))
        .collect()
}
