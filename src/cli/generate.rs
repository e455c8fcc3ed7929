//! The command line of `gen`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Outcome;
use super::flags::{PartFlags, ProblemFlags, RecipeFlags, RunFlags};
use super::headers::HeaderFlags;
use crate::blob::Blob;
use crate::commands::generate::{valid_input, write_cases, write_suite};
use crate::formats::{self, Use};
use crate::problem::Recipe;
use crate::report::screen::Screen;
use crate::report::style::DIM;
use crate::text::{count, visible};

const DEFAULT_SIZE: u32 = 10;
const MAX_COUNT: u64 = 1_000_000;

/// Print a valid input, or write cases with their answers
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradelight gen -p mirror-install --shape staircase --size 12 --seed 1
  gradelight gen -p mirror-room --count 20 --size 30 -o rooms
  gradelight gen --input 'N:1..2e5; A[N]:1..1e9' --ref right.cpp --count 20 -o cases")]
pub struct GenArgs {
    /// The size of the input [default: 10; for a suite, up to the full size]
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    #[command(flatten)]
    choice: RecipeFlags,
    /// Write this many cases: a description's suite, or else those of consecutive seeds
    #[arg(long, value_name = "N", requires = "output")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_COUNT))]
    count: Option<u64>,
    /// The folder to write cases in
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    tools: PartFlags,
    #[command(flatten)]
    headers: HeaderFlags,
    #[command(flatten)]
    running: RunFlags,
}

impl GenArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let config = self.headers.add_to(self.problem.config.load(None)?)?;
        let choice = self.tools.add_to(self.problem.choice(Use::PartsOnly))?;
        let problem = formats::load(&choice, &config)?;
        let (shape, seed) = (self.choice.shape.clone(), self.choice.seed());
        let suite =
            problem.generating_description().filter(|_| self.count.is_some() && shape.is_none());
        let size = self.size.unwrap_or(suite.map_or(DEFAULT_SIZE, |one| *one.sizes().end()));
        let recipe = Recipe { shape, size, seed, description: None };
        let runner = self.running.runner(&config, std::slice::from_ref(&problem), false, screen)?;
        if let Some(folder) = &self.output {
            let mut cases = self.count.unwrap_or(1);
            match suite {
                Some(one) => cases = write_suite(&problem, one, &recipe, cases, folder, &runner)?,
                None => write_cases(&problem, &recipe, cases, folder, &runner)?,
            }
            let (cases, folder) = (count(cases as usize, "case"), folder.display().to_string());
            screen.end_progress();
            screen.print(&format!("wrote {cases} in {}\n", visible(folder)));
        } else {
            print(&valid_input(&problem, &recipe, &runner)?.1)?;
        }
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
