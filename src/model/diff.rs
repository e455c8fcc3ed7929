//! The lines of a diff.

use serde::{Deserialize, Serialize};

/// A few lines around the first difference between an answer and an output.
pub type Diff = Vec<DiffLine>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    /// The line's number in the output if it is only there, else in the answer. 0 for a note.
    pub line: u64,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Actual,
    /// Not a line of either: a remark such as "and more differences".
    Note,
}
