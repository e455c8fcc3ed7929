//! How the results of cases add up to a verdict and a score.
//!
//! The groups of `config.toml` and of both package formats all become one [`GroupTree`]: a tree of
//! groups, to which a case belongs by the name in its settings.

mod plan;
mod skip;
mod tally;
#[cfg(test)]
mod tests;

pub use plan::{Combine, Goal, Group, GroupTree, VerdictRule, Worth};

use serde::Serialize;

use super::Case;
use crate::model::{CaseResult, Submission, Verdict};

#[derive(Clone, Debug, Default, Serialize)]
pub enum Scoring {
    /// Every case weighs the same.
    #[default]
    Even,
    Groups(GroupTree),
}

impl Scoring {
    /// Whether case `index` need not run, given the final verdicts so far of the cases before it.
    /// Once all of those are known, this is exactly what [`Self::tally`] marks as skipped.
    pub fn skips(
        &self,
        cases: &[Case],
        index: usize,
        verdict_of: &dyn Fn(usize) -> Option<Verdict>,
    ) -> bool {
        match self {
            Self::Even => false,
            Self::Groups(plan) => skip::is_needless(plan, cases, index, verdict_of),
        }
    }

    /// Sets the verdict, the score and the groups from `submission.cases`, a result for each case.
    pub fn tally(&self, cases: &[Case], submission: &mut Submission) {
        match self {
            Self::Even => {
                let earned: f64 = submission.cases.iter().map(CaseResult::earned).sum();
                submission.score = Some(100.0 * earned / submission.cases.len().max(1) as f64);
                let is_cut_short = submission.cases.iter().any(|it| it.verdict == Verdict::Skipped);
                submission.verdict = first_failure(&submission.cases, is_cut_short);
            }
            Self::Groups(plan) => tally::by_groups(plan, cases, submission),
        }
        if submission.unjudged_case().is_some() {
            submission.leave_unjudged();
        }
    }
}

/// A run that was cut short must not pass on the strength of the cases that it did run.
fn first_failure(results: &[CaseResult], is_cut_short: bool) -> Verdict {
    match VerdictRule::First.over(results.iter().map(|result| result.verdict)) {
        Verdict::Accepted if is_cut_short => Verdict::Skipped,
        verdict => verdict,
    }
}
