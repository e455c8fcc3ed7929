//! The loop of `test --watch`. Each run is a process of its own, and so starts with nothing stale.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result};

use super::Outcome;
use crate::commands::watch::{Changes, Inputs};
use crate::report::screen::Screen;
use crate::report::style::DIM;
use crate::sandbox::{OwnCopy, interrupt};
use crate::text::{some_of, visible};

const ONE_RUN: &str = "GRADELIGHT_WATCHED";
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// Whether this process is one of the runs that a watching one starts.
pub fn is_one_run() -> bool {
    std::env::var_os(ONE_RUN).is_some()
}

/// Ends only with an interrupt or an error.
pub(super) fn run(read: &dyn Fn() -> Inputs, screen: &Screen) -> Result<Outcome> {
    let binary = std::env::current_exe().context("cannot find gradelight itself")?;
    let start = || OwnCopy::start(&binary, ONE_RUN).context("cannot start a run");
    let mut changes = Changes::new(read);
    let mut running = Some(start()?);
    loop {
        let changed = changes.next();
        interrupt::check()?;
        if !changed.is_empty() {
            drop(running.take());
            let gap = if io::stdout().is_terminal() { CLEAR_SCREEN } else { "" };
            let names = visible(some_of(&changed, 3));
            screen.print(&format!("{gap}\n{DIM}Changed: {names}{DIM:#}\n"));
            running = Some(start()?);
        } else if running.take_if(OwnCopy::has_ended).is_some() {
            screen.print(&format!("\n{DIM}Waiting for a change. Ctrl-C ends.{DIM:#}\n"));
        }
    }
}
