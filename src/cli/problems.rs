//! The command line of `problems`.

use anyhow::Result;

use super::Outcome;
use super::flags::ConfigFlag;
use crate::formats::{self, ProblemChoice, Use};

use crate::report::problems::{describe, list};
use crate::report::screen::Screen;

/// List the problems; with a name, print its statement, limits and shapes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradelight problems mirror-install")]
pub struct ProblemsArgs {
    /// The name of a problem or a homework, or the path of a package
    name: Option<String>,
    /// The same as NAME
    #[arg(short, long, conflicts_with = "name")]
    problem: Option<String>,
    #[command(flatten)]
    config: ConfigFlag,
}

impl ProblemsArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let config = self.config.load(None)?;
        screen.print(&match self.name.as_ref().or(self.problem.as_ref()) {
            None => list(&config),
            Some(name) => {
                let choice = ProblemChoice {
                    name: Some(name.clone()),
                    purpose: Use::PartsOnly,
                    ..ProblemChoice::default()
                };
                describe(&formats::load_homework(&choice, &config)?)
            }
        });
        Ok(Outcome::Passed)
    }
}
