//! A `CE` or an `RE` may come from something that no fingerprint covers, such as a package that
//! has been installed since. So an earlier one stands only if it happens again.

use std::collections::HashSet;

use crate::build::{BuildError, BuildPlan};
use crate::judge::CaseRun;
use crate::model::{CaseResult, Verdict};
use crate::problem::Problem;
use crate::run::{Attempt, Runner};

/// How many different crashes of one submission are tried again.
const MOST_RETRIES: usize = 8;
/// So much of a message names the kind of a crash, before the values that it quotes.
const KIND_LENGTH: usize = 32;

/// Whether the build fails as it did, or the quickest case with each kind of crash does.
pub fn fails_as_before(
    problem: &Problem,
    plan: &BuildPlan,
    rejection: Option<BuildError>,
    results: &[Option<CaseResult>],
    runner: &Runner<'_>,
) -> bool {
    if let Some(rejection) = rejection {
        return runner.builder.is_rejected_again(plan, &rejection.to_string());
    }
    let kept = problem.cases.iter().zip(results);
    let kept = kept.filter_map(|(case, result)| Some((case, result.as_ref()?)));
    let mut crashes = Vec::from_iter(kept.filter(|(_, one)| one.verdict == Verdict::RuntimeError));
    if crashes.is_empty() {
        return true;
    }
    crashes.sort_by(|a, b| a.1.cpu_ms.total_cmp(&b.1.cpu_ms));
    let mut kinds = HashSet::new();
    crashes.retain(|(_, one)| kinds.insert(String::from_iter(words(one).take(KIND_LENGTH))));

    let Ok(program) = runner.builder.build(plan) else { return false };
    let is_same = crashes.into_iter().take(MOST_RETRIES).all(|(case, earlier)| {
        let (program, limits) = (&program, problem.limits.of_case(plan, case.rules.limits));
        let run = |case| {
            CaseRun { runner, program, limits, case: &case, attempt: Attempt::First }.judge()
        };
        let again = problem.load(case, runner).and_then(run).map(|judged| judged.result);
        again.is_ok_and(|now| now.verdict == earlier.verdict && words(&now).eq(words(earlier)))
    });
    runner.release(&program);
    is_same
}

/// A result's message, less the numbers, which may differ from run to run.
fn words(result: &CaseResult) -> impl Iterator<Item = char> {
    result.message.iter().flat_map(|message| message.chars()).filter(|one| !one.is_ascii_digit())
}
