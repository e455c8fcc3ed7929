//! Arithmetic on values that are only known to lie between two bounds.

use super::expression::{Operator, Relation};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ANY: Self = Self { low: i128::MIN, high: i128::MAX };

    pub fn point(value: i128) -> Self {
        Self { low: value, high: value }
    }

    pub fn is_point(self) -> bool {
        self.low == self.high
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    /// Unlike `clamp`, this bears an empty interval.
    pub fn nearest(self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn width(self) -> i128 {
        self.high.saturating_sub(self.low)
    }

    pub fn including(self, value: i128) -> Self {
        Self { low: self.low.min(value), high: self.high.max(value) }
    }

    /// An interval that holds every result, and perhaps more.
    #[inline(always)]
    pub fn with(self, operator: Operator, other: Self) -> Self {
        let is_count = |it: Self| 0 <= it.low && it.low <= it.high;
        let ends = |low, high| Self {
            low: operator.apply(self.low, low),
            high: operator.apply(self.high, high),
        };
        match operator {
            Operator::Add | Operator::Min | Operator::Max => ends(other.low, other.high),
            Operator::Multiply if is_count(self) && is_count(other) => ends(other.low, other.high),
            Operator::Subtract => ends(other.high, other.low),
            _ => self.with_corners(operator, other),
        }
    }

    fn with_corners(self, operator: Operator, other: Self) -> Self {
        let apply = |a, b| operator.apply(a, b);
        let corners = || {
            Self::point(apply(self.low, other.low))
                .including(apply(self.low, other.high))
                .including(apply(self.high, other.low))
                .including(apply(self.high, other.high))
        };
        let around_zero = |size: i128| Self { low: -size, high: size };
        match operator {
            _ if self.is_point() && other.is_point() => Self::point(apply(self.low, other.low)),
            Operator::Divide if other.contains(0) => around_zero(self.size()),
            Operator::Remainder
                if other.is_point()
                    && self.width() < other.low
                    && apply(self.low, other.low) <= apply(self.high, other.low) =>
            {
                corners()
            }
            Operator::Remainder => Self { low: 0, high: (other.size() - 1).max(0) },
            Operator::Power if self.low < 0 => around_zero(apply(self.size(), other.high).max(1)),
            Operator::Power if other.low < 0 => corners().including(1),
            _ => corners(),
        }
    }

    /// The greatest distance from zero.
    pub fn size(self) -> i128 {
        self.low.saturating_abs().max(self.high.saturating_abs())
    }

    pub fn may_be(self, relation: Relation, other: Self) -> bool {
        match relation {
            Relation::Less => self.low < other.high,
            Relation::AtMost => self.low <= other.high,
            Relation::Equal => self.low <= other.high && other.low <= self.high,
            Relation::Unequal => !(self.is_point() && self == other),
        }
    }
}
