//! Whether an output is the answer, and where it first differs.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Ignore CR, spaces at line ends and blank lines at the end
    #[default]
    Lines,
    /// Ignore all spacing between words
    Tokens,
    /// Byte for byte
    Exact,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: Mode,
    /// Numbers match if they are within either tolerance.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    pub ignore_case: bool,
    /// With `Tokens`: the spacing around the words must be the same too.
    pub same_spacing: bool,
    /// Cases go to the candidate as they are stored, not cleaned. `Exact` implies it.
    pub raw_cases: bool,
}
