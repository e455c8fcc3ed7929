//! One submission's results. They come in any order, and are settled in the order of the cases, so
//! that a parallel run reports exactly what a serial one would.

use std::collections::BTreeSet;

use crate::model::{CaseResult, Verdict};
use crate::problem::Problem;
use crate::text::count;

/// Past so many failures of one submission, each keeps only its message.
const MAX_DETAILS: usize = 200;

pub struct OrderedResults<'a> {
    problem: &'a Problem,
    fail_fast: bool,
    results: Vec<Option<CaseResult>>,
    /// The results before this index are final.
    settled: usize,
    first_failure: usize,
    /// The cases that are a `TLE`, or are in doubt and so likely to become one.
    timeouts: BTreeSet<usize>,
    /// How many passes, and how many failures, have had a detail.
    details: [usize; 2],
    is_past_deadline: bool,
    /// How many cases the deadline has kept from running.
    pub missed_deadline: usize,
}

impl<'a> OrderedResults<'a> {
    pub fn new(problem: &'a Problem, fail_fast: bool, known: Vec<Option<CaseResult>>) -> Self {
        let mut all = Self {
            problem,
            fail_fast,
            results: vec![None; problem.cases.len()],
            settled: 0,
            first_failure: usize::MAX,
            timeouts: BTreeSet::new(),
            details: [0; 2],
            is_past_deadline: false,
            missed_deadline: 0,
        };
        for (index, result) in known.into_iter().enumerate() {
            result.into_iter().for_each(|result| all.record(index, result));
        }
        all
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
            || self.spent_timeouts(index).is_some()
            || self.problem.scoring.skips(&self.problem.cases, index, &verdict_of)
    }

    /// The number of timeouts allowed, if the cases before `index` have had them all.
    fn spent_timeouts(&self, index: usize) -> Option<usize> {
        let most = self.problem.limits.max_timeouts?.get();
        self.timeouts.range(..index).nth(most - 1).map(|_| most)
    }

    /// Until its result is recorded, the case counts as a timeout, so that later ones wait.
    pub fn doubt(&mut self, index: usize) {
        if index >= self.settled {
            self.timeouts.insert(index);
        }
    }

    /// From now on, a case with no result is skipped.
    pub fn pass_deadline(&mut self) {
        self.is_past_deadline = true;
    }

    pub fn record(&mut self, index: usize, result: CaseResult) {
        if index < self.settled {
            return;
        }
        if result.verdict.is_failure() && !self.problem.lacks_answer(&self.problem.cases[index]) {
            self.first_failure = self.first_failure.min(index);
        }
        match result.verdict {
            Verdict::TimeLimit => self.timeouts.insert(index),
            _ => self.timeouts.remove(&index),
        };
        self.results[index] = Some(result);
    }

    /// The next result in order, with its index, once that result is final.
    pub fn settle_next(&mut self) -> Option<(usize, &CaseResult)> {
        let index = self.settled;
        let case = self.problem.cases.get(index)?;
        let skipped = |message| CaseResult { message, ..case.result(Verdict::Skipped) };
        if self.skips(index) {
            let why = |most| format!("the run ends after {}", count(most, "timeout"));
            self.record(index, skipped(self.spent_timeouts(index).map(why)));
        } else if self.is_past_deadline && self.results[index].is_none() {
            self.record(index, skipped(Some("the deadline had passed".to_owned())));
            self.missed_deadline += 1;
        }
        let result = self.results[index].as_mut()?;
        result.hidden = case.rules.hidden;
        let details = &mut self.details[usize::from(result.verdict.is_failure())];
        *details += usize::from(result.detail.is_some());
        result.detail.take_if(|_| *details > MAX_DETAILS);
        self.settled += 1;
        Some((index, result))
    }

    pub fn take(&mut self) -> Vec<CaseResult> {
        std::mem::take(&mut self.results).into_iter().map_while(|result| result).collect()
    }
}
