//! Adding up a tree of groups.

use super::plan::{Combine, Goal, Group, GroupTree, Member, Members, Worth};
use super::{first_failure, skip};
use crate::model::{CaseResult, GroupResult, Submission, Verdict};
use crate::problem::Case;

#[derive(Clone, Copy)]
struct Total {
    verdict: Verdict,
    points: f64,
    most: Option<f64>,
    /// Whether a case that the groups call for did not run.
    is_cut_short: bool,
}

pub fn by_groups(plan: &GroupTree, cases: &[Case], submission: &mut Submission) {
    let results = &mut submission.cases;
    let unreached = skip::unreached(plan, cases, &|case| Some(results[case].verdict));
    for (result, _) in results.iter_mut().zip(&unreached).filter(|(_, skipped)| **skipped) {
        let hidden = result.hidden;
        *result = CaseResult { hidden, ..CaseResult::new(&result.name, Verdict::Skipped) };
    }

    let members = plan.members(cases);
    let (unreached, totals) = (&unreached, vec![None; members.len()]);
    let mut sum = Sum { plan, members: &members, results, unreached, totals };
    let mut root = sum.of_group(GroupTree::ROOT);
    let mut groups = sum.groups_with_cases();
    // The legacy format scores only a submission that it accepts.
    if plan.root_decides && root.verdict.is_failure() {
        root.points = 0.0;
        groups.iter_mut().for_each(|group| group.points = 0.0);
    }

    let is_decided = plan.root_decides && !root.is_cut_short;
    submission.verdict =
        if is_decided { root.verdict } else { first_failure(results, root.is_cut_short) };
    submission.score = Some(percent(plan.goal, Total { verdict: submission.verdict, ..root }));
    if plan.goal != Goal::Pass {
        submission.points = Some(rounded(root.points));
        submission.groups = groups;
    }
}

fn percent(goal: Goal, root: Total) -> f64 {
    let accepted = root.verdict == Verdict::Accepted;
    let share = match (goal, root.most) {
        (Goal::Most, Some(most)) if most > 0.0 => root.points / most,
        (Goal::Least { best: Some(best) }, Some(worst)) if accepted && best < worst => {
            (worst - root.points) / (worst - best)
        }
        _ => f64::from(accepted),
    };
    rounded(100.0 * share.clamp(0.0, 1.0))
}

/// Drops the noise of adding fractions, so that three thirds of 100 are 100.
fn rounded(points: f64) -> f64 {
    if points.abs() < 1e6 { (points * 1e9).round() / 1e9 + 0.0 } else { points }
}

struct Sum<'a> {
    plan: &'a GroupTree,
    members: &'a [Members],
    results: &'a [CaseResult],
    unreached: &'a [bool],
    totals: Vec<Option<Total>>,
}

impl Sum<'_> {
    fn of_group(&mut self, index: usize) -> Total {
        let groups = self.plan.groups();
        let (group, members) = (&groups[index], &self.members[index]);
        let mut parts = Vec::new();
        for &member in members {
            match member {
                Member::Case(case) => {
                    parts.push(of_case(group, members, &self.results[case], self.unreached[case]))
                }
                Member::Group(inner) => {
                    let total = self.of_group(inner);
                    // An ignored group still decides where nothing after it ran.
                    let stops = group.stops_early && total.verdict.is_failure();
                    let counts = !groups[inner].ignored || stops || members.len() == 1;
                    parts.extend(counts.then_some(total));
                }
            }
        }
        let total = combine(group, &parts);
        self.totals[index] = Some(total);
        total
    }

    fn groups_with_cases(&self) -> Vec<GroupResult> {
        let all = self.plan.groups().iter().zip(self.members).zip(&self.totals).skip(1);
        all.filter(|((_, members), _)| members.iter().any(|one| matches!(one, Member::Case(_))))
            .filter_map(|((group, _), &total)| {
                let total = total?;
                Some(GroupResult {
                    name: group.name.clone(),
                    verdict: total.verdict,
                    points: if group.ignored { 0.0 } else { rounded(total.points) },
                    max_points: if group.ignored { Some(0.0) } else { total.most.map(rounded) },
                    all_or_nothing: group.combine != Combine::Sum || group.stops_early,
                })
            })
            .collect()
    }
}

fn of_case(group: &Group, members: &Members, result: &CaseResult, is_unreached: bool) -> Total {
    let verdict = result.verdict;
    let (points, most) = match group.worth {
        Worth::Fixed { accepted, rejected } => {
            let credit = result.earned();
            let usual = credit * accepted + (1.0 - credit) * rejected;
            (result.points.unwrap_or(usual), Some(accepted))
        }
        Worth::Checked { .. } if verdict == Verdict::Accepted => {
            (result.points.unwrap_or(0.0), None)
        }
        Worth::Checked { rejected } => (rejected, None),
        Worth::Share => {
            let share = group.most.unwrap_or(0.0) / members.len() as f64;
            (result.earned() * share, Some(share))
        }
    };
    let is_skipped = verdict == Verdict::Skipped;
    let points = if is_skipped { 0.0 } else { points };
    Total { verdict, points, most, is_cut_short: is_skipped && !is_unreached }
}

fn combine(group: &Group, parts: &[Total]) -> Total {
    let verdicts = parts.iter().map(|part| part.verdict);
    let is_accepted = |verdict| verdict == Verdict::Accepted;
    let is_cut_short = parts.iter().any(|part| part.is_cut_short);
    let verdict = match group.verdict.over(verdicts.clone()) {
        _ if group.one_is_enough && verdicts.clone().any(is_accepted) => Verdict::Accepted,
        Verdict::Accepted if is_cut_short => Verdict::Skipped,
        verdict => verdict,
    };
    let fold = |scores: &[f64]| match group.combine {
        _ if scores.is_empty() => 0.0,
        Combine::Sum | Combine::AllOrNothing => scores.iter().sum(),
        Combine::Average => scores.iter().sum::<f64>() / scores.len() as f64,
        Combine::Min => scores.iter().copied().fold(f64::INFINITY, f64::min),
        Combine::Max => scores.iter().copied().fold(f64::NEG_INFINITY, f64::max),
    };
    let mosts: Option<Vec<f64>> = parts.iter().map(|part| part.most).collect();
    let most = group.most.or(mosts.map(|mosts| fold(&mosts)));
    let points = if group.combine == Combine::AllOrNothing {
        most.filter(|_| verdicts.clone().all(is_accepted)).unwrap_or(0.0)
    } else {
        // A member that an early stop cut off has no score at all; one that lacked a required
        // group has 0.
        let failure = parts.iter().position(|part| part.verdict.is_failure());
        let reached = failure.filter(|_| group.stops_early).map_or(parts.len(), |last| last + 1);
        fold(&Vec::from_iter(parts[..reached].iter().map(|part| part.points)))
    };
    Total { verdict, points, most, is_cut_short }
}
