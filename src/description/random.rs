//! SplitMix64. It is spelt out here because a seed must give the same input in every release.

#[derive(Clone)]
pub struct Random(u64);

#[inline]
pub fn scramble(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// `whole` times a fraction that is counted in 2^-64ths.
#[inline]
pub fn share(whole: u128, fraction: u64) -> u128 {
    let fraction = u128::from(fraction);
    (whole >> 64) * fraction + ((u128::from(whole as u64) * fraction) >> 64)
}

impl Random {
    pub fn new(seed: u64, stream: u64) -> Self {
        Self(scramble(scramble(seed).wrapping_add(stream)))
    }

    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scramble(self.0)
    }

    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        share(bound as u128, self.word()) as usize
    }

    pub fn up_to(&mut self, most: i128) -> i128 {
        share(most.max(0) as u128 + 1, self.word()) as i128
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|index| items.swap(index, self.below(index + 1)));
    }
}
