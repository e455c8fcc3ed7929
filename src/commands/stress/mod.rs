//! `stress`: searching for an input that a program gets wrong, and making it small.

mod find;
mod pace;
mod rounds;
mod shrinking;
mod trial;

use std::time::Duration;

use anyhow::{Result, ensure};

pub use find::Find;

use super::Session;
use super::distinct::{DistinctInputs, warn_if_few};
use super::generate::origin;
use crate::build::{Program, ProgramSpec};
use crate::model::{CommandName, Event, Limits, Report, Search, Submission, Verdict};
use crate::sandbox::interrupt;
use pace::Pace;
use rounds::Rounds;
use trial::{Attempted, Trial};

pub const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub struct SearchSettings {
    pub seed: u64,
    /// The search ends at whichever of these two comes first.
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub largest_size: Option<u32>,
    pub shape: Option<String>,
    pub shrink_time: Duration,
}

impl SearchSettings {
    pub fn runs(seed: u64, runs: u64) -> Self {
        let shrink_time = DEFAULT_SHRINK_TIME;
        Self { seed, runs: Some(runs), time: None, largest_size: None, shape: None, shrink_time }
    }
}

pub struct Hunt {
    pub search: Search,
    pub find: Option<Find>,
    /// Why a search that found nothing did not get to the full size.
    shortfall: Option<String>,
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
    goal: &SearchSettings,
) -> Result<(Report, Option<Find>)> {
    Rounds::new(session.problem, goal)?;
    (session.observer)(Event::Status("building"));
    prepare(session)?;
    let mut submission = Submission::new(&candidate.name, Verdict::Accepted);
    let built = session.plan(candidate).and_then(|plan| {
        submission.language = plan.language_title();
        submission.reading = plan.reading();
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
            submission.set_limits(&limits);
            let few = warn_if_few(hunt.search.distinct_inputs, hunt.search.runs);
            submission.search = Some(hunt.search);
            find = hunt.find;
            for warning in few.iter().chain(&hunt.shortfall) {
                (session.observer)(Event::Warning(warning));
            }
            match &find {
                Some(find) => submission.verdict = find.counterexample.result.verdict,
                None => submission.score = Some(100.0),
            }
        }
    }
    let report = Report::new(CommandName::Stress, &session.problem.name, sandbox);
    Ok((Report { submissions: vec![submission], ..report }, find))
}

/// Searches and shrinks, on all the workers. An interrupt while it shrinks is no error, so that
/// the best so far is not lost.
pub fn hunt(
    session: &Session<'_>,
    program: &Program,
    limits: Limits,
    goal: &SearchSettings,
) -> Result<Hunt> {
    let rounds = Rounds::new(session.problem, goal)?;
    let trial = Trial::new(session, program, limits, goal.time);
    let is_size_known = session.problem.builtin.is_some() || goal.largest_size.is_some();
    let pace = Pace::new(if is_size_known { u32::MAX } else { rounds.small() });
    let distinct = DistinctInputs::default();
    let make = |round: u64| {
        let recipe = rounds.recipe(round);
        pace.make(recipe.size, || {
            let input = session.generate(&recipe)?;
            distinct.add(&input)?;
            session.answered(input, &origin(&recipe))
        })
    };
    let Attempted { count, failure } = trial.search(goal.runs.unwrap_or(u64::MAX), &make)?;
    ensure!(count > 0, "there was no time for even one run; raise --time");
    let sizes = (0..count).map(|round| rounds.recipe(round).size);
    let tried = sizes.filter(|&size| pace.slow_size().is_none_or(|slow| size <= slow));
    let (runs, largest_size) = (count.saturating_sub(pace.skipped()), tried.max().unwrap_or(0));
    let shortfall = match pace.slow_size() {
        _ if failure.is_some() || largest_size == rounds.most => None,
        Some(size) => Some(format!(
            "the generator or the reference solution is slow at size {size}; to go higher, set --size"
        )),
        None => Some(format!(
            "the search ended before it reached size {}; give it more --time or --runs",
            rounds.most
        )),
    };
    let distinct_inputs = distinct.count().filter(|_| failure.is_none());
    let find = failure.map(|first| {
        let from_bytes = first.test.input.len();
        let recipe = rounds.recipe(count - 1);
        let (best, end) = shrinking::shrink(&trial, &rounds, first, recipe, goal.shrink_time);
        Find::new(session.problem, best, goal.seed, from_bytes, end)
    });
    Ok(Hunt {
        search: Search { seed: goal.seed, runs, largest_size, distinct_inputs },
        find: find.transpose()?,
        shortfall,
    })
}
