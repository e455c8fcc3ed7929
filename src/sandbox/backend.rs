//! The seam between the harness and the two back ends.
//!
//! A back end is a process that answers the requests in `protocol.rs`. `launcher/` confines
//! programs and needs Linux; `posix/` only limits them, and is the level `off` on every system.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use super::protocol::{Channel, LAUNCHER_ARGUMENT, LauncherReply, LauncherRequest, Setup};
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
    let (LauncherRequest::<super::Command>::Open, mut descriptors) = channel.receive()? else {
        bail!("the launcher was not told what to do");
    };
    let mut encoded = Vec::new();
    File::from(descriptors.pop().context("no set-up came")?).read_to_end(&mut encoded)?;
    let setup: Setup = postcard::from_bytes(&encoded)?;
    match setup.level {
        SandboxLevel::Off => super::posix::serve(channel, &setup),
        #[cfg(target_os = "linux")]
        _ => super::launcher::fork_and_serve(channel, setup),
        #[cfg(not(target_os = "linux"))]
        _ => bail!("confining programs needs Linux"),
    }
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
