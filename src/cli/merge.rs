//! The command line of `merge`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Outcome;
use super::reports::ReportFlags;
use super::results::{self, Results};
use crate::commands::merge::{adjust, merge};
use crate::files;
use crate::model::CommandName;
use crate::report::screen::Screen;

/// Join the shards of one `grade` run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradelight merge shard-1 shard-2 -o results")]
pub struct MergeArgs {
    /// The -o folder of each `grade --shard`
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the gradebook, the feedback and the page
    #[arg(short, long, value_name = "DIR", alias = "out")]
    output: PathBuf,
    /// A sheet of marks, excuses and comments, in place of the one that the shards were given
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    #[command(flatten)]
    pub reports: ReportFlags,
}

impl MergeArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let report = self.reports.around(CommandName::Grade, None, screen, || {
            let is_taken = self.shards.iter().any(|shard| files::is_same(shard, &self.output));
            ensure!(!is_taken, "-o is one of the shards; name another folder");
            let (mut gradebook, mut warnings) = merge(&self.shards)?;
            if let Some(file) = &self.adjust {
                warnings.extend(adjust(&mut gradebook, file)?);
            }
            warnings.iter().for_each(|warning| screen.warn(warning));
            Results::open(&self.output)?.publish(&gradebook, &self.shards, screen)?;
            Ok(gradebook.report)
        })?;
        Ok(results::outcome(&report, screen))
    }
}
