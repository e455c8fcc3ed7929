//! How a package's time limit follows from the times of its submissions.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// The limit is at least this many times the slowest run that must be in time.
    pub headroom: f64,
    /// A submission that must be too slow should need this many times the limit.
    pub margin: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
}

impl Timing {
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps =
            slowest.mul_f64(self.headroom).as_micros().div_ceil(self.resolution.as_micros());
        self.resolution.saturating_mul(u32::try_from(steps).unwrap_or(u32::MAX).max(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_the_least_multiple_with_enough_headroom() {
        let ms = Duration::from_millis;
        for (slowest, headroom, resolution, limit) in [
            (0, 5.0, 1000, 1000),
            (200, 5.0, 1000, 1000),
            (250, 5.0, 1000, 2000),
            (1000, 2.8, 1000, 3000),
            (150, 2.0, 100, 300),
            (151, 2.0, 100, 400),
        ] {
            let timing = Timing { headroom, margin: 2.0, resolution: ms(resolution) };
            assert_eq!(timing.limit_for(ms(slowest)), ms(limit));
        }
    }
}
