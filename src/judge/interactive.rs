//! Judging a candidate that talks with an interactor.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::checker::{OUTPUT, left_in, record};
use super::failure::{Failure, failure, judge_run, measured};
use super::ruling::Ruling;
use super::{Judge, Judged, Test, explain};
use crate::blob::{Blob, Spool};
use crate::build::{Program, rule_out_shortage};
use crate::model::{Limits, Turn, Verdict};
use crate::sandbox::{Command, Execution, Limit, Party, converse, eavesdrop};

const FLUSH_HINT: &str = "it and the interactor may each be waiting for the other; flush the \
    output after every line, as with fflush(stdout), std::endl or print(..., flush=True)";

impl Judge<'_> {
    pub(super) fn interact(
        &self,
        program: &Program,
        command: &Command,
        test: &Test,
    ) -> Result<Judged> {
        let interactor = self.interactor()?.context("the problem has no interactor")?;
        // It must outlast a candidate that keeps it waiting.
        let own = self.checker_limits();
        let limits = Limits { wall: own.wall + command.limits.wall * 2, ..own };
        let convention = self.problem.conventions.interactor;
        let (mut theirs, asking) =
            self.set_up(interactor, convention, test, &program.sources, limits)?;
        let folder = theirs.scratch();
        let ruling_of = |run: &Execution| self.ruling(convention, run, &limits, &folder, test);
        let talk = converse(
            Party { workspace: &mut self.workspace_for(program, test)?, command },
            Party { workspace: &mut theirs, command: &asking },
            &|run| earns(&ruling_of(run)),
        )?;
        let (ruling, run) = (ruling_of(&talk.interactor), &talk.candidate);

        // Time that the interactor spent on a CPU, or waiting for one, is not the candidate's.
        let delay = talk.interactor.cpu + talk.interactor.starved;
        let is_kept_waiting = failure(run, &command.limits) == Some(Failure::Over(Limit::Wall))
            && delay > command.limits.wall / 20;
        let overrules = overrules_candidate(&ruling, talk.interactor_first);
        let mut judged = match overrules {
            true => measured(test, run),
            false => judge_run(program, command, test, run)?,
        };
        judged.doubtful |= is_kept_waiting && !overrules && !command.patient;
        ensure!(
            overrules || !is_kept_waiting || !command.patient || delay < command.limits.wall / 2,
            "the interactor {} took most of the wall limit itself; raise it with --wall-time",
            interactor.name
        );
        let result = &mut judged.result;
        let ended = failure(run, &command.limits).filter(|_| !overrules);
        if ended.is_some() {
            rule_out_shortage(self.sandbox, program.view.purpose, &command.limits, run, &[])?;
        }
        if ended.is_none() {
            record(ruling, &format!("the interactor {}", interactor.name), result);
        } else if ended == Some(Failure::Over(Limit::Wall)) {
            result.detail.get_or_insert_default().hint = Some(FLUSH_HINT.to_owned());
        }
        if result.verdict == Verdict::Accepted && !self.problem.checkers.is_empty() {
            let mut log = Spool::default();
            left_in(&folder, OUTPUT).map(|mut file| io::copy(&mut file, &mut log)).transpose()?;
            self.check(test, &program.sources, &log.finish(), result)?;
        }
        drop(theirs);

        // Past the CPU, memory or output limit, the talk tells little and costs much to repeat.
        let is_telling = !matches!(ended, Some(Failure::Over(limit)) if limit != Limit::Wall);
        let is_candidates = result.verdict.is_failure() && result.verdict != Verdict::JudgeError;
        if is_candidates && is_telling && !judged.doubtful {
            let busy = run.cpu + talk.interactor.cpu;
            let wall = command.limits.wall.min(busy * 4 + Duration::from_secs(1));
            let again = Command {
                limits: Limits { wall, ..command.limits },
                patient: true,
                ..command.clone()
            };
            result.detail.get_or_insert_default().exchange =
                self.exchange(program, &again, interactor, test)?;
        }
        explain(program, test, run, &Blob::default(), result)?;
        Ok(judged)
    }

    fn exchange(
        &self,
        program: &Program,
        command: &Command,
        interactor: &Program,
        test: &Test,
    ) -> Result<Vec<Turn>> {
        let convention = self.problem.conventions.interactor;
        let (mut theirs, asking) =
            self.set_up(interactor, convention, test, &program.sources, self.checker_limits())?;
        eavesdrop(
            Party { workspace: &mut self.workspace_for(program, test)?, command },
            Party { workspace: &mut theirs, command: &asking },
        )
    }
}

/// Whether the candidate gets anything, provided that it then ends in good order.
fn earns(ruling: &Ruling) -> bool {
    ruling.verdict == Verdict::Accepted || ruling.credit.is_some()
}

/// Whether it no longer matters how the candidate ended. An interactor that rejects only because
/// the candidate is gone says less than the candidate's own crash or time-out does.
fn overrules_candidate(ruling: &Ruling, interactor_first: bool) -> bool {
    ruling.verdict == Verdict::JudgeError || (interactor_first && !earns(ruling))
}
