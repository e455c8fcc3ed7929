//! Trying many inputs on one program at once, with the outcome of trying them one by one.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::answers::Answers;
use crate::blob::Blob;
use crate::build::Program;
use crate::judge::{CaseRun, Judged};
use crate::model::{CaseResult, Event, Limits, Verdict};
use crate::problem::{LoadedCase, Problem};
use crate::run::{Attempt, Runner};
use crate::sandbox::interrupt;
use crate::sync::lock;

const STATUS_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct FailedCase {
    pub case: LoadedCase,
    pub result: CaseResult,
    pub output: Blob,
}

pub struct Attempted {
    /// How many inputs had their turn. The last of them is the failure, if there is one.
    pub count: u64,
    pub failure: Option<FailedCase>,
}

/// Makes the input with this number, or `None` to leave it out.
pub type Make<'a> = &'a (dyn Fn(u64) -> Result<Option<LoadedCase>> + Sync);

pub struct Trial<'a> {
    pub problem: &'a Problem,
    pub runner: &'a Runner<'a>,
    pub answers: &'a Answers<'a>,
    pub program: &'a Program,
    pub limits: Limits,
    /// While shrinking: the verdict to keep. Any other counts for nothing, and so does an input
    /// that one of the problem's own programs fails on.
    wanted: Option<Verdict>,
    /// Whether a `TLE` counts with no second run, since a later trial will check it.
    pub is_hasty: bool,
    started: Instant,
    time: Option<Duration>,
    runs: AtomicU64,
    quickest_pass_us: AtomicU64,
    /// The hashes of the inputs that are known not to help.
    useless: Mutex<HashSet<u64>>,
    hasher: RandomState,
    best_bytes: AtomicU64,
    last_status: Mutex<Instant>,
}

impl<'a> Trial<'a> {
    /// No run starts once `time` is over.
    pub fn new(
        answers: &'a Answers<'a>,
        program: &'a Program,
        limits: Limits,
        time: Option<Duration>,
    ) -> Self {
        let started = Instant::now();
        Self {
            problem: answers.problem,
            runner: answers.runner,
            answers,
            program,
            limits,
            wanted: None,
            is_hasty: false,
            started,
            time,
            runs: AtomicU64::new(0),
            quickest_pass_us: AtomicU64::new(u64::MAX),
            useless: Mutex::default(),
            hasher: RandomState::new(),
            best_bytes: AtomicU64::new(0),
            last_status: Mutex::new(started),
        }
    }

    /// A trial of the same program that looks for more failures like `failure`.
    pub fn like(&self, failure: &FailedCase, limits: Limits, time: Option<Duration>) -> Self {
        Self {
            wanted: Some(failure.result.verdict),
            best_bytes: AtomicU64::new(failure.case.input.len()),
            ..Self::new(self.answers, self.program, limits, time)
        }
    }

    /// The same search, with no end to its time.
    pub fn untimed(&self) -> Self {
        Self::new(self.answers, self.program, self.limits, None)
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time.is_some_and(|time| self.started.elapsed() >= time)
    }

    /// The least CPU time of a run that passed: about what the program needs to start.
    pub fn quickest_pass(&self) -> Option<Duration> {
        let micros = self.quickest_pass_us.load(Relaxed);
        (micros != u64::MAX).then(|| Duration::from_micros(micros))
    }

    pub fn is_known_useless(&self, input: &[u8]) -> bool {
        lock(&self.useless).contains(&self.hasher.hash_one(input))
    }

    pub fn note_useless(&self, input: &[u8]) {
        lock(&self.useless).insert(self.hasher.hash_one(input));
    }

    /// The first failure among the inputs below `count`.
    pub fn search(&self, count: u64, make: Make<'_>) -> Result<Attempted> {
        let mut from = 0;
        loop {
            let (reached, stop) = self.race(from, count, make);
            let Some((case, mut judged)) = stop.transpose()? else {
                return Ok(Attempted { count: reached, failure: None });
            };
            if judged.doubtful && !self.is_hasty {
                let alone = || self.failure_on(&case, Attempt::Alone);
                let again = self.tolerate(self.runner.workers.in_turn(Attempt::Alone, alone))?;
                let Some(confirmed) = again else {
                    from = reached;
                    continue;
                };
                judged = confirmed;
            }
            self.best_bytes.store(case.input.len(), Relaxed);
            let failure = FailedCase { case, result: judged.result, output: judged.output };
            return Ok(Attempted { count: reached, failure: Some(failure) });
        }
    }

    /// Workers take numbers in order and finish what they took, so when they have stopped, every
    /// input before the earliest failure or error has been tried. Gives that, and the next number.
    fn race(
        &self,
        from: u64,
        count: u64,
        make: Make<'_>,
    ) -> (u64, Option<Result<(LoadedCase, Judged)>>) {
        let (next, end) = (AtomicU64::new(from), AtomicU64::new(count));
        let stops = Mutex::new(Vec::new());
        let attempt = |index| {
            interrupt::check()?;
            let Some(case) = make(index)? else { return Ok(None) };
            Ok(self.failure_on(&case, Attempt::First)?.map(|judged| (case, judged)))
        };
        self.runner.workers.share_out(usize::MAX, |_| {
            if self.is_out_of_time() {
                return false;
            }
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) {
                return false;
            }
            let attempted = self.runner.workers.in_turn(Attempt::First, || attempt(index));
            if let Some(stop) = self.tolerate(attempted).transpose() {
                end.fetch_min(index, Relaxed);
                lock(&stops).push((index, stop));
            }
            self.show_progress();
            true
        });
        let earliest = lock(&stops).drain(..).min_by_key(|(index, _)| *index);
        match earliest {
            Some((index, stop)) => (index + 1, Some(stop)),
            None => (next.into_inner().min(count), None),
        }
    }

    fn failure_on(&self, case: &LoadedCase, attempt: Attempt) -> Result<Option<Judged>> {
        let Self { runner, program, limits, .. } = *self;
        let judged = CaseRun { runner, program, limits, case, attempt }.judge();
        let judged = judged.with_context(|| case.name.clone())?;
        self.runs.fetch_add(1, Relaxed);
        let CaseResult { verdict, cpu_ms, message, .. } = &judged.result;
        let reason = message.as_deref().unwrap_or(verdict.meaning());
        ensure!(*verdict != Verdict::JudgeError, "{}: {reason}", case.name);
        if !verdict.is_failure() {
            self.quickest_pass_us.fetch_min((cpu_ms * 1000.0) as u64, Relaxed);
        }
        let counts = self.wanted.map_or(verdict.is_failure(), |wanted| wanted == *verdict);
        if !counts && self.wanted.is_some() {
            self.note_useless(&case.input.bytes()?);
        }
        Ok(counts.then_some(judged))
    }

    fn tolerate<T>(&self, outcome: Result<Option<T>>) -> Result<Option<T>> {
        match outcome {
            Err(_) if self.wanted.is_some() && interrupt::check().is_ok() => Ok(None),
            other => other,
        }
    }

    fn show_progress(&self) {
        let mut last = lock(&self.last_status);
        if last.elapsed() < STATUS_EVERY {
            return;
        }
        *last = Instant::now();
        let (runs, name) = (self.runs.load(Relaxed), &self.program.name);
        let rate = runs as f64 / self.started.elapsed().as_secs_f64();
        let doing = match self.wanted {
            Some(verdict) => {
                format!("shrinking a {verdict}, now {} bytes", self.best_bytes.load(Relaxed))
            }
            None => "searching".to_owned(),
        };
        let status = format!("{name}: {doing}; {runs} runs, {rate:.0} a second");
        self.runner.tell(Event::Status(&status));
    }
}
