//! `doctor`: what works on this machine, found by trying it.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::build::{self, BuildError};
use crate::judge::{CaseRun, leaks};
use crate::model::{SandboxLevel, Verdict};
use crate::problem::{CaseRules, LoadedCase, Problem};
use crate::run::{Attempt, Runner};
use crate::sandbox::{self, Gap, interrupt};

pub struct Diagnosis {
    pub level: SandboxLevel,
    pub parts: &'static str,
    pub refused: Vec<(SandboxLevel, String)>,
    pub gaps: Vec<Gap>,
    pub stack_gap: Option<String>,
    pub languages: Vec<(String, Health)>,
    /// The tool that a group's `leaks` uses, and why it does not work here, if it does not.
    pub leaks: (&'static str, Option<String>),
    pub cache: Option<PathBuf>,
}

pub enum Health {
    /// Its empty program built and ran, with this tool.
    Works(PathBuf),
    Missing(String),
    Broken(String),
    /// Its table has no `empty_program` to try.
    Untried,
}

pub fn run(runner: &Runner<'_>) -> Result<Diagnosis> {
    let (level, refused) = (runner.sandbox.level()?, runner.sandbox.refused()?.to_vec());
    let mut problem = Problem::default();
    (problem.limits.stated, problem.limits.has_allowance) = (runner.config.defaults.limits(), true);
    let languages = runner.workers.map(&runner.config.languages, |(key, language)| {
        Ok((language.title.as_ref().unwrap_or(key).clone(), examine(key, &problem, runner)))
    })?;
    let fault = leaks::try_out(runner).err().map(|error| format!("{error:#}"));
    interrupt::check()?;
    Ok(Diagnosis {
        level,
        parts: sandbox::parts(level),
        refused,
        gaps: sandbox::gaps(level),
        stack_gap: problem.limits.stack_gap(),
        languages,
        leaks: (runner.builder.memory_tool().name(), fault),
        cache: build::cache_folder(),
    })
}

fn examine(key: &str, problem: &Problem, runner: &Runner<'_>) -> Health {
    let Some(empty) = runner.builder.empty_program(key) else { return Health::Untried };
    let plan = match problem.plan(&empty, runner) {
        Ok(plan) => plan,
        Err(BuildError::NotInstalled(reason)) => return Health::Missing(reason),
        Err(other) => return Health::Broken(other.to_string()),
    };
    let try_it = || -> Result<()> {
        let program = &runner.builder.build(&plan).map_err(|error| error.of("an empty program"))?;
        let rules = CaseRules::new(Default::default(), Vec::new(), None).into();
        let (case, limits) =
            (&LoadedCase { rules, ..LoadedCase::default() }, problem.limits.of(&plan));
        let result =
            CaseRun { runner, program, limits, case, attempt: Attempt::Alone }.judge()?.result;
        let said = result.detail.and_then(|detail| detail.stderr).unwrap_or_default();
        let message = result.message.unwrap_or_default();
        ensure!(
            result.verdict == Verdict::Accepted,
            "an empty program gets {}: {message}\n{said}",
            result.verdict
        );
        Ok(())
    };
    match try_it() {
        Ok(()) => Health::Works(plan.toolchain().map(PathBuf::from).unwrap_or_default()),
        Err(error) => Health::Broken(format!("{error:#}")),
    }
}
