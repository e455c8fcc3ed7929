use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Outcome;
use super::flags::{LimitFlags, ProblemFlags, RunFlags, with_session};
use super::generate::print;
use crate::blob::{Blob, Spool};
use crate::formats::{self, Cases, Request};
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
    running: RunFlags,
}

impl SolveArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let config = self.problem.config.load(None)?;
        let request = Request { cases: Cases::Unneeded, ..self.problem.request() };
        let problem = formats::load(&request, &config)?;
        let name = &problem.name;
        ensure!(problem.interactor.is_none(), "{name} is interactive, so an input has no answer");
        ensure!(
            problem.builtin.is_some() || problem.reference.is_some(),
            "{name} has no reference solution; name one in config.toml"
        );
        ensure!(
            problem.builtin.is_some() || !self.explain,
            "--explain draws the built-in problems only, not {name}"
        );
        let file = self.file.as_deref().filter(|&file| file != "-");
        let place = file.map_or("standard input".to_owned(), |file| file.display().to_string());
        let raw = read(file).with_context(|| format!("cannot read {place}"))?;
        let raw = match problem.encoding {
            Some(_) => {
                raw.decoded(problem.encoding).with_context(|| format!("cannot read {place}"))?
            }
            None => raw,
        };
        let input = if problem.comparison.keeps_cases_raw() { raw } else { raw.cleaned()? };
        let options = self.running.options(&LimitFlags::default());
        with_session(&config, &problem, options, &|event| screen.observe(event), |session| {
            if !problem.validators.is_empty()
                && let Some(fault) = session.fault_in(&input)?
            {
                bail!("{place} is invalid: {fault}");
            }
            print(&session.judge.solve(&input, &place)?)
        })?;
        if let Some(builtin) = problem.builtin.filter(|_| self.explain) {
            for one in builtin.beams(&input.cleaned()?.bytes()?)? {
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
