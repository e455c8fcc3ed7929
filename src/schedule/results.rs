//! One submission's results. They come in any order, and are settled in the order of the cases, so
//! that a parallel run reports exactly what a serial one would.

use crate::model::{CaseResult, Verdict};
use crate::problem::Problem;

/// Past so many failures of one submission, each keeps only its message.
const MAX_DETAILS: usize = 200;

pub struct OrderedResults<'a> {
    problem: &'a Problem,
    fail_fast: bool,
    results: Vec<Option<CaseResult>>,
    /// The results before this index are final.
    settled: usize,
    first_failure: usize,
    details: usize,
}

impl<'a> OrderedResults<'a> {
    pub fn new(problem: &'a Problem, fail_fast: bool, mut known: Vec<Option<CaseResult>>) -> Self {
        known.resize(problem.cases.len(), None);
        let fails = |result: &Option<CaseResult>| {
            result.as_ref().is_some_and(|one| one.verdict.is_failure())
        };
        let first_failure = known.iter().position(fails).unwrap_or(usize::MAX);
        Self { problem, fail_fast, results: known, settled: 0, first_failure, details: 0 }
    }

    pub fn unsettled(&self) -> usize {
        self.results.len() - self.settled
    }

    /// Whether this case is yet to be run, as far as is known.
    pub fn needs(&self, index: usize) -> bool {
        index >= self.settled && self.results[index].is_none() && !self.skips(index)
    }

    fn skips(&self, index: usize) -> bool {
        let verdict_of = |index: usize| Some(self.results.get(index)?.as_ref()?.verdict);
        (self.fail_fast && self.first_failure < index)
            || self.problem.scoring.skips(&self.problem.cases, index, &verdict_of)
    }

    pub fn record(&mut self, index: usize, result: CaseResult) {
        if index < self.settled {
            return;
        }
        if result.verdict.is_failure() {
            self.first_failure = self.first_failure.min(index);
        }
        self.results[index] = Some(result);
    }

    /// The next result in order, with its index, once that result is final.
    pub fn settle_next(&mut self) -> Option<(usize, &CaseResult)> {
        let index = self.settled;
        let case = self.problem.cases.get(index)?;
        if self.skips(index) {
            self.results[index] = Some(case.result(Verdict::Skipped));
        }
        let result = self.results[index].as_mut()?;
        result.hidden = case.rules.hidden;
        self.details += usize::from(result.detail.is_some());
        result.detail.take_if(|_| self.details > MAX_DETAILS);
        self.settled += 1;
        Some((index, result))
    }

    pub fn take(&mut self) -> Vec<CaseResult> {
        std::mem::take(&mut self.results).into_iter().map_while(|result| result).collect()
    }
}
