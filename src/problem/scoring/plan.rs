//! The tree of groups, and the rules by which each is scored.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::Verdict;
use crate::problem::Case;

#[derive(Clone, Debug, Serialize)]
pub struct GroupTree {
    pub goal: Goal,
    /// Whether the root group's verdict is the submission's, which then scores only if accepted.
    /// If not, the first failing case's is.
    pub root_decides: bool,
    /// A parent comes before its children.
    groups: Vec<Group>,
    parents: Vec<usize>,
    by_name: BTreeMap<String, usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Goal {
    /// Full marks or none.
    Pass,
    Most,
    /// A lower score is better, and `best` is the lowest possible.
    Least {
        best: Option<f64>,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Group {
    pub name: String,
    /// Whether its first rejected member ends it.
    pub stops_early: bool,
    /// Earlier groups that must pass for this one to run.
    pub requires: Vec<usize>,
    pub verdict: VerdictRule,
    /// Whether one accepted member makes it accepted.
    pub one_is_enough: bool,
    /// Whether its parent's verdict and score leave it out.
    pub ignored: bool,
    pub combine: Combine,
    pub worth: Worth,
    /// Its highest score, where that is stated.
    pub most: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum VerdictRule {
    First,
    Worst,
    AlwaysAccept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Combine {
    Sum,
    Average,
    Min,
    Max,
    AllOrNothing,
}

/// What each case of a group scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Worth {
    Fixed {
        accepted: f64,
        rejected: f64,
    },
    /// What the checker says, for an accepted one.
    Checked {
        rejected: f64,
    },
    /// An equal part of the group's highest score.
    Share,
}

/// A group with the cases that are at hand, in the order that they run.
pub(super) type Members = Vec<Member>;

#[derive(Clone, Copy)]
pub(super) enum Member {
    Case(usize),
    Group(usize),
}

impl Group {
    /// One that runs all of its cases, which score nothing.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            stops_early: false,
            requires: Vec::new(),
            verdict: VerdictRule::First,
            one_is_enough: false,
            ignored: false,
            combine: Combine::Sum,
            worth: Worth::Fixed { accepted: 0.0, rejected: 0.0 },
            most: None,
        }
    }
}

impl GroupTree {
    pub const ROOT: usize = 0;

    pub fn new(goal: Goal, root: Group) -> Self {
        let by_name = BTreeMap::from([(root.name.clone(), Self::ROOT)]);
        Self { goal, root_decides: false, groups: vec![root], parents: vec![Self::ROOT], by_name }
    }

    pub fn add(&mut self, parent: usize, group: Group) -> usize {
        let index = self.groups.len();
        self.by_name.insert(group.name.clone(), index);
        self.groups.push(group);
        self.parents.push(parent);
        index
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// Whether there is a best score, so that a percentage means something.
    pub fn is_bounded(&self) -> bool {
        let is_open =
            |group: &Group| matches!(group.worth, Worth::Checked { .. }) && group.most.is_none();
        match self.goal {
            Goal::Pass => true,
            Goal::Most => {
                self.groups[Self::ROOT].most.is_some() || !self.groups.iter().any(is_open)
            }
            Goal::Least { best } => best.is_some() && self.groups[Self::ROOT].most.is_some(),
        }
    }

    /// The members of each group. A group with none of these cases is nobody's member.
    pub(super) fn members(&self, cases: &[Case]) -> Vec<Members> {
        let mut members = vec![Members::new(); self.groups.len()];
        for (index, case) in cases.iter().enumerate() {
            let named = case.rules.group.as_deref().and_then(|name| self.find(name));
            let (mut group, mut member) = (named.unwrap_or(Self::ROOT), Member::Case(index));
            loop {
                members[group].push(member);
                if group == Self::ROOT || members[group].len() > 1 {
                    break;
                }
                (group, member) = (self.parents[group], Member::Group(group));
            }
        }
        members
    }
}

impl VerdictRule {
    /// Skipped members decide only where none was run.
    pub(super) fn over(self, verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
        use Verdict::*;
        const WORST_FIRST: [Verdict; 6] =
            [JudgeError, RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer];

        if verdicts.clone().all(|verdict| verdict == Skipped) {
            return Skipped;
        }
        let mut failures = verdicts.filter(|verdict| verdict.is_failure());
        let rank = |verdict: &Verdict| WORST_FIRST.iter().position(|known| known == verdict);
        let failure = match self {
            Self::First => failures.next(),
            Self::Worst => failures.min_by_key(rank),
            Self::AlwaysAccept => None,
        };
        failure.unwrap_or(Accepted)
    }
}
