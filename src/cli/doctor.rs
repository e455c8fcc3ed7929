//! The command line of `doctor`.

use anyhow::Result;

use super::Outcome;
use super::flags::{ConfigFlag, RunFlags};
use crate::commands;
use crate::report::{doctor, screen::Screen};

/// Show the languages found and what the sandbox enforces here, with a remedy for each gap
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradelight doctor")]
pub struct DoctorArgs {
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    running: RunFlags,
}

impl DoctorArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let config = self.config.load(None)?;
        let runner = self.running.runner(&config, &[], false, screen)?;
        let diagnosis = commands::doctor::run(&runner)?;
        screen.print(&doctor::page(&diagnosis));
        Ok(Outcome::Passed)
    }
}
