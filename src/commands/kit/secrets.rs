//! A last search of what a kit hands out for copies of what it must not hold.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::settings::read_program;
use crate::config::Config;
use crate::digest::Digest;
use crate::files::entries;
use crate::problem::{Data, Origin, Part, Problem};
use crate::source::{Source, SourceFile};
use crate::text::{self, visible};

/// A shorter text of a hidden case may be in a provided file by chance.
const SHORTEST_SECRET: usize = 8;

#[derive(Default)]
pub struct Secrets {
    /// What each secret is, by its digest.
    known: HashMap<String, String>,
    /// The digest and the name of each of the teacher's files that the kit has.
    handed_out: Vec<(String, String)>,
}

impl Secrets {
    /// `accepted` is the folder of the problem's right solutions.
    pub fn learn(&mut self, problem: &Problem, accepted: &Path, config: &Config) -> Result<()> {
        let generator = problem.generator.iter().flat_map(|it| paths_of(&**it));
        let generator = generator.map(|path| ("generator", path));
        let others = entries(accepted);
        let solvers = problem.solver.iter().flat_map(|it| paths_of(&**it));
        for (job, path) in generator.chain(solvers.chain(others).map(|path| ("solution", path))) {
            // What cannot be read as a program cannot run as one either.
            let Ok(files) = read_program(&path, config) else { continue };
            let (submit, provided) = (&problem.build.submit, problem.build.provided(None));
            let is_handed_in = |file: &SourceFile| !submit.is_empty() && submit.matches(&file.path);
            let sources =
                files.iter().filter(|it| is_handed_in(it) || config.is_source(it.path.as_ref()));
            // A solution's folder may have its own copy of a provided file.
            let is_provided = |file: &&SourceFile| {
                !is_handed_in(file) && provided.iter().any(|it| it.name() == file.name())
            };
            let (copies, own): (Vec<_>, Vec<_>) = sources.partition(is_provided);
            for file in if own.is_empty() { copies } else { own } {
                self.add(&file.bytes, format!("the {job} {}", path.display()));
            }
        }
        for case in problem.cases.iter().filter(|case| case.rules.hidden) {
            for data in case
                .answer
                .iter()
                .chain([&case.input])
                .filter(|it| !matches!(it, Data::Generated(_)))
            {
                self.add(
                    &data.open()?.bytes()?,
                    format!("a part of the hidden case {}", case.name),
                );
            }
        }
        Ok(())
    }

    fn add(&mut self, bytes: &[u8], what: String) {
        if bytes.trim_ascii().len() >= SHORTEST_SECRET {
            self.known.insert(digest(bytes), what);
        }
    }

    pub fn hand_out(&mut self, bytes: &[u8], name: &str) {
        self.handed_out.push((digest(bytes), name.to_owned()));
    }

    /// Runs once all problems are known, since one may provide the solution of another.
    pub fn check(&self) -> Result<()> {
        for (digest, name) in &self.handed_out {
            if let Some(what) = self.known.get(digest) {
                bail!(
                    "the kit needs {}, which is the same as {}; remove it, or make it another file",
                    visible(name),
                    visible(what)
                );
            }
        }
        Ok(())
    }
}

fn paths_of(part: &dyn Part) -> Vec<PathBuf> {
    let Origin::Program(helper) = part.origin() else { return Vec::new() };
    match &helper.spec.source {
        Source::Path(path) => vec![path.clone()],
        Source::Command { words, base } => {
            words.iter().map(|it| base.join(it)).filter(|it| it.is_file()).collect()
        }
        Source::Files(_) => Vec::new(),
    }
}

fn digest(bytes: &[u8]) -> String {
    Digest::default().part(text::clean(bytes).trim_ascii()).finish()
}
