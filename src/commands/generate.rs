//! `gen -o`: making inputs, answering them, and writing them as cases.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, ensure};

use super::distinct::{DistinctInputs, warn_if_few};
use crate::formats::folder::save_case;
use crate::model::Event;
use crate::problem::{Problem, Recipe};
use crate::run::Runner;

/// Writes the cases of `count` seeds from `first`'s on, each named for its seed.
pub fn write_cases(
    problem: &Problem,
    first: &Recipe,
    count: u64,
    folder: &Path,
    runner: &Runner<'_>,
) -> Result<()> {
    let (done, distinct) = (AtomicU64::new(0), DistinctInputs::default());
    let write = |index: u64| {
        let recipe = Recipe { seed: first.seed.wrapping_add(index), ..first.clone() };
        let case =
            problem.answered(problem.generate(&recipe, runner)?, &recipe.to_string(), runner)?;
        distinct.add(&case.input)?;
        let folder = folder.join(format!("seed-{}", recipe.seed));
        ensure!(
            save_case(&case, &folder)?,
            "{} already holds another case; remove it, or choose another --seed or folder",
            folder.display()
        );
        runner.tell(Event::Progress { done: done.fetch_add(1, Relaxed) + 1, total: count });
        Ok(())
    };
    // A fault in a program shows once, and before the other workers have written anything.
    write(0)?;
    runner.workers.map(1..count, write)?;
    warn_if_few(distinct.count(), count).inspect(|few| runner.warn(few));
    Ok(())
}
