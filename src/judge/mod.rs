//! One program on one case: run the case's invocation, then apply its checks to what that left.

mod checker;
mod ending;
mod explain;
mod interactive;
pub mod leaks;
mod ruling;
mod texts;
pub mod unanswered;
pub mod unit;

use anyhow::Result;

use crate::blob::Blob;
use crate::build::{self, Program};
use crate::compare::{Capture, Output};
use crate::digest::Digest;
use crate::model::{CaseResult, Limits, Verdict, milliseconds};
use crate::problem::{Check, ExitRule, LoadedCase, Stream};
use crate::run::{self, Attempt, Failure, Runner};
use crate::sandbox::{Command, Execution, Limit, Workspace};
use crate::source::SourceFile;
use interactive::Talk;

pub struct Judged {
    pub result: CaseResult,
    /// Whether the machine may have caused the failure, which then stands only if an attempt
    /// alone gives it too.
    pub doubtful: bool,
    pub output: Blob,
}

/// One run of a candidate, before it starts.
pub struct CaseRun<'a> {
    pub runner: &'a Runner<'a>,
    pub program: &'a Program,
    pub limits: Limits,
    pub case: &'a LoadedCase,
    pub attempt: Attempt,
}

/// What a run left.
struct Remains<'a> {
    execution: Execution,
    output: Output,
    talk: Option<Talk<'a>>,
    /// The working folder, which lasts until the checks are done.
    workspace: Workspace<'a>,
}

impl<'a> CaseRun<'a> {
    /// An error is ours and not the candidate's: a `JE`, unless it is an interrupt.
    pub fn judge(&self) -> Result<Judged> {
        if let Some(test) = &self.case.rules.test {
            return unit::judge_alone(self, test);
        }
        if self.case.rules.run.debug
            && let Some(program) = self.program.variant(build::Variant::Debug)?
        {
            let limits = crate::problem::with_sanitizers(self.limits);
            return CaseRun { program, limits, ..*self }.judge();
        }
        let Remains { execution, output, talk, mut workspace } = self.invoke()?;
        let overruled = talk.as_ref().is_some_and(|talk| talk.overrules);
        let asked = self.case.rules.waits().then_some(Failure::Over(Limit::Dismissed));
        let failure = run::failure(&execution, &self.limits);
        let failure = failure.filter(|_| !overruled && failure != asked);
        let mut result = CaseResult {
            cpu_ms: milliseconds(execution.cpu),
            wall_ms: milliseconds(execution.wall),
            memory_kb: execution.peak.as_kib(),
            hidden: self.case.rules.hidden,
            ..CaseResult::new(&self.case.name, Verdict::Accepted)
        };
        if let Some(failure) = failure.filter(|one| !matches!(one, Failure::ExitCode(_))) {
            explain::record_failure(self, failure, &execution, &mut result)?;
        }
        for check in &self.case.rules.checks {
            match (check, failure, &talk) {
                _ if result.verdict != Verdict::Accepted => break,
                (Check::Exit(ExitRule::Success), Some(failure), _) => {
                    explain::record_failure(self, failure, &execution, &mut result)?;
                }
                (Check::Exit(rule), ..) if !overruled => {
                    if let Some(objection) = ending::objection(*rule, execution.end) {
                        texts::reject(objection, &mut result);
                    }
                }
                (Check::Text(Stream::Stderr, rule, comparison), ..) => {
                    texts::check_stderr(rule, comparison, &execution.stderr, &mut result)?;
                }
                (Check::File(expected, comparison), ..) => {
                    texts::check_file(expected, comparison, &workspace.scratch(), &mut result)?;
                }
                (Check::Interactor, _, Some(talk)) => talk.record(&mut result),
                _ => {
                    let output = talk.as_ref().map_or(&output, |talk| &talk.log);
                    let submitted = &self.program.sources;
                    check_output(check, self.case, submitted, output, self.runner, &mut result)?;
                }
            }
        }

        let may_be_load = self.attempt == Attempt::First
            && result.verdict.is_failure()
            && failure.is_some_and(|failure| {
                failure.may_be_load(&execution, &self.limits)
                    || talk.as_ref().is_some_and(|talk| talk.kept_waiting)
            });
        let doubtful = may_be_load || execution.might_differ_cold(self.limits.memory);
        let memory_fault = if doubtful { None } else { leaks::check(self, &mut result)? };
        if result.verdict.is_failure() {
            let (said, purpose) = (output.blob.slice(0, 4096)?, self.program.view.purpose);
            build::rule_out_shortage(
                &self.runner.sandbox,
                purpose,
                &self.limits,
                &execution,
                &said,
            )?;
            match talk {
                Some(talk) if !doubtful => talk.explain(self, &execution, &mut result)?,
                None if result.verdict == Verdict::WrongAnswer
                    && self.case.rules.checks_only_output() =>
                {
                    result.output_hash = Some(output.hash()?);
                }
                // Reports show one failure for all that share a hash, so it covers the failed check.
                None if result.verdict == Verdict::WrongAnswer => {
                    let all = Digest::default().settings(&(output.hash()?, &result.message));
                    result.output_hash = Some(all.finish()[..16].to_owned());
                }
                _ => {}
            }
            explain::add_evidence(self, &execution, &output.blob, &mut result)?;
        }
        if self.runner.options.shows_stderr
            && let Some(said) = run::long_stderr(&execution.stderr)
        {
            result.detail.get_or_insert_default().stderr = Some(self.program.with_own_names(said));
        }
        memory_fault.into_iter().for_each(|fault| leaks::add_evidence(fault, &mut result));
        Ok(Judged { result, doubtful, output: output.blob })
    }

    fn invoke(&self) -> Result<Remains<'a>> {
        let (mut workspace, mut command) = self.set_up(self.limits)?;
        let (execution, output, talk) = match &self.case.rules.run.interactor {
            Some(interactor) => {
                let (execution, talk) = Talk::hold(self, interactor, &mut workspace, &command)?;
                (execution, Output::default(), Some(talk))
            }
            None => {
                let mut capture = Capture::new(&self.case.answer);
                let execution = if self.case.rules.waits() {
                    ending::unbuffer(&mut command);
                    workspace.run_until_it_asks(
                        &command,
                        &self.case.input.bytes()?,
                        &mut capture,
                    )?
                } else {
                    workspace.run(&command, &self.case.input, &mut capture)?
                };
                (execution, capture.finish(), None)
            }
        };
        Ok(Remains { execution, output, talk, workspace })
    }

    /// The candidate's working folder and command.
    fn set_up(&self, limits: Limits) -> Result<(Workspace<'a>, Command)> {
        let (workspace, command) = self.case.rules.run.set_up(self.program, limits, self.runner)?;
        let is_alone = self.attempt == Attempt::Alone;
        Ok((workspace, Command { patient: is_alone, warm: command.warm && !is_alone, ..command }))
    }
}

/// The verdict on an output that no run of a candidate made.
pub fn assess(case: &LoadedCase, output: Blob, runner: &Runner<'_>) -> Result<CaseResult> {
    let mut result = CaseResult::new(&case.name, Verdict::Accepted);
    let output = Output { blob: output, common: 0 };
    for check in &case.rules.checks {
        if result.verdict == Verdict::Accepted {
            check_output(check, case, &[], &output, runner, &mut result)?;
        }
    }
    Ok(result)
}

/// Applies `check`, if it is one of those that look only at an output.
fn check_output(
    check: &Check,
    case: &LoadedCase,
    submitted: &[SourceFile],
    output: &Output,
    runner: &Runner<'_>,
    result: &mut CaseResult,
) -> Result<()> {
    match check {
        Check::Stdout(comparison) => {
            texts::compare(None, comparison, &case.answer, output, result)?
        }
        Check::Text(Stream::Stdout, rule, comparison) => {
            texts::check_text("the output", rule, comparison, &output.blob, result)?;
        }
        Check::Checker(asked) => {
            checker::ask(asked, case, submitted, &output.blob, runner, result)?
        }
        Check::Exit(_) | Check::Text(..) | Check::File(..) | Check::Interactor => {}
    }
    Ok(())
}
