use std::path::PathBuf;

use serde::Deserialize;

use super::{LimitSettings, Megabytes, Seconds};

/// A `[problems.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemTable {
    /// `cases/NAME` by default.
    pub cases: Option<PathBuf>,
    time: Option<Seconds>,
    wall_time: Option<Seconds>,
    memory: Option<Megabytes>,
    output_limit: Option<Megabytes>,
}

impl ProblemTable {
    pub fn limits(&self) -> LimitSettings {
        LimitSettings::new(self.time, self.wall_time, self.memory, self.output_limit)
    }
}
