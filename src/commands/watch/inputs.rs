//! What a run of `test` reads, found by reading it as `test` does.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{self, Path, PathBuf};

use serde::Serialize;

use crate::build;
use crate::config::Config;
use crate::digest::Digest;
use crate::files::{self, folder_of};
use crate::problem::{Data, Problem};
use crate::sandbox::FileStamp;
use crate::source::{self, Access, ProgramSpec, Source, SourceFile};
use crate::text::holds;

/// A folder, and whether those under it count too.
pub type Folders = BTreeMap<PathBuf, bool>;

#[derive(Default)]
pub struct Inputs {
    /// A digest of each thing, by the name that a user knows it by.
    states: BTreeMap<String, String>,
    /// Where a change to one of them, or a new one, would appear.
    pub(super) folders: Folders,
    /// Why the rest could not be read.
    fault: Option<String>,
    /// What a run writes.
    outputs: Vec<PathBuf>,
}

impl Inputs {
    pub fn apart_from<'a>(outputs: impl Iterator<Item = &'a Path>) -> Self {
        Self { outputs: outputs.map(Path::to_owned).collect(), ..Self::default() }
    }

    /// The names of what is new, gone or different.
    pub(super) fn changes_since(&self, earlier: &Self) -> Vec<String> {
        if self.fault != earlier.fault {
            return vec!["the cases or the settings".to_owned()];
        }
        let gone = earlier.states.keys().filter(|name| !self.states.contains_key(*name));
        let differs = |name: &&String| earlier.states.get(*name) != self.states.get(*name);
        self.states.keys().filter(differs).chain(gone).cloned().collect()
    }

    pub fn add_fault(&mut self, fault: String) {
        self.fault = Some(fault);
        // What mends it may happen anywhere near.
        self.add_place(Path::new("."));
    }

    fn add_state(&mut self, name: impl Into<String>, state: &impl Serialize) {
        self.states.insert(name.into(), Digest::default().settings(state).finish());
    }

    /// The file need not exist.
    pub fn add_file(&mut self, path: &Path) {
        let found = fs::metadata(path).ok().filter(fs::Metadata::is_file);
        let name = path.strip_prefix(".").unwrap_or(path).display().to_string();
        self.add_state(name, &found.as_ref().map(FileStamp::of));
        self.add_place(path);
    }

    /// Only watches `path`: the folder that holds it and, if it is one itself, all under it.
    pub fn add_place(&mut self, path: &Path) {
        let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        for path in path::absolute(path).into_iter().chain(target) {
            if let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) {
                self.folders.entry(folder.to_owned()).or_default();
            }
            self.folders.extend(path.is_dir().then_some((path, true)));
        }
    }

    pub fn add_headers(&mut self, config: &Config) {
        let folders = config.languages.values().flat_map(|it| build::include_folders(it, config));
        for folder in HashSet::<PathBuf>::from_iter(folders) {
            build::headers_in(&folder, config).iter().for_each(|header| self.add_file(header));
            self.add_place(&folder);
        }
    }

    pub fn add_program(&mut self, spec: &ProgramSpec, config: &Config) {
        match &spec.source {
            Source::Path(path) => self.add_sources(path, spec.language.as_deref(), config),
            Source::Command { words, base } => {
                let paths = words.iter().map(|word| base.join(word));
                // A word may name what is yet to be made. One such as `/` may be no path at all.
                let is_outside = |path: &Path| path.is_absolute() || path.starts_with("..");
                let counts = |path: &PathBuf| {
                    folder_of(path).is_dir() && !(path.is_dir() && is_outside(path))
                };
                for path in paths.filter(counts) {
                    self.add_sources(&path, None, config);
                }
            }
            Source::Files(_) => {}
        }
    }

    fn add_sources(&mut self, path: &Path, language: Option<&str>, config: &Config) {
        self.add_file(path);
        if !path.is_file() && !path.is_dir() {
            return;
        }
        let access = Access::Without(&HashSet::new());
        let Ok(read) = source::read_path(path, config, language, access) else { return };
        let folder = if path.is_dir() { path.join(&read.wrapper) } else { folder_of(path).into() };
        // A log or a report in the program's folder is no part of the program.
        let is_code = |file: &SourceFile| {
            config.is_code(file.path.as_ref())
                || source::is_makefile(file)
                || [&b"#!"[..], b"\x7fELF"].iter().any(|start| file.bytes.starts_with(start))
        };
        let is_named = |file: &SourceFile| {
            read.own.iter().any(|it| is_code(it) && holds(&it.bytes, file.name()))
        };
        let own = read.own.iter().filter(|file| path.is_dir() && (is_code(file) || is_named(file)));
        for file in own.chain(&read.neighbours).map(|file| folder.join(&file.path)) {
            if !self.outputs.iter().any(|output| files::is_same(output, &file)) {
                self.add_file(&file);
            }
        }
    }

    pub fn add_problem(&mut self, problem: &Problem, config: &Config) {
        // Its files are new at every reading, and only its archive can change.
        if problem._unpacked.is_some() {
            return;
        }
        problem.secrets.iter().for_each(|path| self.add_place(path));
        problem.program_files().iter().for_each(|path| self.add_sources(path, None, config));
        self.add_state(&problem.name, &(&problem.build, problem.limits.stated, &problem.scoring));
        for case in &problem.cases {
            case.paths().for_each(|path| self.add_file(path));
            let texts = case.texts().map(|data| match data {
                Data::File(..) => Digest::default().finish(),
                Data::Memory(bytes) => Digest::default().part(bytes).finish(),
                Data::Generated(recipe) => Digest::default().settings(recipe).finish(),
            });
            let name = format!("case {}/{}", problem.name, case.name);
            self.add_state(name, &(Vec::from_iter(texts), &*case.rules));
        }
    }
}
