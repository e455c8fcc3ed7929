//! The harness's handle on one launcher process.

use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};

use super::protocol::{Channel, LAUNCHER_ARGUMENT, LauncherReply, LauncherRequest, Setup};
use super::scratch::WritableFolder;
use super::stream::OutputPipe;
use super::{Command, Stdin, View};

const BUFFER: usize = 128 << 10;

pub(super) struct Launcher {
    pub view: Arc<View>,
    pub channel: Channel,
    process: Child,
    /// The working folder comes first.
    pub writable: Vec<WritableFolder>,
    pub buffer: Vec<u8>,
    /// The next run's pipes are made, and the last one's closed, while a program runs and we would
    /// only wait.
    pub next_pipes: Option<[OutputPipe; 2]>,
    pub last_pipes: Option<[OutputPipe; 2]>,
}

impl Launcher {
    pub fn start(view: &Arc<View>, setup: &Setup) -> Result<Self> {
        let (ours, theirs) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        let mut channel = Channel::new(ours);
        let setup = Stdin::of(&postcard::to_stdvec(setup)?)?;
        channel.send(&LauncherRequest::<Command>::Open, &[setup.as_fd()])?;
        // In a group of its own, it outlives a Ctrl-C for long enough to clean up.
        let mut process = process::Command::new("/proc/self/exe")
            .arg0("gradelight")
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            .process_group(0)
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .context("cannot start the launcher")?;
        let failure = match channel.receive() {
            Ok((LauncherReply::Ready, folders)) if !folders.is_empty() => {
                let writable =
                    folders.into_iter().map(WritableFolder::new).collect::<Result<_, _>>()?;
                let view = Arc::clone(view);
                return Ok(Self {
                    view,
                    channel,
                    process,
                    writable,
                    buffer: vec![0; BUFFER],
                    next_pipes: None,
                    last_pipes: None,
                });
            }
            Ok((LauncherReply::Failed(reason), _)) => reason,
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
