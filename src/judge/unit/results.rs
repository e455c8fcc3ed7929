//! The results files in a working folder. The program may have left anything in their place.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use globset::Glob;

use super::xml::{self, MAX_TESTS, TestRecord};
use crate::files;
use crate::model::Bytes;

/// For all of the files together.
const MAX_SIZE: Bytes = Bytes::mib(16);

/// Removes the results that are there before the run, such as those that a student handed in.
pub fn clear(folder: &Path, results: &str) -> Result<()> {
    for path in find(folder, results).unwrap_or_default() {
        fs::remove_file(folder.join(&path))
            .with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(())
}

/// An error is the program's fault, and is worded for its author.
pub fn read(folder: &Path, results: &str) -> Result<Vec<TestRecord>> {
    let paths = find(folder, results)?;
    ensure!(!paths.is_empty(), "the run left no {results}");
    let (mut records, mut size) = (Vec::new(), 0);
    for path in paths {
        let (name, path) = (path.display(), folder.join(&path));
        let found = fs::symlink_metadata(&path)?;
        ensure!(!found.is_symlink(), "{name} is a link");
        ensure!(found.is_file(), "{name} is not a plain file");
        size += found.len().min(MAX_SIZE.0 + 1);
        ensure!(size <= MAX_SIZE.0, "{results} is larger than {MAX_SIZE}, the limit");
        let bytes =
            files::read_at_most(&path, MAX_SIZE).map_err(|_| anyhow!("{name} cannot be read"))?;
        let parsed = xml::parse(&String::from_utf8_lossy(&bytes));
        records.extend(parsed.map_err(|error| anyhow!("{name} is not JUnit XML: {error}"))?);
        ensure!(records.len() <= MAX_TESTS, "{results} has more than {MAX_TESTS} tests");
    }
    Ok(records)
}

/// What `results` names in `folder`, by its path from there. No link is followed.
fn find(folder: &Path, results: &str) -> Result<Vec<PathBuf>> {
    let named = Path::new(results);
    let kind = |path: &Path| fs::symlink_metadata(folder.join(path)).map(|one| one.file_type());
    for above in named.ancestors().skip(1).filter(|path| !path.as_os_str().is_empty()) {
        ensure!(!kind(above).is_ok_and(|one| one.is_symlink()), "{} is a link", above.display());
    }
    let (parent, pattern) = match kind(named) {
        Ok(kind) if kind.is_dir() => (named, "*.xml".into()),
        Ok(_) => return Ok(vec![named.to_owned()]),
        Err(_) => {
            (files::folder_of(named), named.file_name().unwrap_or_default().to_string_lossy())
        }
    };
    let pattern = Glob::new(&pattern)?.compile_matcher();
    let entries = fs::read_dir(folder.join(parent)).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_dir()));
    let names = entries.map(|entry| entry.file_name()).filter(|name| pattern.is_match(name));
    let mut paths = Vec::from_iter(names.map(|name| parent.join(name)));
    paths.sort();
    Ok(paths)
}
