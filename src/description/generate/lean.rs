//! The way that one input leans. A shape fixes part of that, and the seed decides the rest.

use super::roles::FieldRole;
use super::shapes::Slant;
use super::style::{Spread, Style, ValuePattern};
use crate::description::expression::FieldId;
use crate::description::model::Model;
use crate::description::random::Random;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Counts {
    /// As large as the size allows.
    Full,
    Mixed,
    /// One count is at its least, and the others are full.
    Thin,
    /// One count is full, and the others are anything up to that.
    Lopsided,
    Least,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Density {
    Sparse,
    Middling,
    Dense,
}

/// How a limit on a sum is spent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spending {
    OneTest,
    Evenly,
    /// There are many tests, and the first takes all that it can.
    FirstTest,
}

pub struct Lean {
    pub slant: Option<Slant>,
    pub styles: Vec<Style>,
    pub counts: Counts,
    /// The count that stands out, if they are thin or lopsided.
    pub odd_count: FieldId,
    pub density: Density,
    pub spending: Spending,
    /// How the alternatives of a row take turns.
    pub alternatives: Style,
    /// Whether a word tends to repeat a stretch of the word before it.
    pub echoes: bool,
}

fn any_spread(size: u32, random: &mut Random) -> Spread {
    let size = i128::from(size);
    let reach = random.pick(&[1, 1, 2, 2, 3, 3, 4, 5, 9, 9, 20, 100, size, 2 * size]);
    match random.below(24) {
        0..=9 => Spread::Tiny(reach),
        10..=13 => Spread::Uniform,
        14 | 15 => Spread::Bounds,
        16 | 17 => Spread::Top(random.pick(&[0, 1, reach])),
        18 => Spread::Bottom(random.pick(&[0, 1, reach])),
        19 => Spread::Magnitudes,
        20 => Spread::Round,
        21 => Spread::Overflow,
        22 => Spread::Multiples(random.word() >> random.pick(&[0, 16, 63])),
        _ => random.pick(&[Spread::MostlyLow, Spread::MostlyHigh]),
    }
}

fn any_pattern(random: &mut Random) -> ValuePattern {
    use ValuePattern::*;
    let rare = [
        Few(1),
        Few(2),
        Few(3),
        Outlier,
        Rising,
        Falling,
        NearlyRising,
        Peak,
        Valley,
        Zigzag,
        Periodic(2),
        Periodic(3),
        Periodic(5),
        Palindrome,
        Blocks,
    ];
    if random.chance(55) { Random } else { random.pick(&rare) }
}

impl Lean {
    pub fn new(
        model: &Model,
        roles: &[FieldRole],
        slant: Option<Slant>,
        size: u32,
        is_full: bool,
        random: &mut Random,
    ) -> Self {
        let (common, is_alike) =
            ((any_spread(size, random), any_pattern(random)), random.chance(50));
        // With one salt, the few values of one field turn up in the others too.
        let salt = random.word();
        let letters = [
            Spread::Tiny(1),
            Spread::Tiny(1),
            Spread::Tiny(1),
            Spread::Uniform,
            Spread::MostlyLow,
            Spread::MostlyHigh,
        ];
        let letters = letters.get(random.below(9)).copied();
        let style = |id: FieldId| {
            let field = &model.fields[id];
            let own = (any_spread(size, random), any_pattern(random));
            let (mut spread, mut pattern) = if is_alike { common } else { own };
            // An index or a letter has few values anyway, and most of them should turn up.
            let is_index = field.high.fields().iter().any(|&id| roles[id] != FieldRole::Value)
                || field.moves();
            if is_index && field.list.is_none() && random.chance(70) {
                (spread, pattern) = (Spread::Uniform, ValuePattern::Random);
            } else if is_index && random.chance(40) {
                spread = random.pick(&[Spread::Uniform, Spread::MostlyLow, Spread::MostlyHigh]);
            } else if field.letters().is_some() {
                spread = letters.unwrap_or(spread);
            }
            (spread, pattern) = match slant {
                Some(Slant::Values(spread) | Slant::Extreme(_, spread)) => {
                    (spread, ValuePattern::Random)
                }
                Some(Slant::Order(pattern)) if is_full => (Spread::Uniform, pattern),
                Some(Slant::Order(pattern)) => (spread, pattern),
                _ => (spread, pattern),
            };
            Style::new(spread, pattern, if is_alike && !is_index { salt } else { random.word() })
        };
        let styles = (0..model.fields.len()).map(style).collect();
        let free = (0..roles.len())
            .filter(|&id| roles[id] == FieldRole::Count && !model.fields[id].is_fixed());
        let free: Vec<FieldId> = free.collect();
        let has_words = model.fields.iter().filter(|field| field.letters().is_some()).count() > 1;
        let turns = [
            ValuePattern::Random,
            ValuePattern::Random,
            ValuePattern::Random,
            ValuePattern::Rising,
            any_pattern(random),
        ];
        let mut lean = Self {
            slant,
            styles,
            counts: match random.below(10) {
                _ if is_full => Counts::Full,
                0 if free.len() > 1 => Counts::Thin,
                1..=3 if free.len() > 1 => Counts::Lopsided,
                4..=5 => Counts::Mixed,
                _ => Counts::Full,
            },
            odd_count: free.get(random.below(free.len())).copied().unwrap_or_default(),
            density: match is_full {
                true => Density::Middling,
                false => random.pick(&[
                    Density::Sparse,
                    Density::Middling,
                    Density::Middling,
                    Density::Dense,
                ]),
            },
            spending: random.pick(&[
                Spending::OneTest,
                Spending::Evenly,
                Spending::Evenly,
                Spending::FirstTest,
            ]),
            echoes: slant.is_none() && random.chance(40),
            alternatives: Style::new(Spread::Uniform, random.pick(&turns), random.word()),
        };
        // A shape of the data shows best in one large test.
        if is_full && matches!(slant, Some(Slant::Tree(_) | Slant::Edges(_) | Slant::Order(_))) {
            lean.spending = Spending::OneTest;
        }
        match slant {
            Some(Slant::Extreme(counts, _)) => {
                (lean.counts, lean.density, lean.spending) =
                    (counts, Density::Middling, Spending::Evenly);
                lean.alternatives.pattern = ValuePattern::Random;
            }
            Some(Slant::Thin) => lean.counts = Counts::Thin,
            Some(Slant::Tree(_)) => lean.density = Density::Sparse,
            Some(Slant::Edges(density)) => (lean.counts, lean.density) = (Counts::Full, density),
            Some(Slant::Tests(spending)) => (lean.counts, lean.spending) = (Counts::Full, spending),
            None if lean.echoes && !is_full && has_words => {
                // A text usually comes before the pattern that is looked for in it.
                let first = free.first().filter(|_| random.chance(60));
                (lean.counts, lean.odd_count) =
                    (Counts::Lopsided, *first.unwrap_or(&lean.odd_count));
            }
            _ => {}
        }
        lean
    }

    /// Drops every preference, for a description that they have proved too narrow for.
    pub fn loosen(&mut self, random: &mut Random) {
        (self.counts, self.echoes) = (Counts::Mixed, false);
        self.alternatives.pattern = ValuePattern::Random;
        for style in &mut self.styles {
            let spread = if random.chance(50) { Spread::Uniform } else { style.spread };
            *style = Style::new(spread, ValuePattern::Random, 0);
        }
    }
}
