//! The limits that a candidate runs under.

use std::time::Duration;

use super::Session;
use crate::build::BuildPlan;
use crate::model::{Bytes, Limits};

/// Sanitizers slow a program and pad its memory by about this much.
const DEBUG_FACTOR: u32 = 3;

impl Session<'_> {
    /// A flag holds as it is. Else the problem's limit, or the default, gets the allowances.
    pub fn limits(&self, plan: &BuildPlan) -> Limits {
        let mut stated = self.problem.limits;
        stated.time = stated.time.or(self.derived_time.get().copied());
        let (flags, stated) = (self.options.limits, stated.or(self.config.defaults.limits()));
        let (mut cpu, mut memory) =
            (stated.time.unwrap_or_default(), stated.memory.unwrap_or_default());
        if let Some(language) = plan.language().filter(|_| !self.problem.same_limits_for_all) {
            (cpu, memory) = (language.allowed_time(cpu), language.allowed_memory(memory));
        }
        if plan.is_debug() {
            (cpu, memory) = (cpu * DEBUG_FACTOR, Bytes(memory.0 * u64::from(DEBUG_FACTOR)));
        }
        let cpu = flags.time.unwrap_or(cpu);
        // A stated wall limit below the CPU limit would take the allowance back.
        let wall = flags.wall.or(stated.wall.filter(|&wall| wall >= cpu));
        Limits {
            cpu,
            wall: wall.unwrap_or(cpu * 2 + Duration::from_secs(1)),
            memory: flags.memory.unwrap_or(memory),
            output: flags.output.or(stated.output).unwrap_or_default(),
        }
    }
}
