//! One requirement of `submissions.yaml`.

use globset::GlobMatcher;

use super::{either, got, is_among, uncaught};
use crate::model::{CaseResult, Submission, Verdict};
use crate::problem::patterns::covers;

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// The cases or groups that it is about, if not all.
    pub scope: Option<GlobMatcher>,
    /// Every case must get one of these.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case must get one of these.
    pub required: Option<Vec<Verdict>>,
    /// The least and the most points.
    pub score: Option<(f64, f64)>,
    /// What the validator must say of some case.
    pub message: Option<String>,
    pub bound: Bound,
}

/// Which side of the time limit a submission's times mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    /// As its verdicts imply.
    #[default]
    Implied,
    Neither,
    Lower,
    Upper,
}

impl Rule {
    pub fn is_empty(&self) -> bool {
        let verdicts = self.permitted.is_some() || self.required.is_some();
        let bounds = matches!(self.bound, Bound::Lower | Bound::Upper);
        !verdicts && !bounds && self.score.is_none() && self.message.is_none()
    }

    pub(super) fn applies_to(&self, case: &str) -> bool {
        self.scope.as_ref().is_none_or(|scope| covers(scope, case))
    }

    pub(super) fn bounds(&self, side: Bound) -> bool {
        let slow = Verdict::TimeLimit;
        match (self.bound, side) {
            (Bound::Implied, Bound::Lower) => {
                self.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&slow))
            }
            (Bound::Implied, _) => self.required.as_deref() == Some(&[slow]),
            (stated, _) => stated == side,
        }
    }

    pub(super) fn broken_by(&self, submission: &Submission) -> Option<String> {
        let in_scope = |case: &&CaseResult| self.applies_to(&case.name);
        let cases: Vec<&CaseResult> = submission.cases.iter().filter(in_scope).collect();
        let run = || cases.iter().filter(|case| case.verdict != Verdict::Skipped);
        let within =
            self.scope.as_ref().map(|scope| format!("in {} ", scope.glob())).unwrap_or_default();
        let is_slow = |case: &&&CaseResult| case.verdict == Verdict::TimeLimit;

        if let Some(permitted) = &self.permitted
            && let Some(case) = run().find(|case| !fits(case, permitted))
        {
            return Some(format!("{within}may only get {}, but {}", either(permitted), got(case)));
        }
        if let Some(case) = run().find(is_slow).filter(|_| self.bound == Bound::Lower) {
            return Some(format!("{within}must be in time, but {}", got(case)));
        }
        let upper = (self.bound == Bound::Upper).then_some(&[Verdict::TimeLimit][..]);
        for required in self.required.as_deref().into_iter().chain(upper) {
            if !run().any(|case| fits(case, required)) {
                return Some(match run().find(|case| case.verdict.is_failure()) {
                    Some(case) => {
                        format!("{within}must get {}, but {}", either(required), got(case))
                    }
                    None => format!("{within}{}", uncaught(required)),
                });
            }
        }
        if let Some(message) = &self.message
            && !run().any(|case| says(case, message))
        {
            return Some(format!("{within}must draw the message \"{message}\", but no case does"));
        }
        let (least, most) = self.score?;
        let is_off = |points: &f64| !(least - 1e-6..=most + 1e-6).contains(points);
        let points = self.scores(submission).into_iter().find(is_off)?;
        let range = if least == most { least.to_string() } else { format!("{least} to {most}") };
        Some(format!("{within}must score {range}, but scores {points}"))
    }

    fn scores(&self, submission: &Submission) -> Vec<f64> {
        match &self.scope {
            Some(scope) if !scope.is_match("secret") => {
                let groups = submission.groups.iter().filter(|group| scope.is_match(&group.name));
                groups.map(|group| group.points).collect()
            }
            _ => vec![submission.points.unwrap_or(0.0)],
        }
    }
}

/// The format has four verdicts, and counts passing any limit but the time as a crash.
fn fits(case: &CaseResult, verdicts: &[Verdict]) -> bool {
    let flooded = case.verdict == Verdict::OutputLimit;
    is_among(if flooded { Verdict::RuntimeError } else { case.verdict }, verdicts)
}

/// A message of several lines is whole only in the detail.
fn says(case: &CaseResult, wanted: &str) -> bool {
    let whole = case.detail.as_ref().and_then(|detail| detail.checker.as_ref());
    let wanted = crate::text::visible_lines(wanted);
    case.message.iter().chain(whole).any(|said| said.contains(&wanted))
}
