//! What a result depends on. It is kept for as long as all of that stays the same.

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::kept::Keys;
use crate::build::{BuildPlan, ProgramSpec, Role};
use crate::commands::Session;
use crate::digest::Digest;
use crate::model::{Limits, SandboxLevel};
use crate::problem::{Case, Input};
use crate::sandbox::address_space_limit;

pub struct Fingerprints {
    /// What every build shares.
    building: String,
    cases: Vec<Pair>,
    /// The problem's programs that a stress test uses.
    stress: Pair,
}

#[derive(Clone, Default)]
struct Pair {
    /// The same on every machine.
    content: String,
    /// With this machine's toolchains as well.
    here: String,
}

impl Pair {
    fn join<'a>(first: &impl Serialize, pairs: impl Iterator<Item = &'a Pair> + Clone) -> Self {
        let digest = |field: fn(&Pair) -> &String| {
            pairs.clone().map(field).fold(Digest::default().settings(first), Digest::part).finish()
        };
        Self { content: digest(|pair| &pair.content), here: digest(|pair| &pair.here) }
    }
}

impl Fingerprints {
    pub fn of(session: &Session<'_>, sandbox: SandboxLevel) -> Result<Self> {
        let problem = session.problem;
        // One that cannot be planned fails every case that needs it, and those are never kept.
        let tool = |spec: &ProgramSpec| match session.judge.builder.plan(spec, Role::Helper) {
            Ok(plan) => Pair { content: plan.content, here: plan.fingerprint },
            Err(_) => Pair::default(),
        };
        let judges = Vec::from_iter(problem.checkers.iter().chain(&problem.interactor).map(tool));
        let builtin = problem.builtin.map(|builtin| builtin.about().name);
        let checking = (problem.conventions, problem.checker_scale, problem.checker_limits);
        let rules = (problem.checkers.len(), checking, builtin);
        let judges = Pair::join(&rules, judges.iter());
        let reference = problem.reference.as_ref().map(tool).unwrap_or_default();
        let generator = problem.generator.as_ref().map(tool).unwrap_or_default();

        let of_case = |case: &Case| {
            let reference = case.answer.is_none().then_some(&reference);
            let generator = matches!(case.input, Input::Recipe(_)).then_some(&generator);
            let tools = [Some(&judges), reference, generator].into_iter().flatten();
            Ok(Pair::join(&session.judge.fingerprint(case)?, tools))
        };
        let cases =
            session.pool.install(|| problem.cases.par_iter().map(of_case).collect::<Result<_>>());
        let validators = Vec::from_iter(problem.validators.iter().map(tool));
        let searchers = [&judges, &reference, &generator].into_iter().chain(&validators);
        Ok(Self {
            building: Digest::default()
                .settings(&(sandbox, &session.config.build, address_space_limit()))
                .finish(),
            cases: cases?,
            stress: Pair::join(&problem.comparison, searchers),
        })
    }

    pub fn keys(&self, plan: &BuildPlan, limits: Limits) -> Keys {
        let program = Digest::default().part(&self.building).part(&plan.fingerprint).finish();
        Keys { program, limits: Digest::default().settings(&limits).finish() }
    }

    pub fn case(&self, index: usize) -> &str {
        &self.cases[index].here
    }

    pub fn of_result(&self, index: usize, keys: &Keys) -> String {
        [self.case(index), &keys.limits].concat()
    }

    pub fn of_search(&self, runs: u64, keys: &Keys) -> String {
        format!("{}{}{runs}", self.stress.here, keys.limits)
    }

    /// The cases and the problem's programs, as any machine would find them.
    pub fn content(&self) -> String {
        Pair::join(&(), self.cases.iter().chain([&self.stress])).content
    }
}
