//! A reference solution is often a brute force, so the sizes stop rising once it slows down.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

/// Making an input and its answer is slow if it takes this long on top of thrice the quickest.
const SLOW: Duration = Duration::from_millis(500);

pub struct Pace {
    /// Sizes up to this are always tried.
    sure: u32,
    quickest_us: AtomicU64,
    first_slow: AtomicU32,
    skipped: AtomicU64,
}

impl Pace {
    pub fn new(sure: u32) -> Self {
        let (quickest_us, first_slow) = (AtomicU64::new(u64::MAX), AtomicU32::new(u32::MAX));
        Self { sure, quickest_us, first_slow, skipped: AtomicU64::new(0) }
    }

    /// Calls `make`, unless a size as small as this has proved slow.
    pub fn make<T>(&self, size: u32, make: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        if self.slow_size().is_some_and(|slow| size >= slow) {
            self.skipped.fetch_add(1, Relaxed);
            return Ok(None);
        }
        let started = Instant::now();
        let made = make().map(Some);
        let taken = started.elapsed();
        let quickest = self.quickest_us.fetch_min(taken.as_micros() as u64, Relaxed);
        if size <= self.sure {
            return made;
        }
        if taken > SLOW + 3 * Duration::from_micros(quickest) {
            self.first_slow.fetch_min(size, Relaxed);
        }
        made.map_err(|error| anyhow!("{error:#}\nif size {size} is too large, set a lower --size"))
    }

    pub fn slow_size(&self) -> Option<u32> {
        Some(self.first_slow.load(Relaxed)).filter(|&size| size != u32::MAX)
    }

    pub fn skipped(&self) -> u64 {
        self.skipped.load(Relaxed)
    }
}
