//! A platform's gradebook, waiting for its grades.

use serde::{Deserialize, Serialize};

/// A platform's exported sheet, cut open where the grades go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub platform: Platform,
    /// What a score of 100% is worth.
    pub full_mark: f64,
    pub decimal_comma: bool,
    /// The title of the column that gets the grades. `None` in a shard from a release that
    /// recorded neither this nor what the cells held.
    #[serde(default)]
    pub column: Option<String>,
    #[serde(default)]
    pub separator: Option<char>,
    pub gaps: Vec<SheetGap>,
    /// The text after the last gap.
    pub end: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetGap {
    /// The text since the gap before.
    pub before: String,
    /// The id of the student whose grade goes here.
    pub id: String,
    /// The student's name in the sheet.
    #[serde(default)]
    pub name: String,
    /// What the cell held.
    #[serde(default)]
    pub was: String,
    #[serde(default)]
    pub comment: Option<CommentGap>,
}

/// A student's cell under Moodle's "Feedback comments", which comes after their grade.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommentGap {
    /// The text since the grade.
    pub before: String,
    pub was: String,
}

impl SheetGap {
    /// Whether a cell says that its student is excused, or was not given the assignment.
    pub fn is_exempt(cell: &str) -> bool {
        ["EX", "Excused", "N/A"].iter().any(|word| word.eq_ignore_ascii_case(cell))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Canvas,
    Moodle,
}
