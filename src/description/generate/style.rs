//! How the values of one field lean. A pattern gives a fraction for each place in a list, and a
//! spread turns the fraction into a value, so any pattern goes with any spread.

use crate::description::interval::Interval;
use crate::description::random::{Random, scramble, share};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spread {
    Uniform,
    /// Within so much of zero, or of the bound that is nearest to it.
    Tiny(i128),
    /// Within so much of the least value.
    Bottom(i128),
    Top(i128),
    Bounds,
    /// Each number of digits is as likely as the next.
    Magnitudes,
    /// Powers of two and ten and squares, and their neighbours.
    Round,
    /// Where common integer types and moduli end.
    Overflow,
    /// Small multiples of one number, which is this fraction of the range.
    Multiples(u64),
    MostlyLow,
    MostlyHigh,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ValuePattern {
    Random,
    /// At most so many different values.
    Few(u64),
    /// All equal but for about one.
    Outlier,
    Rising,
    Falling,
    NearlyRising,
    Peak,
    Valley,
    Zigzag,
    Periodic(usize),
    Palindrome,
    /// Stretches of equal values.
    Blocks,
}

const EDGES_OF_TYPES: [i128; 18] = [
    127,
    255,
    32_767,
    46_341,
    65_535,
    2_097_152,
    1 << 24,
    998_244_353,
    1_000_000_007,
    1 << 30,
    (1 << 31) - 1,
    3_037_000_500,
    (1 << 32) - 1,
    1 << 53,
    1_000_000_000_000_000_000,
    1 << 62,
    (1 << 63) - 1,
    (1 << 64) - 1,
];

impl Spread {
    /// The part of `bounds` that the values come from, with room for `count` different ones.
    #[inline]
    pub fn window(self, bounds: Interval, count: i128) -> Interval {
        let around = |centre: i128, reach: i128| {
            let reach = reach.saturating_add(count - 1);
            let (low, high) = (centre.saturating_sub(reach), centre.saturating_add(reach));
            Interval { low: low.max(bounds.low), high: high.min(bounds.high) }
        };
        match self {
            Self::Tiny(reach) => around(bounds.nearest(0), reach),
            Self::Bottom(reach) => around(bounds.low, reach),
            Self::Top(reach) => around(bounds.high, reach),
            _ => bounds,
        }
    }

    /// A value of a window that is not empty. On the whole it grows with the fraction.
    #[inline]
    pub fn at(self, window: Interval, fraction: u64) -> i128 {
        match self {
            Self::Uniform | Self::Tiny(_) | Self::Bottom(_) | Self::Top(_) => {
                evenly(window, fraction)
            }
            _ => self.unevenly(window, fraction),
        }
    }

    /// The value for a fraction, within bounds that fit 62 bits and are not empty.
    #[inline(always)]
    pub fn within(self, [low, high]: [i64; 2], fraction: u64) -> i64 {
        if self == Self::Uniform {
            return low + share(u128::from(high.abs_diff(low) + 1), fraction) as i64;
        }
        let bounds = Interval { low: low.into(), high: high.into() };
        bounds.nearest(self.at(self.window(bounds, 1), fraction)) as i64
    }

    fn unevenly(self, window: Interval, fraction: u64) -> i128 {
        let cube = |fraction: u64| share(share(fraction.into(), fraction), fraction) as u64;
        let noise = scramble(fraction);
        let nudge = i128::from([0, 0, 1, -1][noise as usize % 4]);
        // The lower half of the fractions gives the negative values, if there are both kinds.
        let (sign, most, part) = match (window.low < 0, window.high > 0, fraction >> 63) {
            (true, true, 0) => (-1, -window.low, !(fraction << 1)),
            (true, true, _) => (1, window.high, fraction << 1),
            (true, false, _) => (-1, -window.low, !fraction),
            (false, ..) => (1, window.high, fraction),
        };
        let power = || 1_u128 << share((128 - most.leading_zeros()).into(), part);
        let magnitude = || (power() + share(power(), noise)) as i128;
        let size = match self {
            Self::MostlyLow => return evenly(window, cube(fraction)),
            Self::MostlyHigh => return evenly(window, !cube(!fraction)),
            Self::Bounds => {
                let Interval { low, high } = window;
                let ends =
                    [low, low, low, low + 1, if low < 0 { 0 } else { high - 1 }, high, high, high];
                return window.nearest(ends[(fraction >> 61) as usize]);
            }
            Self::Round => match (noise >> 8) % 4 {
                0 => 10_i128.pow((power().ilog2() * 3).div_ceil(10).min(38)) + nudge,
                1 => {
                    let root = 1_u128 << (power().ilog2() / 2);
                    ((root + share(root, noise)).min(1 << 63).pow(2)) as i128 + nudge
                }
                _ => power() as i128 + nudge,
            },
            Self::Overflow => {
                let fitting = EDGES_OF_TYPES.partition_point(|&edge| edge <= most);
                // The greatest few matter most. Past the table come half of the bound and the bound.
                let index =
                    share(fitting as u128 + 2, !share((!part).into(), !part) as u64) as usize;
                let beyond = if index == fitting { most / 2 + 1 } else { most };
                EDGES_OF_TYPES[..fitting].get(index).unwrap_or(&beyond).saturating_add(nudge)
            }
            Self::Multiples(unit) => {
                let unit = (share(most as u128 / 12, unit) as i128).max(2);
                unit * (1 + share(12, part) as i128)
            }
            _ => magnitude() - 1,
        };
        let value = sign * size;
        if window.contains(value) { value } else { evenly(window, fraction) }
    }
}

#[inline]
fn evenly(window: Interval, fraction: u64) -> i128 {
    window.low.wrapping_add(share(window.high.abs_diff(window.low) + 1, fraction) as i128)
}

#[derive(Debug, Clone)]
pub struct Style {
    pub spread: Spread,
    pub pattern: ValuePattern,
    /// Fixes the choices of a pattern that repeats itself.
    pub salt: u64,
    level: u64,
}

impl Style {
    pub fn new(spread: Spread, pattern: ValuePattern, salt: u64) -> Self {
        Self { spread, pattern, salt, level: 0 }
    }

    /// The fraction for a place in a list of `count` values. The places come in order.
    #[inline]
    pub fn fraction(&mut self, index: usize, count: usize, random: &mut Random) -> u64 {
        match self.pattern {
            ValuePattern::Random => random.word(),
            _ => self.patterned(index, count, random),
        }
    }

    fn patterned(&mut self, index: usize, count: usize, random: &mut Random) -> u64 {
        let (word, salt) = (random.word(), self.salt);
        let fixed = |key: u64| scramble(salt.wrapping_add(key));
        let one_in = |many: usize| share(many as u128, word) == 0;
        let half = count.div_ceil(2);
        match self.pattern {
            ValuePattern::Random => word,
            ValuePattern::Few(kinds) => fixed(share(kinds.into(), word) as u64),
            ValuePattern::Outlier if one_in(count.max(2)) => random.word(),
            ValuePattern::Outlier => fixed(0),
            ValuePattern::NearlyRising if index > 0 && one_in(count.min(50)) => random.word(),
            ValuePattern::Rising | ValuePattern::NearlyRising => {
                self.climb(index, count, random.word())
            }
            ValuePattern::Falling => !self.climb(index, count, word),
            ValuePattern::Peak | ValuePattern::Valley => {
                let up = if index < half {
                    self.climb(index, half, word)
                } else {
                    !self.climb(index - half, count - half, word)
                };
                if self.pattern == ValuePattern::Peak { up } else { !up }
            }
            ValuePattern::Zigzag => word >> 1 | (index as u64 ^ salt) << 63,
            ValuePattern::Periodic(period) => fixed((index % period) as u64),
            ValuePattern::Palindrome => fixed(index.min(count - 1 - index) as u64),
            ValuePattern::Blocks => {
                if index == 0 || one_in(2 + count / 8) {
                    self.level = random.word();
                }
                self.level
            }
        }
    }

    /// Steps of random lengths that share out the way that is left.
    #[inline]
    fn climb(&mut self, index: usize, count: usize, word: u64) -> u64 {
        let level = if index == 0 { 0 } else { self.level };
        let longest = !level / (count - index + 1) as u64 * 2;
        self.level = level + share(longest.into(), word) as u64;
        self.level
    }

    /// Puts increasing values in the order that is nearest to the pattern.
    pub fn arrange<T>(&self, values: &mut [T], random: &mut Random) {
        let count = values.len();
        match self.pattern {
            _ if count < 2 => {}
            ValuePattern::Rising => {}
            ValuePattern::Falling => values.reverse(),
            ValuePattern::NearlyRising => values.swap(random.below(count), random.below(count)),
            ValuePattern::Periodic(_) => values.rotate_left(1 + random.below(count - 1)),
            ValuePattern::Zigzag => {
                (1..count / 2).step_by(2).for_each(|at| values.swap(at, count - at))
            }
            ValuePattern::Peak => values[count / 2..].reverse(),
            ValuePattern::Valley => values[..count / 2].reverse(),
            _ => random.shuffle(values),
        }
    }
}
