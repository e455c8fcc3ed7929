//! What stands between the cases and a student's mark: a homework's problems, a late penalty and
//! the teacher's adjustment.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};

use super::{Submission, is_default};

/// A student's result on one problem of a homework.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProblemResult {
    /// The result has the problem's name. Its cases are among those of the whole submission.
    #[serde(flatten, serialize_with = "without_cases")]
    pub result: Submission,
    /// The points that the problem is worth in the homework.
    pub worth: f64,
    pub case_count: usize,
}

fn without_cases<S: Serializer>(result: &Submission, serializer: S) -> Result<S::Ok, S::Error> {
    let mut fields = serde_json::to_value(result).map_err(serde::ser::Error::custom)?;
    fields.as_object_mut().map(|fields| fields.remove("cases"));
    fields.serialize(serializer)
}

impl ProblemResult {
    /// The points that it earned, or `None` if it could not be judged.
    pub fn points(&self) -> Option<f64> {
        Some(self.result.score? / 100.0 * self.worth)
    }
}

/// What lateness costs a submission, unless it is excused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LatePenalty {
    /// The percentage of the earned mark that is lost in all.
    pub percent: f64,
    /// The days that were counted, where the penalty is by the day.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days: Option<u32>,
}

/// A student's row in the teacher's sheet of adjustments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Adjustment {
    /// The final percentage, whatever was earned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub excuse_late: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

impl Submission {
    /// The result on each problem, with its cases. On a single problem, that is this one.
    pub fn by_problem(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        let with_cases = |problem: &ProblemResult| {
            let cases = self.cases.iter().skip(problem.result.first_case).take(problem.case_count);
            Cow::Owned(Self { cases: cases.cloned().collect(), ..problem.result.clone() })
        };
        let alone = self.problems.is_empty().then_some(Cow::Borrowed(self));
        alone.into_iter().chain(self.problems.iter().map(with_cases))
    }

    /// The same results as [`Self::by_problem`], for a caller that needs no case.
    pub fn programs(&self) -> impl Iterator<Item = &Self> {
        let alone = self.problems.is_empty().then_some(self);
        alone.into_iter().chain(self.problems.iter().map(|problem| &problem.result))
    }

    /// The percentage before any penalty or adjustment.
    pub fn earned(&self) -> Option<f64> {
        self.earned.or(self.score.filter(|_| self.set_score().is_none()))
    }

    /// The percentage that the teacher put in place of the computed one.
    pub fn set_score(&self) -> Option<f64> {
        self.adjustment.as_ref()?.score
    }

    pub fn comment(&self) -> Option<&str> {
        self.adjustment.as_ref()?.comment.as_deref()
    }

    pub fn is_excused(&self) -> bool {
        self.adjustment.as_ref().is_some_and(|adjustment| adjustment.excuse_late)
    }

    /// The percentage of the earned mark that lateness takes.
    pub fn lost_to_lateness(&self) -> f64 {
        self.late_penalty.filter(|_| !self.is_excused()).map_or(0.0, |penalty| penalty.percent)
    }

    /// Works the final score out from what was earned, the late penalty and this adjustment.
    pub fn adjust(&mut self, adjustment: Option<Adjustment>) {
        (self.earned, self.adjustment) = (self.earned(), adjustment);
        let less_penalty = |earned: f64| earned - earned * self.lost_to_lateness() / 100.0;
        self.score = self.set_score().or(self.earned.map(less_penalty));
    }
}
