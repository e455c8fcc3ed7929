//! Judging a program on unit tests, by the JUnit XML that their framework writes.
//!
//! One run of the framework settles every test that it gives a record of. Any other test is then a
//! case like the rest: it runs alone, so that a loop or a crash costs only that test.

mod framework;
mod results;
mod select;
mod wording;
mod xml;

use std::time::Duration;

use anyhow::Result;

pub use framework::{TestResults, TestRun};
pub use select::recognise;
pub use wording::describe;
pub use xml::{TestOutcome, TestRecord};

use super::{CaseRun, Judged, explain};
use crate::blob::Blob;
use crate::build;
use crate::model::{CaseResult, Limits, Verdict, milliseconds};
use crate::problem::{LoadedCase, TestSelector, UnitTest};
use crate::run::{Attempt, Failure, stderr_excerpt};
use crate::sandbox::Limit;

/// A run gets this many times what the reference solution took, on top of a case's limit.
const HEADROOM: u32 = 2;

const ONLY_TOGETHER: &str =
    "it fails only after other tests have run; does your code keep something between calls?";
const AFTER_HIDDEN: &str = "it failed; its message is not shown, since a hidden test ran before it";

/// A test's result from a run that may have held others.
struct TestFinding {
    result: CaseResult,
    /// Whether the test's own record decided, and not something that befell the whole run.
    is_own: bool,
    /// Whether the machine may have caused the failure.
    doubtful: bool,
}

/// Judges the test of a case in a run of its own, as far as its framework allows that.
pub fn judge_alone(run: &CaseRun<'_>, test: &UnitTest) -> Result<Judged> {
    let CaseRun { runner, program, limits, attempt, .. } = *run;
    let found = TestRun { runner, program, limits, attempt }.find(&[test], false)?.remove(0);
    Ok(Judged { result: found.result, doubtful: found.doubtful, output: Blob::default() })
}

impl TestRun<'_> {
    /// Judges tests of one suite in one run. A test that this cannot settle gets `None`.
    pub fn judge(&self, tests: &[&UnitTest]) -> Result<Vec<Option<CaseResult>>> {
        let suite = &tests[0].suite;
        let selector = suite.command.selector;
        let is_settled = |one: &TestFinding| (one.is_own || selector.is_none()) && !one.doubtful;
        let findings = self.find(tests, true)?.into_iter();
        let mut results =
            Vec::from_iter(findings.map(|one| is_settled(&one).then_some(one.result)));

        // The program saw the hidden tests' values, so what a student reads comes from another run.
        let is_shown_failure = |result: &CaseResult| result.verdict.is_failure() && !result.hidden;
        let shown =
            (0..tests.len()).filter(|&at| results[at].as_ref().is_some_and(is_shown_failure));
        let shown = Vec::from_iter(shown.filter(|_| !suite.hidden.is_empty()));
        match selector {
            None => {}
            Some(TestSelector::Line) => shown.iter().for_each(|&at| results[at] = None),
            Some(_) if shown.is_empty() => {}
            Some(_) => {
                let again = self.find(&Vec::from_iter(shown.iter().map(|&at| tests[at])), false)?;
                for (&at, again) in shown.iter().zip(again) {
                    let first = results[at].take().filter(|_| again.is_own);
                    results[at] = first.map(|first| match again.result.verdict {
                        Verdict::Accepted => reworded(first, ONLY_TOGETHER),
                        _ => again.result,
                    });
                }
            }
        }
        Ok(results)
    }

    /// Runs `tests`, or with `with_all` the whole suite, and gives a finding for each of `tests`.
    fn find(&self, tests: &[&UnitTest], with_all: bool) -> Result<Vec<TestFinding>> {
        let suite = &tests[0].suite;
        let with_all = with_all || suite.command.selector.is_none();
        let usual = if with_all { suite.usual } else { tests.iter().map(|one| one.usual).sum() };
        let extra = (suite.start_up + usual) * HEADROOM;
        let Limits { cpu, wall, .. } = self.limits;
        let limits = Limits { cpu: cpu + extra, wall: wall + extra, ..self.limits };
        let ids = Vec::from_iter(tests.iter().map(|test| &test.id));
        let run = TestRun { limits, ..*self }.run(&suite.command, (!with_all).then_some(&ids))?;

        let is_complete = ids.iter().all(|id| run.place(id).is_some());
        if !is_complete {
            let (sandbox, purpose) = (&self.runner.sandbox, self.program.view.purpose);
            build::rule_out_shortage(
                sandbox,
                purpose,
                &limits,
                &run.execution,
                run.stdout.start(),
            )?;
        }
        let saw_hidden = with_all && !suite.hidden.is_empty();
        let is_hidden = |name: &String| suite.hidden.binary_search(name).is_ok();
        let first_hidden = run.records.iter().position(|one| is_hidden(&one.id.case_name()));
        let find = |test: &&UnitTest| {
            let name = test.id.case_name();
            let (hidden, memory_kb) = (is_hidden(&name), run.execution.peak.as_kib());
            let mut result =
                CaseResult { hidden, memory_kb, ..CaseResult::new(&name, Verdict::Accepted) };
            let record = run.record(&test.id).filter(|_| run.failure.is_none() || !is_complete);
            let is_slow = record.is_some_and(|one| self.is_slow(test, one.time, &run));
            let failure = if is_slow { Some(Failure::Over(Limit::Cpu)) } else { run.failure };
            let Some(record) = record.filter(|_| !is_slow) else {
                self.blame_run(&run, failure, hidden || !saw_hidden, &mut result)?;
                let may_be_load =
                    |one: Failure| is_slow || one.may_be_load(&run.execution, &limits);
                let doubtful = self.attempt == Attempt::First && failure.is_some_and(may_be_load);
                return Ok(TestFinding { result, is_own: false, doubtful });
            };
            describe(record, &mut result);
            let is_late = first_hidden.is_some() && first_hidden < run.place(&test.id);
            if saw_hidden && is_late && !hidden && result.verdict.is_failure() {
                result = reworded(result, AFTER_HIDDEN);
            }
            Ok(TestFinding { result, is_own: true, doubtful: false })
        };
        tests.iter().map(find).collect()
    }

    /// A framework times a test by the wall clock, so the run's CPU time must bear that out.
    fn is_slow(&self, test: &UnitTest, took: Duration, run: &TestResults) -> bool {
        let limit = self.limits.cpu.max(test.usual * HEADROOM);
        took > limit && run.execution.cpu > limit + test.suite.start_up
    }

    /// Fails a test for what befell its run. Unless `quotes`, nothing that the run wrote is shown.
    fn blame_run(
        &self,
        run: &TestResults,
        failure: Option<Failure>,
        quotes: bool,
        result: &mut CaseResult,
    ) -> Result<()> {
        let mut execution = run.execution.clone();
        execution.stderr = if quotes { execution.stderr } else { Default::default() };
        (result.cpu_ms, result.wall_ms) =
            (milliseconds(execution.cpu), milliseconds(execution.wall));
        if let Some(failure) = failure {
            let TestRun { runner, program, limits, attempt } = *self;
            let run = CaseRun { runner, program, limits, attempt, case: &LoadedCase::default() };
            explain::record_failure(&run, failure, &execution, result)?;
        } else {
            let why = match &run.unread {
                Some(why) if quotes => crate::text::excerpt(why.as_bytes(), 1, 200),
                Some(_) => "the results file is missing or cannot be read".to_owned(),
                None => "the results lack it".to_owned(),
            };
            result.verdict = Verdict::RuntimeError;
            result.message = Some(format!("the test did not finish: {why}"));
        }
        let detail = result.detail.get_or_insert_default();
        let quote =
            |stream| Some(self.program.with_own_names(stderr_excerpt(stream).filter(|_| quotes)?));
        (detail.output, detail.stderr) = (quote(&run.stdout), quote(&run.execution.stderr));
        result.detail.take_if(|detail| **detail == Default::default());
        Ok(())
    }
}

fn reworded(result: CaseResult, message: &str) -> CaseResult {
    CaseResult { message: Some(message.to_owned()), detail: None, ..result }
}
