//! A program that is named by its path: a folder, a zip, or one file with its neighbours.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::{
    EntryKind, FileQuota, FileTree, ProgramEntry, ProgramFiles, SourceFile, Unusable, code, is_zip,
    read, resolve,
};
use crate::config::{Config, Language};
use crate::files;

/// Which files on disk a program may be given.
#[derive(Clone, Copy)]
pub enum Access<'a> {
    /// A candidate gets none of these paths, which hold no symbolic links.
    Without(&'a HashSet<PathBuf>),
    /// One of the problem's own programs gets whatever its links lead to.
    Trusted,
}

fn unread(error: anyhow::Error) -> Unusable {
    Unusable::Unread(format!("{error:#}"))
}

pub fn read_path(
    path: &Path,
    config: &Config,
    language: Option<&str>,
    access: Access<'_>,
) -> Result<ProgramFiles, Unusable> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_source = |name: &str| config.is_source(name.as_ref());
    let tree = match access {
        _ if !path.is_dir() => {
            let most = FileQuota::ON_DISK.sources.1;
            if path.metadata().is_ok_and(|found| found.len() > most.0) {
                return Err(Unusable::Refused(format!("it has more than {most}, the limit")));
            }
            let bytes = files::read_at_most(path, most).map_err(unread)?;
            if !is_zip(&name) {
                let file = SourceFile { path: name, bytes };
                let asked = language.and_then(|key| config.language(key).ok());
                let found = asked.or_else(|| config.language_of(file.extension()).ok().flatten());
                let beside = |(_, it)| neighbours(&file, files::folder_of(path), it, access);
                let neighbours = found.map(beside).transpose()?.unwrap_or_default();
                return Ok(ProgramFiles { own: vec![file], neighbours, ..ProgramFiles::default() });
            }
            FileTree::of_students_zip(&name, bytes)?
        }
        Access::Without(secrets) => {
            FileTree::open(path, &Vec::from_iter(secrets.iter().cloned()), None).map_err(unread)?
        }
        Access::Trusted => FileTree::of_folder(name, path, &[], true, None).map_err(unread)?,
    };
    let quota =
        if matches!(access, Access::Trusted) { FileQuota::TRUSTED } else { FileQuota::ON_DISK };
    let mut items = ProgramEntry::all_of(&tree, &[]);
    // In the very folder of the cases, any file but code may be an answer.
    if let Access::Without(secrets) = access
        && path.canonicalize().is_ok_and(|real| real.is_dir() && secrets.contains(&real))
    {
        items.retain(|item| config.is_code(item.parts.join("/").as_ref()));
    }
    read(&tree, &items, &is_source, quota)
}

/// The files in `folder` that `file` names, and those that they name. The rest of the folder stays
/// out, so that it cannot break the build or outdate the cache.
pub fn neighbours(
    file: &SourceFile,
    folder: &Path,
    language: &Language,
    access: Access<'_>,
) -> Result<Vec<SourceFile>, Unusable> {
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    let listed = BTreeSet::from_iter(listed.filter_map(|it| it.file_name().into_string().ok()));
    let is_module = |path: &str| SourceFile::named(path).ends_in(&language.modules);
    let may_read = |path: &str| {
        let Access::Without(secrets) = access else { return true };
        // A module may lie beside the cases, but any other file there may be an answer.
        let depth = if is_module(path) { 1 } else { usize::MAX };
        let real = folder.join(path).canonicalize();
        real.is_ok_and(|real| !real.ancestors().take(depth).any(|it| secrets.contains(it)))
    };
    let (mut found, mut seen) = (vec![file.clone()], HashSet::from([file.path.clone()]));
    let (mut quota, mut scanned) = (FileQuota::ON_DISK, 0);
    while let Some(user) = found.get(scanned) {
        scanned += 1;
        let source = user.text();
        let (imported, redirected) = (code::imported(&source), code::redirected(&source));
        let words = HashSet::<&str>::from_iter(code::words(&source));
        let mut paths = Vec::new();
        for name in &listed {
            let stem = super::split_extension(name).0;
            let names = if language.starts_by_class() { &words } else { &imported };
            if is_module(name) && names.contains(stem) {
                paths.push(name.clone());
            } else if imported.contains(name.as_str()) && !seen.contains(name) && may_read(name) {
                let package =
                    FileTree::of_folder(name.clone(), &folder.join(name), &[], true, None);
                let entries = package.iter().flat_map(|tree| &tree.entries);
                let inside = entries.filter(|entry| entry.kind == EntryKind::File);
                let inside = inside.map(|entry| format!("{name}/{}", entry.parts.join("/")));
                paths.extend(inside.filter(|path| is_module(path)));
                seen.extend(package.is_ok().then(|| name.clone()));
            }
        }
        let quoted = code::strings(&source).filter_map(|path| resolve(user.folder(), path));
        paths.extend(quoted.filter(|path| {
            let is_there = path.split('/').next().is_some_and(|first| listed.contains(first));
            let named = SourceFile::named(path);
            // A source that is no module is a program of its own, and may be someone else's.
            let is_program = named.ends_in(&language.extensions) && !is_module(path);
            is_there && !is_program && !redirected.contains(named.name())
        }));
        for path in paths {
            let size = fs::metadata(folder.join(&path)).ok().filter(fs::Metadata::is_file);
            let Some(size) = size.filter(|_| seen.insert(path.clone()) && may_read(&path)) else {
                continue;
            };
            if quota.take(&path, is_module(&path), size.len())? {
                let bytes = files::read_at_most(&folder.join(&path), FileQuota::ON_DISK.sources.1);
                found.push(SourceFile { path, bytes: bytes.map_err(unread)? });
            }
        }
    }
    Ok(found.split_off(1))
}
