//! Building and judging any number of submissions on one pool of workers.
//!
//! Each worker takes a submission, builds it and runs its cases. A worker with no submission left
//! to take helps with another's cases. A failure that the machine may have caused waits for a last
//! pass, where it runs alone.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use rayon::Scope;

use super::Session;
use super::ledger::{Ledger, unrun};
use super::shelf::Shelf;
use crate::build::{BuildError, BuildPlan, Program};
use crate::judge::Attempt;
use crate::model::{CaseInfo, CaseResult, Detail, Event, Limits, Submission, Verdict};
use crate::sandbox::interrupt;
use crate::sync::lock;

/// Precompiling a header takes as long as this many builds save.
const BUILDS_TO_REPAY_PRECOMPILING: usize = 4;

/// One submission to judge.
pub struct Entry {
    /// Who it is from. The rest is filled in.
    pub submission: Submission,
    pub plan: Result<BuildPlan, BuildError>,
    /// In place of [`Session::limits`].
    pub limits: Option<Limits>,
    /// Results that still hold, by the index of their case. If none is missing, nothing is built.
    pub kept: Vec<Option<CaseResult>>,
    /// Whether the observer hears of its build and of each of its cases.
    pub live: bool,
}

impl Entry {
    pub fn new(name: &str, plan: Result<BuildPlan, BuildError>) -> Self {
        let language = plan.as_ref().ok().and_then(BuildPlan::language_title);
        let reading = plan.as_ref().map(BuildPlan::reading).unwrap_or_default();
        let submission =
            Submission { language, reading, ..Submission::new(name, Verdict::Accepted) };
        Self { submission, plan, limits: None, kept: Vec::new(), live: false }
    }
}

type Open<'a> = &'a (dyn Fn(usize) -> Result<Entry> + Sync);
type Close<'a> = &'a (dyn Fn(usize, Submission) -> Result<()> + Sync);

struct Schedule<'a> {
    session: &'a Session<'a>,
    shelf: Shelf<'a>,
    count: usize,
    open: Open<'a>,
    close: Close<'a>,
    next: AtomicUsize,
    done: AtomicU64,
    doubtful: Mutex<Vec<(Arc<Running<'a>>, usize)>>,
    error: OnceLock<anyhow::Error>,
}

struct Running<'a> {
    index: usize,
    submission: Submission,
    program: Program,
    limits: Limits,
    live: bool,
    next_case: AtomicUsize,
    ledger: Mutex<Ledger<'a>>,
}

impl Session<'_> {
    /// Judges `count` submissions. `open` makes each when its turn comes, and `close` gets each
    /// when it is finished, on any worker and in any order. An error from either ends the run.
    pub fn judge_all(
        &self,
        count: usize,
        open: Open<'_>,
        close: Close<'_>,
    ) -> Result<Vec<CaseInfo>> {
        if count >= BUILDS_TO_REPAY_PRECOMPILING * self.options.jobs.max(2) {
            self.judge.builder.expect_many();
        }
        let mut schedule = Schedule {
            session: self,
            shelf: Shelf::new(&self.judge, count),
            count,
            open,
            close,
            next: AtomicUsize::new(0),
            done: AtomicU64::new(0),
            doubtful: Mutex::default(),
            error: OnceLock::new(),
        };
        self.pool.scope(|scope| {
            for _ in 0..self.options.jobs.min(count) {
                scope.spawn(|scope| schedule.note(schedule.take_submissions(scope)));
            }
        });
        if let Some(error) = schedule.error.take() {
            return Err(error);
        }
        let mut doubtful = std::mem::take(&mut *lock(&schedule.doubtful));
        doubtful.sort_by_key(|(running, case)| (running.index, *case));
        for (running, case) in doubtful {
            schedule.run_case(&running, case, Attempt::Alone)?;
        }
        Ok((0..self.problem.cases.len()).map(|index| schedule.shelf.info(index)).collect())
    }
}

impl<'a> Schedule<'a> {
    fn note(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            let _ = self.error.set(error);
        }
    }

    fn claim(&self, counter: &AtomicUsize, end: usize) -> Option<usize> {
        Some(counter.fetch_add(1, Relaxed))
            .filter(|&index| index < end && self.error.get().is_none())
    }

    fn take_submissions<'s>(&'s self, scope: &Scope<'s>) -> Result<()> {
        while let Some(index) = self.claim(&self.next, self.count) {
            interrupt::check()?;
            let Some(running) = self.start(index, (self.open)(index)?)?.map(Arc::new) else {
                continue;
            };
            // Only an idle worker ever takes one of these before the cases are gone.
            for _ in 1..self.session.options.jobs.min(self.session.problem.cases.len()) {
                let running = Arc::downgrade(&running);
                scope.spawn(move |_| {
                    running.upgrade().iter().for_each(|one| self.note(self.take_cases(one)))
                });
            }
            self.take_cases(&running)?;
        }
        Ok(())
    }

    /// `None` if that already finished it.
    fn start(&self, index: usize, entry: Entry) -> Result<Option<Running<'a>>> {
        let Entry { mut submission, plan, limits, kept, live } = entry;
        let (session, builder) = (self.session, &self.session.judge.builder);
        let plan = match plan {
            Ok(plan) => plan,
            Err(error) => return self.reject(index, submission, error).map(|()| None),
        };
        let limits = limits.unwrap_or_else(|| session.limits(&plan));

        submission.set_limits(&limits);
        let mut ledger = Ledger::new(session.problem, session.options.fail_fast, kept);
        if let Some(results) = self.settle(&mut ledger, false) {
            return self.finish(index, submission, results).map(|()| None);
        }
        if live && !builder.is_built(&plan) {
            (session.observer)(Event::Status(&format!("building {}", plan.name)));
        }
        let program = match builder.build(&plan) {
            Ok(program) => program,
            Err(error) => {
                self.done.fetch_sub(ledger.settled() as u64, Relaxed);
                return self.reject(index, submission, error).map(|()| None);
            }
        };
        // The launcher that settles the sandbox's level is then the one that runs the first case.
        drop(session.judge.sandbox.workspace(&program.view)?);
        let sandbox = session.sandbox_level()?;
        if live {
            (session.observer)(Event::Started {
                submission: &submission.name,
                sandbox,
                limits: &limits,
            });
        }
        let (next_case, ledger) = (AtomicUsize::new(0), Mutex::new(ledger));
        Ok(Some(Running { index, submission, program, limits, live, next_case, ledger }))
    }

    fn take_cases(&self, running: &Arc<Running<'a>>) -> Result<()> {
        while let Some(case) = self.claim(&running.next_case, self.session.problem.cases.len()) {
            self.run_case(running, case, Attempt::First)?;
        }
        Ok(())
    }

    fn run_case(&self, running: &Arc<Running<'a>>, index: usize, attempt: Attempt) -> Result<()> {
        if !lock(&running.ledger).needs(index) {
            return Ok(());
        }
        let judged = self.shelf.test(index).and_then(|test| {
            let judged =
                self.session.judge.run(&running.program, running.limits, &test, attempt)?;
            if judged.result.verdict.is_failure() && !judged.doubtful {
                self.shelf.show(index, &test);
            }
            Ok(judged)
        });
        interrupt::check()?;
        let result = match judged {
            Ok(judged) if judged.doubtful => {
                lock(&self.doubtful).push((Arc::clone(running), index));
                return Ok(());
            }
            Ok(judged) => judged.result,
            Err(error) => {
                let (message, rest) = first_line_and_rest(&error);
                let detail =
                    rest.map(|rest| Box::new(Detail { stderr: Some(rest), ..Detail::default() }));
                CaseResult {
                    message: Some(message),
                    detail,
                    ..unrun(&self.session.problem.cases[index], Verdict::JudgeError)
                }
            }
        };
        let mut ledger = lock(&running.ledger);
        ledger.record(index, result);
        let Some(results) = self.settle(&mut ledger, running.live) else { return Ok(()) };
        drop(ledger);
        self.session.judge.sandbox.release(&running.program.view);
        self.finish(running.index, running.submission.clone(), results)
    }

    /// Announces the results that have become final, and returns all once all are.
    fn settle(&self, ledger: &mut Ledger<'_>, live: bool) -> Option<Vec<CaseResult>> {
        while let Some((index, result)) = ledger.settle_next() {
            if live {
                (self.session.observer)(Event::Case { result, info: &self.shelf.info(index) });
            }
            self.advance(1);
        }
        ledger.close()
    }

    fn advance(&self, cases: usize) {
        let done = self.done.fetch_add(cases as u64, Relaxed) + cases as u64;
        let total = (self.count * self.session.problem.cases.len()) as u64;
        (self.session.observer)(Event::Progress { done, total });
    }

    fn finish(
        &self,
        index: usize,
        mut submission: Submission,
        results: Vec<CaseResult>,
    ) -> Result<()> {
        submission.cases = results;
        self.session.problem.scoring.tally(&self.session.problem.cases, &mut submission);
        (self.close)(index, submission)
    }

    fn reject(&self, index: usize, mut submission: Submission, error: BuildError) -> Result<()> {
        interrupt::check()?;
        error.record_in(&mut submission);
        submission.cases =
            self.session.problem.cases.iter().map(|case| unrun(case, Verdict::Skipped)).collect();
        self.advance(submission.cases.len());
        (self.close)(index, submission)
    }
}

fn first_line_and_rest(error: &anyhow::Error) -> (String, Option<String>) {
    let text = format!("{error:#}");
    match text.split_once('\n') {
        Some((first, rest)) => (first.to_owned(), Some(rest.to_owned())),
        None => (text, None),
    }
}

impl BuildError {
    /// Makes the submission a `CE` with 0, or a `JE` with no score.
    pub fn record_in(self, submission: &mut Submission) {
        submission.reading.disputable |= matches!(self, Self::Undecided(_));
        let (verdict, (message, output)) = match self {
            Self::Rejected { reason, output } => (Verdict::CompileError, (reason, output)),
            Self::NothingToRun(reason) | Self::Undecided(reason) => {
                (Verdict::CompileError, (reason, None))
            }
            Self::NotInstalled(reason) => (Verdict::JudgeError, (reason, None)),
            Self::Harness(error) => (Verdict::JudgeError, first_line_and_rest(&error)),
        };
        submission.verdict = verdict;
        submission.score = (verdict == Verdict::CompileError).then_some(0.0);
        (submission.message, submission.compiler_message) = (Some(message), output);
    }
}
