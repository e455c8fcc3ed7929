use serde::{Deserialize, Serialize};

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
