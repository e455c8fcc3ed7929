//! The command line of `test`.

use anyhow::Result;

use super::bounds::BoundFlags;
use super::flags::{CandidateFlags, JudgingFlags, LanguageFlag};
use super::reports::{self, ReportFlags};
use super::{Outcome, rerun, watch};
use crate::formats::{self, ProblemChoice, Use};
use crate::model::{CommandName, Report};

use crate::commands::{self, watch::Inputs};
use crate::report::live::Printer;
use crate::report::screen::Screen;
use crate::sandbox::HeadStart;

/// Run a program on every case; print a verdict each, with a diff for a wrong answer
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradelight test solution.cpp -p mirror-install
  gradelight test -c 'python3 solution.py' -d tests -t 1 --json report.json")]
pub struct TestArgs {
    #[command(flatten)]
    candidate: CandidateFlags,
    #[command(flatten)]
    language: LanguageFlag,
    /// Stop each problem at its first failure
    #[arg(long)]
    fail_fast: bool,
    /// Explain failures on hidden cases too, here and in --json and --html
    #[arg(long)]
    show_hidden: bool,
    /// Show what every case wrote to standard error, even one that passed
    #[arg(long)]
    show_stderr: bool,
    /// Run again whenever the candidate or a case changes, until Ctrl-C
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    bounds: BoundFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

impl TestArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        if self.watch && !watch::is_one_run() {
            // No edit mends a mistake on the command line.
            self.candidate.spec()?;
            return watch::run(&|| self.inputs(), screen);
        }
        let report = self.reports.around(
            CommandName::Test,
            self.judging.problem.name.as_deref(),
            screen,
            || self.judge(screen),
        )?;
        Ok(reports::outcome(&report, screen))
    }

    fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::apart_from(self.reports.paths());
        self.judging.problem.config.files().for_each(|file| inputs.add_file(&file));
        self.candidate.candidate.iter().for_each(|path| inputs.add_file(path));
        if let Err(error) = self.add_inputs(&mut inputs) {
            inputs.add_fault(format!("{error:#}"));
        }
        inputs
    }

    fn add_inputs(&self, inputs: &mut Inputs) -> Result<()> {
        // A candidate that is gone for a moment is no fault of the problem's.
        let (spec, path) = (self.candidate.spec().ok(), self.candidate.candidate.clone());
        let choice = ProblemChoice { candidate: path, ..self.judging.choice(Use::Testing)? };
        choice.folder.iter().for_each(|folder| inputs.add_place(folder));
        choice.name.iter().for_each(|package| inputs.add_file(package.as_ref()));
        let config = self.judging.config(choice.candidate.as_deref())?;
        let spec = spec.map(|spec| self.language.add_to(spec, &config)).transpose()?;
        spec.inspect(|spec| inputs.add_program(spec, &config));
        inputs.add_headers(&config);
        for table in config.problems.values() {
            let folders = table.cases.iter().chain(&table.provide);
            folders.for_each(|folder| inputs.add_place(&config.base.join(folder)));
        }
        let homework = formats::load_homework(&choice, &config)?;
        homework.problems.iter().for_each(|problem| inputs.add_problem(problem, &config));
        Ok(())
    }

    fn judge(&self, screen: &Screen) -> Result<Report> {
        self.bounds.start_clock();
        let _head_start = HeadStart::new(self.judging.running.level());
        let (spec, path) = (self.candidate.spec()?, self.candidate.candidate.clone());
        let config = self.judging.config(path.as_deref())?;
        let spec = self.language.add_to(spec, &config)?;
        let choice = self.bounds.add_to(self.judging.choice(Use::Testing)?);
        let choice = ProblemChoice { candidate: path, ..choice };
        let mut homework = formats::load_homework(&choice, &config)?;

        let conceals = !self.show_hidden && !homework.problems.iter().all(|it| it.shows_hidden);
        let mut printer = Printer::new(screen, &homework, conceals, rerun::one_case);
        printer.shows_stderr = self.show_stderr;
        let mut runner = self.judging.runner(&config, &homework.problems, &printer)?;
        runner.options.shows_stderr = self.show_stderr;
        formats::add_homework_tests(&mut homework, &choice, &config, false, &runner)?;
        printer.align(&homework);
        let mut report = commands::test::run(&homework, &spec, self.fail_fast, &runner)?;
        self.judging.headers.warn_if_unused(&runner);
        if conceals {
            report.conceal_hidden();
        }
        report.submissions.iter().for_each(|submission| printer.add_up(submission));
        Ok(report)
    }
}
