//! The JSON report, which every other report is made from.
//!
//! Text in it may come from a candidate or a student, so each format escapes it in its own way.

use serde::{Deserialize, Serialize};

use super::{CaseInfo, CaseResult, SandboxLevel, Sheet, Submission};

pub const REPORT_VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub problem: String,
    pub sandbox: SandboxLevel,
    pub command: CommandName,
    /// Why the command could not judge at all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The cases, in the order of every submission's `cases`.
    #[serde(default)]
    pub cases: Vec<CaseInfo>,
    pub submissions: Vec<Submission>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
}

impl Report {
    pub fn new(command: CommandName, problem: &str, sandbox: SandboxLevel) -> Self {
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
pub enum CommandName {
    Test,
    Stress,
    Verify,
    Grade,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// The shard's number, from 1.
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
    /// What `grade` said of the problem and the class, for `merge` to say again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// Something that `verify` noticed about a problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// A fault fails the command; anything else is a warning.
    pub fault: bool,
    pub message: String,
}

impl Finding {
    pub fn fault(message: impl Into<String>) -> Self {
        Self { fault: true, message: message.into() }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { fault: false, message: message.into() }
    }
}
