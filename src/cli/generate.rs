//! The command line of `gen`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::Outcome;
use super::flags::{PartFlags, ProblemFlags, RecipeFlags, RunFlags};
use crate::blob::Blob;
use crate::commands::generate::write_cases;
use crate::formats::{self};
use crate::problem::Recipe;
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
pub struct GenArgs {
    /// The size of the input
    #[arg(long, value_name = "N", default_value_t = 10)]
    size: u32,
    #[command(flatten)]
    choice: RecipeFlags,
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
    tools: PartFlags,
    #[command(flatten)]
    running: RunFlags,
}

impl GenArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let config = self.problem.config.load(None)?;
        let problem = formats::load(&self.tools.add_to(self.problem.choice())?, &config)?;
        let (shape, seed) = (self.choice.shape.clone(), self.choice.seed());
        let recipe = Recipe { shape, size: self.size, seed };
        let runner = self.running.runner(&config, std::slice::from_ref(&problem), false, screen)?;
        if let Some(folder) = &self.output {
            let cases = self.count.unwrap_or(1);
            write_cases(&problem, &recipe, cases, folder, &runner)?;
            let (cases, folder) = (count(cases as usize, "case"), folder.display().to_string());
            screen.end_progress();
            screen.print(&format!("wrote {cases} in {}\n", visible(folder)));
        } else {
            print(&problem.generate(&recipe, &runner)?)?;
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
