//! The language that describes an input, as in `N:1..2e5; A[N]:1..1e9`, and the validator,
//! generator and shrinker that follow from a description. `docs/input.md` is the reference.

mod components;
mod document;
mod expression;
mod generate;
mod interval;
mod mistake;
mod model;
mod overstep;
mod parse;
mod plain;
mod print;
mod random;
mod shrink;
mod spoil;
mod suite;
#[cfg(test)]
mod tests;
mod validate;

use std::ops::RangeInclusive;
use std::sync::Arc;

use document::Document;
use expression::FieldId;
pub use generate::LARGEST_INPUT;
use generate::{InputSource, SHAPES, Slant};
pub use mistake::DescriptionError;
use mistake::Flaw;
use model::{FieldKind, Model};
pub use shrink::Simplification;
pub use spoil::Spoiled;
pub use suite::{Coverage, MissedBound, PlannedInput};
pub use validate::Violation;

/// A description that some input satisfies. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct Description {
    text: Arc<str>,
    model: Arc<Model>,
    source: Arc<InputSource>,
}

#[derive(Debug, thiserror::Error)]
#[error("this description has no shape `{}`; its shapes are {}", shape.escape_debug(), known.join(", "))]
pub struct UnknownShape {
    shape: String,
    known: Vec<&'static str>,
}

impl Description {
    pub fn parse(text: &str) -> Result<Self, DescriptionError> {
        let parsed = parse::parse(text).and_then(|model| Self::new(text, model));
        parsed.map_err(|flaw| DescriptionError::new(text, flaw))
    }

    fn new(text: &str, model: Model) -> Result<Self, Flaw> {
        let source = Arc::new(InputSource::new(&model)?);
        Ok(Self { text: text.into(), model: Arc::new(model), source })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn validate(&self, input: &[u8]) -> Result<(), Violation> {
        validate::read(self.model(), input, None).map(drop)
    }

    /// At size `s` a count is at most about `s - 1` above its least. The last size has no such limit.
    pub fn sizes(&self) -> RangeInclusive<u32> {
        1..=self.source().greatest_size
    }

    /// The name of each shape that suits this description, and what it is.
    pub fn shapes(&self) -> Vec<(&'static str, &'static str)> {
        let suited =
            SHAPES.iter().filter(|(.., slant)| slant.suits(self.model(), &self.source().roles));
        suited.map(|&(name, about, _)| (name, about)).collect()
    }

    /// A valid input, the same in every release. With no shape, the seed decides how it leans.
    pub fn generate(
        &self,
        shape: Option<&str>,
        size: u32,
        seed: u64,
    ) -> Result<Vec<u8>, UnknownShape> {
        let slant = shape.map(|shape| self.slant(shape)).transpose()?;
        Ok(self.source().generate(self.model(), slant, size, seed))
    }

    /// Up to `count` different inputs of at most size `largest`: the least, the greatest, each bound
    /// that those miss, each shape, and then mixed ones. Each is made once, to see what it reaches.
    pub fn plan(&self, count: usize, largest: u32, seed: u64) -> Vec<PlannedInput> {
        suite::plan(self, count, largest.clamp(1, self.source().greatest_size), seed)
    }

    /// Variants of a valid input that each break the description in a different way.
    pub fn spoil(&self, input: &[u8]) -> Vec<Spoiled> {
        spoil::spoil(self, input)
    }

    /// Inputs that are whole, but have one count or one total just past its limit. Some are of full size.
    pub fn overstep(&self) -> Vec<Spoiled> {
        overstep::overstep(self)
    }

    /// Ways to simplify an input, the boldest first. An invalid input, or one over 8 MiB, has none.
    pub fn steps(&self, input: &[u8]) -> Vec<Simplification> {
        shrink::steps(self, input)
    }

    /// Whether both are valid and `input` comes first in the order that `steps` descends. Steps from
    /// elsewhere must pass this too, or the two kinds could undo each other for ever.
    pub fn is_simpler(&self, input: &[u8], than: &[u8]) -> bool {
        shrink::is_simpler(self, input, than)
    }

    fn model(&self) -> &Model {
        &self.model
    }

    fn source(&self) -> &InputSource {
        &self.source
    }

    fn take_apart(&self, input: &[u8]) -> Option<Document> {
        let document = (input.len() <= shrink::LARGEST_SHRUNK).then(Document::default)?;
        validate::read(self.model(), input, Some(document)).ok()?.document
    }

    fn slant(&self, shape: &str) -> Result<Slant, UnknownShape> {
        let (fields, roles) = (&self.model().fields, &self.source().roles);
        let listed = SHAPES
            .iter()
            .find(|(name, _, slant)| *name == shape && slant.suits(self.model(), roles));
        let ids = (0..fields.len())
            .filter(|&id| matches!(fields[id].kind, FieldKind::Number | FieldKind::Length));
        let mut bounds = ids.flat_map(|id| [(id, false), (id, true)]);
        let bound = || {
            bounds
                .find(|&(id, is_high)| self.bound_shape(id, is_high) == shape)
                .map(|(id, is_high)| Slant::Bound(id, is_high))
        };
        listed.map(|shape| shape.2).or_else(bound).ok_or_else(|| {
            let known = self.shapes().into_iter().map(|(name, _)| name).collect();
            UnknownShape { shape: shape.to_owned(), known }
        })
    }

    /// The shape that puts one field at a bound, as `greatest-N` does.
    fn bound_shape(&self, id: FieldId, is_high: bool) -> String {
        let fields = &self.model().fields;
        let name = fields[id].name.replace("the number of ", "").replace('(', "-").replace(')', "");
        let end = if is_high { "greatest" } else { "least" };
        match fields[..id]
            .iter()
            .filter(|other| other.name == fields[id].name && other.kind == fields[id].kind)
            .count()
        {
            0 => format!("{end}-{name}"),
            earlier => format!("{end}-{name}-{}", earlier + 1),
        }
    }
}
