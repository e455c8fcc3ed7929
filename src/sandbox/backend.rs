//! The seam between the harness and the two back ends.
//!
//! A back end is a process that answers the requests in `protocol.rs`. `launcher/` confines
//! programs and needs Linux; `posix/` only limits them, and is the level `off` on every system.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::protocol::{Channel, LAUNCHER_ARGUMENT, LauncherReply, LauncherRequest, Opening, Setup};
use super::warm::Start;
use super::{Command, Limit};
use crate::model::SandboxLevel;

/// A patient run ends at this many times its wall limit, however starved it was.
pub const MAX_PATIENCE: u32 = 10;

/// Serves as a launcher to the end, if that is what this process was started for.
pub fn serve_if_asked() -> Option<ExitCode> {
    #[cfg(target_os = "linux")]
    if super::launcher::was_run_from_inside() {
        eprintln!("a program may not start with `#!/proc/self/exe`");
        return Some(ExitCode::from(126));
    }
    if std::env::args_os().nth(1)? != LAUNCHER_ARGUMENT {
        return None;
    }
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned().ok()?);
    Some(match serve(&mut channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = channel.send(&LauncherReply::Failed(format!("{error:#}")), &[]);
            ExitCode::FAILURE
        }
    })
}

fn serve(channel: &mut Channel) -> Result<()> {
    let opening: Opening = channel.receive()?.0;
    match opening.level {
        SandboxLevel::Off => super::posix::serve(channel, &opening),
        #[cfg(target_os = "linux")]
        _ => super::launcher::fork_and_serve(channel, &opening),
        #[cfg(not(target_os = "linux"))]
        _ => bail!("confining programs needs Linux"),
    }
}

pub fn receive_setup(channel: &mut Channel) -> Result<Setup> {
    let (((), mut descriptors), mut encoded) = (channel.receive()?, Vec::new());
    File::from(descriptors.pop().context("no set-up came")?).read_to_end(&mut encoded)?;
    Ok(postcard::from_bytes(&encoded)?)
}

/// Waits for the next command with its descriptors. There is none once the harness has gone.
pub fn receive_run(channel: &mut Channel) -> Result<Option<(Command, Start, Vec<OwnedFd>)>> {
    loop {
        match channel.receive() {
            Ok((LauncherRequest::Run(command, start), all)) => {
                return Ok(Some((command, start, all)));
            }
            // Any other request was meant for a run that has ended since.
            Ok(_) => {}
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
            Err(error) => return Err(error.into()),
        }
    }
}

/// What the harness has asked about the running program.
#[derive(Default)]
pub struct Requests {
    /// While the harness waits to hear of it: at how many looks in a row the program has slept.
    asleep_for: Option<u32>,
}

impl Requests {
    /// Takes one request, and gives the limit if it is to stop the program for one.
    pub fn receive(&mut self, channel: &mut Channel) -> Result<Option<Limit>> {
        match channel.receive::<LauncherRequest>()?.0 {
            LauncherRequest::Stop(limit) => return Ok(Some(limit)),
            LauncherRequest::TellWhenIdle => self.asleep_for = Some(0),
            LauncherRequest::Run(..) => bail!("a program is running already"),
        }
        Ok(None)
    }

    /// Takes one look at the program. It is idle once it has slept at so many `looks`.
    pub fn look(
        &mut self,
        is_asleep: impl FnOnce() -> bool,
        looks: u32,
        channel: &Channel,
    ) -> io::Result<()> {
        self.asleep_for = self.asleep_for.map(|count| if is_asleep() { count + 1 } else { 0 });
        let idle = self.asleep_for.take_if(|count| *count >= looks);
        idle.map_or(Ok(()), |_| channel.send(&LauncherReply::Idle, &[]))
    }
}

/// When a program that has `waited` for a CPU is stopped by the wall clock.
pub fn most_wall(command: &Command, waited: Duration) -> Duration {
    let wall = command.limits.wall;
    if command.patient { (wall + waited).min(wall * MAX_PATIENCE) } else { wall }
}

/// rustix's `setsid` takes the result for an id, but older gVisor returns 0.
pub fn new_session() -> io::Result<()> {
    // SAFETY: the call takes no arguments.
    if unsafe { libc::setsid() } < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Makes a scratch folder on the machine's own file system. The caller removes it.
pub fn make_scratch(parent: &Path) -> Result<PathBuf> {
    let private = std::fs::Permissions::from_mode(0o700);
    let made =
        tempfile::Builder::new().prefix("gradelight-").permissions(private).tempdir_in(parent);
    Ok(made.context("cannot make a scratch folder; set TMPDIR to a writable one")?.keep())
}
