//! The command line of `stress`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::bounds::duration;
use super::flags::{
    CandidateFlags, CheckFlags, LanguageFlag, LimitFlags, PartFlags, ProblemFlags, RecipeFlags,
    RunFlags,
};
use super::headers::HeaderFlags;
use super::reports::{self, ReportFlags};
use super::{Outcome, rerun};
use crate::formats::{self, ProblemChoice, Use};
use crate::model::{CommandName, Report};

use crate::commands::stress::{self, DEFAULT_SHRINK_TIME, SearchSettings};
use crate::report::screen::Screen;
use crate::report::{counterexample, terminal};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const MAX_RUNS: u64 = 1_000_000_000;
const MAX_SIZE: i64 = 1_000_000_000;

/// Search for an input that a program gets wrong, shrink it, show it, and keep it as a case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradelight stress solution.cpp -p mirror-install
  gradelight stress fast.cpp --ref slow.py --input 'N:2..2e5; N-1 times u,v:1..N tree'
  gradelight stress fast.cpp --gen gen.py --ref slow.py --validator valid.py --time 1m")]
pub struct StressArgs {
    #[command(flatten)]
    candidate: CandidateFlags,
    #[command(flatten)]
    language: LanguageFlag,
    /// Give up after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_RUNS))]
    runs: Option<u64>,
    /// Give up after this long, as in 30s or 5m [default: 10s, without --runs]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    time: Option<Duration>,
    /// Stop shrinking after this long [default: 10s]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    shrink_time: Option<Duration>,
    /// The largest size to try [default: the full size, or 100 for a --gen]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_SIZE))]
    size: Option<u32>,
    #[command(flatten)]
    choice: RecipeFlags,
    /// The folder to keep the find in [default: cases/PROBLEM/found]
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    tools: PartFlags,
    #[command(flatten)]
    check: CheckFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    headers: HeaderFlags,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

impl StressArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let problem = self.problem.name.as_deref();
        let report =
            self.reports.around(CommandName::Stress, problem, screen, || self.hunt(screen))?;
        Ok(reports::outcome(&report, screen))
    }

    fn hunt(&self, screen: &Screen) -> Result<Report> {
        let (spec, path) = (self.candidate.spec()?, self.candidate.candidate.clone());
        let config = self.headers.add_to(self.problem.config.load(path.as_deref())?)?;
        let spec = self.language.add_to(spec, &config)?;
        let choice = self.tools.add_to(self.check.add_to(self.problem.choice(Use::PartsOnly))?)?;
        let choice = ProblemChoice { candidate: path, limits: self.limits.settings(), ..choice };
        let problems = [formats::load(&choice, &config)?];
        let runner = self.running.runner(&config, &problems, self.limits.debug, screen)?;
        let [problem] = problems;
        let (mut report, find) = stress::run(&problem, &spec, &self.goal(), &runner)?;
        screen.end_progress();
        self.headers.warn_if_unused(&runner);
        let submission = &mut report.submissions[0];
        match (&submission.search, find) {
            (None, _) => screen.print(&terminal::rejection(submission)),
            (Some(search), None) => screen.print(&counterexample::none_found(search)),
            (Some(search), Some(mut find)) => {
                let usual = problem.folder_for_new_cases().join("found");
                let saved = find.save(self.save.as_deref().unwrap_or(&usual));
                let joins_cases = self.save.is_none() && problem.cases_folder.is_some();
                let retest = saved.as_deref().ok().map(|case| rerun::saved_case(case, joins_cases));
                // Even a find that cannot be saved is worth showing.
                screen.print(&counterexample::found(
                    search,
                    &find.counterexample,
                    retest.as_deref(),
                ));
                saved?;
                submission.counterexample = Some(find.counterexample);
            }
        }
        Ok(report)
    }

    fn goal(&self) -> SearchSettings {
        SearchSettings {
            seed: self.choice.seed(),
            runs: self.runs,
            time: self.time.or(self.runs.is_none().then_some(DEFAULT_TIME)),
            largest_size: self.size,
            shape: self.choice.shape.clone(),
            shrink_time: self.shrink_time.unwrap_or(DEFAULT_SHRINK_TIME),
            stand_in: None,
        }
    }
}
