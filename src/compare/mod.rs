//! Whether an output is the answer, and where it first differs.

mod capture;
mod contains;
mod diff;
mod hint;
mod numbers;
mod scan;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use capture::{Capture, Output, common_prefix};
pub use diff::describe;
pub use hint::hint;
pub use scan::Mismatch;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Ignore CR, spaces at line ends and blank lines at the end
    #[default]
    Lines,
    /// Ignore all spacing between words
    Tokens,
    /// Byte for byte
    Exact,
    /// Find the answer in the output, among prompts
    Contains,
    /// Compare the output's last numbers, whatever the words
    Numbers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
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

impl Comparison {
    pub fn keeps_cases_raw(&self) -> bool {
        self.raw_cases || self.mode == Mode::Exact
    }

    pub fn with_epsilon(self, epsilon: f64) -> Self {
        Self { absolute: Some(epsilon), relative: Some(epsilon), ..self }
    }

    fn has_tolerance(&self) -> bool {
        self.absolute.is_some() || self.relative.is_some()
    }
}

/// Whether a file, or its start, is not text, so that it is compared byte for byte.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0) || str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some())
}
