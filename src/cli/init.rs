use anyhow::{Result, bail};

use super::Outcome;
use crate::report::screen::Screen;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub(super) fn run(&self, _screen: &Screen) -> Result<Outcome> {
        bail!("this version lacks that command")
    }
}
