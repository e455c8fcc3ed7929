//! How a package's time limit follows from the times of its submissions.

use std::time::Duration;

use serde::Serialize;

/// The headroom that a contest's own limit must still leave on this machine.
const LEAST_HEADROOM: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Timing {
    /// The limit is at least this many times the slowest run that must be in time.
    pub headroom: f64,
    /// A submission that must be too slow should need this many times the limit.
    pub margin: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
    /// The limit that the contest used, on its own machines and interpreters.
    pub contest: Option<Duration>,
}

impl Timing {
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let needed = slowest.mul_f64(self.contest.map_or(self.headroom, |_| LEAST_HEADROOM));
        if let Some(enough) = self.contest.filter(|&contest| contest >= needed) {
            return enough;
        }
        let steps = needed.as_micros().div_ceil(self.resolution.as_micros());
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
            let timing =
                Timing { headroom, margin: 2.0, resolution: ms(resolution), contest: None };
            assert_eq!(timing.limit_for(ms(slowest)), ms(limit));
        }
    }

    #[test]
    fn a_contests_limit_holds_until_this_machine_is_too_slow_for_it() {
        let ms = Duration::from_millis;
        let timing =
            Timing { headroom: 5.0, margin: 2.0, resolution: ms(1000), contest: Some(ms(1500)) };
        assert_eq!(
            [1, 1000, 1400].map(|slowest| timing.limit_for(ms(slowest))),
            [1500, 1500, 3000].map(ms)
        );
    }
}
