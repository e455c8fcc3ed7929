//! A `CE` or an `RE` may come from something that no fingerprint covers, such as a package that
//! has been installed since. So an earlier one stands only if it happens again.

use std::collections::HashSet;

use super::Grader;
use crate::build::{BuildError, BuildPlan};
use crate::judge::Attempt;
use crate::model::{CaseResult, Verdict};

/// How many different crashes of one submission are tried again.
const MOST_RETRIES: usize = 8;
/// So much of a message names the kind of a crash, before the values that it quotes.
const KIND_LENGTH: usize = 32;

impl Grader<'_> {
    /// Whether the build fails as it did, or the quickest case with each kind of crash does.
    pub(super) fn fails_as_before(
        &self,
        plan: &BuildPlan,
        rejection: Option<BuildError>,
        results: &[Option<CaseResult>],
    ) -> bool {
        let (session, judge) = (self.session, &self.session.judge);
        if let Some(rejection) = rejection {
            return judge.builder.is_rejected_again(plan, &rejection.to_string());
        }
        let kept = session.problem.cases.iter().zip(results);
        let kept = kept.filter_map(|(case, result)| Some((case, result.as_ref()?)));
        let mut crashes =
            Vec::from_iter(kept.filter(|(_, one)| one.verdict == Verdict::RuntimeError));
        if crashes.is_empty() {
            return true;
        }
        crashes.sort_by(|a, b| a.1.cpu_ms.total_cmp(&b.1.cpu_ms));
        let mut kinds = HashSet::new();
        crashes.retain(|(_, one)| kinds.insert(String::from_iter(words(one).take(KIND_LENGTH))));

        let Ok(program) = judge.builder.build(plan) else { return false };
        let is_same = crashes.into_iter().take(MOST_RETRIES).all(|(case, earlier)| {
            let run = |test| judge.run(&program, session.limits(plan), &test, Attempt::First);
            let again = judge.load(case).and_then(run).map(|judged| judged.result);
            again.is_ok_and(|now| now.verdict == earlier.verdict && words(&now).eq(words(earlier)))
        });
        judge.sandbox.release(&program.view);
        is_same
    }
}

/// A result's message, less the numbers, which may differ from run to run.
fn words(result: &CaseResult) -> impl Iterator<Item = char> {
    result.message.iter().flat_map(|message| message.chars()).filter(|one| !one.is_ascii_digit())
}
