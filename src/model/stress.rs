//! What a stress test tried and found.

use serde::{Deserialize, Serialize};

use super::{Beam, CaseResult, is_default};

/// How far a stress test went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub seed: u64,
    pub runs: u64,
    /// The largest size that the generator was asked for.
    #[serde(default)]
    pub largest_size: u32,
    /// How many of the inputs differed. Only a search that found nothing has this count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct_inputs: Option<u64>,
    /// How many runs had no answer to compare with. Only a search that found nothing counts them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unchecked_runs: u64,
}

impl Search {
    /// Which answers were not checked, if any, as a clause.
    pub fn unchecked(&self) -> Option<String> {
        match self.unchecked_runs {
            0 => None,
            all if all >= self.runs => Some("no answers were checked".to_owned()),
            some => Some(format!("{some} of the answers were not checked")),
        }
    }
}

/// An input that a stress test found, after shrinking.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub seed: u64,
    /// How the candidate failed on it.
    pub result: CaseResult,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beams: Vec<Beam>,
    /// Whether `input`, `expected` or `actual` is only the start of a text too long for a report.
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: bool,
    /// The folder of the case that it was saved as.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved: Option<String>,
    #[serde(default)]
    pub shrinking: Shrinking,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shrinking {
    /// The length of the input that failed first.
    pub from_bytes: u64,
    pub to_bytes: u64,
    pub end: ShrinkingEnd,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShrinkingEnd {
    /// Nothing that was tried made it smaller.
    #[default]
    Finished,
    /// Only the generator's own inputs were tried, as nothing could vouch for an edited one.
    NoValidator,
    OutOfTime,
    Interrupted,
}
