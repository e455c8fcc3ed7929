//! The built-in problems: a folder each, and a line in [`BUILTINS`].

mod lines;
mod mirror_install;
mod mirror_room;
mod simplify;
mod square;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use anyhow::{bail, ensure};

use crate::model::Beam;
use crate::random::SeededRandom;
use crate::shrink::Step;

pub static BUILTINS: &[&dyn Builtin] = &[&mirror_install::MirrorInstall, &mirror_room::MirrorRoom];

pub fn find(name: &str) -> Option<&'static dyn Builtin> {
    let named = |builtin: &&dyn Builtin| {
        builtin.about().name == name || builtin.about().aliases.contains(&name)
    };
    BUILTINS.iter().copied().find(named)
}

/// A problem that gradelight itself solves and generates. Every `input` is UTF-8 with LF.
pub trait Builtin: Sync {
    fn about(&self) -> &'static BuiltinInfo;

    /// Gives the input's answer, ending in a newline. The solver is also the validator.
    fn solve(&self, input: &[u8]) -> Result<String, InvalidInput>;

    /// Draws the input's answer. A grid too large to draw has only its caption.
    fn beams(&self, input: &[u8]) -> Result<Vec<Beam>, InvalidInput>;

    /// Makes a valid input, the same for the same arguments in every release. `shape` and `size` are
    /// among those in [`BuiltinInfo`]; without a shape, the seed picks one.
    fn generate(&self, shape: Option<&str>, size: u32, seed: u64) -> Vec<u8> {
        let BuiltinInfo { shapes, sizes, .. } = self.about();
        let named = shapes.iter().find(|known| Some(known.name) == shape);
        // The pick leaves the size out, so that a seed keeps its shape at every size.
        let pick = || SeededRandom::new(seed, 0).weighted(shapes, |shape| shape.weight);
        let size = size.clamp(*sizes.start(), *sizes.end());
        (named.unwrap_or_else(pick).build)(size as usize, &mut SeededRandom::new(seed, size.into()))
    }

    /// The size that `generate` would be asked for to make an input as large as this valid one.
    fn size_of(&self, input: &[u8]) -> u32;

    /// Ways to simplify a valid input, the boldest first.
    fn steps(&self, input: &[u8]) -> Vec<Step>;

    /// Makes a valid input a row shorter and changes it a little, for when no step helps. The result
    /// may be invalid.
    fn mutate(&self, input: &[u8], rng: &mut SeededRandom) -> Option<Vec<u8>>;
}

pub struct BuiltinInfo {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    /// The problem's statement, in Markdown.
    pub statement: &'static str,
    pub time: std::time::Duration,
    pub memory: crate::model::Bytes,
    pub sizes: RangeInclusive<u32>,
    pub shapes: &'static [Shape],
}

pub struct Shape {
    pub name: &'static str,
    pub about: &'static str,
    /// How often a seed picks this shape, against the others. A shape that is added later needs 0
    /// here, or old seeds would give new bytes.
    weight: usize,
    build: fn(size: usize, rng: &mut SeededRandom) -> Vec<u8>,
}

impl BuiltinInfo {
    /// Fails on a shape or a size that the generator does not have.
    pub fn check(&self, shape: Option<&str>, size: u32) -> anyhow::Result<()> {
        let (name, least, most) = (self.name, self.sizes.start(), self.sizes.end());
        ensure!(self.sizes.contains(&size), "{name} has sizes from {least} to {most}, not {size}");
        let known: Vec<&str> = self.shapes.iter().map(|shape| shape.name).collect();
        match shape.filter(|shape| !known.contains(shape)) {
            Some(unknown) => bail!("{name} has no shape `{unknown}`; it has {}", known.join(", ")),
            None => Ok(()),
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {rule}")]
pub struct InvalidInput {
    /// The number of the line that breaks the rule, counted from 1.
    pub line: usize,
    pub rule: String,
}
