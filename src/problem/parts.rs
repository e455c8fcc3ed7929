//! What makes, answers and checks a problem's inputs, whether in this process or as a program.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;

use super::Invocation;
use super::case::{CaseRules, Recipe};
use crate::blob::Blob;
use crate::description::Description;
use crate::model::Beam;
use crate::random::SeededRandom;
use crate::run::{Helper, Runner};
use crate::shrink::Step;

pub trait Part: Send + Sync {
    fn origin(&self) -> Origin<'_>;

    /// What the user wrote after a program's name, where that is not part of its origin.
    fn arguments(&self) -> &[String] {
        &[]
    }

    /// Builds the part now, so that a fault in it is one error and not one a case.
    fn prepare(&self, runner: &Runner<'_>) -> Result<()> {
        match self.origin() {
            Origin::Program(helper) => helper.program(runner).map(drop),
            Origin::InProcess(_) => Ok(()),
        }
    }
}

/// What decides how a part behaves, and so goes into the key of every result that rests on it.
pub enum Origin<'a> {
    Program(&'a Helper),
    /// The name or the definition of a part that works in this process.
    InProcess(&'a str),
}

pub trait Generator: Part {
    fn generate(&self, recipe: &Recipe, runner: &Runner<'_>) -> Result<Blob>;

    /// The sizes that the problem allows, where they are known.
    fn sizes(&self) -> Option<RangeInclusive<u32>>;

    /// Each shape's name and what it makes, where they are known.
    fn shapes(&self) -> Vec<(&str, &str)> {
        Vec::new()
    }

    /// Fails on a shape or a size that the generator is known to lack.
    fn check(&self, _shape: Option<&str>, _size: u32) -> Result<()> {
        Ok(())
    }

    /// The description that this generator follows, if it is one.
    fn description(&self) -> Option<&Description> {
        None
    }

    /// The size that a recipe would need to make an input as large as this valid one.
    fn size_of(&self, _input: &[u8]) -> Option<u32> {
        None
    }

    /// A variant of a valid input that is one size smaller, and may be invalid.
    fn mutate(&self, _input: &[u8], _random: &mut SeededRandom) -> Option<Vec<u8>> {
        None
    }
}

pub trait Solver: Part {
    /// The answer to `input` for a program that `run` starts. An error starts with `place`, the input's name.
    fn solve(
        &self,
        input: &Blob,
        run: &Invocation,
        place: &str,
        runner: &Runner<'_>,
    ) -> Result<Blob> {
        self.solve_within(input, run, place, Duration::MAX, runner)
    }

    /// The same, where a program may take only so much CPU time.
    fn solve_within(
        &self,
        input: &Blob,
        run: &Invocation,
        place: &str,
        time: Duration,
        runner: &Runner<'_>,
    ) -> Result<Blob>;

    /// The answer to `input` as pictures, if this solver can draw.
    fn draw(&self, _input: &[u8]) -> Vec<Beam> {
        Vec::new()
    }
}

pub trait Validator: Part {
    /// Why `input` is invalid, if it is. An error means that the validator could not say.
    fn objection(
        &self,
        input: &Blob,
        rules: &CaseRules,
        runner: &Runner<'_>,
    ) -> Result<Option<String>>;

    /// Ways to simplify a valid input, the boldest first, if this validator knows its structure.
    fn steps(&self, _input: &[u8]) -> Option<Vec<Step>> {
        None
    }
}
