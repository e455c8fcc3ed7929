//! One program's results on all the cases.

use serde::{Deserialize, Serialize};

use super::{Adjustment, LatePenalty, ProblemResult};
use super::{CaseResult, Counterexample, Limits, Search, Verdict, is_default, milliseconds};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub name: String,
    pub verdict: Verdict,
    /// The final percentage. `None` when the submission could not be judged.
    pub score: Option<f64>,
    /// For `grade`: the percentage before any penalty or adjustment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earned: Option<f64>,
    /// What was earned in a homework's points, or in those of a problem with groups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The platform's id of the student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub late: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<LatePenalty>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Adjustment>,
    /// Whether the student sent nothing at all or, in a problem's result, nothing for that problem.
    #[serde(default, skip_serializing_if = "is_default")]
    pub missing: bool,
    /// The candidate's path as it was given, or the student's file or folder among the submissions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The last of the student's files to reach Canvas, if that is not `path`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latest_upload: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// For `grade`: the same for as long as the student's files are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files_hash: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<SourceShape>,
    #[serde(flatten)]
    pub reading: Reading,
    /// The limits that it ran under, with its language's allowance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_limit_kb: Option<u64>,
    /// One line on why no case ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiler_message: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// The result on each problem of a homework. There are none for a single problem.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<ProblemResult>,
    /// In a problem's result: where its cases start among the report's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_case: usize,
    /// How many cases are `SKIP` because `--deadline` had passed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub missed_deadline: usize,
    /// One for each case of the report, `SKIP` where it did not run.
    #[serde(default)]
    pub cases: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// For `verify`: whether the solution got the verdict that it must. `None` if it was not judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
}

/// A student's own sources, less their comments, spacing and names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SourceShape {
    pub hash: String,
    /// The number of words, literals and operators, less those that the teacher gave.
    pub size: usize,
}

/// What we made of a submission's files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// The file that starts the program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// What was renamed or left out.
    #[serde(rename = "file_notes", skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Whether the author may have meant other sources than those that we took.
    #[serde(rename = "entry_disputable", skip_serializing_if = "is_default")]
    pub disputable: bool,
}

impl Submission {
    /// A submission with no cases yet, and a score of 0 unless the fault is ours.
    pub fn new(name: &str, verdict: Verdict) -> Self {
        let score = (verdict != Verdict::JudgeError).then_some(0.0);
        Self { name: name.to_owned(), verdict, score, ..Self::default() }
    }

    /// Takes the score away, since the fault is ours.
    pub fn leave_unjudged(&mut self) {
        (self.verdict, self.score, self.points) = (Verdict::JudgeError, None, None);
    }

    pub fn set_limits(&mut self, limits: &Limits) {
        self.time_limit_ms = Some(milliseconds(limits.cpu));
        self.memory_limit_kb = Some(limits.memory.as_kib());
    }

    pub fn has_zero_by_our_choice(&self) -> bool {
        let is_such = |one: &Self| one.reading.disputable && one.earned() == Some(0.0);
        self.set_score().is_none() && self.programs().any(is_such)
    }

    /// The first `JE`.
    pub fn unjudged_case(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict == Verdict::JudgeError)
    }

    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Accepted).count()
    }

    /// Whether the submission passed every case, yet failed a stress test.
    pub fn is_wrong_despite_passing(&self) -> bool {
        self.programs().any(|one| one.verdict == Verdict::Accepted && one.counterexample.is_some())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub points: f64,
    /// What the group is worth, or `None` if its score has no upper bound.
    pub max_points: Option<f64>,
    /// Whether the group's points are one whole, not the sum of what its cases earn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub all_or_nothing: bool,
}
