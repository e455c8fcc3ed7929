use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::problem::{CaseRules, Data};
use Verdict::{Accepted, RuntimeError, Skipped, TimeLimit, WrongAnswer};

fn case_in(group: &str) -> Case {
    let rules = Arc::new(CaseRules { group: Some(group.to_owned()), ..CaseRules::default() });
    Case { name: String::new(), input: Data::Memory(Arc::default()), answer: None, rules }
}

fn tallied(scoring: &Scoring, cases: &[Case], verdicts: &[Verdict]) -> Submission {
    let mut submission = Submission::new("", Accepted);
    submission.cases = verdicts.iter().map(|&verdict| CaseResult::new("", verdict)).collect();
    scoring.tally(cases, &mut submission);
    submission
}

#[test]
fn a_subtask_stops_at_its_first_failure_and_the_next_one_still_counts() {
    let root = Group { one_is_enough: true, ..Group::new("") };
    let mut plan = GroupTree::new(Goal::Most, root);
    plan.root_decides = true;
    for (name, accepted) in [("a", 30.0), ("b", 70.0)] {
        let worth = Worth::Fixed { accepted, rejected: 0.0 };
        let group = Group { stops_early: true, combine: Combine::Min, worth, ..Group::new(name) };
        plan.add(GroupTree::ROOT, group);
    }
    let (scoring, cases) = (Scoring::Groups(plan), ["a", "a", "b", "b"].map(case_in));

    let partial =
        tallied(&scoring, &cases, &[WrongAnswer, Verdict::JudgeError, Accepted, Accepted]);
    assert_eq!((partial.verdict, partial.score), (Accepted, Some(70.0)));
    assert_eq!(partial.cases[1].verdict, Skipped);

    let slow = tallied(&scoring, &cases, &[Accepted, Accepted, TimeLimit, Skipped]);
    assert_eq!(slow.points, Some(30.0));
    let narrowed = tallied(&scoring, &cases[2..], &[Accepted, Accepted]);
    assert_eq!((narrowed.points, narrowed.groups.len()), (Some(70.0), 1));
}

/// Groups as (depth, stops early, one is enough, always accepts, requires the one before, cases).
type TreeShape = Vec<(usize, bool, bool, bool, bool, usize)>;

fn grow(shape: &TreeShape) -> (Scoring, Vec<Case>) {
    let mut plan = GroupTree::new(Goal::Most, Group { stops_early: shape[0].1, ..Group::new("") });
    plan.root_decides = true;
    let (mut cases, mut open) = (Vec::new(), vec![GroupTree::ROOT]);
    for (number, &(depth, stops_early, one_is_enough, always, requires, count)) in
        shape.iter().enumerate()
    {
        let closed = open.split_off(open.len().min(depth + 1));
        let name = number.to_string();
        let group = Group {
            stops_early,
            one_is_enough,
            verdict: if always { VerdictRule::AlwaysAccept } else { VerdictRule::Worst },
            requires: closed.into_iter().take(usize::from(requires)).collect(),
            worth: Worth::Fixed { accepted: 1.0, rejected: 0.0 },
            ..Group::new(&name)
        };
        open.push(plan.add(open[open.len() - 1], group));
        cases.extend((0..count).map(|_| case_in(&name)));
    }
    (Scoring::Groups(plan), cases)
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::with_cases(1000)
    })]

    #[test]
    fn parallel_runs_end_as_a_serial_one_does(
        shape in prop::collection::vec(
            (0..3usize, any::<bool>(), any::<bool>(), any::<bool>(), any::<bool>(), 1..4usize),
            1..6,
        ),
        truth in prop::collection::vec(
            prop::sample::select(vec![Accepted, Accepted, Accepted, WrongAnswer, RuntimeError]),
            15,
        ),
        lags in prop::collection::vec(any::<u16>(), 15),
    ) {
        let (scoring, cases) = grow(&shape);
        let run = |is_known: &dyn Fn(usize, usize) -> bool| {
            let mut verdicts: Vec<Verdict> = Vec::new();
            for (index, &verdict) in truth.iter().enumerate().take(cases.len()) {
                let known = |earlier: usize| is_known(index, earlier).then(|| verdicts[earlier]);
                let skipped = scoring.skips(&cases, index, &known);
                verdicts.push(if skipped { Skipped } else { verdict });
            }
            verdicts
        };
        let serial = run(&|_, _| true);
        let parallel = run(&|index, earlier| lags[index] >> earlier & 1 == 1);

        let whole = tallied(&scoring, &cases, &truth[..cases.len()]);
        prop_assert_eq!(&whole.cases.iter().map(|case| case.verdict).collect::<Vec<_>>(), &serial);
        prop_assert_eq!(&whole, &tallied(&scoring, &cases, &serial));
        prop_assert_eq!(&whole, &tallied(&scoring, &cases, &parallel));
    }
}
