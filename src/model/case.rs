//! A case, and one program's result on it.

use serde::{Deserialize, Serialize};

use super::{Beam, Diff, Verdict, is_default};

/// What is the same about a case for every submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseInfo {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// Whether the input is an interactor's, and so not for students.
    #[serde(default, skip_serializing_if = "is_default")]
    pub interactive: bool,
    /// For `grade`: the same for as long as the input and what is right are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kb: u64,
    /// One line on what went wrong, or the checker's word.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What a student is told where `message` and the detail's `checker` are for the teacher.
    /// It may be empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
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
    /// A result with nothing measured.
    pub fn new(name: &str, verdict: Verdict) -> Self {
        Self { name: name.to_owned(), verdict, ..Self::default() }
    }

    /// The part of the case's worth that it earned, from 0 to 1.
    pub fn earned(&self) -> f64 {
        self.credit.unwrap_or(f64::from(self.verdict == Verdict::Accepted))
    }

    /// Strips a hidden result, even of its time and memory, in which a candidate could spell the input.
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
    /// The command as the student could type it, where the case has arguments or a shell line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diff: Diff,
    /// The start of the output, where there is no diff to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The end of the candidate's standard error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// All of a unit test's message, where that is long, and the places in its trace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// All that a checker or an interactor said, where the message has only a part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker: Option<String>,
    /// All that it said to the student, where the result's `team_message` has only a part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team_message: Option<String>,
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
