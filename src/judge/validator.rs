//! Asking the problem's validators about an input.

use anyhow::{Result, bail};

use super::failure::{Failure, failure, stderr_excerpt};
use super::ruling::icpc;
use super::tools::TOOL_LIMITS;
use super::{Judge, stdin};
use crate::blob::Blob;
use crate::build::{self, Program};
use crate::problem::{CaseSettings, Convention};
use crate::sandbox::{Command, HeadAndTail};
use crate::text;

impl Judge<'_> {
    /// Why `input` is invalid, if a validator says that it is. An error means that none could say.
    pub fn validate(&self, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        for validator in self.validators()? {
            let flags = settings.validator_args.of(&validator.name);
            let (args, valid) = match self.problem.conventions.validator {
                Convention::Testlib => (Vec::new(), 0),
                Convention::Icpc => ([flags, &settings.args].concat(), icpc::ACCEPTED),
            };
            if let Some(reason) = self.objection(validator, &args, valid, input, settings)? {
                return Ok(Some(reason));
            }
        }
        Ok(None)
    }

    /// Any end but the exit code `valid` rejects, since many validators are a list of assertions.
    pub fn objection(
        &self,
        validator: &Program,
        args: &[String],
        valid: i32,
        input: &Blob,
        settings: &CaseSettings,
    ) -> Result<Option<String>> {
        let mut workspace = self.sandbox.workspace(&validator.view)?;
        if !settings.files.is_empty() {
            build::write_files(&settings.files, &workspace.scratch())?;
        }
        let command = Command { patient: true, ..validator.command(args, TOOL_LIMITS) };
        let mut stdout = HeadAndTail::default();
        let run = workspace.run(&command, stdin(input)?, &mut stdout)?;
        let (name, end) = (text::visible(&validator.name), failure(&run, &TOOL_LIMITS));
        let end = end.unwrap_or(Failure::ExitCode(0));
        let how = end.describe(&run, &TOOL_LIMITS);
        match end {
            Failure::ExitCode(code) if code == valid => Ok(None),
            Failure::Over(_) | Failure::Unstarted(_) => bail!("the validator {name} failed: {how}"),
            Failure::ExitCode(_) | Failure::Crash(_) => {
                let said = stderr_excerpt(&run.stderr).or_else(|| stderr_excerpt(&stdout));
                Ok(Some(match said {
                    Some(said) if said.contains('\n') => format!("{name} says:\n{said}"),
                    Some(said) => format!("{name} says: {said}"),
                    None => format!("{name} ended with {how}, not with exit code {valid}"),
                }))
            }
        }
    }
}
