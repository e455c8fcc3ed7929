//! The seeded random numbers of the built-in generators.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Random choices that never change for a seed. Only ChaCha's raw words are fixed by a standard,
/// so all that is made from them is spelt out here.
pub struct SeededRandom(ChaCha8Rng);

impl SeededRandom {
    /// Each `stream` of a seed is independent of the others.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&stream.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.word()) * bound as u64) >> 32) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn weighted<'a, T>(&mut self, options: &'a [T], weight: impl Fn(&T) -> usize) -> &'a T {
        let mut ticket = self.below(options.iter().map(&weight).sum());
        let winner = options.iter().find(|option| {
            let wins = ticket < weight(option);
            ticket = ticket.saturating_sub(weight(option));
            wins
        });
        winner.unwrap_or(&options[0])
    }
}
