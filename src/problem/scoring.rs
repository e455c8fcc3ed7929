//! How the results of cases add up to a verdict and a score.

use super::Case;
use crate::model::{Submission, Verdict};

#[derive(Clone, Debug, Default)]
pub enum Scoring {
    /// Every case weighs the same.
    #[default]
    Even,
}

impl Scoring {
    /// Whether case `index` need not run, given the final verdicts so far of the cases before it.
    pub fn skips(
        &self,
        _cases: &[Case],
        _index: usize,
        _verdict_of: &dyn Fn(usize) -> Option<Verdict>,
    ) -> bool {
        false
    }

    /// Sets the verdict, the score and the groups from `submission.cases`, a result for each case.
    pub fn tally(&self, _cases: &[Case], submission: &mut Submission) {
        let verdicts = || submission.cases.iter().map(|case| case.verdict);
        let verdict = verdicts()
            .find(|&verdict| verdict == Verdict::JudgeError)
            .or_else(|| verdicts().find(|verdict| verdict.is_failure()))
            .unwrap_or(Verdict::Accepted);
        let earned: f64 = submission
            .cases
            .iter()
            .map(|case| case.credit.unwrap_or(f64::from(case.verdict == Verdict::Accepted)))
            .sum();
        let share = earned / submission.cases.len() as f64;
        submission.score = (verdict != Verdict::JudgeError).then_some(100.0 * share);
        submission.verdict = verdict;
    }
}
