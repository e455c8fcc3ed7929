//! The limits that a candidate runs under.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;

use super::case::Case;
use crate::build::BuildPlan;
use crate::config::LimitSettings;
use crate::model::{Bytes, Limits};

/// Sanitizers slow a program and pad its memory by about this much.
const DEBUG_FACTOR: u32 = 3;
/// The headroom that a contest's own limit must still leave on this machine.
const LEAST_HEADROOM: f64 = 1.5;

#[derive(Default)]
pub struct LimitRule {
    /// What the flags set, which holds as it is.
    pub fixed: LimitSettings,
    /// The problem's own limits, or else the defaults.
    pub stated: LimitSettings,
    /// Whether a slow language gets its allowance on top of the stated limits.
    pub has_allowance: bool,
    /// After so many `TLE`s of one program, its other cases are skipped.
    pub max_timeouts: Option<NonZeroUsize>,
    pub timing: Timing,
    /// The cases that the problem's solutions are timed on, where the time limit follows from that.
    pub timed_cases: Vec<Case>,
    /// The time limit that followed from that timing.
    pub derived_time: OnceLock<Duration>,
}

impl LimitRule {
    /// A warning if this machine gives programs less stack than the memory limit.
    pub fn stack_gap(&self) -> Option<String> {
        crate::sandbox::stack_gap(self.fixed.memory.or(self.stated.memory)?)
    }

    pub fn of(&self, plan: &BuildPlan) -> Limits {
        self.of_case(plan, LimitSettings::default())
    }

    /// The limits on a case that states `own` in place of the problem's.
    pub fn of_case(&self, plan: &BuildPlan, own: LimitSettings) -> Limits {
        let (fixed, stated) = (self.fixed, own.or(self.stated));
        let derived = self.derived_time.get().copied();
        let mut cpu = own.time.or(derived).or(stated.time).unwrap_or_default();
        let mut memory = stated.memory.unwrap_or_default();
        if let Some(language) = plan.language().filter(|_| self.has_allowance) {
            (cpu, memory) = (language.allowed_time(cpu), language.allowed_memory(memory));
        }
        if plan.is_debug() {
            (cpu, memory) = (cpu * DEBUG_FACTOR, Bytes(memory.0 * u64::from(DEBUG_FACTOR)));
        }
        let cpu = fixed.time.unwrap_or(cpu);
        // A stated wall limit below the CPU limit would take the allowance back.
        let wall = fixed.wall.or(stated.wall.filter(|&wall| wall >= cpu));
        Limits {
            cpu,
            wall: wall.unwrap_or(cpu * 2 + Duration::from_secs(1)),
            memory: fixed.memory.unwrap_or(memory),
            output: fixed.output.or(stated.output).unwrap_or_default(),
        }
    }
}

/// The limits for a case whose group asks for the build of `--debug`.
pub fn with_sanitizers(limits: Limits) -> Limits {
    let (cpu, wall) = (limits.cpu * DEBUG_FACTOR, limits.wall * DEBUG_FACTOR);
    Limits { cpu, wall, memory: Bytes(limits.memory.0 * u64::from(DEBUG_FACTOR)), ..limits }
}

/// How the time limit must stand to the times of the problem's solutions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Timing {
    /// The limit is at least this many times the slowest run that must be in time.
    pub headroom: f64,
    /// A solution that must be too slow should need this many times the limit.
    pub margin: f64,
    /// The limit is a multiple of this.
    pub resolution: Duration,
    /// The limit that a contest used, on its own machines and interpreters.
    pub contest: Option<Duration>,
}

impl Default for Timing {
    fn default() -> Self {
        Self { headroom: 2.0, margin: 1.5, resolution: Duration::from_secs(1), contest: None }
    }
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
