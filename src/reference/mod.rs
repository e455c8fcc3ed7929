//! The built-in problems: a folder each, and a line in [`BUILTINS`].

use std::ops::RangeInclusive;

use crate::model::Beam;

pub static BUILTINS: &[&dyn Builtin] = &[];

pub fn find(name: &str) -> Option<&'static dyn Builtin> {
    let named = |builtin: &&dyn Builtin| {
        builtin.about().name == name || builtin.about().aliases.contains(&name)
    };
    BUILTINS.iter().copied().find(named)
}

/// Every `input` here is clean text: UTF-8 with LF.
pub trait Builtin: Sync {
    fn about(&self) -> &'static About;

    /// The answer, ending in a newline. This is also the validator.
    fn solve(&self, input: &[u8]) -> Result<String, InvalidInput>;

    /// The answer, drawn.
    fn beams(&self, input: &[u8]) -> Result<Vec<Beam>, InvalidInput>;

    /// A valid input, the same for the same arguments in every release. `shape` and `size` are
    /// among those in [`About`]; without a shape, the seed picks one.
    fn generate(&self, shape: Option<&str>, size: u32, seed: u64) -> Vec<u8>;
}

pub struct About {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub title: &'static str,
    /// In Markdown.
    pub statement: &'static str,
    pub time: std::time::Duration,
    pub memory: crate::model::Bytes,
    pub sizes: RangeInclusive<u32>,
    pub shapes: &'static [Shape],
}

pub struct Shape {
    pub name: &'static str,
    pub about: &'static str,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {rule}")]
pub struct InvalidInput {
    /// From 1.
    pub line: usize,
    pub rule: String,
}
