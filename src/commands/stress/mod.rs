//! `stress`: searching for an input that a program gets wrong, and making it small.

mod answers;
mod find;
mod pace;
mod rounds;
mod samples;
mod shrinking;
mod trial;

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

pub use find::Find;

use super::distinct::{DistinctInputs, warn_if_few};
use crate::build::Program;
use crate::model::{CommandName, Event, Limits, Report, Search};
use crate::problem::Problem;
use crate::run::Runner;
use crate::sandbox::interrupt;
use crate::schedule::{Job, time_limit};
use crate::source::ProgramSpec;
use crate::sync::lock;
use crate::text;
use answers::Answers;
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
    fn rounds(&self, problem: &Problem) -> Result<Rounds> {
        Rounds::new(problem.generator()?, self.seed, self.largest_size, self.shape.clone())
    }

    pub fn runs(seed: u64, runs: u64) -> Self {
        let shrink_time = DEFAULT_SHRINK_TIME;
        Self { seed, runs: Some(runs), time: None, largest_size: None, shape: None, shrink_time }
    }
}

pub struct Hunt {
    pub search: Search,
    pub find: Option<Find>,
    /// What a search that found nothing left untried or unchecked.
    warnings: Vec<String>,
}

/// Builds the problem's programs, or says which one is missing.
pub fn prepare(problem: &Problem, runner: &Runner<'_>) -> Result<()> {
    samples::check(problem, runner)?;
    problem.generator()?.prepare(runner)?;
    match &problem.solver {
        _ if !problem.rules.needs_answer() => {}
        Some(solver) => solver.prepare(runner)?,
        None => {
            runner.warn("with no reference solution, only crashes and broken limits can be found")
        }
    }
    problem.validators.iter().try_for_each(|validator| validator.prepare(runner))
}

/// The report has no counterexample yet: the find is given apart, so that it can be saved first.
pub fn run(
    problem: &Problem,
    candidate: &ProgramSpec,
    goal: &SearchSettings,
    runner: &Runner<'_>,
) -> Result<(Report, Option<Find>)> {
    goal.rounds(problem)?;
    runner.tell(Event::Status("building"));
    prepare(problem, runner)?;
    problem.prepare(runner)?;
    time_limit::derive(problem, false, runner)?;
    let Job { mut submission, plan, .. } =
        Job::new(&candidate.name, problem.plan(candidate, runner));
    let built = plan.and_then(|plan| Ok((runner.builder.build(&plan)?, problem.limits.of(&plan))));
    interrupt::check()?;
    let (sandbox, mut find) = (runner.level()?, None);
    match built {
        Err(error) => error.record_in(&mut submission),
        Ok((program, limits)) => {
            let (name, program_name) = (&*problem.name, &*candidate.name);
            runner.tell(Event::Started {
                problem: name,
                submission: program_name,
                sandbox,
                limits,
            });
            let hunt = hunt(problem, &program, limits, goal, runner)?;
            submission.set_limits(&limits);
            // A description uses its seed, and may just allow few inputs.
            let distinct = hunt.search.distinct_inputs;
            let few = warn_if_few(distinct, hunt.search.runs)
                .filter(|_| problem.generating_description().is_none());
            submission.search = Some(hunt.search);
            find = hunt.find;
            for warning in few.iter().chain(&hunt.warnings) {
                runner.warn(warning);
            }
            match &find {
                Some(find) => submission.verdict = find.counterexample.result.verdict,
                None => submission.score = Some(100.0),
            }
        }
    }
    let report = Report::new(CommandName::Stress, &problem.name, sandbox);
    Ok((Report { submissions: vec![submission], ..report }, find))
}

/// Searches and shrinks, on all the workers. An interrupt while it shrinks is no error, so that
/// the best so far is not lost.
pub fn hunt(
    problem: &Problem,
    program: &Program,
    limits: Limits,
    goal: &SearchSettings,
    runner: &Runner<'_>,
) -> Result<Hunt> {
    let rounds = goal.rounds(problem)?;
    let answers = Answers::new(problem, runner, rounds.small(), goal.time)?;
    let trial = Trial::new(problem, runner, &answers, program, limits, goal.time);
    let is_size_known = problem.generator()?.sizes().is_some() || goal.largest_size.is_some();
    let pace = Pace::new(if is_size_known { u32::MAX } else { rounds.small() });
    let distinct = DistinctInputs::default();
    // Each round whose input a validator filtered out, and the last such objection.
    let refused = Mutex::new((Vec::new(), String::new()));
    let make = |round: u64| {
        let recipe = rounds.recipe(round);
        let made = pace.make(recipe.size, || match problem.generate(&recipe, runner)? {
            Ok(input) => {
                distinct.add(&input)?;
                answers.for_round(input, &recipe).map(Some)
            }
            Err(objection) => {
                let mut refused = lock(&refused);
                refused.0.push(round);
                refused.1 = objection;
                Ok(None)
            }
        });
        made.map(Option::flatten)
    };
    let Attempted { count, failure } = trial.search(goal.runs.unwrap_or(u64::MAX), &make)?;
    ensure!(count > 0, "there was no time for even one run; raise --time");
    let (mut refused, objection) = std::mem::take(&mut *lock(&refused));
    refused.retain(|&round| round < count);
    refused.sort_unstable();
    let left_out = pace.skipped() + refused.len() as u64;
    ensure!(
        failure.is_some() || refused.len() as u64 != count,
        "the validator refused all {count} inputs of the description; {objection}"
    );
    let kept = (0..count).filter(|round| refused.binary_search(round).is_err());
    let sizes = kept.map(|round| rounds.recipe(round).size);
    let tried = sizes.filter(|&size| pace.slow_size().is_none_or(|slow| size <= slow));
    let (runs, largest_size) = (count.saturating_sub(left_out), tried.max().unwrap_or(0));
    let shortfall = match pace.slow_size() {
        _ if failure.is_some() || largest_size == rounds.most => None,
        Some(size) => Some(format!(
            "the generator or the reference solution is slow at size {size}; to go higher, set --size"
        )),
        None if refused.iter().any(|&round| rounds.recipe(round).size == rounds.most) => {
            Some(format!("the validator refused every input above size {largest_size}"))
        }
        None => Some(format!(
            "the search ended before it reached size {}; give it more --time or --runs",
            rounds.most
        )),
    };
    let unchecked_runs = if failure.is_none() { answers.unanswered_rounds() } else { 0 };
    let gap = answers.gap().filter(|_| unchecked_runs > 0);
    if let Some(gap) = gap.as_ref().filter(|_| unchecked_runs >= runs) {
        bail!("no answer could be checked: {gap}");
    }
    let unchecked = gap.map(|gap| {
        let runs = text::count(unchecked_runs as usize, "run");
        format!("{runs} had no answer, and could show only a crash or a broken limit: {gap}")
    });
    let distinct_inputs = distinct.count().filter(|_| failure.is_none());
    let find = failure.map(|first| {
        let from_bytes = first.case.input.len();
        let recipe = rounds.recipe(count - 1);
        let (best, end) = shrinking::shrink(&trial, &rounds, first, recipe, goal.shrink_time);
        Find::new(&trial, best, goal.seed, from_bytes, end)
    });
    Ok(Hunt {
        search: Search { seed: goal.seed, runs, largest_size, distinct_inputs, unchecked_runs },
        find: find.transpose()?,
        warnings: shortfall.into_iter().chain(unchecked).collect(),
    })
}
