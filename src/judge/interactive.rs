//! Running a candidate that talks with an interactor.

use std::io;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::CaseRun;
use super::checker::{self, CheckerRun, OUTPUT};
use super::ruling::Ruling;
use crate::blob::Spool;
use crate::compare::Output;
use crate::model::{CaseResult, Limits, Verdict};
use crate::problem::Checker;
use crate::run::{Attempt, Failure, failure};
use crate::sandbox::{Command, Execution, Limit, Party, Workspace, converse, eavesdrop};

const FLUSH_HINT: &str = "it and the interactor may each be waiting for the other; flush the \
    output after every line, as with fflush(stdout), std::endl or print(..., flush=True)";

/// What an interactor made of a candidate.
pub struct Talk<'a> {
    interactor: &'a Checker,
    ruling: Ruling,
    /// The interactor's own CPU time.
    cpu: Duration,
    /// What the interactor wrote for a checker to read.
    pub log: Output,
    /// Whether it no longer matters how the candidate ended. An interactor that rejects only
    /// because the candidate is gone says less than the candidate's own crash or time-out does.
    pub overrules: bool,
    /// Whether the candidate met the wall limit while the interactor was busy.
    pub kept_waiting: bool,
}

impl<'a> Talk<'a> {
    /// Runs the two against each other, and gives the candidate's execution.
    pub fn hold(
        run: &CaseRun<'a>,
        interactor: &'a Checker,
        workspace: &mut Workspace<'_>,
        command: &Command,
    ) -> Result<(Execution, Self)> {
        let wall = run.limits.wall;
        // It must outlast a candidate that keeps it waiting.
        let (other, mut theirs) =
            CheckerRun::set_up(interactor, run.case, &run.program.sources, wall * 2, run.runner)?;
        let talk = converse(
            Party { workspace, command },
            Party { workspace: &mut theirs, command: &other.command },
            &|execution| earns(&other.ruling(execution)),
        )?;
        let ruling = other.ruling(&talk.interactor);
        let overrules =
            ruling.verdict == Verdict::JudgeError || (talk.interactor_first && !earns(&ruling));

        // Time that the interactor spent on a CPU, or waiting for one, is not the candidate's.
        let delay = talk.interactor.cpu + talk.interactor.starved;
        let is_idle = failure(&talk.candidate, &run.limits) == Some(Failure::Over(Limit::Wall));
        let kept_waiting = is_idle && !overrules && delay > wall / 20;
        ensure!(
            !kept_waiting || run.attempt == Attempt::First || delay < wall / 2,
            "{} took most of the wall limit itself; raise it with --wall-time",
            interactor.helper.title
        );
        let mut log = Spool::default();
        other.left(OUTPUT).map(|mut file| io::copy(&mut file, &mut log)).transpose()?;
        let (log, cpu) = (Output { blob: log.finish(), common: 0 }, talk.interactor.cpu);
        Ok((talk.candidate, Self { interactor, ruling, cpu, log, overrules, kept_waiting }))
    }

    pub fn record(&self, result: &mut CaseResult) {
        checker::record(self.ruling.clone(), self.interactor, result);
    }

    /// Adds the last lines that the two said to a failed `result`, from a second run.
    pub fn explain(
        &self,
        run: &CaseRun<'_>,
        execution: &Execution,
        result: &mut CaseResult,
    ) -> Result<()> {
        let detail = result.detail.get_or_insert_default();
        match failure(execution, &run.limits).filter(|_| !self.overrules) {
            Some(Failure::Over(Limit::Wall)) => detail.hint = Some(FLUSH_HINT.to_owned()),
            // Past any other limit, the talk tells little and costs much to repeat.
            Some(Failure::Over(_)) => return Ok(()),
            _ if result.verdict == Verdict::JudgeError => return Ok(()),
            _ => {}
        }
        let wall = run.limits.wall.min((execution.cpu + self.cpu) * 4 + Duration::from_secs(1));
        let (mut workspace, command) = run.set_up(Limits { wall, ..run.limits })?;
        let submitted = &run.program.sources;
        let (other, mut theirs) =
            CheckerRun::set_up(self.interactor, run.case, submitted, Duration::ZERO, run.runner)?;
        detail.exchange = eavesdrop(
            Party { workspace: &mut workspace, command: &Command { patient: true, ..command } },
            Party { workspace: &mut theirs, command: &other.command },
        )?;
        Ok(())
    }
}

/// Whether the candidate gets anything, provided that it then ends in good order.
fn earns(ruling: &Ruling) -> bool {
    ruling.verdict == Verdict::Accepted || ruling.credit.is_some()
}
