//! A program as it was named or handed in, and one file of it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

/// Where a program comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// An executable, a source file or a folder of sources.
    Path(PathBuf),
    /// Files that are not on disk, such as a student's from a zip.
    Files(Vec<SourceFile>),
    /// Words to run as they are. One that names a path under `base` is made absolute and readable.
    Command { words: Vec<String>, base: PathBuf },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SourceFile {
    /// The path is relative, with `/` between its parts and no `..`.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// A program before it is built.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramSpec {
    /// What reports call the program.
    pub name: String,
    pub source: Source,
    /// A key of `[languages]`, where the extensions must not decide.
    pub language: Option<String>,
    /// The file or the class to start, where the usual rules must not decide.
    pub entry: Option<String>,
    /// What was renamed or left out while [`Source::Files`] were read.
    pub notes: Vec<String>,
    /// The paths of the files that were sent again later, under the same name.
    pub sent_again: Vec<String>,
}

impl ProgramSpec {
    pub fn new(name: impl Into<String>, source: Source) -> Self {
        let (notes, sent_again) = Default::default();
        Self { name: name.into(), source, language: None, entry: None, notes, sent_again }
    }

    /// The program at `path`, named as its file or folder is.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let path: PathBuf = path.into();
        let name = path.file_name().unwrap_or(path.as_os_str());
        Self::new(name.to_string_lossy().into_owned(), Source::Path(path))
    }

    /// Where the program lies on disk, if it does.
    pub fn path(&self) -> Option<&Path> {
        if let Source::Path(path) = &self.source { Some(path) } else { None }
    }

    /// A command line, split as a shell would.
    pub fn command(line: &str, base: &Path) -> Result<Self> {
        let words = shlex::split(line).filter(|words| !words.is_empty());
        let words = words.with_context(|| {
            format!("the command `{line}` is empty, or a quote in it is not closed")
        })?;
        Ok(Self::new(line, Source::Command { words, base: base.to_owned() }))
    }

    /// A path if `text` names one under `base`, else a command.
    pub fn parse(text: &str, base: &Path) -> Result<Self> {
        let path = base.join(text);
        if !text.is_empty() && path.exists() {
            Ok(Self::at(path))
        } else {
            Self::command(text, base)
        }
    }
}

impl SourceFile {
    /// An empty file.
    pub fn named(path: &str) -> Self {
        Self { path: path.to_owned(), bytes: Vec::new() }
    }

    /// The file's text, good enough to look for names in.
    pub fn text(&self) -> String {
        crate::text::decode_file(&self.bytes, None)
    }

    /// `A.CPP` is `.cpp`, but `a.c` is not `.C`.
    pub fn ends_in(&self, extensions: &[String]) -> bool {
        let lower = self.extension().to_ascii_lowercase();
        extensions.iter().any(|one| one == self.extension() || *one == lower)
    }

    pub fn folder(&self) -> &str {
        self.path.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    pub fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }
}
