//! Running a problem's unit tests in one go, before its cases run one by one.

use anyhow::Result;

use crate::judge::unit::TestRun;
use crate::model::{CaseResult, Verdict};
use crate::problem::Problem;
use crate::run::Attempt;
use crate::sandbox::interrupt;

/// The results that one run settles among the wanted cases, each with the index of its case.
/// Fails if it is the tests that are broken, and not the program.
pub fn judge(
    problem: &Problem,
    is_wanted: impl Fn(usize) -> bool,
    run: TestRun<'_>,
) -> Result<Vec<(usize, CaseResult)>> {
    let cases = problem.cases.iter().enumerate();
    let tests = cases.filter_map(|(index, case)| Some((index, case.rules.test.as_ref()?)));
    let (indices, tests): (Vec<_>, Vec<_>) = tests.filter(|&(index, _)| is_wanted(index)).unzip();
    let Some(suite) = tests.first().map(|test| &test.suite) else { return Ok(Vec::new()) };
    // After a fault of ours the tests run one by one, and each then reports its own.
    let attempt = |attempt| {
        let judged =
            run.runner.workers.in_turn(attempt, || TestRun { attempt, ..run }.judge(&tests));
        judged.unwrap_or_default()
    };
    let mut results = attempt(Attempt::First);
    if suite.command.selector.is_none() && results.contains(&None) {
        results = attempt(Attempt::Alone);
    }
    interrupt::check()?;
    let is_crash = |one: &Option<CaseResult>| {
        one.as_ref().is_none_or(|result| result.verdict == Verdict::RuntimeError)
    };
    if results.iter().any(is_crash) {
        suite.still_works(problem, run.runner)?;
    }
    Ok(indices.into_iter().zip(results).filter_map(|(index, one)| Some((index, one?))).collect())
}
