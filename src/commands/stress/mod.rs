//! `stress`: searching for an input that a program gets wrong, and making it small.

mod answers;
mod find;
mod pace;
mod rounds;
mod samples;
mod search;
mod shrinking;
mod trial;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

pub use find::Find;

use super::distinct::warn_if_few;
use crate::build::Program;
use crate::model::{CommandName, Event, Limits, Report, Search};
use crate::problem::{Problem, Solver};
use crate::run::Runner;
use crate::sandbox::interrupt;
use crate::schedule::{Job, time_limit};
use crate::source::ProgramSpec;
use answers::Answers;
use rounds::Rounds;
use trial::Trial;

pub const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
pub struct SearchSettings {
    pub seed: u64,
    /// The search ends at whichever of these two comes first.
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub largest_size: Option<u32>,
    pub shape: Option<String>,
    pub shrink_time: Duration,
    /// What answers where the problem has no reference solution.
    pub stand_in: Option<Arc<dyn Solver>>,
}

impl SearchSettings {
    fn rounds(&self, problem: &Problem) -> Result<Rounds> {
        Rounds::new(problem.generator()?, self.seed, self.largest_size, self.shape.clone())
    }

    pub fn runs(seed: u64, runs: u64) -> Self {
        Self { seed, runs: Some(runs), shrink_time: DEFAULT_SHRINK_TIME, ..Self::default() }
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
            runner.warn("only crashes and broken limits can be found; to check answers, give --ref")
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
            let few = repetition(problem, &hunt.search);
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

/// A warning if a search had few distinct inputs.
pub fn repetition(problem: &Problem, search: &Search) -> Option<String> {
    // A description uses its seed, and may just allow few inputs.
    let few = warn_if_few(search.distinct_inputs, search.runs);
    few.filter(|_| problem.generating_description().is_none())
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
    let answers = Answers::new(problem, runner, rounds.small(), goal)?;
    let trial = Trial::new(&answers, program, limits, goal.time);
    search::search(&trial, &rounds, goal)
}
