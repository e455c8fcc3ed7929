//! The search for the case that would catch a wrong solution which passes all of the others.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::commands::stress::{self, SearchSettings};
use crate::formats::programs;
use crate::model::Event;
use crate::problem::Problem;
use crate::problem::expectation::{Expectation, Solution};
use crate::run::Runner;
use crate::sandbox::interrupt;
use crate::source::ProgramSpec;
use crate::text::{self, count};

const SEED: u64 = 1;
const TIME: Duration = Duration::from_secs(10);
/// A quick solution is not searched for the whole time.
const RUNS: u64 = 2000;

/// Gives the `stress` command that searches the solution at a path, with this `--ref` and seed.
pub type StressLine<'a> = &'a dyn Fn(&Path, Option<&Path>, u64) -> String;

/// What to add to the fault that no case catches `solution`. Nothing is written to the problem.
pub fn offer(
    problem: &Problem,
    solution: &ProgramSpec,
    stress_line: StressLine<'_>,
    runner: &Runner<'_>,
) -> Result<String> {
    if problem.generator.is_none() {
        return Ok(String::new());
    }
    runner.tell(Event::Status(&format!("searching for a case that catches {}", solution.name)));
    let offer = search(problem, solution, stress_line, runner);
    interrupt::check()?;
    Ok(offer.unwrap_or_else(|error| format!("\nthe search for such a case failed: {error:#}")))
}

fn search(
    problem: &Problem,
    solution: &ProgramSpec,
    stress_line: StressLine<'_>,
    runner: &Runner<'_>,
) -> Result<String> {
    let plan = problem.plan(solution, runner)?;
    let is_accepted = |one: &&Solution| matches!(one.expectation, Expectation::Accepted);
    let accepted = problem.self_test.solutions.iter().find(is_accepted).map(|one| &one.spec);
    let accepted = accepted.filter(|_| problem.solver.is_none());
    let stand_in = accepted.map(|spec| programs::solver(spec.clone(), problem));
    let settings =
        SearchSettings { time: Some(TIME), stand_in, ..SearchSettings::runs(SEED, RUNS) };
    let program = runner.builder.build(&plan)?;
    let hunt = stress::hunt(problem, &program, problem.limits.of(&plan), &settings, runner)?;
    let Some(found) = hunt.find.map(|find| find.counterexample) else {
        let inputs = count(hunt.search.runs as usize, "generated input");
        let unchecked = hunt.search.unchecked().map(|note| format!(" ({note})"));
        return Ok(format!("\nnor does any of {inputs}{}", unchecked.unwrap_or_default()));
    };
    let input = text::excerpt(found.input.as_bytes(), 12, 100);
    let mut offer = format!("\nit gets {} on this input:", found.result.verdict);
    offer.extend(input.lines().map(|line| format!("\n  {line}")));
    let line = |path| stress_line(path, accepted.and_then(ProgramSpec::path), SEED);
    offer.extend(solution.path().map(|path| format!("\nadd it with: {}", line(path))));
    Ok(offer)
}
