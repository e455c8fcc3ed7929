//! The back end for the level `off`: limits with no confinement, on any Unix.
//!
//! A run is a process group. Resource limits and a timer stop it, `wait4` measures it, and `ps`,
//! where there is one, shows what it holds meanwhile. This is a process of its own so that it can
//! clean up after a harness that was killed, and because a child starts with its parent's peak.

mod group;
mod listing;
mod spawn;
mod watch;

use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use anyhow::Result;
use rustix::fs::CWD;

pub use listing::has_ps;

use super::backend::{make_scratch, receive_run, receive_setup};
use super::protocol::{Channel, LauncherReply, Opening, Setup};
use super::scratch::{self, Scratch, open_folder};

pub fn serve(channel: &mut Channel, opening: &Opening) -> Result<()> {
    let setup = &receive_setup(channel)?;
    spawn::close_inherited(channel.as_fd());
    let child_ended = spawn::take_signals()?;
    group::adopt_orphans();
    let folder = make_scratch(&opening.temporary)?;
    let served = serve_in(&folder, channel, setup, &child_ended);
    scratch::empty(open_folder(CWD, &folder)?.as_fd(), &[])?;
    std::fs::remove_dir(&folder)?;
    served
}

fn serve_in(
    folder: &Path,
    channel: &mut Channel,
    setup: &Setup,
    child_ended: &io::PipeReader,
) -> Result<()> {
    std::env::set_current_dir(folder)?;
    let scratch = Scratch::new(vec![open_folder(CWD, folder)?], setup.purpose.scratch(), false)?;
    channel.send(&LauncherReply::ReadyIn(folder.into()), &[open_folder(CWD, folder)?.as_fd()])?;
    // Every start here is cold.
    while let Some((command, _, stdio)) = receive_run(channel)? {
        let reply = match spawn::spawn(&command, stdio, folder, setup.purpose)? {
            Ok(group) => watch::to_the_end(group, &command, &scratch, child_ended, channel)?,
            Err(errno) => watch::unstarted(errno),
        };
        channel.send(&reply, &[])?;
    }
    Ok(())
}
