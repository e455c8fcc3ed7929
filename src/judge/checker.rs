//! Asking the problem's checkers about an output.

use anyhow::{Result, bail};

use super::{Judge, Test};
use crate::blob::Blob;
use crate::model::CaseResult;

impl Judge<'_> {
    /// `result` comes as `AC`, with its figures.
    pub fn check(&self, _test: &Test, _output: &Blob, _result: &mut CaseResult) -> Result<()> {
        bail!("this version runs no checker")
    }
}
