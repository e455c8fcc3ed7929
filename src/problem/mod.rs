//! What to run and what is right. Nothing here tells which format a problem came from.

mod case;
mod described;
pub mod expectation;
mod fingerprint;
mod homework;
mod invocation;
mod limits;
mod parts;
mod patterns;
pub mod scoring;
mod suite;
mod texts;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use tempfile::TempDir;

pub use case::*;
pub use fingerprint::Fingerprint;
pub use homework::{Homework, LateRule};
pub use invocation::Invocation;
pub use limits::*;
pub use parts::*;
pub use patterns::{CasePattern, covers, narrow};
pub use suite::*;

use crate::build::{BuildError, BuildPlan, BuildRule, Role};
use crate::description::Description;
use crate::model::Finding;
use crate::run::Runner;
use crate::sandbox::system::HAS_FIXED_STACK;
use crate::source::{ProgramSpec, Source};
use crate::text::Encoding;
use expectation::Solution;
use scoring::Scoring;

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub statement: Option<String>,
    /// The cases, in the order that they run and print.
    pub cases: Vec<Case>,
    /// What lists the unit tests, until those have joined the cases.
    pub lists_tests: Option<TestSource>,
    /// The rules for a case that is not among those, such as one that `stress` makes.
    pub rules: Arc<CaseRules>,
    pub build: BuildRule,
    pub limits: LimitRule,
    pub scoring: Scoring,
    pub generator: Option<Arc<dyn Generator>>,
    /// The generator that `--input` displaced, which still makes the problem's own cases.
    pub case_generator: Option<Arc<dyn Generator>>,
    /// The description of the input, which is also the first of the validators.
    pub description: Option<Arc<Description>>,
    pub solver: Option<Arc<dyn Solver>>,
    /// A solver so quick and so sure that it checks each stored case as that loads.
    pub auditor: Option<Arc<dyn Solver>>,
    pub validators: Vec<Arc<dyn Validator>>,
    /// The stated encoding of the cases, sources and sheets that are not UTF-8.
    pub encoding: Option<Encoding>,
    /// Files and folders that a candidate must not read, even inside a folder that it may.
    pub secrets: Vec<PathBuf>,
    /// Whether `test` explains hidden cases unasked, since whoever has the problem has those too.
    pub shows_hidden: bool,
    /// The folder where `test` finds new cases with no `-d`, if there is one.
    pub cases_folder: Option<PathBuf>,
    pub warnings: Vec<String>,
    pub self_test: SelfTest,
    /// The folder that the problem was unpacked into, which lasts as long as the problem.
    pub _unpacked: Option<TempDir>,
}

/// What `verify` holds a problem to.
#[derive(Default)]
pub struct SelfTest {
    pub solutions: Vec<Solution>,
    /// Cases that test the validators and the checkers, and no candidate.
    pub probes: Vec<(Case, Probe)>,
    /// What was found amiss while the problem loaded.
    pub findings: Vec<Finding>,
    /// Solutions that cannot be judged, each with the reason.
    pub unjudged: Vec<String>,
    /// Whether the stored answers are compared with the solver's.
    pub asks_solver: bool,
    /// Whether so few cases were chosen that a right solution may lack full marks.
    pub is_partial: bool,
}

pub enum Probe {
    InvalidInput,
    Output { path: PathBuf, is_right: bool },
}

impl Problem {
    /// The folder for new cases, whatever `-d` says.
    pub fn folder_for_new_cases(&self) -> PathBuf {
        let usual = || Path::new("cases").join(self.name.replace('/', "-"));
        self.cases_folder.clone().unwrap_or_else(usual)
    }

    pub fn generator(&self) -> Result<&dyn Generator> {
        self.generator.as_deref().with_context(|| self.lacks("generator", "--input or --gen,"))
    }

    /// The description, if it is the generator too.
    pub fn generating_description(&self) -> Option<&Description> {
        self.generator.as_deref()?.description()
    }

    pub fn solver(&self) -> Result<&dyn Solver> {
        self.solver.as_deref().with_context(|| self.lacks("reference solution", "--ref"))
    }

    fn lacks(&self, part: &str, flag: &str) -> String {
        format!("{} has no {part}; name one with {flag} or in config.toml", self.name)
    }

    /// The generator, the solvers and the validators.
    pub fn parts(&self) -> impl Iterator<Item = &dyn Part> {
        let solvers = self.solver.iter().chain(&self.auditor).map(|one| &**one as &dyn Part);
        let generator =
            self.generator.iter().chain(&self.case_generator).map(|one| &**one as &dyn Part);
        generator.chain(solvers).chain(self.validators.iter().map(|one| &**one as &dyn Part))
    }

    /// The files of the programs that belong to the problem, and not to a candidate.
    pub fn program_files(&self) -> Vec<PathBuf> {
        let parts = self.parts().filter_map(|part| match part.origin() {
            Origin::Program(helper) => Some(helper),
            Origin::InProcess(_) => None,
        });
        let helpers = parts.chain(self.rules.checkers().map(|checker| &*checker.helper));
        let files = helpers.flat_map(|helper| match &helper.spec.source {
            Source::Path(path) => vec![path.clone()],
            Source::Command { words, base } => words[1..]
                .iter()
                .map(|word| base.join(word))
                .filter(|path| path.is_file())
                .collect(),
            _ => Vec::new(),
        });
        files.collect()
    }

    pub fn plan(
        &self,
        candidate: &ProgramSpec,
        runner: &Runner<'_>,
    ) -> Result<BuildPlan, BuildError> {
        runner.builder.plan(candidate, Role::Candidate(&self.build))
    }

    /// Builds what judging any case needs, so that a fault in it is one error and not many.
    pub fn prepare(&self, runner: &Runner<'_>) -> Result<()> {
        // Where it is always so, only a crash is worth the words.
        self.limits.stack_gap().filter(|_| !HAS_FIXED_STACK).inspect(|gap| runner.warn(gap));
        self.rules.checkers().try_for_each(|checker| checker.helper.program(runner).map(drop))?;
        let is_unanswered = |case: &Case| case.answer.is_none() && case.rules.needs_answer();
        // A build that fails on the reference would be a class of zeros. A missing tool is a `JE`.
        let proves_build = self.build.is_assignment() && runner.builder.has_tools_for(&self.build);
        let is_needed = proves_build || self.cases.iter().any(is_unanswered);
        let solver = self.solver.iter().filter(|_| is_needed);
        solver.into_iter().try_for_each(|solver| solver.prepare(runner))
    }
}
