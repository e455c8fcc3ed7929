//! The command line of `test`.

use anyhow::Result;

use super::bounds::BoundFlags;
use super::flags::{CandidateFlags, JudgingFlags};
use super::reports::{self, ReportFlags};
use super::{Outcome, rerun};
use crate::formats::{self, ProblemChoice, Use};
use crate::model::{CommandName, Report};

use crate::commands;
use crate::report::live::Printer;
use crate::report::screen::Screen;

/// Run a program on every case; print a verdict each, with a diff for a wrong answer
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradelight test solution.cpp -p mirror-install
  gradelight test -c 'python3 solution.py' -d tests -t 1 --json report.json")]
pub struct TestArgs {
    #[command(flatten)]
    candidate: CandidateFlags,
    /// Stop each problem at its first failure
    #[arg(long)]
    fail_fast: bool,
    /// Explain failures on hidden cases too, here and in --json and --html
    #[arg(long)]
    show_hidden: bool,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    bounds: BoundFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

impl TestArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let report = self.reports.around(
            CommandName::Test,
            self.judging.problem.name.as_deref(),
            screen,
            || self.judge(screen),
        )?;
        Ok(reports::outcome(&report, screen))
    }

    fn judge(&self, screen: &Screen) -> Result<Report> {
        self.bounds.start_clock();
        let (spec, path) = (self.candidate.spec()?, self.candidate.candidate.clone());
        let config = self.judging.problem.config.load(path.as_deref())?;
        let choice = self.bounds.add_to(self.judging.choice(Use::Testing)?);
        let choice = ProblemChoice { candidate: path, ..choice };
        let mut homework = formats::load_homework(&choice, &config)?;

        let conceals = !self.show_hidden && !homework.problems.iter().all(|it| it.shows_hidden);
        let printer = Printer::new(screen, &homework, conceals, rerun::one_case);
        let runner = self.judging.runner(&config, &homework.problems, &printer)?;
        formats::add_homework_tests(&mut homework, &choice, &config, false, &runner)?;
        printer.align(&homework);
        let mut report = commands::test::run(&homework, &spec, self.fail_fast, &runner)?;
        if conceals {
            report.conceal_hidden();
        }
        report.submissions.iter().for_each(|submission| printer.add_up(submission));
        Ok(report)
    }
}
