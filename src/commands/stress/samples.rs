//! Checking a description against the cases at hand, so that a slip in it is reported as that.

use anyhow::{Result, bail};

use crate::description::{Description, LARGEST_INPUT};
use crate::problem::{Data, Problem};
use crate::run::Runner;

/// A slip shows long before this many cases.
const MOST_CHECKED: usize = 200;

pub fn check(problem: &Problem, runner: &Runner<'_>) -> Result<()> {
    let Some(description) = &problem.description else { return Ok(()) };
    let stored = problem.cases.iter().filter(|case| !matches!(case.input, Data::Generated(_)));
    let checked = runner.workers.map(stored.take(MOST_CHECKED), |case| {
        let input = problem.input(case, runner)?;
        if input.is_empty() || input.len() > LARGEST_INPUT as u64 {
            return Ok(());
        }
        let Some(why) = misfit(description, &input.bytes()?) else { return Ok(()) };
        bail!(
            "the description does not fit {}: {why}\ncorrect the description, or that case; to keep inputs small, use --size",
            case.place()
        )
    });
    checked.map(drop)
}

/// A sample that was pasted with stray spaces says nothing against the description.
fn misfit(description: &Description, input: &[u8]) -> Option<String> {
    description.validate(input).err()?;
    let text = String::from_utf8_lossy(input);
    let tidy = |line: &str| Vec::from_iter(line.split_whitespace()).join(" ") + "\n";
    let tidied = String::from_iter(text.trim_end().lines().map(tidy));
    description.validate(tidied.as_bytes()).err().map(|why| why.to_string())
}
