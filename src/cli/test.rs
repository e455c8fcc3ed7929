use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use unicode_width::UnicodeWidthStr;

use super::Outcome;
use super::flags::{
    CandidateFlags, CaseFlags, CheckFlags, LimitFlags, ProblemFlags, RunFlags, with_session,
};
use super::reports::{self, ReportFlags};
use crate::model::{Command, Event, Report, Verdict};
use crate::problem::{self, Problem, Request};
use crate::report::screen::Screen;
use crate::report::terminal;
use crate::session::{self, Options};

/// Later failures get their line only, or they would push the first off the screen.
const EXPLAINED_FAILURES: usize = 5;
const WIDEST_NAME: usize = 40;

/// Run a program on every case; print a verdict each, with a diff for a wrong answer
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradelight test solution.cpp -p mirror-install
  gradelight test -c 'python3 solution.py' -d tests -t 1 --json report.json")]
pub struct Args {
    #[command(flatten)]
    candidate: CandidateFlags,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Explain failures on hidden cases too, here and in --json and --html
    #[arg(long)]
    show_hidden: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    cases: CaseFlags,
    #[command(flatten)]
    check: CheckFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    running: RunFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

impl Args {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let report =
            self.reports.around(Command::Test, self.problem.problem.as_deref(), screen, || {
                self.judge(screen)
            })?;
        Ok(reports::outcome(&report, screen))
    }

    fn judge(&self, screen: &Screen) -> Result<Report> {
        let (spec, path) = (self.candidate.spec()?, self.candidate.candidate.clone());
        let config = self.problem.config.load(path.as_deref())?;
        let request = self.check.add_to(self.cases.add_to(self.problem.request()))?;
        let problem = problem::load(&Request { candidate: path, ..request }, &config)?;
        // Whoever runs a package holds its secret cases anyway.
        let conceals = !self.show_hidden && problem.package.is_none();
        let printer = Printer::new(screen, &problem, conceals);
        let options = Options { fail_fast: self.fail_fast, ..self.running.options(&self.limits) };
        let mut report =
            with_session(&config, &problem, options, &|event| printer.observe(event), |session| {
                session::test::run(session, &spec)
            })?;
        if conceals {
            report.conceal_hidden();
        }
        screen.end_progress();
        for submission in &report.submissions {
            if submission.message.is_some() && submission.passed() == 0 {
                screen.print(&terminal::rejection(submission));
            } else {
                let gap = if printer.after_gap.load(Relaxed) { "" } else { "\n" };
                screen.print(&format!("{gap}{}", terminal::summary(submission)));
            }
        }
        Ok(report)
    }
}

struct Printer<'a> {
    screen: &'a Screen,
    problem: &'a Problem,
    conceals: bool,
    name_width: usize,
    explained: AtomicUsize,
    after_gap: AtomicBool,
}

impl<'a> Printer<'a> {
    fn new(screen: &'a Screen, problem: &'a Problem, conceals: bool) -> Self {
        let widths = problem.cases.iter().map(|case| case.name.width());
        let name_width = widths.filter(|&width| width <= WIDEST_NAME).max().unwrap_or_default();
        Self {
            screen,
            problem,
            conceals,
            name_width,
            explained: AtomicUsize::new(0),
            after_gap: AtomicBool::new(false),
        }
    }

    fn observe(&self, event: Event<'_>) {
        match event {
            Event::Started { submission, sandbox, limits } => {
                self.screen.print(&terminal::heading(
                    &self.problem.name,
                    submission,
                    sandbox,
                    limits,
                ));
            }
            Event::Case { result, .. } if self.conceals && result.hidden => {
                let mut result = result.clone();
                result.conceal();
                self.after_gap.store(false, Relaxed);
                self.screen.print(&terminal::case_line(&result, self.name_width));
            }
            Event::Case { result, info } => {
                let mut text = terminal::case_line(result, self.name_width);
                let has_story = result.verdict.is_failure()
                    && (result.verdict != Verdict::JudgeError || result.detail.is_some());
                let explains =
                    has_story && self.explained.fetch_add(1, Relaxed) < EXPLAINED_FAILURES;
                if explains {
                    text += &terminal::failure(
                        result,
                        info,
                        &repeat(std::env::args_os(), &result.name),
                    );
                }
                self.after_gap.store(explains, Relaxed);
                self.screen.print(&text);
            }
            other => self.screen.observe(other),
        }
    }
}

/// This command line, for one case, and without the reports that it would overwrite.
fn repeat(mut args: impl Iterator<Item = OsString>, case: &str) -> String {
    const DROPPED: [&str; 5] = ["--case", "--json", "--junit", "--html", "--gradescope"];
    let mut words: Vec<String> = Vec::new();
    while let Some(word) = args.next().map(|word| word.to_string_lossy().into_owned()) {
        if DROPPED.contains(&word.as_str()) {
            args.next();
        } else if !word.split_once('=').is_some_and(|(flag, _)| DROPPED.contains(&flag)) {
            words.push(word);
        }
    }
    let selection = if case.starts_with('-') {
        vec![format!("--case={case}")]
    } else {
        vec!["--case".to_owned(), case.to_owned()]
    };
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, selection);
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
}
