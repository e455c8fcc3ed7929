//! Which input each round of a search tries. That depends on the seed and the round's number
//! alone, so neither the clock nor the number of workers changes what is found.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::problem::{Generator, Recipe};
use crate::random::SeededRandom;

/// The largest size that a generator of the user's is asked for, unless they name one.
const DEFAULT_LARGEST: u32 = 100;

/// How far above the least size a small round is. Most mistakes show within a few rows.
const SMALL: [u32; 16] = [0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 7];
const LARGEST_SMALL: u32 = SMALL[SMALL.len() - 1];

/// The climb to the full size comes early, since a slow language has few rounds in ten seconds.
const CLIMB_STARTS: u64 = 16;
const ROUNDS_A_RUNG: usize = 2;
/// The rungs over which sizes grow by a constant factor.
const STEEP_RUNGS: u32 = 12;
/// Up to here a brute force may double its time with each size, so the climb misses none.
const GENTLE_UNTIL: u32 = 28;

/// A description's climb is steep, since its reference solution is not waited for.
const DESCRIBED_RUNGS: [u32; 7] = [12, 20, 60, 300, 2000, 10_000, 50_000];
const DESCRIBED_CLIMB_STARTS: u64 = 24;
const DESCRIBED_ROUNDS_A_RUNG: usize = 3;
/// Its full size costs as much as many small rounds, so the shapes that find most go first.
const ROUNDS_A_SHAPE: usize = 16;
const FIRST_SHAPES: [&str; 7] =
    ["greatest", "random", "path", "many-tests", "sorted", "star", "reversed"];
/// One of its rounds in so many is a little above the small ones.
const MODEST_EVERY: u64 = 8;

/// After the climb, one round in so many is of a middling size, and one of the full size.
const MIDDLING_EVERY: u64 = 16;
const FULL_EVERY: u64 = 256;

/// The size of each rung by its round, and the shape if that is not left to the seed.
type Climb = BTreeMap<u64, (u32, Option<String>)>;

pub struct Rounds {
    seed: u64,
    pub least: u32,
    pub most: u32,
    shape: Option<String>,
    climb: Climb,
    is_described: bool,
}

impl Rounds {
    /// `largest` and `shape` are the user's choices, if they made any.
    pub fn new(
        generator: &dyn Generator,
        seed: u64,
        largest: Option<u32>,
        shape: Option<String>,
    ) -> Result<Self> {
        let sizes = generator.sizes().unwrap_or(1..=DEFAULT_LARGEST);
        let most = largest.unwrap_or(*sizes.end());
        let least = most.min(*sizes.start());
        generator.check(shape.as_deref(), most)?;
        if generator.description().is_some() {
            let most = most.min(*sizes.end());
            let climb = described_climb(generator, most);
            return Ok(Self { seed, least, most, shape, climb, is_described: true });
        }
        let shapes = generator.shapes().into_iter().map(|(name, _)| (most, Some(name.to_owned())));
        let mut climb = Vec::from_iter(shapes);
        if climb.is_empty() {
            let gentle = if largest.is_none() { GENTLE_UNTIL } else { 0 };
            let rungs = ladder(least + LARGEST_SMALL, gentle, most);
            climb.extend(rungs.into_iter().map(|size| (size, None)));
        }
        let climb = (CLIMB_STARTS..).step_by(ROUNDS_A_RUNG).zip(climb).collect();
        Ok(Self { seed, least, most, shape, climb, is_described: false })
    }

    /// The largest size of a small round.
    pub fn small(&self) -> u32 {
        self.least + LARGEST_SMALL
    }

    pub fn recipe(&self, round: u64) -> Recipe {
        let mut rng = SeededRandom::new(self.seed, u64::MAX - round);
        let has_climbed = self.climb.range(round..).next().is_none();
        let is_modest = self.is_described && round > CLIMB_STARTS && round % MODEST_EVERY == 7;
        let (size, shape) = match self.climb.get(&round) {
            Some(rung) => rung.clone(),
            None if has_climbed && round.is_multiple_of(FULL_EVERY) => (self.most, None),
            None if has_climbed && round.is_multiple_of(MIDDLING_EVERY) => {
                (self.middling(&mut rng), None)
            }
            None if is_modest => (self.small() + rng.within(1..=16) as u32, None),
            _ => (self.least + u64::from(rng.pick(&SMALL)).min(round / 2) as u32, None),
        };
        Recipe {
            shape: self.shape.clone().or(shape),
            size: size.min(self.most),
            seed: self.seed.wrapping_add(round),
            description: None,
        }
    }

    /// The rounds in which a description's climb is at the full size.
    pub fn at_full_size(&self) -> impl Iterator<Item = u64> {
        let full =
            self.climb.iter().filter(|(_, (size, _))| self.is_described && *size == self.most);
        full.map(|(&round, _)| round)
    }

    /// An input for a fresh search while shrinking. Its seed is small, for a generator's `atoi`.
    pub fn fresh(&self, size: u32, rng: &mut SeededRandom) -> Recipe {
        Recipe {
            shape: self.shape.clone(),
            size,
            seed: u64::from(rng.word() >> 1),
            description: None,
        }
    }

    /// Each doubling of the size is as likely as the next.
    fn middling(&self, rng: &mut SeededRandom) -> u32 {
        let doublings = (self.most / self.small()).max(1).ilog2() as usize;
        let top = (self.most >> rng.within(0..=doublings)) as usize;
        (rng.within(top / 2..=top) as u32).max(self.least)
    }
}

fn described_climb(generator: &dyn Generator, most: u32) -> Climb {
    let rungs = DESCRIBED_RUNGS.into_iter().filter(|&size| size < most).map(|size| (size, None));
    let mut climb =
        Climb::from_iter((DESCRIBED_CLIMB_STARTS..).step_by(DESCRIBED_ROUNDS_A_RUNG).zip(rungs));
    let top = DESCRIBED_CLIMB_STARTS + (climb.len() * DESCRIBED_ROUNDS_A_RUNG) as u64;
    let mut shapes = generator.shapes();
    shapes.retain(|(name, _)| *name != "least");
    shapes.sort_by_key(|(name, _)| FIRST_SHAPES.iter().take_while(|first| *first != name).count());
    let full = shapes.into_iter().map(|(name, _)| (most, Some(name.to_owned())));
    climb.extend((top..).step_by(ROUNDS_A_SHAPE).zip(full));
    climb
}

/// Sizes above `from`: every one up to `gentle`, and then ever faster to `most`.
fn ladder(from: u32, gentle: u32, most: u32) -> Vec<u32> {
    let mut sizes: Vec<u32> = (from + 1..=gentle.min(most)).collect();
    let base = f64::from(from.max(gentle));
    let factor = (f64::from(most) / base).max(1.0).powf(1.0 / f64::from(STEEP_RUNGS));
    sizes.extend((1..STEEP_RUNGS).map(|rung| (base * factor.powf(rung.into())).round() as u32));
    sizes.push(most);
    sizes.dedup();
    sizes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::{self, ProblemChoice, Use};
    use crate::source::ProgramSpec;

    #[test]
    fn rounds_start_small_stay_mostly_small_and_soon_reach_the_full_size() {
        for (name, largest_size, full) in [
            (Some("mirror-room"), None, 1000),
            (None, None, 100),
            (None, Some(3), 3),
            (None, Some(!0), !0),
        ] {
            let generator = Some(ProgramSpec::at("gen.py")).filter(|_| name.is_none());
            let (name, purpose) = (name.map(str::to_owned), Use::PartsOnly);
            let choice = ProblemChoice { name, generator, purpose, ..ProblemChoice::default() };
            let problem = formats::load(&choice, &Default::default()).unwrap();
            let rounds = Rounds::new(problem.generator().unwrap(), 7, largest_size, None).unwrap();
            let sizes: Vec<u32> = (0..2000).map(|round| rounds.recipe(round).size).collect();
            assert_eq!(sizes[0], 1);
            assert!(sizes.iter().all(|size| (1..=full).contains(size)));
            assert!(sizes.iter().filter(|&&size| size <= rounds.small()).count() > 1800);
            assert!(sizes[..90].contains(&full) && sizes[1000..].contains(&full), "{full}");
        }
    }
}
