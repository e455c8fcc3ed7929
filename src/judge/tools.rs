//! The problem's own programs: built once, when first needed, and run under limits of their own.

use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::failure::{failure, stderr_excerpt};
use super::{Judge, stdin};
use crate::blob::{Blob, Spool};
use crate::build::{Program, ProgramSpec};
use crate::model::{Bytes, Limits};
use crate::sandbox::{Command, interrupt};

pub const TOOL_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    wall: Duration::from_secs(30),
    memory: Bytes::mib(2048),
    output: Bytes::mib(1024),
};

type Built = OnceLock<Result<Vec<Program>, String>>;

#[derive(Default)]
pub struct Tools {
    reference: Built,
    generator: Built,
    interactor: Built,
    checkers: Built,
    validators: Built,
}

impl Judge<'_> {
    /// Builds what judging any case needs, so that a fault in it is one error and not many.
    pub fn prepare(&self) -> Result<()> {
        self.checkers()?;
        self.interactor()?;
        let is_unanswered = self.problem.cases.iter().any(|case| case.answer.is_none());
        if is_unanswered && self.problem.reference.is_some() && self.problem.interactor.is_none() {
            self.reference()?;
        }
        Ok(())
    }

    pub fn reference(&self) -> Result<&Program> {
        let built = self.built(
            &self.tools.reference,
            self.problem.reference.as_slice(),
            "the reference solution",
        )?;
        built.first().with_context(|| {
            format!(
                "{} has no reference solution; name one with --ref or in config.toml",
                self.problem.name
            )
        })
    }

    pub fn generator(&self) -> Result<&Program> {
        let built =
            self.built(&self.tools.generator, self.problem.generator.as_slice(), "the generator")?;
        built.first().with_context(|| {
            format!("{} has no generator; name one with --gen or in config.toml", self.problem.name)
        })
    }

    pub fn interactor(&self) -> Result<Option<&Program>> {
        Ok(self
            .built(&self.tools.interactor, self.problem.interactor.as_slice(), "the interactor")?
            .first())
    }

    pub fn checkers(&self) -> Result<&[Program]> {
        self.built(&self.tools.checkers, &self.problem.checkers, "the checker")
    }

    pub fn validators(&self) -> Result<&[Program]> {
        self.built(&self.tools.validators, &self.problem.validators, "the validator")
    }

    fn built<'s>(
        &self,
        slot: &'s Built,
        specs: &[ProgramSpec],
        what: &str,
    ) -> Result<&'s [Program]> {
        let built = slot.get_or_init(|| {
            let programs = specs.iter().map(|spec| self.builder.build_tool(spec, what));
            programs.collect::<Result<Vec<Program>>>().map_err(|error| format!("{error:#}"))
        });
        interrupt::check()?;
        built.as_deref().map_err(|reason| anyhow!("{reason}"))
    }

    /// The output of a program that must exit with 0. `what` is as in "the generator".
    pub fn run_tool(
        &self,
        tool: &Program,
        what: &str,
        args: &[String],
        input: &Blob,
    ) -> Result<Blob> {
        let command = Command { patient: true, ..tool.command(args, TOOL_LIMITS) };
        let mut output = Spool::default();
        let run = self.sandbox.workspace(&tool.view)?.run(&command, stdin(input)?, &mut output)?;
        if let Some(failure) = failure(&run, &TOOL_LIMITS) {
            let said =
                stderr_excerpt(&run.stderr).map(|said| format!("\n{said}")).unwrap_or_default();
            bail!("{what} {} failed: {}{said}", tool.name, failure.describe(&run, &TOOL_LIMITS));
        }
        Ok(output.finish())
    }
}
