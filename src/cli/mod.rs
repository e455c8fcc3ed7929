//! Flags in, exit code out.

mod bounds;
mod doctor;
mod flags;
mod generate;
mod grade;
mod headers;
mod init;
mod kit;
mod merge;
mod problems;
mod reports;
mod rerun;
mod results;
mod solve;
mod stress;
mod test;
mod verify;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::report::screen::Screen;
use crate::sandbox::{self, interrupt};

/// What a shell reports for a program that SIGPIPE ended.
const UNREAD: u8 = 141;

/// Judge, stress-test and grade programs on test cases, in a sandbox
#[derive(Parser)]
#[command(name = "gradelight", version, max_term_width = 100, arg_required_else_help = true)]
#[command(after_help = "\
Example:
  gradelight test solution.cpp -p mirror-install

Exit codes: 0 all passed, 1 the candidate failed, 2 could not judge, 130 interrupted")]
struct Cli {
    #[command(subcommand)]
    command: Action,
}

#[derive(Subcommand)]
enum Action {
    Test(Box<test::TestArgs>),
    Stress(Box<stress::StressArgs>),
    Solve(Box<solve::SolveArgs>),
    Gen(Box<generate::GenArgs>),
    Verify(Box<verify::VerifyArgs>),
    Grade(Box<grade::GradeArgs>),
    Merge(Box<merge::MergeArgs>),
    Kit(Box<kit::KitArgs>),
    Init(Box<init::InitArgs>),
    Problems(problems::ProblemsArgs),
    Doctor(doctor::DoctorArgs),
    /// Print shell completions
    #[command(after_help = "Example:\n  gradelight completions bash > gradelight.bash")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Passed = 0,
    Failed = 1,
    Unjudged = 2,
}

impl Action {
    fn run(&self, screen: &Screen) -> Result<Outcome> {
        match self {
            Self::Test(args) => args.run(screen),
            Self::Stress(args) => args.run(screen),
            Self::Solve(args) => args.run(screen),
            Self::Gen(args) => args.run(screen),
            Self::Verify(args) => args.run(screen),
            Self::Grade(args) => args.run(screen),
            Self::Merge(args) => args.run(screen),
            Self::Kit(args) => args.run(screen),
            Self::Init(args) => args.run(screen),
            Self::Problems(args) => args.run(screen),
            Self::Doctor(args) => args.run(screen),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "gradelight", &mut script);
                io::stdout().write_all(&script)?;
                Ok(Outcome::Passed)
            }
        }
    }

    fn reports(&self) -> Option<&reports::ReportFlags> {
        match self {
            Self::Test(args) => Some(&args.reports),
            Self::Stress(args) => Some(&args.reports),
            Self::Verify(args) => Some(&args.reports),
            Self::Grade(args) => Some(&args.reports),
            Self::Merge(args) => Some(&args.reports),
            _ => None,
        }
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    if let Some(code) = sandbox::serve_if_asked() {
        return code;
    }
    let command = Cli::parse().command;
    let screen = Screen::new(command.reports().is_some_and(reports::ReportFlags::takes_stdout));
    let ended = interrupt::install().map_err(Into::into).and_then(|()| command.run(&screen));
    screen.end_progress();
    ExitCode::from(match (ended, screen.failure()) {
        (_, Some(io::ErrorKind::BrokenPipe)) => UNREAD,
        (_, Some(kind)) => {
            screen.error(&format!("cannot write to standard output: {kind}"));
            Outcome::Unjudged as u8
        }
        _ if interrupt::check_signal().is_err() => {
            screen.remark(if watch::is_one_run() { "" } else { "interrupted\n" });
            interrupt::EXIT_CODE
        }
        (Ok(outcome), None) => outcome as u8,
        (Err(_), None) if sandbox::is_stdout_unread() => UNREAD,
        (Err(error), None) => {
            screen.error(&format!("{error:#}"));
            Outcome::Unjudged as u8
        }
    })
}
