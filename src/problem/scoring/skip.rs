//! Which cases a run of one case at a time would never reach.

use super::plan::{GroupTree, Member, Members, VerdictRule};
use crate::model::Verdict;
use crate::problem::Case;

type VerdictOf<'a> = &'a dyn Fn(usize) -> Option<Verdict>;

pub fn is_needless(plan: &GroupTree, cases: &[Case], index: usize, verdict_of: VerdictOf) -> bool {
    if index == 0 || !can_skip(plan) {
        return false;
    }
    // Two short cuts, since the walk is over every earlier case.
    let same_group = cases[index - 1].rules.group == cases[index].rules.group;
    if same_group && verdict_of(index - 1) == Some(Verdict::Skipped) {
        return true;
    }
    if !(0..index).rev().filter_map(verdict_of).any(Verdict::is_failure) {
        return false;
    }
    let earlier = |case: usize| if case < index { verdict_of(case) } else { None };
    unreached(plan, &cases[..=index], &earlier)[index]
}

/// For each case, whether it is sure to be skipped, whatever the unknown verdicts turn out to be.
pub fn unreached(plan: &GroupTree, cases: &[Case], verdict_of: VerdictOf) -> Vec<bool> {
    let mut walk = Walk {
        plan,
        members: &plan.members(cases),
        verdict_of,
        skipped: vec![false; cases.len()],
        unmet: vec![false; plan.groups().len()],
    };
    walk.is_rejected(GroupTree::ROOT, false);
    walk.skipped
}

fn can_skip(plan: &GroupTree) -> bool {
    plan.groups().iter().any(|group| group.stops_early || !group.requires.is_empty())
}

struct Walk<'a> {
    plan: &'a GroupTree,
    members: &'a [Members],
    verdict_of: VerdictOf<'a>,
    skipped: Vec<bool>,
    /// The groups that are sure not to pass.
    unmet: Vec<bool>,
}

impl Walk<'_> {
    fn is_rejected(&mut self, index: usize, skipped: bool) -> bool {
        let group = &self.plan.groups()[index];
        let skipped = skipped || group.requires.iter().any(|&required| self.unmet[required]);
        let (mut stopped, mut any, mut all) = (skipped, false, true);
        for &member in &self.members[index] {
            let rejected = match member {
                Member::Group(inner) => self.is_rejected(inner, stopped),
                Member::Case(case) => {
                    self.skipped[case] = stopped;
                    stopped || (self.verdict_of)(case).is_some_and(Verdict::is_failure)
                }
            };
            any |= rejected;
            all &= rejected;
            stopped |= rejected && group.stops_early;
        }
        let fails = if group.one_is_enough { all } else { any };
        self.unmet[index] = skipped || (fails && group.verdict != VerdictRule::AlwaysAccept);
        self.unmet[index]
    }
}
