//! One of a problem's own programs: built once, when first needed, and run under limits of its own.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::failure::{failure, stderr_excerpt};
use super::{Runner, command};
use crate::blob::{Blob, Spool};
use crate::build::{BuildPlan, BuildRule, Program, Role};
use crate::model::{Bytes, Limits, Verdict};
use crate::sandbox::{Command, Workspace, interrupt};
use crate::source::ProgramSpec;

pub const HELPER_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    wall: Duration::from_secs(30),
    memory: Bytes::mib(2048),
    output: Bytes::mib(1024),
};

/// A helper that was built and started, and did not end well.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct HelperFailed {
    pub message: String,
    /// What a candidate would get for such a run.
    pub verdict: Verdict,
}

pub struct Helper {
    pub spec: ProgramSpec,
    /// The program's job and name, as in "the checker check.cpp".
    pub title: String,
    /// The rule of the candidates, if the program is built as they are.
    rule: Option<BuildRule>,
    plan: OnceLock<Result<BuildPlan, String>>,
    program: OnceLock<Result<Program, String>>,
}

impl Helper {
    /// `job` is as in "checker".
    pub fn new(job: &str, spec: ProgramSpec) -> Arc<Self> {
        Self::built_by(job, spec, None)
    }

    /// A reference solution is a submission too, where the problem says what a submission is.
    pub fn reference(spec: ProgramSpec, rule: &BuildRule) -> Arc<Self> {
        Self::built_by("reference solution", spec, rule.is_assignment().then(|| rule.clone()))
    }

    fn built_by(job: &str, spec: ProgramSpec, rule: Option<BuildRule>) -> Arc<Self> {
        let title = format!("the {job} {}", spec.name);
        Arc::new(Self { spec, title, rule, plan: OnceLock::new(), program: OnceLock::new() })
    }

    pub fn plan(&self, runner: &Runner<'_>) -> Result<&BuildPlan> {
        once(&self.plan, || {
            let role = self.rule.as_ref().map_or(Role::Helper, Role::Reference);
            runner.builder.plan(&self.spec, role).map_err(|error| error.of(&self.title))
        })
    }

    pub fn program(&self, runner: &Runner<'_>) -> Result<&Program> {
        let plan = self.plan(runner)?;
        once(&self.program, || runner.builder.build(plan).map_err(|error| error.of(&self.title)))
    }

    /// What the program prints on a run that must end with exit code 0.
    pub fn output(
        &self,
        args: &[String],
        input: &Blob,
        limits: Limits,
        runner: &Runner<'_>,
    ) -> Result<Blob> {
        let program = self.program(runner)?;
        let command = command(program, args, limits);
        self.output_of(&mut runner.workspace(program, &[])?, &command, input, limits)
    }

    /// The same, for a command that starts the program under `limits`.
    pub fn output_of(
        &self,
        workspace: &mut Workspace<'_>,
        command: &Command,
        input: &Blob,
        limits: Limits,
    ) -> Result<Blob> {
        let mut output = Spool::default();
        let run = workspace.run(command, input, &mut output)?;
        if let Some(failure) = failure(&run, &limits) {
            let said =
                stderr_excerpt(&run.stderr).map(|said| format!("\n{said}")).unwrap_or_default();
            bail!(HelperFailed {
                message: format!(
                    "{} failed: {}{said}",
                    self.title,
                    failure.describe(&run, &limits)
                ),
                verdict: failure.verdict(),
            });
        }
        Ok(output.finish())
    }
}

/// Makes the value at most once, and gives every caller the same error if that failed.
pub fn once<T>(slot: &OnceLock<Result<T, String>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    let made = slot.get_or_init(|| make().map_err(|error| format!("{error:#}")));
    interrupt::check()?;
    made.as_ref().map_err(|reason| anyhow!("{reason}"))
}
