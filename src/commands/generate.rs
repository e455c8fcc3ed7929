//! `gen`: making inputs, answering them, and writing them as cases.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, anyhow, bail, ensure};

use super::distinct::{DistinctInputs, warn_if_few};
use crate::blob::Blob;
use crate::description::{Description, PlannedInput};
use crate::digest::Digest;
use crate::formats::folder::{save_case, save_generated};
use crate::model::{Bytes, Event};
use crate::problem::{Problem, Recipe};
use crate::random::SeededRandom;
use crate::run::Runner;
use crate::text::count;

/// A longer input of a description's is kept as the way to make it.
const LONGEST_STORED: Bytes = Bytes::kib(16);
/// How many seeds are tried for an input that a validator accepts.
const ATTEMPTS: usize = 300;
/// In a suite, so many of those keep the planned shape and size. The rest are small and mixed.
const ATTEMPTS_AS_PLANNED: usize = 8;

/// Writes the cases of `count` seeds from `first`'s on, each named for its seed.
pub fn write_cases(
    problem: &Problem,
    first: &Recipe,
    count: u64,
    folder: &Path,
    runner: &Runner<'_>,
) -> Result<()> {
    let (done, distinct) = (AtomicU64::new(0), DistinctInputs::default());
    let write = |index: u64| {
        let seed = first.seed.wrapping_add(index);
        let (recipe, input) = valid_input(problem, &Recipe { seed, ..first.clone() }, runner)?;
        distinct.add(&input)?;
        let answer = answer(problem, &input, &recipe, runner)?;
        save(problem, &recipe, input, answer, &folder.join(format!("seed-{seed}")))?;
        runner.tell(Event::Progress { done: done.fetch_add(1, Relaxed) + 1, total: count });
        Ok(())
    };
    // A fault in a program shows once, and before the other workers have written anything.
    write(0)?;
    runner.workers.map(1..count, write)?;
    warn_if_few(distinct.count(), count).inspect(|few| runner.warn(few));
    warn_if_unanswered(problem, runner);
    Ok(())
}

/// Writes a description's suite of at most `wanted` cases, and returns how many there were.
pub fn write_suite(
    problem: &Problem,
    description: &Description,
    largest: &Recipe,
    wanted: u64,
    folder: &Path,
    runner: &Runner<'_>,
) -> Result<u64> {
    runner.tell(Event::Status("planning the cases"));
    let planned = description.plan(wanted as usize, largest.size, largest.seed);
    let suite = filtered(problem, planned, runner)?;
    let (done, total) = (AtomicU64::new(0), suite.len() as u64);
    let generate = |recipe: &Recipe| problem.generator()?.generate(recipe, runner);
    // Nothing is written until all are answered, so that a lower --size finds the folder empty.
    let answers = runner.workers.map(&suite, |(_, recipe)| {
        let answer = answer(problem, &generate(recipe)?, recipe, runner).map_err(|error| {
            anyhow!("{error:#}\nif that input is too large for it, set a lower --size")
        })?;
        runner.tell(Event::Progress { done: done.fetch_add(1, Relaxed) + 1, total });
        Ok(answer)
    })?;
    runner.workers.map(suite.iter().zip(answers), |((name, recipe), answer)| {
        save(problem, recipe, generate(recipe)?, answer, &folder.join(name))
    })?;
    if total < wanted {
        runner.warn(format!("only {} were found", count(total as usize, "different input")));
    }
    warn_if_unanswered(problem, runner);
    Ok(total)
}

/// The input of `recipe`; or, where a validator filters a description, of the first seed after it
/// that passes.
pub fn valid_input(
    problem: &Problem,
    recipe: &Recipe,
    runner: &Runner<'_>,
) -> Result<(Recipe, Blob)> {
    let mut refusal = String::new();
    for seed in seeds(recipe.seed) {
        let recipe = Recipe { seed, ..recipe.clone() };
        match problem.generate(&recipe, runner)? {
            Ok(input) => return Ok((recipe, input)),
            Err(why) => refusal = why,
        }
    }
    bail!("the validator refused all {ATTEMPTS} inputs of size {}; {refusal}", recipe.size)
}

fn seeds(first: u64) -> impl Iterator<Item = u64> {
    let mut random = SeededRandom::new(first, 0);
    let later = std::iter::repeat_with(move || u64::from(random.word() >> 1));
    std::iter::once(first).chain(later).take(ATTEMPTS)
}

/// The name and the recipe of each planned input, or of a stand-in for one that a validator refuses.
fn filtered(
    problem: &Problem,
    planned: Vec<PlannedInput>,
    runner: &Runner<'_>,
) -> Result<Vec<(String, Recipe)>> {
    let (mut suite, mut seen, mut refusal) = (Vec::new(), HashSet::new(), String::new());
    for PlannedInput { name, shape, size, seed } in planned {
        let (number, before) = (name.split('-').next().unwrap_or_default(), suite.len());
        for (attempt, seed) in seeds(seed).enumerate() {
            let (name, shape, size) = match attempt {
                0..ATTEMPTS_AS_PLANNED => (name.clone(), shape.clone(), size),
                _ => (format!("{number}-mixed"), None, size.max(4).min(2 + attempt as u32 % 11)),
            };
            let recipe = Recipe { shape, size, seed, description: None };
            match problem.generate(&recipe, runner)? {
                Ok(input) if seen.insert(Digest::default().part(input.bytes()?).finish()) => {
                    suite.push((name, recipe));
                    break;
                }
                Ok(_) => {}
                Err(why) => refusal = why,
            }
        }
        if suite.len() == before {
            break;
        }
    }
    ensure!(!suite.is_empty(), "the validator refused all {ATTEMPTS} inputs; {refusal}");
    Ok(suite)
}

/// A description's inputs are worth having with no reference solution too.
fn answer(
    problem: &Problem,
    input: &Blob,
    recipe: &Recipe,
    runner: &Runner<'_>,
) -> Result<Option<Blob>> {
    if !problem.rules.needs_answer() || goes_unanswered(problem) {
        return Ok(None);
    }
    problem.solver()?.solve(input, &problem.rules.run, &recipe.to_string(), runner).map(Some)
}

fn goes_unanswered(problem: &Problem) -> bool {
    problem.solver.is_none() && problem.generating_description().is_some()
}

fn warn_if_unanswered(problem: &Problem, runner: &Runner<'_>) {
    if goes_unanswered(problem) && problem.rules.needs_answer() {
        runner.warn("the cases have no answers; give --ref, or a `reference` in config.toml");
    }
}

fn save(
    problem: &Problem,
    recipe: &Recipe,
    input: Blob,
    answer: Option<Blob>,
    folder: &Path,
) -> Result<()> {
    let is_saved = match problem.generating_description() {
        Some(description) if input.len() > LONGEST_STORED.0 => {
            // The case holds the description, so that no later edit parts its input from its answer.
            let description = Some(description.text().to_owned());
            save_generated(&Recipe { description, ..recipe.clone() }, answer, folder)?
        }
        _ => save_case(input, answer, folder)?,
    };
    let way_out = "remove it, or choose another --seed or folder";
    ensure!(is_saved, "{} already holds another case; {way_out}", folder.display());
    Ok(())
}
