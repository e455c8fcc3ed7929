//! The harness's handle on one launcher process.

use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};

use super::protocol::{Channel, LAUNCHER_ARGUMENT, LauncherReply, Opening, Setup};
use super::scratch::WritableFolder;
use super::stream::{Stdin, Streams};
use super::{View, host};
use crate::model::SandboxLevel;
use crate::sync::lock;

const BUFFER: usize = 128 << 10;

/// A launcher's process that has not been told its set-up yet.
static SPARE: Mutex<Option<(SandboxLevel, (Channel, Child))>> = Mutex::new(None);

/// Takes the first launcher into its namespaces while we still read the problem. Dropping it ends
/// that process, if nothing has used it.
pub struct HeadStart(());

impl HeadStart {
    pub fn new(wanted: Option<SandboxLevel>) -> Self {
        host::allow_many_descriptors();
        let level = wanted.unwrap_or(SandboxLevel::Full);
        *lock(&SPARE) = spawn(level).ok().map(|spare| (level, spare));
        Self(())
    }
}

impl Drop for HeadStart {
    fn drop(&mut self) {
        if let Some((_, (channel, mut process))) = lock(&SPARE).take() {
            drop(channel);
            let _ = process.wait();
        }
    }
}

pub(super) struct Launcher {
    pub view: Arc<View>,
    pub channel: Channel,
    process: Child,
    /// The working folder comes first.
    pub writable: Vec<WritableFolder>,
    /// Our way into the working folder.
    pub scratch: PathBuf,
    pub buffer: Vec<u8>,
    /// The next run's streams are made, and the last one's closed, while a program runs and we would
    /// only wait.
    pub next_streams: Option<Streams>,
    pub last_streams: Option<Streams>,
}

impl Launcher {
    pub fn start(view: &Arc<View>, setup: &Setup) -> Result<Self> {
        let spare = lock(&SPARE).take_if(|(level, _)| *level == setup.level);
        let (mut channel, mut process) = spare.map_or_else(|| spawn(setup.level), |it| Ok(it.1))?;
        let setup = Stdin::of(postcard::to_stdvec(setup)?)?;
        // A launcher that has failed already has left its reason for us to read.
        if channel.send(&(), &[setup.as_fd()]).is_err() {
            channel.close_for_sending();
        }
        let failure = match channel.receive() {
            Ok((LauncherReply::Failed(reason), _)) => reason,
            Ok((ready, folders)) if !folders.is_empty() => {
                let scratch = match ready {
                    LauncherReply::ReadyIn(folder) => folder,
                    _ => format!("/proc/self/fd/{}/", folders[0].as_raw_fd()).into(),
                };
                let writable =
                    folders.into_iter().map(WritableFolder::new).collect::<Result<_, _>>()?;
                let view = Arc::clone(view);
                return Ok(Self {
                    view,
                    channel,
                    process,
                    writable,
                    scratch,
                    buffer: vec![0; BUFFER],
                    next_streams: None,
                    last_streams: None,
                });
            }
            _ => "the launcher was ended while it set itself up".to_owned(),
        };
        drop(channel);
        process.wait()?;
        Err(anyhow!(failure))
    }

    /// Tells the launcher to end. It has cleaned up by the time that the returned process exits.
    pub fn dismiss(self) -> Child {
        self.process
    }
}

fn spawn(level: SandboxLevel) -> Result<(Channel, Child)> {
    let (ours, theirs) = UnixStream::pair()?;
    let channel = Channel::new(ours.into());
    channel.send(&Opening { level, temporary: std::path::absolute(std::env::temp_dir())? }, &[])?;
    // In a group of its own, it outlives a Ctrl-C for long enough to clean up.
    let process = process::Command::new(own_binary().context("cannot find gradelight's own file")?)
        .arg0("gradelight")
        .arg(LAUNCHER_ARGUMENT)
        .env_clear()
        .process_group(0)
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .context("cannot start the launcher")?;
    Ok((channel, process))
}

fn own_binary() -> io::Result<PathBuf> {
    // This name still leads to us after an upgrade has replaced the file.
    let link = Path::new("/proc/self/exe");
    if link.exists() {
        return Ok(link.into());
    }
    let by_name =
        |error| std::env::args_os().next().and_then(|name| which::which(name).ok()).ok_or(error);
    std::env::current_exe().or_else(by_name)
}
