//! The command line of `solve`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Outcome;
use super::flags::{ProblemFlags, RunFlags};
use super::generate::print;
use super::headers::HeaderFlags;
use crate::blob::{Blob, Spool};
use crate::formats::{self, Use};
use crate::model::Bytes;

use crate::report::beam;
use crate::report::screen::Screen;

const MAX_INPUT: Bytes = Bytes::mib(256);

/// Print the reference answer for an input
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradelight solve -p mirror-room rooms.txt
  gradelight gen -p mirror-install | gradelight solve -p mirror-install --explain")]
pub struct SolveArgs {
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Also draw the beam, for a built-in problem
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    headers: HeaderFlags,
    #[command(flatten)]
    running: RunFlags,
}

impl SolveArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let config = self.headers.add_to(self.problem.config.load(None)?)?;
        let problem = formats::load(&self.problem.choice(Use::PartsOnly), &config)?;
        let name = &problem.name;
        ensure!(problem.rules.needs_answer(), "{name} is interactive, so an input has no answer");
        let solver = problem.solver.as_deref();
        let solver = solver.with_context(|| {
            format!("{name} has no reference solution; name one in config.toml")
        })?;
        let can_draw = problem.auditor.is_some();
        ensure!(
            can_draw || !self.explain,
            "--explain draws the built-in problems only, not {name}"
        );
        let file = self.file.as_deref().filter(|&file| file != "-");
        let place = file.map_or("standard input".to_owned(), |file| file.display().to_string());
        let input = read(file).and_then(|raw| Ok(problem.as_given(raw, &problem.rules)?));
        let input = input.with_context(|| format!("cannot read {place}"))?;
        let runner = self.running.runner(&config, std::slice::from_ref(&problem), false, screen)?;
        if let Some(fault) = problem.objection(&input, &problem.rules, Some(solver), &runner)? {
            bail!("{place} is invalid: {fault}");
        }
        print(&solver.solve(&input, &problem.rules.run, &place, &runner)?)?;
        if self.explain {
            for one in problem.draw(&input.bytes()?) {
                screen.print(&format!("\n{}", beam::draw(&one)));
            }
        }
        Ok(Outcome::Passed)
    }
}

/// As a stream, since a file may be a pipe.
fn read(file: Option<&Path>) -> Result<Blob> {
    let source: Box<dyn Read> = match file {
        Some(file) => Box::new(File::open(file)?),
        None => Box::new(io::stdin()),
    };
    let mut spool = Spool::default();
    let length = io::copy(&mut source.take(MAX_INPUT.0 + 1), &mut spool)?;
    ensure!(length <= MAX_INPUT.0, "it is larger than {MAX_INPUT}, the limit");
    Ok(spool.finish())
}
