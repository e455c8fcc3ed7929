//! From the first failure to the smallest that can be found with the same verdict.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::rounds::Rounds;
use super::trial::{FailedCase, Make, Trial};
use crate::blob::Blob;
use crate::random::SeededRandom;

use crate::model::{Bytes, Limits, ShrinkingEnd, Verdict};
use crate::problem::{Generator, LoadedCase, Recipe};
use crate::sandbox::interrupt;
use crate::shrink::{self, Step};

/// A longer input is made smaller only by asking the generator for less.
const LARGEST_EDITED: Bytes = Bytes::mib(32);
/// The same for text of an unknown format, which takes far more memory to take apart.
const LARGEST_EDITED_TEXT: Bytes = Bytes::mib(4);

/// The inputs of a fresh search. Those made in this process cost nothing.
const FRESH_IN_PROCESS: u64 = 600;
const FRESH_GENERATED: u64 = 100;
/// Where edits can do most of the work.
const FRESH_GLANCE: u64 = 40;
/// Another generated input of the same size would be no easier to read.
const SHORT_ENOUGH: Bytes = Bytes(64);

/// A program that never ends is shrunk under this part of its time limit.
const HASTE: u32 = 20;

pub fn shrink(
    search: &Trial<'_>,
    rounds: &Rounds,
    first: FailedCase,
    recipe: Recipe,
    time: Duration,
) -> (FailedCase, ShrinkingEnd) {
    let started = Instant::now();
    let mut best = first;
    if best.result.verdict == Verdict::TimeLimit {
        match in_haste(search, rounds, &best, &recipe, time / 2) {
            Ok(Some((smaller, ShrinkingEnd::OutOfTime))) => best = smaller,
            Ok(Some(finished)) => return finished,
            Ok(None) => {}
            Err(_) => return (best, ShrinkingEnd::Interrupted),
        }
    }
    let trial = search.like(&best, search.limits, Some(time.saturating_sub(started.elapsed())));
    Shrinker::new(&trial, rounds, best, recipe).finish()
}

/// Each `TLE` costs the whole limit, so this shrinks under a short one, and then checks the result
/// under the real one. That holds for an endless loop, and not for a program that is merely slow.
fn in_haste(
    search: &Trial<'_>,
    rounds: &Rounds,
    first: &FailedCase,
    recipe: &Recipe,
    time: Duration,
) -> Result<Option<(FailedCase, ShrinkingEnd)>> {
    let real = search.limits;
    let start_up = search.quickest_pass().unwrap_or(real.cpu / HASTE);
    let cpu = (real.cpu / HASTE).max(start_up * 3).min(real.cpu);
    let mut trial =
        search.like(first, Limits { cpu, wall: real.wall.min(cpu * 3), ..real }, Some(time));
    trial.is_hasty = true;
    let (hasty, end) = Shrinker::new(&trial, rounds, first.clone(), recipe.clone()).finish();
    if hasty.result == first.result {
        interrupt::check()?;
        return Ok((end != ShrinkingEnd::OutOfTime).then_some((hasty, end)));
    }
    let checked = search.like(first, real, None).search(1, &|_| Ok(Some(hasty.case.clone())))?;
    Ok(checked.failure.map(|confirmed| (confirmed, end)))
}

struct Shrinker<'a> {
    trial: &'a Trial<'a>,
    rounds: &'a Rounds,
    best: FailedCase,
    /// What the last generated failure was made from.
    recipe: Recipe,
    fresh_searches: u64,
}

impl<'a> Shrinker<'a> {
    fn new(trial: &'a Trial<'a>, rounds: &'a Rounds, best: FailedCase, recipe: Recipe) -> Self {
        Self { trial, rounds, best, recipe, fresh_searches: 0 }
    }

    fn finish(mut self) -> (FailedCase, ShrinkingEnd) {
        // A trial that shrinks fails only when it is interrupted.
        let end = match self.shrink() {
            Err(_) => ShrinkingEnd::Interrupted,
            Ok(()) if self.trial.is_out_of_time() => ShrinkingEnd::OutOfTime,
            Ok(()) if !self.can_validate() => ShrinkingEnd::NoValidator,
            Ok(()) => ShrinkingEnd::Finished,
        };
        (self.best, end)
    }

    fn shrink(&mut self) -> Result<()> {
        if self.recipe.size > self.rounds.small() {
            self.lower_size()?;
        }
        // A large input is slow to edit, and the mistake may well show on some other, small one.
        if self.recipe.size > self.rounds.small() {
            self.search_afresh(self.rounds.small(), FRESH_GLANCE)?;
        }
        loop {
            self.edit()?;
            let improved = match self
                .generator()
                .and_then(|one| one.size_of(&self.best.case.input.bytes().ok()?))
            {
                Some(size) => self.search_afresh(size - 1, FRESH_IN_PROCESS)?,
                None => {
                    let is_short = self.best.case.input.len() <= SHORT_ENOUGH.0;
                    let count = if self.can_validate() { FRESH_GLANCE } else { FRESH_GENERATED };
                    self.search_afresh(self.recipe.size - u32::from(is_short), count)?
                }
            };
            if !improved {
                return Ok(());
            }
        }
    }

    /// The same seed and shape at smaller sizes: doubling from the least, and then by bisection.
    fn lower_size(&mut self) -> Result<()> {
        let mut passes = self.rounds.least - 1;
        while passes + 1 < self.recipe.size && !self.trial.is_out_of_time() {
            let size =
                passes.saturating_mul(2).max(passes + 1).min(passes.midpoint(self.recipe.size));
            let recipe = Recipe { size, ..self.recipe.clone() };
            match self.first_failing(1, &|_| self.generated(&recipe))? {
                Some((_, smaller)) => (self.best, self.recipe) = (smaller, recipe),
                None => passes = size,
            }
        }
        Ok(())
    }

    fn edit(&mut self) -> Result<()> {
        let mut cursor = shrink::StepCursor::default();
        while let Some(steps) = self.steps() {
            let steps = cursor.untried(&steps);
            let make = |index: u64| self.edited(steps[index as usize]());
            let found = self.first_failing(steps.len() as u64, &make)?;
            let goes_on = cursor.advance(found.as_ref().map(|(index, _)| *index as usize));
            if let Some((_, simpler)) = found {
                self.best = simpler;
            }
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    fn steps(&self) -> Option<Vec<Step>> {
        let (validators, input) = (&self.trial.problem.validators, &self.best.case.input);
        if !self.can_validate() || input.len() > LARGEST_EDITED.0 || self.trial.is_out_of_time() {
            return None;
        }
        let input = input.bytes().ok()?;
        let as_text =
            || (input.len() as u64 <= LARGEST_EDITED_TEXT.0).then(|| shrink::text_steps(&input));
        validators.iter().find_map(|validator| validator.steps(&input)).or_else(as_text)
    }

    /// Tries new inputs of at most `largest`, and variants of the best if the generator has any.
    fn search_afresh(&mut self, largest: u32, count: u64) -> Result<bool> {
        let Some(span) = largest.checked_sub(self.rounds.least) else { return Ok(false) };
        self.fresh_searches += 1;
        let rng =
            |index: u64| SeededRandom::new(self.recipe.seed, self.fresh_searches << 32 | index);
        let recipe = |index: u64| {
            let mut rng = rng(index);
            // A size just below the best is the likeliest to fail as well.
            let below = if rng.chance(60) { 0 } else { rng.within(0..=span as usize) };
            self.rounds.fresh(largest - below as u32, &mut rng)
        };
        let best = self.best.case.input.bytes()?;

        let mutator = self.generator().filter(|one| one.size_of(&best) == Some(largest + 1));
        let make = |index: u64| match mutator.filter(|_| index.is_multiple_of(2)) {
            Some(generator) => self.edited(generator.mutate(&best, &mut rng(index))),
            None => self.generated(&recipe(index)),
        };
        let Some((index, smaller)) = self.first_failing(count, &make)? else { return Ok(false) };
        (self.recipe, self.best) = (recipe(index), smaller);
        Ok(true)
    }

    fn first_failing(&self, count: u64, make: Make<'_>) -> Result<Option<(u64, FailedCase)>> {
        let attempted = self.trial.search(count, make)?;
        Ok(attempted.failure.map(|failure| (attempted.count - 1, failure)))
    }

    fn generated(&self, recipe: &Recipe) -> Result<Option<LoadedCase>> {
        let input = self.trial.problem.generator()?.generate(recipe, self.trial.runner)?;
        if input.len() >= self.best.case.input.len() {
            return Ok(None);
        }
        self.if_valid(input)
    }

    fn edited(&self, input: Option<Vec<u8>>) -> Result<Option<LoadedCase>> {
        input.map_or(Ok(None), |input| self.if_valid(input.into()))
    }

    fn if_valid(&self, input: Blob) -> Result<Option<LoadedCase>> {
        let Trial { problem, runner, answers, .. } = *self.trial;
        if self.trial.is_known_useless(&input.bytes()?) {
            return Ok(None);
        }
        if problem.objection(&input, &problem.rules, None, runner)?.is_some() {
            self.trial.note_useless(&input.bytes()?);
            return Ok(None);
        }
        match answers.lacks_answer(&self.best.case) {
            true => Ok(Some(answers.unanswered(input, "a smaller input"))),
            false => answers.answered(input, "a smaller input").map(Some),
        }
    }

    fn can_validate(&self) -> bool {
        !self.trial.problem.validators.is_empty()
    }

    fn generator(&self) -> Option<&dyn Generator> {
        self.trial.problem.generator.as_deref()
    }
}
