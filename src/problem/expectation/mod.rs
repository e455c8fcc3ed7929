//! The solutions that come with a problem, and the verdict that each must get.

mod rule;

pub use rule::{Bound, Rule};

use super::scoring::Scoring;
use crate::model::{CaseResult, Submission, Verdict};
use crate::source::ProgramSpec;

#[derive(Clone, Debug)]
pub struct Solution {
    /// Named with its folder, as in `accepted/a.cpp`.
    pub spec: ProgramSpec,
    pub expectation: Expectation,
}

#[derive(Clone, Debug)]
pub enum Expectation {
    Accepted,
    /// Some of the points, but not all.
    Partial,
    /// The verdict of the whole submission.
    OneOf(Vec<Verdict>),
    Rules(Vec<Rule>),
}

/// The verdict folders, each with what it expects of its solutions.
pub fn folders() -> [(&'static str, Expectation); 10] {
    use Expectation::OneOf;
    use Verdict::*;
    [
        ("accepted", Expectation::Accepted),
        ("partially_accepted", Expectation::Partial),
        ("wrong_answer", OneOf(vec![WrongAnswer])),
        ("time_limit_exceeded", OneOf(vec![TimeLimit])),
        ("memory_limit_exceeded", OneOf(vec![MemoryLimit])),
        ("output_limit_exceeded", OneOf(vec![OutputLimit])),
        ("run_time_error", OneOf(vec![RuntimeError])),
        ("compile_error", OneOf(vec![CompileError])),
        ("brute_force", OneOf(vec![TimeLimit, RuntimeError])),
        ("rejected", OneOf(vec![WrongAnswer, TimeLimit, RuntimeError, OutputLimit])),
    ]
}

impl Expectation {
    /// How a judged submission falls short of this, as the rest of a sentence about it.
    pub fn unmet_by(&self, submission: &Submission, scoring: &Scoring) -> Option<String> {
        let failures = || submission.cases.iter().filter(|case| case.verdict.is_failure());
        let failure = failures().next();
        match self {
            Self::OneOf(verdicts) if is_among(submission.verdict, verdicts) => None,
            _ if submission.verdict == Verdict::CompileError => Some("does not build".to_owned()),
            Self::Rules(rules) => rules.iter().find_map(|rule| rule.broken_by(submission)),
            Self::Accepted => failure.map(|case| format!("must be accepted, but {}", got(case))),
            Self::Partial => unmet_partial(submission, scoring),
            Self::OneOf(verdicts) => {
                let Some(first) = failure else { return Some(uncaught(verdicts)) };
                // Where a package's groups swallow a failure, the cases still show it.
                let is_shown = submission.verdict == Verdict::Accepted
                    && failures().any(|one| is_among(one.verdict, verdicts));
                let case = match submission.verdict {
                    Verdict::Accepted => first,
                    whole => {
                        submission.cases.iter().find(|one| one.verdict == whole).unwrap_or(first)
                    }
                };
                (!is_shown).then(|| format!("must get {}, but {}", either(verdicts), got(case)))
            }
        }
    }

    /// Whether an `RE` on some case is no surprise.
    pub fn permits_crash(&self) -> bool {
        let has_crash = |verdicts: &Vec<Verdict>| verdicts.contains(&Verdict::RuntimeError);
        match self {
            Self::Accepted => false,
            Self::Partial => true,
            Self::OneOf(verdicts) => has_crash(verdicts),
            Self::Rules(rules) => rules
                .iter()
                .filter(|rule| rule.scope.is_none())
                .all(|rule| rule.permitted.as_ref().is_none_or(has_crash)),
        }
    }

    /// Whether its time on this case is one that the time limit must stay above, or below.
    pub fn bounds(&self, side: Bound, case: &str) -> bool {
        match self {
            Self::Accepted => side == Bound::Lower,
            Self::Partial => false,
            Self::OneOf(verdicts) => side == Bound::Upper && verdicts == &[Verdict::TimeLimit],
            Self::Rules(rules) => {
                rules.iter().any(|rule| rule.bounds(side) && rule.applies_to(case))
            }
        }
    }
}

fn unmet_partial(submission: &Submission, scoring: &Scoring) -> Option<String> {
    let (legacy, bounded) = match scoring {
        Scoring::Even => (false, true),
        Scoring::Groups(plan) => (plan.root_decides, plan.is_bounded()),
    };
    let score = submission.score.unwrap_or(0.0);
    let scores = if legacy { submission.verdict == Verdict::Accepted } else { score > 0.0 };
    if bounded && score >= 100.0 {
        Some("gets full marks: no case that counts catches it".to_owned())
    } else if scores || (!bounded && submission.points > Some(0.0)) {
        None
    } else {
        Some(format!("must earn part of the score, but gets {} and none", submission.verdict))
    }
}

/// Judges that cap memory by refusing it see a crash, so `MLE` does for `RE`.
fn is_among(verdict: Verdict, verdicts: &[Verdict]) -> bool {
    verdicts.contains(&verdict)
        || (verdict == Verdict::MemoryLimit && verdicts.contains(&Verdict::RuntimeError))
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

fn uncaught(verdicts: &[Verdict]) -> String {
    format!("must get {}, but no case catches it", either(verdicts))
}

fn got(case: &CaseResult) -> String {
    let stderr = case.detail.as_ref().and_then(|detail| detail.stderr.as_deref());
    let last_words = stderr
        .filter(|_| case.verdict == Verdict::RuntimeError)
        .and_then(|said| said.lines().last());
    let why: Vec<&str> = case.message.as_deref().into_iter().chain(last_words).collect();
    let why = if why.is_empty() { String::new() } else { format!(" ({})", why.join(": ")) };
    format!("gets {} on {}{why}", case.verdict, case.name)
}
