//! Reading within a limit, and writing whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::{DirEntry, WalkDir};

use crate::model::Bytes;

pub fn read_at_most(path: &Path, most: Bytes) -> Result<Vec<u8>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    let stated = file.metadata().with_context(cannot_read)?.len();
    let too_large = || format!("{} is larger than {most}, the limit", path.display());
    ensure!(stated <= most.0, too_large());
    let mut bytes = Vec::with_capacity(stated as usize + 1);
    let mut bounded = file.take(most.0 + 1);
    bounded.read_to_end(&mut bytes).with_context(cannot_read)?;
    ensure!(bytes.len() as u64 <= most.0, too_large());
    Ok(bytes)
}

/// What an earlier run kept, unless it is missing or damaged.
pub fn read_json<T: DeserializeOwned>(path: &Path, most: Bytes) -> Option<T> {
    serde_json::from_slice(&read_at_most(path, most).ok()?).ok()
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write_whole(path, |out| Ok(serde_json::to_writer(out, value)?))
}

/// Replaces `path` with what `fill` writes, making its folder if need be. On any failure, an
/// earlier file stays as it was.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        // Renaming over a device or a pipe, such as /dev/stdout, would destroy it.
        if fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return fill_file(&File::options().write(true).open(path)?, fill);
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = folder_of(&target);
        fs::create_dir_all(folder)?;
        // `tempfile_in` would make a file that only its owner can read.
        let draft = tempfile::Builder::new()
            .prefix(".draft-")
            .make_in(folder, |path| File::create_new(path))
            .map_err(|error| std::io::Error::from(error.kind()))?;
        fill_file(draft.as_file(), fill)?;
        draft.persist(&target).map_err(|refused| refused.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut buffered = BufWriter::new(file);
    fill(&mut buffered)?;
    Ok(buffered.flush()?)
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// The paths in `folder`, in no order. There are none if it cannot be read.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// `root` and all under it but clutter, by name.
pub fn walk(root: &Path) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    let all = WalkDir::new(root).sort_by_file_name().into_iter();
    all.filter_entry(|it| it.depth() == 0 || !is_clutter(&it.file_name().to_string_lossy()))
}

/// Whether a file is one that editors and file managers leave behind.
pub fn is_clutter(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Whether `name`, taken from a folder, cannot lead out of it.
pub fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// `path` with its leading `~` written out, if it has one.
pub fn from_home(path: &str) -> Option<PathBuf> {
    let rest = path.strip_prefix("~/").or((path == "~").then_some(""))?;
    Some(std::env::home_dir()?.join(rest.trim_start_matches('/')))
}

/// Our folder in the one that an XDG `variable` names, or else in `usual` under the home folder.
pub fn own_folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let stated = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(stated.or_else(|| Some(std::env::home_dir()?.join(usual)))?.join("gradelight"))
}
