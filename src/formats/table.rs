//! A `[problems.NAME]` table, which makes a problem or adjusts a built-in one.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::build::ProgramSpec;
use crate::config::ProblemTable;
use crate::model::Bytes;
use crate::problem::Problem;
use crate::{files, text};

const STATEMENT_LIMIT: Bytes = Bytes::mib(4);

/// Everything but the cases. Paths in the table are relative to `base`.
pub fn apply(table: &ProblemTable, base: &Path, problem: &mut Problem) -> Result<()> {
    let place = format!("[problems.{}]", problem.name);
    problem.limits = table.limits().or(problem.limits);

    let comparison = &mut problem.comparison;
    comparison.mode = table.compare.unwrap_or(comparison.mode);
    comparison.ignore_case = table.ignore_case.unwrap_or(comparison.ignore_case);
    if let Some(epsilon) = table.epsilon {
        *comparison = comparison.with_epsilon(epsilon.0);
    }

    if let Some(path) = &table.statement {
        let raw = files::read_at_most(&base.join(path), STATEMENT_LIMIT)
            .with_context(|| format!("{place} statement"))?;
        problem.statement = Some(text::decode_file(&raw, problem.encoding));
    }

    let named = |key: &str, value: &Option<String>| {
        let found = value.as_deref().map(|value| program(value, base)).transpose();
        found.with_context(|| format!("{place} {key}"))
    };
    problem.reference = named("reference", &table.reference)?;
    problem.generator = named("generator", &table.generator)?;
    problem.validators.extend(named("validator", &table.validator)?);
    problem.checkers.extend(named("checker", &table.checker)?);
    problem.interactor = named("interactor", &table.interactor)?;
    problem.conventions = table.convention.unwrap_or_default().into();
    problem.checker_limits.time = table.checker_time.map(|time| time.0);
    problem.checker_scale = table.checker_scale.map(|scale| scale.0);
    ensure!(problem.checker_scale != Some(0.0), "{place} checker_scale must be above 0");

    let solutions = match &table.solutions {
        Some(folder) => base.join(folder),
        None => base.join(problem.solutions()),
    };
    let is_there = table.solutions.is_none() || solutions.is_dir();
    ensure!(is_there, "{place} solutions: there is no folder {}", solutions.display());
    problem.secrets.push(solutions.clone());
    problem.stated_solutions = Some(solutions);
    Ok(())
}

/// A path, or else a command of several words.
fn program(value: &str, base: &Path) -> Result<ProgramSpec> {
    let path = base.join(value);
    let is_there = value.contains(' ') || (!value.is_empty() && path.exists());
    ensure!(
        is_there,
        "there is no program {}; a path starts from the config's folder",
        path.display()
    );
    ProgramSpec::parse(value, base)
}
