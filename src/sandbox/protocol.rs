//! What the harness and a launcher say to each other, a packet a message.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::view::{Purpose, ViewLayout};
use super::warm::Start;
use super::{Command, Execution, Limit};
use crate::model::SandboxLevel;

/// The argument that makes this binary a launcher.
pub const LAUNCHER_ARGUMENT: &str = "--sandbox-launcher";

const MAX_PACKET: usize = 128 << 10;
const MAX_DESCRIPTORS: usize = 4;

/// The first message. It comes in a file of its own, since a layout can outgrow a packet.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: SandboxLevel,
    pub purpose: Purpose,
    pub layout: ViewLayout,
    /// Where to make the scratch folder, without a mount namespace.
    pub temporary: PathBuf,
    pub landlock_abi: u32,
}

#[derive(Serialize, Deserialize)]
pub enum LauncherRequest<C = Command> {
    /// Starts the set-up. A file that holds the [`Setup`] is attached.
    Open,
    /// Runs a command. Its standard input, output and error are attached, and then the hook for a
    /// warm start.
    Run(C, Start),
    Stop(Limit),
    /// Asks for [`LauncherReply::Idle`].
    TellWhenIdle,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum LauncherReply {
    /// The set-up is done. The working folder is attached, then any private `/tmp` and `/dev/shm`.
    Ready,
    /// The running program sleeps.
    Idle,
    /// Nothing of the run is alive any more.
    Ended {
        run: Execution,
        dirty: bool,
    },
    Failed(String),
}

pub struct Channel {
    socket: OwnedFd,
    packet: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, packet: vec![0; MAX_PACKET] }
    }

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        let packet = postcard::to_stdvec(message).map_err(io::Error::other)?;
        if packet.len() > MAX_PACKET {
            return Err(io::Error::other("the command is longer than 128 KiB, the limit"));
        }
        send_packet(self.socket.as_fd(), &packet, descriptors)
    }

    /// Waits for a message. The error is `UnexpectedEof` once the other side is gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut parts = [IoSliceMut::new(&mut self.packet)];
        let flags = RecvFlags::CMSG_CLOEXEC;
        let length =
            retry_on_intr(|| recvmsg(&self.socket, &mut parts, &mut control, flags))?.bytes;
        if length == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        let message = postcard::from_bytes(&self.packet[..length]).map_err(io::Error::other)?;
        Ok((message, descriptors))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

pub fn send_packet(
    socket: BorrowedFd<'_>,
    packet: &[u8],
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let parts = [IoSlice::new(packet)];
    retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::NOSIGNAL))?;
    Ok(())
}
