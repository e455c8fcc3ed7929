//! The search for the case that would catch a wrong solution which passes all of the others.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::commands::stress::{self, SearchSettings};
use crate::model::Event;
use crate::problem::Problem;
use crate::run::Runner;
use crate::sandbox::interrupt;
use crate::source::ProgramSpec;
use crate::text::{self, count};

const SEED: u64 = 1;
const TIME: Duration = Duration::from_secs(10);
/// A quick solution is not searched for the whole time.
const RUNS: u64 = 2000;

/// Gives the `stress` command that searches the solution at this path with this seed.
pub type StressLine<'a> = &'a dyn Fn(&Path, u64) -> String;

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
    let settings = SearchSettings { time: Some(TIME), ..SearchSettings::runs(SEED, RUNS) };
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
    offer.extend(solution.path().map(|path| format!("\nadd it with: {}", stress_line(path, SEED))));
    Ok(offer)
}
