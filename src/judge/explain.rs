//! Putting a failed run into words: its verdict, its cause, and what helps to mend it.

use anyhow::{Result, bail, ensure};

use super::CaseRun;
use crate::blob::Blob;
use crate::model::{CaseResult, Detail, Verdict};
use crate::run::{Attempt, Failure, stderr_excerpt};
use crate::sandbox::{self, Execution, Limit};
use crate::text;

/// Gives `result` the verdict of a run that broke a limit or crashed. Fails if we are to blame.
pub fn record_failure(
    CaseRun { program, limits, attempt, .. }: &CaseRun<'_>,
    failure: Failure,
    run: &Execution,
    result: &mut CaseResult,
) -> Result<()> {
    let message = failure.describe(run, limits);
    if matches!(failure, Failure::Unstarted(_)) && !run.end.is_foreign_binary() {
        bail!("{} {message}", program.name);
    }
    let is_idle = failure == Failure::Over(Limit::Wall);
    let is_starved =
        *attempt == Attempt::Alone && run.wall.saturating_sub(run.starved) < limits.wall;
    ensure!(!(is_idle && is_starved), "the machine is too busy to give it a CPU; try again later");

    let mut marks = program.language.iter().flat_map(|language| &language.out_of_memory);
    let refused =
        marks.find(|mark| failure.verdict() == Verdict::RuntimeError && run.stderr.contains(mark));
    result.verdict = if refused.is_some() { Verdict::MemoryLimit } else { failure.verdict() };
    result.message = Some(match refused {
        Some(mark) => format!("out of memory under the limit of {}: {mark}", limits.memory),
        None => failure.with_cause(run).map_or(message, |line| program.with_own_names(line)),
    });
    result.detail.get_or_insert_default().hint = match failure {
        _ if is_idle => Some("it sleeps, or waits for input that never comes".to_owned()),
        Failure::Crash(_) if refused.is_none() && program.could_debug => {
            Some("`--debug` may name the line".to_owned())
        }
        _ => None,
    };
    Ok(())
}

/// Adds what helps with any failure: the end of stderr, the output where there is no diff, and a
/// hint where the surroundings of the run may be the cause.
pub fn add_evidence(
    CaseRun { runner, program, limits, case, .. }: &CaseRun<'_>,
    run: &Execution,
    output: &Blob,
    result: &mut CaseResult,
) -> Result<()> {
    let detail = result.detail.get_or_insert_default();
    detail.command = case.rules.run.typed(program);
    detail.stderr = stderr_excerpt(&run.stderr).map(|trace| program.with_own_names(trace));
    if detail.diff.is_empty() && !output.is_empty() {
        detail.output = Some(text::excerpt(&output.slice(0, 4096)?, 5, 100));
    }
    if let Some(file) = program.redirect(&case.rules.run.files).map(text::visible) {
        detail.hint = Some(format!(
            "it opens {file} (a leftover freopen?), which a judge does not provide; use standard input and output"
        ));
    }
    if matches!(result.verdict, Verdict::RuntimeError | Verdict::WrongAnswer) {
        let mentions = |words: &[&str]| program.mentions(words);
        let hint = sandbox::hint(runner.sandbox.level()?, run, limits.memory, mentions);
        detail.hint = hint.or(detail.hint.take());
    }
    if let Some(own) = &case.rules.hint {
        let ours = detail.hint.take().map(|hint| format!(" (Also: {hint})"));
        detail.hint = Some(format!("{own}{}", ours.unwrap_or_default()));
    }
    result.detail.take_if(|detail| **detail == Detail::default());
    Ok(())
}
