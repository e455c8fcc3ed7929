//! What a package refuses before it is built: another language, or too much code.

use walkdir::WalkDir;

use super::Session;
use crate::build::{BuildPlan, ProgramSpec, Source};
use crate::files;
use crate::model::Bytes;
use crate::problem::Package;

impl Session<'_> {
    /// An executable or a command has neither a language nor code, and is let through.
    pub(super) fn refusal(
        &self,
        package: &Package,
        spec: &ProgramSpec,
        plan: &BuildPlan,
    ) -> Option<String> {
        let language = plan.language()?;
        if let Some(allowed) = &package.languages {
            // The format also has codes such as `cppgmp`, for a language with a library.
            let is_allowed = |key: &String| {
                allowed.iter().any(|code| {
                    ["", "gmp", "algs4", "numpy"].iter().any(|with| *code == format!("{key}{with}"))
                })
            };
            let mut tables = self.config.languages.iter();
            if !tables
                .any(|(key, table)| table.extensions == language.extensions && is_allowed(key))
            {
                return Some(format!("the problem allows only {}", allowed.join(", ")));
            }
        }
        let (most, size) = (package.code_limit?, size_of(&spec.source));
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
