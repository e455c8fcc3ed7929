//! The shapes that a user can ask for by name.

use super::graph::Skeleton;
use super::lean::{Counts, Density, Spending};
use super::roles::FieldRole;
use super::style::{Spread, ValuePattern};
use crate::description::expression::FieldId;
use crate::description::model::{FieldKind, Model};

/// What a shape fixes about an input.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slant {
    Values(Spread),
    Order(ValuePattern),
    Extreme(Counts, Spread),
    Thin,
    Tree(Skeleton),
    Edges(Density),
    Tests(Spending),
    /// A field is at its greatest if this is `true`, and else at its least.
    Bound(FieldId, bool),
}

pub const SHAPES: [(&str, &str, Slant); 24] = [
    (
        "least",
        "every count and value at its least",
        Slant::Extreme(Counts::Least, Spread::Bottom(0)),
    ),
    (
        "greatest",
        "every count and value at its greatest",
        Slant::Extreme(Counts::Full, Spread::Top(0)),
    ),
    ("random", "values from the whole of their range", Slant::Values(Spread::Uniform)),
    ("tiny", "values near zero", Slant::Values(Spread::Tiny(2))),
    ("bounds", "values at the ends of their range", Slant::Values(Spread::Bounds)),
    (
        "powers",
        "powers of two and ten, squares, and their neighbours",
        Slant::Values(Spread::Round),
    ),
    ("overflow", "values where integer types end", Slant::Values(Spread::Overflow)),
    ("equal", "all values equal", Slant::Order(ValuePattern::Few(1))),
    ("few", "three different values", Slant::Order(ValuePattern::Few(3))),
    ("sorted", "rising values", Slant::Order(ValuePattern::Rising)),
    ("reversed", "falling values", Slant::Order(ValuePattern::Falling)),
    ("zigzag", "high and low values in turn", Slant::Order(ValuePattern::Zigzag)),
    ("palindrome", "the same from both ends", Slant::Order(ValuePattern::Palindrome)),
    ("thin", "one count at its least", Slant::Thin),
    ("path", "the vertices in a line", Slant::Tree(Skeleton::Path)),
    ("star", "one vertex joined to all", Slant::Tree(Skeleton::Star)),
    ("caterpillar", "a path with leaves along it", Slant::Tree(Skeleton::Caterpillar)),
    ("binary", "a balanced binary tree", Slant::Tree(Skeleton::Binary)),
    ("broom", "a path that ends in a star", Slant::Tree(Skeleton::Broom)),
    ("sparse", "hardly more edges than a tree has", Slant::Edges(Density::Sparse)),
    ("dense", "few vertices and many edges", Slant::Edges(Density::Dense)),
    ("one-test", "as few tests as can be", Slant::Tests(Spending::OneTest)),
    ("many-tests", "many tests of one size", Slant::Tests(Spending::Evenly)),
    ("one-large", "a large test, and then many small ones", Slant::Tests(Spending::FirstTest)),
];

impl Slant {
    pub fn suits(self, model: &Model, roles: &[FieldRole]) -> bool {
        let is_free_count =
            |id: &FieldId| roles[*id] == FieldRole::Count && !model.fields[*id].is_fixed();
        match self {
            Self::Order(_) => model.fields.iter().any(|field| field.kind == FieldKind::Length),
            Self::Thin => (0..roles.len()).filter(is_free_count).count() > 1,
            Self::Tree(_) => model.fields.iter().any(|field| field.rules.graph.is_some()),
            Self::Edges(_) => roles.contains(&FieldRole::Edges),
            Self::Tests(_) => roles.contains(&FieldRole::Tests),
            Self::Values(_) | Self::Extreme(..) | Self::Bound(..) => true,
        }
    }
}
