//! What a problem adds to the build of a candidate, and what it refuses to build.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Variant;
use crate::config::{LimitSettings, ShellLine};
use crate::files;
use crate::model::Bytes;
use crate::source::{Source, SourceFile, Submit};

/// The key of [`BuildRule::include`] for a language that has none of its own.
pub const ANY_LANGUAGE: &str = "default";

#[derive(Clone, Default, Serialize)]
pub struct BuildRule {
    /// A file of this name is likely to be the one that starts the program.
    pub likely_name: String,
    /// Files laid over a submission before it is built, by language or under [`ANY_LANGUAGE`].
    pub include: BTreeMap<String, Vec<SourceFile>>,
    pub submit: Submit,
    /// The lines that take the place of the language's.
    pub build: Option<ShellLine>,
    pub run: Option<ShellLine>,
    /// The lines that some cases run instead, whose tools must be there too.
    pub case_lines: Vec<ShellLine>,
    /// The line that runs all unit tests, and then any that runs one.
    pub test_lines: Vec<ShellLine>,
    /// A submission's files and folders of these names are left out, unless `submit` spells them.
    pub reserved: &'static [&'static str],
    /// The only languages that a submission may use.
    pub languages: Option<Vec<String>>,
    /// The further builds that some cases need.
    pub variants: BTreeSet<Variant>,
    pub code_limit: Option<Bytes>,
    /// The time and memory that a build may take, in place of those of `[build]`.
    pub limits: LimitSettings,
    /// Where the reference solution lies. Others may not read it, but as a candidate it is whole.
    #[serde(skip)]
    pub reference: Option<PathBuf>,
}

impl BuildRule {
    /// Whether a program is whole only by this rule, so that a reference solution needs it too.
    pub fn is_assignment(&self) -> bool {
        !self.submit.is_empty() || !self.include.is_empty() || self.lines().next().is_some()
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &ShellLine> {
        self.build.iter().chain(&self.run).chain(&self.case_lines).chain(&self.test_lines)
    }

    /// Takes out the files that have a reserved name. Gives a note on them.
    pub(super) fn drop_reserved(&self, files: &mut Vec<SourceFile>) -> Option<String> {
        let is_reserved = |file: &mut SourceFile| {
            let path = format!("/{}/", file.path);
            self.reserved.iter().any(|name| path.contains(&format!("/{name}/")))
                && self.submit.patterns().all(|pattern| pattern != file.path)
        };
        let dropped = Vec::from_iter(files.extract_if(.., is_reserved).map(|file| file.path));
        crate::source::left_out(&dropped, "as only the teacher sets the tests up")
    }

    pub(super) fn is_reference(&self, path: &Path) -> bool {
        self.is_assignment() && self.reference.as_ref().is_some_and(|own| files::is_same(own, path))
    }

    /// The files that are laid over a submission in the language of this key.
    pub fn provided(&self, key: Option<&str>) -> &[SourceFile] {
        let own = key.and_then(|key| self.include.get(key));
        own.or_else(|| self.include.get(ANY_LANGUAGE)).map_or(&[], Vec::as_slice)
    }

    /// Why a program in the language of this key is not built, if it is not.
    pub(super) fn refusal(&self, key: Option<&str>, source: &Source) -> Option<String> {
        // The package format also has codes such as `cppgmp`, for a language with a library.
        let is_this = |code: &String| {
            key.and_then(|key| code.strip_prefix(key))
                .is_some_and(|with| ["", "gmp", "algs4", "numpy"].contains(&with))
        };
        if let Some(allowed) = self.languages.as_ref().filter(|all| !all.iter().any(is_this)) {
            return Some(format!("the problem allows only {}", allowed.join(", ")));
        }
        let (most, size) = (self.code_limit?, size_of(source));
        (size > most).then(|| format!("it has {size} of code, and the problem allows {most}"))
    }
}

fn size_of(source: &Source) -> Bytes {
    Bytes(match source {
        Source::Files(files) => files.iter().map(|file| file.bytes.len() as u64).sum(),
        Source::Path(path) => {
            let sizes =
                files::walk(path).flatten().filter_map(|entry| entry.path().metadata().ok());
            sizes.filter(|found| found.is_file()).map(|file| file.len()).sum()
        }
        Source::Command { .. } => 0,
    })
}
