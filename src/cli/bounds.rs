//! The flags that bound how long `test` and `grade` take.

use std::num::NonZeroUsize;
use std::time::Duration;

use crate::formats::ProblemChoice;
use crate::sandbox::interrupt;

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct BoundFlags {
    /// After a program's Nth TLE on a problem, skip its other cases; they earn nothing
    #[arg(long, value_name = "N")]
    max_timeouts: Option<NonZeroUsize>,
    /// Stop after this long, such as 8m, and report what was judged; the exit code is then not 0
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    deadline: Option<Duration>,
}

impl BoundFlags {
    pub fn start_clock(&self) {
        self.deadline.into_iter().for_each(interrupt::set_deadline);
    }

    pub fn add_to(&self, choice: ProblemChoice) -> ProblemChoice {
        ProblemChoice { max_timeouts: self.max_timeouts, ..choice }
    }
}

/// A bare number is in seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let parsed = seconds.or_else(|| humantime::parse_duration(text).ok());
    parsed.ok_or_else(|| "expected a duration such as 30s, 5m or 1h".to_owned())
}
