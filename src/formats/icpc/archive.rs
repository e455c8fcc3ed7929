//! A package in a zip or `.kpp` file.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use super::dir::MOST_ENTRIES;
use crate::model::Bytes;
use crate::sandbox::permissions::{symlink, with_mode};
use crate::{files, text};

const MOST_UNPACKED: Bytes = Bytes::mib(8192);
const LONGEST_LINK: u64 = 4096;

pub fn unpack(path: &Path) -> Result<TempDir> {
    let shown = path.display();
    let is_neither = || format!("{shown} is not a problem package: expected a folder or a zip");
    ensure!(path.is_file(), is_neither());
    let file = File::open(path).with_context(|| format!("cannot read {shown}"))?;
    let mut zip = ZipArchive::new(BufReader::new(file)).with_context(is_neither)?;
    let folder = tempfile::Builder::new().prefix("gradelight-package-").tempdir()?;
    extract(&mut zip, folder.path()).with_context(|| format!("cannot unpack {shown}"))?;
    Ok(folder)
}

/// The package's root: the whole archive, or the one folder in it.
pub fn root_in(unpacked: &Path) -> Result<PathBuf> {
    let mut root = unpacked.to_owned();
    loop {
        let entries = fs::read_dir(&root)?.take(2).collect::<io::Result<Vec<_>>>()?;
        match &entries[..] {
            [only] if only.file_type()?.is_dir() && only.file_name() != "data" => {
                root = only.path()
            }
            _ => return Ok(root),
        }
    }
}

/// Writes the entries out. `ZipArchive::extract` would apply the stored permissions, garble names
/// that are not UTF-8, and refuse under a size limit any zip that was written as a stream.
fn extract(zip: &mut ZipArchive<BufReader<File>>, folder: &Path) -> Result<()> {
    ensure!(zip.len() <= MOST_ENTRIES, "it has more than {MOST_ENTRIES} entries, the limit");
    let mut stated = 0u64;
    for index in 0..zip.len() {
        stated = stated.saturating_add(zip.by_index_data(index)?.size());
    }
    ensure!(stated <= MOST_UNPACKED.0, "it holds more than {MOST_UNPACKED}, the limit");

    let mut links = Vec::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index)?;
        let name = text::decode(entry.name_raw(), None).replace('\\', "/");
        let shown = text::visible(&name);
        let parts: Vec<&str> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
        let stays_inside = !name.starts_with('/') && !parts.contains(&"..");
        ensure!(stays_inside, "its entry {shown} points outside the package");
        let is_junk = |part: &&str| files::is_clutter(part) && *part != ".timelimit";
        if parts.is_empty() || name.ends_with('/') || parts.iter().any(is_junk) {
            continue;
        }
        let target = folder.join(parts.join("/"));
        let mut write = || -> Result<()> {
            fs::create_dir_all(files::folder_of(&target))?;
            if entry.is_symlink() {
                let mut to = String::new();
                entry.by_ref().take(LONGEST_LINK).read_to_string(&mut to)?;
                links.push((to, target.clone()));
                return Ok(());
            }
            let mode = 0o644 | (entry.unix_mode().unwrap_or(0) & 0o111);
            let mut file = with_mode(mode).create_new(true).open(&target)?;
            let size = entry.size();
            let written = io::copy(&mut entry.by_ref().take(size + 1), &mut file)?;
            ensure!(written == size, "it is not of the size that it states");
            Ok(())
        };
        write().with_context(|| format!("entry {shown}"))?;
    }
    // Links come last, so that nothing is written through one. Reading checks where they lead.
    for (to, link) in links {
        symlink(&to, &link).with_context(|| format!("the link to {}", text::visible(&to)))?;
    }
    Ok(())
}
