//! One search: making each input, and then shrinking the find or telling what was left out.

use std::collections::BTreeSet;
use std::sync::Mutex;

use anyhow::{Result, bail, ensure};

use super::pace::Pace;
use super::rounds::Rounds;
use super::shrinking::shrink;
use super::trial::{Attempted, Trial};
use super::{Find, Hunt, SearchSettings};
use crate::commands::distinct::DistinctInputs;
use crate::model::Search;
use crate::problem::LoadedCase;
use crate::sync::lock;
use crate::text;

/// So many of a description's full-size rounds are run even when the time is over.
const FULL_SIZE_ROUNDS: usize = 2;

struct Searcher<'a> {
    trial: &'a Trial<'a>,
    rounds: &'a Rounds,
    pace: Pace,
    distinct: DistinctInputs,
    /// The rounds whose input a validator filtered out, and the last such objection.
    refused: Mutex<(BTreeSet<u64>, String)>,
}

pub fn search(trial: &Trial<'_>, rounds: &Rounds, goal: &SearchSettings) -> Result<Hunt> {
    let is_size_known = trial.problem.generator()?.sizes().is_some() || goal.largest_size.is_some();
    let pace = Pace::new(if is_size_known { u32::MAX } else { rounds.small() });
    let (distinct, refused) = Default::default();
    let searcher = Searcher { trial, rounds, pace, distinct, refused };
    let most_runs = goal.runs.unwrap_or(u64::MAX);
    let Attempted { count, mut failure } =
        trial.search(most_runs, &|round| searcher.make(round))?;
    ensure!(count > 0, "there was no time for even one run; raise --time");

    let mut late = Vec::from_iter(rounds.at_full_size().take(FULL_SIZE_ROUNDS));
    late.retain(|round| failure.is_none() && (count..most_runs).contains(round));
    if !late.is_empty() {
        let make = |index: u64| searcher.make(late[index as usize]);
        let attempted = trial.untimed().search(late.len() as u64, &make)?;
        late.truncate(attempted.count as usize);
        failure = attempted.failure;
    }
    let last = rounds.recipe(late.last().copied().unwrap_or(count - 1));
    let search = searcher.account((0..count).chain(late), goal.seed)?;
    let Some(first) = failure else { return searcher.none_found(search) };
    let from_bytes = first.case.input.len();
    let (best, end) = shrink(trial, rounds, first, last, goal.shrink_time);
    let find = Find::new(trial, best, goal.seed, from_bytes, end)?;
    Ok(Hunt { search, find: Some(find), warnings: Vec::new() })
}

impl Searcher<'_> {
    fn make(&self, round: u64) -> Result<Option<LoadedCase>> {
        let (Trial { problem, runner, answers, .. }, recipe) =
            (self.trial, self.rounds.recipe(round));
        let made = self.pace.make(recipe.size, || match problem.generate(&recipe, runner)? {
            Ok(input) => {
                self.distinct.add(&input)?;
                answers.for_round(input, &recipe).map(Some)
            }
            Err(objection) => {
                let (rounds, last) = &mut *lock(&self.refused);
                rounds.insert(round);
                *last = objection;
                Ok(None)
            }
        });
        made.map(Option::flatten)
    }

    fn account(&self, reached: impl Iterator<Item = u64>, seed: u64) -> Result<Search> {
        let ((refused, objection), slow_size) = (&*lock(&self.refused), self.pace.slow_size());
        let (mut runs, mut largest_size) = (0_u64, 0);
        for round in reached.filter(|round| !refused.contains(round)) {
            let size = self.rounds.recipe(round).size;
            runs += 1;
            if slow_size.is_none_or(|slow| size <= slow) {
                largest_size = largest_size.max(size);
            }
        }
        ensure!(runs > 0, "the validator refused all {} inputs; {objection}", refused.len());
        let runs = runs.saturating_sub(self.pace.skipped());
        Ok(Search { seed, runs, largest_size, distinct_inputs: None, unchecked_runs: 0 })
    }

    fn none_found(&self, search: Search) -> Result<Hunt> {
        let Search { runs, largest_size, .. } = search;
        let (most, (refused, _)) = (self.rounds.most, &*lock(&self.refused));
        let shortfall = match self.pace.slow_size() {
            _ if largest_size == most => None,
            Some(size) => Some(format!(
                "the generator or the reference solution is slow at size {size}; to go higher, set --size"
            )),
            None if self.rounds.at_full_size().any(|round| refused.contains(&round)) => {
                Some(format!("the validator refused every input above size {largest_size}"))
            }
            None => Some(format!(
                "the search ended before it reached size {most}; give it more --time or --runs"
            )),
        };
        let unchecked_runs = self.trial.answers.unanswered_rounds();
        let gap = match self.trial.answers.gap() {
            Some(gap) if unchecked_runs >= runs => bail!("no answer could be checked: {gap}"),
            gap => gap.map(|gap| {
                let runs = text::count(unchecked_runs as usize, "run");
                format!("{gap}; so {runs} could show only a crash or a broken limit")
            }),
        };
        let search = Search { distinct_inputs: self.distinct.count(), unchecked_runs, ..search };
        Ok(Hunt { search, find: None, warnings: shortfall.into_iter().chain(gap).collect() })
    }
}
