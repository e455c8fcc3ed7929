//! A `[problems.NAME]` table, which makes a problem or adjusts a built-in one.

use std::path::Path;

use anyhow::Result;

use super::Problem;
use crate::config::ProblemTable;

/// Everything but the cases. Paths in the table are relative to `base`.
pub fn apply(table: &ProblemTable, _base: &Path, problem: &mut Problem) -> Result<()> {
    problem.limits = table.limits().or(problem.limits);
    Ok(())
}

/// Puts the cases in the table's groups, once they are found and before `--case` narrows them.
pub fn group(_table: &ProblemTable, _problem: &mut Problem) -> Result<()> {
    Ok(())
}
