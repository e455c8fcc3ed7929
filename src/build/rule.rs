//! What a problem adds to the build of a candidate, and what it refuses to build.

use std::collections::BTreeMap;

use serde::Serialize;
use walkdir::WalkDir;

use crate::config::LimitSettings;
use crate::files;
use crate::model::Bytes;
use crate::source::{Source, SourceFile};

#[derive(Default, Serialize)]
pub struct BuildRule {
    /// A file of this name is likely to be the one that starts the program.
    pub likely_name: String,
    /// Files laid over a submission before it is built, by language or under `default`.
    pub include: BTreeMap<String, Vec<SourceFile>>,
    /// The only languages that a submission may use.
    pub languages: Option<Vec<String>>,
    pub code_limit: Option<Bytes>,
    /// The time and memory that a build may take, in place of those of `[build]`.
    pub limits: LimitSettings,
}

impl BuildRule {
    /// Why a program in the language of this key is not built, if it is not.
    pub(super) fn refusal(&self, key: &str, source: &Source) -> Option<String> {
        // The package format also has codes such as `cppgmp`, for a language with a library.
        let is_this = |code: &String| {
            code.strip_prefix(key).is_some_and(|with| ["", "gmp", "algs4", "numpy"].contains(&with))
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
            let kept = WalkDir::new(path).into_iter().filter_entry(|entry| {
                entry.depth() == 0 || !files::is_clutter(&entry.file_name().to_string_lossy())
            });
            let sizes = kept.flatten().filter_map(|entry| entry.path().metadata().ok());
            sizes.filter(|found| found.is_file()).map(|file| file.len()).sum()
        }
        Source::Command { .. } => 0,
    })
}
