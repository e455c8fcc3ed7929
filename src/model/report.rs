//! The JSON report, which every other report is made from.
//!
//! Text in it may come from a candidate or a student, so each format escapes it in its own way.

use serde::{Deserialize, Serialize};

use super::{Beam, Counterexample, Diff, SandboxLevel, Search, Verdict};

pub const REPORT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub problem: String,
    pub sandbox: SandboxLevel,
    pub command: Command,
    /// Why the command could not judge at all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// In the order of every submission's `cases`.
    #[serde(default)]
    pub cases: Vec<CaseInfo>,
    pub submissions: Vec<Submission>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
}

impl Report {
    pub fn new(command: Command, problem: &str, sandbox: SandboxLevel) -> Self {
        Self {
            version: REPORT_VERSION,
            problem: problem.to_owned(),
            sandbox,
            command,
            error: None,
            shard: None,
            cases: Vec::new(),
            submissions: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Leaves nothing of a hidden case but its name, its verdict and its score.
    pub fn conceal_hidden(&mut self) {
        self.cases.iter_mut().for_each(CaseInfo::conceal);
        let results = self.submissions.iter_mut().flat_map(|one| &mut one.cases);
        results.for_each(CaseResult::conceal);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Test,
    Stress,
    Verify,
    Grade,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
    /// The same in shards that were given the same problem, limits and class.
    pub fingerprint: String,
    pub class_size: usize,
    /// Where each of the report's submissions stands in the whole class, from 0.
    pub places: Vec<usize>,
    /// What `merge` needs to fill the platform's sheet in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet: Option<Sheet>,
}

/// A platform's exported sheet, cut open where the grades go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub platform: Platform,
    /// What a score of 100% is worth.
    pub full_mark: f64,
    pub decimal_comma: bool,
    pub gaps: Vec<SheetGap>,
    /// The text after the last gap.
    pub end: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetGap {
    /// The text since the gap before.
    pub before: String,
    /// Whose grade goes here.
    pub id: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Canvas,
    Moodle,
}

/// What is the same about a case for every submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub hidden: bool,
    /// The whole input, if it is small and some submission failed on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// The right answer to `input`, drawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beams: Vec<Beam>,
}

impl CaseInfo {
    pub fn conceal(&mut self) {
        if self.hidden {
            self.input = None;
            self.beams.clear();
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub name: String,
    pub verdict: Verdict,
    /// A percentage. `None` when the submission could not be judged.
    pub score: Option<f64>,
    /// The score in the problem's own points, if it has groups.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// The platform's id of the student.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub late: bool,
    /// Whether this is a student on the roster who sent nothing.
    #[serde(default, skip_serializing_if = "is_false")]
    pub missing: bool,
    /// The candidate's path as it was given, or the student's file or folder among the submissions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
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
    /// One for each case of the problem, `SKIP` where it did not run.
    pub cases: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Counterexample>,
    /// For `verify`: whether it got what its folder says that it must. `None` if it was not judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_expected: Option<bool>,
}

impl Submission {
    /// With no cases yet, and a score of 0 unless the fault is ours.
    pub fn new(name: &str, verdict: Verdict) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            score: (verdict != Verdict::JudgeError).then_some(0.0),
            points: None,
            id: None,
            late: false,
            missing: false,
            path: None,
            language: None,
            time_limit_ms: None,
            memory_limit_kb: None,
            message: None,
            compiler_message: None,
            groups: Vec::new(),
            cases: Vec::new(),
            search: None,
            counterexample: None,
            as_expected: None,
        }
    }

    pub fn passed(&self) -> usize {
        self.cases.iter().filter(|case| case.verdict == Verdict::Accepted).count()
    }

    /// Whether it passed every case, and a stress test still found an input that it fails on.
    pub fn is_wrong_despite_passing(&self) -> bool {
        self.verdict == Verdict::Accepted && self.counterexample.is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub points: f64,
    /// `None` in a group whose score has no upper bound.
    pub max_points: Option<f64>,
    /// Whether the group's points are one whole, not the sum of what its cases earn.
    #[serde(default, skip_serializing_if = "is_false")]
    pub all_or_nothing: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kb: u64,
    /// One line on what went wrong, or the checker's word.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    pub hidden: bool,
    /// The part of the case's worth that a checker gave, from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<f64>,
    /// The points that a package's validator gave, in place of the case's worth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    /// On `WA`: the same for two submissions that printed the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_hash: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    /// With nothing measured.
    pub fn new(name: &str, verdict: Verdict) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kb: 0,
            message: None,
            hidden: false,
            credit: None,
            points: None,
            output_hash: None,
            detail: None,
        }
    }

    /// Even the figures go: a candidate could spell the input out in its time or its memory.
    pub fn conceal(&mut self) {
        if self.hidden {
            *self = Self {
                hidden: true,
                credit: self.credit,
                points: self.points,
                ..Self::new(&self.name, self.verdict)
            };
        }
    }
}

/// What explains a failure. Every part is bounded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diff: Diff,
    /// The start of the output, where there is no diff to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The end of the candidate's standard error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// All that a checker or an interactor said, where the message has only a part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The end of what an interactor and the candidate said to each other.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exchange: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub from: Speaker,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    Interactor,
    Candidate,
}

/// Something that `verify` noticed about a problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// A fault fails the command; anything else is a warning.
    pub fault: bool,
    pub message: String,
}

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}
