//! What a student's result depends on. It is kept for as long as all of that stays the same.

use anyhow::Result;

use crate::build::BuildPlan;
use crate::digest::Digest;
use crate::model::Limits;
use crate::problem::{Fingerprint, Problem};
use crate::run::Runner;
use crate::sandbox::address_space_limit;

pub struct Fingerprints {
    /// What every build shares.
    building: String,
    cases: Vec<Fingerprint>,
    /// What a stress test uses.
    parts: Fingerprint,
}

/// What one submission's results depend on.
pub struct ProgramKeys<'a> {
    pub program: String,
    limits: String,
    problem: &'a Fingerprints,
}

impl ProgramKeys<'_> {
    pub fn of_result(&self, index: usize) -> String {
        [self.problem.case(index), &self.limits].concat()
    }

    pub fn of_search(&self, runs: u64) -> String {
        format!("{}{}{runs}", self.problem.parts.here, self.limits)
    }
}

impl Fingerprints {
    pub fn of(problem: &Problem, runner: &Runner<'_>) -> Result<Self> {
        let building = (runner.level()?, &runner.config.build, address_space_limit());
        Ok(Self {
            building: Digest::default().settings(&building).finish(),
            cases: runner.workers.map(&problem.cases, |case| problem.fingerprint(case, runner))?,
            parts: problem.fingerprint_of_parts(runner),
        })
    }

    pub fn keys(&self, plan: &BuildPlan, limits: Limits) -> ProgramKeys<'_> {
        let program = Digest::default().part(&self.building).part(&plan.fingerprint).finish();
        ProgramKeys { program, limits: Digest::default().settings(&limits).finish(), problem: self }
    }

    pub fn case(&self, index: usize) -> &str {
        &self.cases[index].here
    }

    /// A case's fingerprint as any machine would find it.
    pub fn anywhere(&self, index: usize) -> &str {
        &self.cases[index].content
    }

    /// The cases and the problem's programs, as any machine would find them.
    pub fn content(&self) -> Digest {
        let all = self.cases.iter().chain([&self.parts]);
        all.fold(Digest::default(), |digest, one| digest.part(&one.content))
    }
}
