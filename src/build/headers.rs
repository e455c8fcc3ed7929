//! `-I` and `-D`: what a C or C++ compiler is given beside its language's command.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use serde::Serialize;

use super::command::full_path;
use super::plan::CopyPlan;
use super::toolchain::first_bytes;
use super::{BuildError, Builder};
use crate::config::{Config, Language};
use crate::files;

/// Only so many entries of one folder of headers are listed.
const MAX_LISTED: usize = 1_000_000;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct HeaderOptions {
    /// Absolute paths, in the order that they are searched.
    pub folders: Vec<PathBuf>,
    macros: Vec<String>,
}

impl HeaderOptions {
    pub fn words(&self) -> Vec<String> {
        let folders = self.folders.iter().map(|folder| format!("-I{}", folder.display()));
        folders.chain(self.macros.iter().map(|it| format!("-D{it}"))).collect()
    }
}

impl Builder<'_> {
    /// Gives `copy` the `include` and `define` of its language.
    pub(super) fn add_header_options(&self, copy: &mut CopyPlan) -> Result<(), BuildError> {
        // Headers alone are in no language, and only the problem's line knows their compiler.
        let is_unknown = copy.language.is_none() && copy.recipe.build_line().is_some();
        let any = self.config.languages.values().filter(|_| is_unknown);
        for language in copy.language.iter().chain(any).filter(|it| it.includes_headers()) {
            self.has_used_headers.store(true, Ordering::Relaxed);
            let options = &mut copy.recipe.headers;
            options.macros.extend(language.define.iter().map(|it| it.0.clone()));
            for folder in include_folders(language, self.config) {
                // A compiler would pass over a missing folder, and fail every program instead.
                self.check_folder(&folder).map_err(BuildError::NotInstalled)?;
                options.folders.push(folder);
            }
        }
        Ok(())
    }

    /// Whether any program so far was in a language that takes `-I` and `-D`.
    pub fn has_used_headers(&self) -> bool {
        self.has_used_headers.load(Ordering::Relaxed)
    }

    fn check_folder(&self, folder: &Path) -> Result<(), String> {
        let (real, shown) = (folder.canonicalize().ok(), folder.display());
        let real = real.filter(|real| real.read_dir().is_ok()).ok_or_else(|| {
            format!("there is no folder {shown} to read headers from; correct `include`")
        })?;
        match self.secret_around(&real) {
            Some(secret) => Err(format!(
                "headers cannot come from {shown}, since no program may read {}; give them a folder of their own",
                secret.display()
            )),
            None => Ok(()),
        }
    }

    /// The secret that `real` is, or lies in. The sandbox cuts out only those that lie in a folder.
    pub(super) fn secret_around<'p>(&self, real: &'p Path) -> Option<&'p Path> {
        // Where the user works among the cases, each of their files is a secret of its own.
        let here = std::env::current_dir().unwrap_or_default();
        let is_itemised = |folder: &Path| {
            here.starts_with(folder)
                && self.secrets.iter().any(|it| it != folder && it.starts_with(folder))
        };
        real.ancestors().find(|it| self.secrets.contains(*it) && !is_itemised(it))
    }
}

/// The folders of a language's `include`, as absolute paths.
pub fn include_folders(language: &Language, config: &Config) -> Vec<PathBuf> {
    language.include.iter().map(|folder| full_path(&config.base.join(folder))).collect()
}

/// The files under `folder` that look like headers, in order.
pub fn headers_in(folder: &Path, config: &Config) -> Vec<PathBuf> {
    let starts_as_code = |path: &Path| matches!(first_bytes(path)[..], [b'#' | b'/', ..]);
    let is_header = |path: &PathBuf| {
        path.is_file()
            && (config.is_code(path) || (path.extension().is_none() && starts_as_code(path)))
    };
    let entries = files::walk(folder).flatten().filter(|entry| entry.depth() > 0);
    entries.take(MAX_LISTED).map(|entry| entry.into_path()).filter(is_header).collect()
}
