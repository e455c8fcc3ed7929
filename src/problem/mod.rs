//! Built-in problems, folders of cases, `config.toml` tables and packages all become a [`Problem`].

mod case;
pub mod expectation;
pub mod patterns;
pub mod scoring;
pub mod timing;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use crate::formats::icpc::{Package, Probe, ProbeKind};
pub use case::*;

use crate::build::{ProgramSpec, SourceFile};
use crate::builtin::Builtin;
use crate::compare::Comparison;
pub use crate::config::Convention;
use crate::config::LimitSettings;
use crate::text::Encoding;
use scoring::Scoring;

#[derive(Default)]
pub struct Problem {
    pub name: String,
    pub statement: Option<String>,
    /// Solves, validates and generates in this process.
    pub builtin: Option<&'static dyn Builtin>,
    /// In the order that they run and print.
    pub cases: Vec<Case>,
    /// What the problem sets. The rest comes from `[defaults]`.
    pub limits: LimitSettings,
    /// Whether slow languages go without their allowance.
    pub same_limits_for_all: bool,
    pub comparison: Comparison,
    /// The stated encoding of the cases, sources and sheets that are not UTF-8.
    pub encoding: Option<Encoding>,
    /// All must accept. With none, `comparison` decides.
    pub checkers: Vec<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub conventions: Conventions,
    /// The score with which a checker gives a case full marks.
    pub checker_scale: Option<f64>,
    /// For the checkers and the interactor.
    pub checker_limits: LimitSettings,
    pub reference: Option<ProgramSpec>,
    pub generator: Option<ProgramSpec>,
    pub validators: Vec<ProgramSpec>,
    pub scoring: Scoring,
    /// Files laid over a submission before it is built, by language or under `default`.
    pub include: BTreeMap<String, Vec<SourceFile>>,
    /// Files and folders that a candidate must not read, even inside a folder that it may.
    pub secrets: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Where `test` finds new cases with no `-d`. A package or an unnamed problem has no such place.
    pub stated_cases: Option<PathBuf>,
    /// Where the verdict folders are, if not in `reference/NAME` under the current folder.
    pub stated_solutions: Option<PathBuf>,
    pub package: Option<Package>,
}

/// How each kind of helper program is called, and how it answers.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Conventions {
    pub checker: Convention,
    pub interactor: Convention,
    pub validator: Convention,
}

impl From<Convention> for Conventions {
    fn from(all: Convention) -> Self {
        Self { checker: all, interactor: all, validator: all }
    }
}

impl Problem {
    /// Where new cases go, whatever `-d` says.
    pub fn cases_folder(&self) -> PathBuf {
        let usual = || Path::new("cases").join(self.name.replace('/', "-"));
        self.stated_cases.clone().unwrap_or_else(usual)
    }

    /// The folder of the verdict folders.
    pub fn solutions(&self) -> PathBuf {
        self.stated_solutions.clone().unwrap_or_else(|| Path::new("reference").join(&self.name))
    }

    /// For a case that is not among its own. A package keeps its checker's and validators' flags
    /// with its cases, and its last case is the likeliest to be under no special rule.
    pub fn new_case_settings(&self) -> CaseSettings {
        let last = self.cases.last().filter(|_| self.package.is_some());
        last.map_or_else(CaseSettings::default, |case| CaseSettings {
            comparison: case.settings.comparison,
            checker_args: case.settings.checker_args.clone(),
            validator_args: case.settings.validator_args.clone(),
            score: case.settings.score,
            ..CaseSettings::default()
        })
    }

    /// The programs that belong to the problem, not to a candidate.
    pub fn own_programs(&self) -> impl Iterator<Item = &ProgramSpec> {
        let single = [&self.reference, &self.generator, &self.interactor];
        single.into_iter().flatten().chain(&self.checkers).chain(&self.validators)
    }
}
