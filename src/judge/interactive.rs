//! Judging a candidate that talks with an interactor.

use anyhow::{Result, bail};

use super::{Judge, Judged, Test};
use crate::program::Program;
use crate::sandbox::Command;

impl Judge<'_> {
    pub(super) fn interact(
        &self,
        _program: &Program,
        _command: &Command,
        _test: &Test,
    ) -> Result<Judged> {
        bail!("this version runs no interactor")
    }
}
