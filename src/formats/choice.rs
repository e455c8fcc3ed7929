//! What the command line says about the problem.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::compare::{Comparison, Mode};
use crate::config::LimitSettings;
use crate::source::ProgramSpec;
use crate::text::Encoding;

/// Each part that is set beats the problem's own.
#[derive(Clone, Debug, Default)]
pub struct ProblemChoice {
    pub name: Option<String>,
    pub purpose: Use,
    pub folder: Option<PathBuf>,
    pub globs: Vec<String>,
    pub limits: LimitSettings,
    pub max_timeouts: Option<NonZeroUsize>,
    pub compare: Option<Mode>,
    pub epsilon: Option<f64>,
    pub encoding: Option<Encoding>,
    pub checker: Option<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    /// A description of the input, or the path of one.
    pub input: Option<String>,
    pub generator: Option<ProgramSpec>,
    pub validator: Option<ProgramSpec>,
    /// The candidate's path, which may tell the problem.
    pub candidate: Option<PathBuf>,
}

/// What a command does with a problem, which decides how much of it is loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Use {
    /// Runs all of its cases, even one that has no answer.
    #[default]
    Testing,
    /// Leaves out what `stress` saved under `found/`.
    Grading,
    /// Also needs its solutions.
    Verifying,
    /// Needs its generator or its solver, and no case.
    PartsOnly,
}

impl ProblemChoice {
    /// Whether the flags alone make a problem.
    pub(super) fn needs_no_name(&self) -> bool {
        self.folder.is_some() || self.generator.is_some() || self.reference.is_some()
    }

    pub(super) fn comparison(&self, own: Comparison) -> Comparison {
        let (absolute, relative) = (own.absolute, own.relative);
        let named = |mode: Mode| Comparison { mode, absolute, relative, ..Comparison::default() };
        let comparison = self.compare.map_or(own, named);
        self.epsilon.map_or(comparison, |epsilon| comparison.with_epsilon(epsilon))
    }
}
