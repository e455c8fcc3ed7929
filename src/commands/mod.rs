//! Which runs happen, and on which thread. A session emits events and returns a report.

mod admission;
mod allowance;
mod distinct;
pub mod doctor;
mod generate;
pub mod grade;
pub mod init;
mod ledger;
pub mod merge;
mod save;
mod schedule;
mod shelf;
pub mod stress;
pub mod test;
mod time_limit;
pub mod verify;

use std::sync::Once;

use anyhow::{Context, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use schedule::Entry;

use crate::build::{BuildError, BuildPlan, Builder, ProgramSpec, Role};
use crate::config::{Config, LimitSettings};
use crate::judge::Judge;
use crate::model::{Event, Observer, SandboxLevel};
use crate::problem::Problem;
use crate::sandbox::{self, Sandbox};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// From the flags.
    pub limits: LimitSettings,
    pub jobs: usize,
    pub debug: bool,
    pub fail_fast: bool,
    /// `None` for the strongest that works.
    pub sandbox: Option<SandboxLevel>,
}

pub struct Session<'a> {
    pub config: &'a Config,
    pub problem: &'a Problem,
    pub judge: Judge<'a>,
    pub options: Options,
    pub observer: Observer<'a>,
    /// Of `options.jobs` threads.
    pool: ThreadPool,
    /// The time limit that a package's own solutions imply, where it states none.
    derived_time: std::sync::OnceLock<std::time::Duration>,
    warned: Once,
}

impl<'a> Session<'a> {
    pub fn new(
        config: &'a Config,
        problem: &'a Problem,
        sandbox: &'a Sandbox,
        options: Options,
        observer: Observer<'a>,
    ) -> Result<Self> {
        problem.warnings.iter().for_each(|warning| observer(Event::Warning(warning)));
        let judge = Judge::new(problem, sandbox, Builder::new(config, sandbox, options.debug));
        let pool = ThreadPoolBuilder::new()
            .num_threads(options.jobs)
            .build()
            .context("cannot start the workers")?;
        Ok(Self {
            config,
            problem,
            judge,
            options,
            observer,
            pool,
            derived_time: Default::default(),
            warned: Once::new(),
        })
    }

    /// What every command that judges a candidate does first.
    pub fn prepare(&self) -> Result<()> {
        self.judge.prepare()?;
        self.derive_time_limit(false).map(drop)
    }

    pub fn plan(&self, candidate: &ProgramSpec) -> Result<BuildPlan, BuildError> {
        let mut plan =
            self.judge.builder.plan(candidate, Role::Candidate(&self.problem.include))?;
        let Some(package) = &self.problem.package else { return Ok(plan) };
        plan.limit_build(package.build_limits);
        match self.refusal(package, candidate, &plan) {
            Some(reason) => Err(BuildError::Rejected { reason, output: None }),
            None => Ok(plan),
        }
    }

    /// The level in use. Warns, once, if that is less than was hoped for.
    pub fn sandbox_level(&self) -> Result<SandboxLevel> {
        let level = self.judge.sandbox.level()?;
        let weaker = self.judge.sandbox.refused()?.last().map(|(_, reason)| {
            let lacks: Vec<&str> = sandbox::gaps(level).iter().map(|gap| gap.lack).collect();
            let state = if level == SandboxLevel::Off {
                "there is no sandbox"
            } else {
                "the sandbox is reduced"
            };
            format!("{state} ({reason}): {}. See `gradelight doctor`", lacks.join("; "))
        });
        self.warned.call_once(|| {
            for warning in weaker.into_iter().chain(self.stack_gap()) {
                (self.observer)(Event::Warning(&warning));
            }
        });
        Ok(level)
    }

    /// A warning if programs cannot have as much stack as the problem's memory limit.
    fn stack_gap(&self) -> Option<String> {
        let stated = self.problem.limits.or(self.config.defaults.limits());
        sandbox::stack_gap(self.options.limits.memory.or(stated.memory)?)
    }
}
