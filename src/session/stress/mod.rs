//! `stress`: searching for an input that a program gets wrong, and making it small.

mod find;
mod rounds;
mod shrinking;
mod trial;

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

pub use find::Find;

use super::Session;
use super::generate::origin;
use crate::judge::milliseconds;
use crate::model::{Command, Event, Limits, Report, Search, Submission, Verdict};
use crate::program::{Program, ProgramSpec};
use crate::sandbox::interrupt;
use rounds::Rounds;
use trial::{Attempted, Trial};

pub const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);

/// Unless a size is asked for, the sizes stop rising once an input and its answer take this long.
/// A reference solution is often a brute force.
const SLOW_TOOLS: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub struct Goal {
    pub seed: u64,
    /// The search ends at whichever of these two comes first.
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub largest_size: Option<u32>,
    pub shape: Option<String>,
    pub shrink_time: Duration,
}

impl Goal {
    pub fn runs(seed: u64, runs: u64) -> Self {
        let shrink_time = DEFAULT_SHRINK_TIME;
        Self { seed, runs: Some(runs), time: None, largest_size: None, shape: None, shrink_time }
    }
}

pub struct Hunt {
    pub search: Search,
    pub find: Option<Find>,
}

/// Builds the problem's programs, or says which one is missing.
pub fn prepare(session: &Session<'_>) -> Result<()> {
    let (problem, judge) = (session.problem, &session.judge);
    if problem.builtin.is_none() || problem.generator.is_some() {
        judge.generator()?;
    }
    if problem.interactor.is_none() && (problem.builtin.is_none() || problem.reference.is_some()) {
        judge.reference()?;
    }
    judge.validators()?;
    session.prepare()
}

/// The report has no counterexample yet: the find is given apart, so that it can be saved first.
pub fn run(
    session: &Session<'_>,
    candidate: &ProgramSpec,
    goal: &Goal,
) -> Result<(Report, Option<Find>)> {
    Rounds::new(session.problem, goal)?;
    (session.observer)(Event::Status("building"));
    prepare(session)?;
    let mut submission = Submission::new(&candidate.name, Verdict::Accepted);
    let built = session.plan(candidate).and_then(|plan| {
        submission.language = plan.language().and_then(|language| language.title.clone());
        Ok((session.judge.builder.build(&plan)?, session.limits(&plan)))
    });
    interrupt::check()?;
    let sandbox = session.sandbox_level()?;
    let mut find = None;
    match built {
        Err(error) => error.record_in(&mut submission),
        Ok((program, limits)) => {
            let started = Event::Started { submission: &candidate.name, sandbox, limits: &limits };
            (session.observer)(started);
            let hunt = hunt(session, &program, limits, goal)?;
            submission.time_limit_ms = Some(milliseconds(limits.cpu));
            submission.memory_limit_kb = Some(limits.memory.as_kib());
            submission.search = Some(hunt.search);
            find = hunt.find;
            match &find {
                Some(find) => submission.verdict = find.counterexample.result.verdict,
                None => submission.score = Some(100.0),
            }
        }
    }
    let report = Report::new(Command::Stress, &session.problem.name, sandbox);
    Ok((Report { submissions: vec![submission], ..report }, find))
}

/// Searches and shrinks, on all the workers. An interrupt while it shrinks is no error, so that
/// the best so far is not lost.
pub fn hunt(session: &Session<'_>, program: &Program, limits: Limits, goal: &Goal) -> Result<Hunt> {
    let rounds = Rounds::new(session.problem, goal)?;
    let trial = Trial::new(session, program, limits, goal.time);
    let may_slow_down = session.problem.builtin.is_none() && goal.largest_size.is_none();
    let (too_slow, skipped) = (AtomicU32::new(u32::MAX), AtomicU64::new(0));
    let make = |round: u64| {
        let recipe = rounds.recipe(round);
        if recipe.size >= too_slow.load(Relaxed) {
            skipped.fetch_add(1, Relaxed);
            return Ok(None);
        }
        let started = Instant::now();
        let test = session.answered(session.generate(&recipe)?, &origin(&recipe));
        if may_slow_down && recipe.size > rounds.small() && started.elapsed() > SLOW_TOOLS {
            too_slow.fetch_min(recipe.size, Relaxed);
        }
        test.map(Some).map_err(|error| match may_slow_down && recipe.size > rounds.small() {
            true => anyhow!("{error:#}\nif that size is too large for it, set a smaller --size"),
            false => error,
        })
    };
    let Attempted { count, failure } = trial.search(goal.runs.unwrap_or(u64::MAX), &make)?;
    ensure!(count > 0, "there was no time for even one run; raise --time");
    let sizes = (0..count).map(|round| rounds.recipe(round).size);
    let largest_size = sizes.filter(|&size| size <= too_slow.load(Relaxed)).max().unwrap_or(0);
    let runs = count.saturating_sub(skipped.into_inner());
    let find = failure.map(|first| {
        let from_bytes = first.test.input.len();
        let recipe = rounds.recipe(count - 1);
        let (best, end) = shrinking::shrink(&trial, &rounds, first, recipe, goal.shrink_time);
        Find::new(session.problem, best, goal.seed, from_bytes, end)
    });
    Ok(Hunt { search: Search { seed: goal.seed, runs, largest_size }, find: find.transpose()? })
}
