use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Outcome;
use super::flags::{LimitFlags, ProblemFlags, RunFlags, program, with_session};
use crate::blob::Blob;
use crate::problem::{self, Cases, Recipe, Request};
use crate::report::screen::Screen;
use crate::report::style::DIM;
use crate::text::{count, visible};

const MAX_COUNT: u64 = 1_000_000;

/// Print a valid input, or write cases with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradelight gen -p mirror-install --shape staircase --size 12 --seed 1
  gradelight gen -p mirror-room --count 20 --size 30 -o rooms")]
pub struct Args {
    /// The size of the input
    #[arg(long, value_name = "N", default_value_t = 10)]
    size: u32,
    #[command(flatten)]
    choice: ChoiceFlags,
    /// Write this many cases, from consecutive seeds
    #[arg(long, value_name = "N", requires = "output")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_COUNT))]
    count: Option<u64>,
    /// The folder to write cases in
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    tools: ToolFlags,
    #[command(flatten)]
    running: RunFlags,
}

#[derive(clap::Args)]
pub struct ChoiceFlags {
    /// The same seed gives the same inputs [default: a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// One of the shapes that `gradelight problems NAME` lists [default: the seed picks]
    #[arg(long, value_name = "NAME")]
    pub shape: Option<String>,
}

impl ChoiceFlags {
    /// A new one is short enough to type again.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub struct ToolFlags {
    /// Make inputs with this program, called as `PROGRAM SEED SIZE`
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
    /// Answer them with this program
    #[arg(long = "ref", value_name = "PROGRAM")]
    reference: Option<String>,
    /// This program reads an input, and exits with 0 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<String>,
}

impl ToolFlags {
    pub fn add_to(&self, request: Request) -> Result<Request> {
        Ok(Request {
            generator: program(self.generator.as_deref(), "--gen")?,
            reference: program(self.reference.as_deref(), "--ref")?,
            validator: program(self.validator.as_deref(), "--validator")?,
            cases: Cases::Unneeded,
            ..request
        })
    }
}

impl Args {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let config = self.problem.config.load(None)?;
        let problem = problem::load(&self.tools.add_to(self.problem.request())?, &config)?;
        let (shape, seed) = (self.choice.shape.clone(), self.choice.seed());
        let recipe = Recipe { shape, size: self.size, seed };
        let options = self.running.options(&LimitFlags::default());
        with_session(&config, &problem, options, &|event| screen.observe(event), |session| {
            let Some(folder) = &self.output else { return print(&session.generate(&recipe)?) };
            let cases = self.count.unwrap_or(1);
            session.write_cases(&recipe, cases, folder)?;
            let (cases, folder) = (count(cases as usize, "case"), folder.display().to_string());
            screen.end_progress();
            screen.print(&format!("wrote {cases} in {}\n", visible(folder)));
            Ok(())
        })?;
        if self.choice.seed.is_none() {
            screen.remark(&format!("{DIM}(--seed {seed}){DIM:#}\n"));
        }
        Ok(Outcome::Passed)
    }
}

/// Byte for byte, since it is meant for a file or another program.
pub fn print(text: &Blob) -> Result<()> {
    let mut out = io::stdout().lock();
    text.write_to(&mut out).and_then(|()| out.flush()).context("cannot write to standard output")
}
