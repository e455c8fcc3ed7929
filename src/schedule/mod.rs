//! Building programs and judging them on a problem's cases, on all the workers.
//!
//! A command calls [`Scheduler::judge`] once for each program, from as many workers as it likes. A
//! worker that has no program of its own helps with another's cases.

mod cases;
mod results;
mod tests_together;
pub mod time_limit;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use crate::build::{BuildError, BuildPlan, Program};
use crate::judge::unit::TestRun;
use crate::judge::{CaseRun, unanswered};
use crate::model::{CaseResult, Detail, Event, Limits, Submission, Verdict};
use crate::problem::Problem;
use crate::run::{Attempt, Runner};
use crate::sandbox::interrupt;
use crate::source::Share;
use crate::sync::lock;
pub use cases::CaseCache;
use results::OrderedResults;

/// Precompiling a header takes as long as this many builds save.
const BUILDS_TO_REPAY_PRECOMPILING: usize = 4;

/// One program to judge.
pub struct Job {
    /// Who the program is from. Judging fills in the rest.
    pub submission: Submission,
    pub plan: Result<BuildPlan, BuildError>,
    /// Results that still hold, by the index of their case. If none is missing, nothing is built.
    pub known: Vec<Option<CaseResult>>,
    /// Whether the observer hears of the build and of each case.
    pub live: bool,
    pub fail_fast: bool,
}

impl Job {
    pub fn new(name: &str, plan: Result<BuildPlan, BuildError>) -> Self {
        let language = plan.as_ref().ok().and_then(BuildPlan::language_title);
        let reading = plan.as_ref().map(BuildPlan::reading).unwrap_or_default();
        let submission =
            Submission { language, reading, ..Submission::new(name, Verdict::Accepted) };
        Self { submission, plan, known: Vec::new(), live: false, fail_fast: false }
    }

    /// The job of judging what someone handed in for `problem`.
    pub fn of_share(name: &str, share: &Share, problem: &Problem, runner: &Runner<'_>) -> Self {
        let program = share.program.as_ref().map_err(|unusable| unusable.clone().into());
        let mut job = Self::new(name, program.and_then(|program| problem.plan(program, runner)));
        let submission = &mut job.submission;
        submission.missing = share.is_missing;
        submission.reading.disputable |= share.is_disputable;
        submission.reading.notes.extend_from_slice(&share.notes);
        job
    }
}

pub struct Scheduler<'a> {
    runner: &'a Runner<'a>,
    problem: &'a Problem,
    pub cases: CaseCache<'a>,
    /// How many results are final, and how many there will be.
    progress: Arc<(AtomicU64, u64)>,
}

impl<'a> Scheduler<'a> {
    /// `programs` is how many will be judged.
    pub fn new(runner: &'a Runner<'a>, problem: &'a Problem, programs: usize) -> Self {
        if programs >= BUILDS_TO_REPAY_PRECOMPILING * runner.workers.count().max(2) {
            runner.builder.expect_many();
        }
        let progress = Arc::new((AtomicU64::new(0), (programs * problem.cases.len()) as u64));
        Self { runner, problem, cases: CaseCache::new(runner, problem, programs), progress }
    }

    /// A scheduler for each problem, which count their progress together.
    pub fn for_each(runner: &'a Runner<'a>, problems: &'a [Problem], programs: usize) -> Vec<Self> {
        let cases: usize = problems.iter().map(|problem| problem.cases.len()).sum();
        let progress = Arc::new((AtomicU64::new(0), (programs * cases) as u64));
        let one =
            |problem| Self { progress: progress.clone(), ..Self::new(runner, problem, programs) };
        problems.iter().map(one).collect()
    }

    /// Fails only on a signal, where no sandbox can be set up, or where the unit tests are broken.
    /// Any other fault of ours is the submission's `JE`.
    pub fn judge(&self, job: Job) -> Result<Submission> {
        let Job { mut submission, plan, known, live, fail_fast } = job;
        let results = Mutex::new(OrderedResults::new(self.problem, fail_fast, known));
        let built = plan.and_then(|plan| {
            submission.set_limits(&self.problem.limits.of(&plan));
            self.settle(&mut lock(&results), false);
            let is_needed = lock(&results).unsettled() > 0;
            let program = is_needed.then(|| self.build(&plan, live));
            Ok(program.transpose()?.map(|program| (program, plan)))
        });
        interrupt::check_signal()?;
        let cases = &self.problem.cases;
        let ran = match built {
            Ok(None) => Ok(()),
            Ok(Some((program, plan))) => {
                let ran = self.run(&submission.name, &program, &plan, &results, live);
                self.runner.release(&program);
                ran
            }
            Err(BuildError::Harness(_) | BuildError::NotInstalled(_))
                if interrupt::is_past_deadline() =>
            {
                Ok(())
            }
            Err(error) => {
                error.record_in(&mut submission);
                submission.cases = cases.iter().map(|case| case.result(Verdict::Skipped)).collect();
                self.advance(lock(&results).unsettled());
                return Ok(submission);
            }
        };
        interrupt::check_signal()?;
        let mut results = lock(&results);
        if interrupt::is_past_deadline() {
            results.pass_deadline();
            self.settle(&mut results, live);
        } else {
            ran?;
        }
        (submission.cases, submission.missed_deadline) = (results.take(), results.missed_deadline);
        self.problem.scoring.tally(cases, &mut submission);
        Ok(submission)
    }

    fn run(
        &self,
        submission: &str,
        program: &Program,
        plan: &BuildPlan,
        results: &Mutex<OrderedResults<'_>>,
        live: bool,
    ) -> Result<()> {
        // The launcher that settles the sandbox's level then runs the first case.
        drop(self.runner.sandbox.workspace(&program.view)?);
        let (sandbox, limits) = (self.runner.level()?, self.problem.limits.of(plan));
        if live {
            let problem = &self.problem.name;
            self.runner.tell(Event::Started { problem, submission, sandbox, limits });
        }
        self.run_tests(program, limits, results, live)?;
        // A doubt that is cleared lets the cases run that waited for it.
        while lock(results).unsettled() > 0 {
            interrupt::check()?;
            self.run_cases(program, plan, results, live);
        }
        Ok(())
    }

    fn build(&self, plan: &BuildPlan, live: bool) -> Result<Program, BuildError> {
        if live && !self.runner.builder.is_built(plan) {
            self.runner.tell(Event::Status(&format!("building {}", plan.name)));
        }
        self.runner.workers.in_turn(Attempt::First, || self.runner.builder.build(plan))
    }

    /// Settles as many unit tests as one run of their framework can.
    fn run_tests(
        &self,
        program: &Program,
        limits: Limits,
        results: &Mutex<OrderedResults<'_>>,
        live: bool,
    ) -> Result<()> {
        let run = TestRun { runner: self.runner, program, limits, attempt: Attempt::First };
        let judged = tests_together::judge(self.problem, |index| lock(results).needs(index), run)?;
        let mut results = lock(results);
        judged.into_iter().for_each(|(index, result)| results.record(index, result));
        self.settle(&mut results, live);
        Ok(())
    }

    /// A failure that the machine may have caused waits for the other cases, and then runs again alone.
    fn run_cases(
        &self,
        program: &Program,
        plan: &BuildPlan,
        results: &Mutex<OrderedResults<'_>>,
        live: bool,
    ) {
        let (workers, doubtful) = (&self.runner.workers, Mutex::new(Vec::new()));
        let run = |index: usize, attempt: Attempt| {
            if !lock(results).needs(index) {
                return true;
            }
            let limits = self.problem.limits.of_case(plan, self.problem.cases[index].rules.limits);
            match workers.in_turn(attempt, || self.run_case(program, limits, index, attempt)) {
                _ if interrupt::check().is_err() => return false,
                None => {
                    lock(results).doubt(index);
                    lock(&doubtful).push(index);
                }
                Some(result) => {
                    let mut results = lock(results);
                    results.record(index, result);
                    self.settle(&mut results, live);
                }
            }
            true
        };
        workers.share_out(self.problem.cases.len(), |index| run(index, Attempt::First));
        let mut doubtful = std::mem::take(&mut *lock(&doubtful));
        doubtful.sort_unstable();
        doubtful.into_iter().all(|index| run(index, Attempt::Alone));
    }

    /// The case's result, unless it is in doubt.
    fn run_case(
        &self,
        program: &Program,
        limits: Limits,
        index: usize,
        attempt: Attempt,
    ) -> Option<CaseResult> {
        let stated = &self.problem.cases[index];
        let lacks_answer = self.problem.lacks_answer(stated);
        let loaded = match lacks_answer {
            true => self.problem.load_unanswered(stated, self.runner),
            false => self.cases.load(index),
        };
        let judged = loaded.and_then(|case| {
            let judged =
                CaseRun { runner: self.runner, program, limits, case: &case, attempt }.judge()?;
            if judged.doubtful {
                return Ok(None);
            }
            let result =
                if lacks_answer { unanswered::result(stated, judged)? } else { judged.result };
            if result.verdict.is_failure() {
                self.cases.show(index, &case);
            }
            Ok(Some(result))
        });
        judged.unwrap_or_else(|error| {
            let (message, stderr) = crate::text::first_line_and_rest(&format!("{error:#}"));
            let detail = stderr.is_some().then(|| Box::new(Detail { stderr, ..Detail::default() }));
            let unjudged = stated.result(Verdict::JudgeError);
            Some(CaseResult { message: Some(message), detail, ..unjudged })
        })
    }

    /// Announces the results that have become final.
    fn settle(&self, results: &mut OrderedResults<'_>, live: bool) {
        while let Some((index, result)) = results.settle_next() {
            if live {
                self.runner.tell(Event::Case { result, info: &self.cases.info(index) });
            }
            self.advance(1);
        }
    }

    fn advance(&self, results: usize) {
        let done = self.progress.0.fetch_add(results as u64, Relaxed) + results as u64;
        self.runner.tell(Event::Progress { done, total: self.progress.1 });
    }
}
