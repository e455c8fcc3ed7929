//! What the harness and a launcher say to each other.
//!
//! Each message follows its length on a stream socket, since macOS has no other reliable kind.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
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

/// The first message, which is all that a launcher needs to enter its namespaces.
#[derive(Serialize, Deserialize)]
pub struct Opening {
    pub level: SandboxLevel,
    /// Where to make the scratch folder, without a mount namespace.
    pub temporary: PathBuf,
}

/// The second message. It comes in a file of its own, since a layout can outgrow a packet.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: SandboxLevel,
    pub purpose: Purpose,
    pub layout: ViewLayout,
    pub landlock_abi: u32,
}

#[derive(Serialize, Deserialize)]
pub enum LauncherRequest<C = Command> {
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
    /// The same, where the working folder has this path on the machine.
    ReadyIn(PathBuf),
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
    socket: UnixStream,
    packet: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket: socket.into(), packet: vec![0; MAX_PACKET] }
    }

    pub fn send(&self, message: &impl Serialize, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
        let mut packet = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
        let length = packet.len() - 4;
        if length > MAX_PACKET {
            return Err(io::Error::other("the command is longer than 128 KiB, the limit"));
        }
        packet[..4].copy_from_slice(&(length as u32).to_ne_bytes());
        let sent = send_packet(self.socket.as_fd(), &packet, descriptors)?;
        (&self.socket).write_all(&packet[sent..])
    }

    pub fn close_for_sending(&self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Write);
    }

    /// Waits for a message. The error is `UnexpectedEof` once the other side is gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let mut length = [0; 4];
        let mut parts = [IoSliceMut::new(&mut length)];
        #[cfg(target_os = "linux")]
        let flags = RecvFlags::CMSG_CLOEXEC;
        #[cfg(not(target_os = "linux"))]
        let flags = RecvFlags::empty();
        let got = retry_on_intr(|| recvmsg(&self.socket, &mut parts, &mut control, flags))?.bytes;
        let mut descriptors = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                descriptors.extend(rights);
            }
        }
        #[cfg(not(target_os = "linux"))]
        for descriptor in &descriptors {
            rustix::io::fcntl_setfd(descriptor, rustix::io::FdFlags::CLOEXEC)?;
        }
        self.socket.read_exact(&mut length[got..])?;
        let packet = self.packet.get_mut(..u32::from_ne_bytes(length) as usize);
        let packet = packet.ok_or(io::ErrorKind::InvalidData)?;
        self.socket.read_exact(packet)?;
        let message = postcard::from_bytes(packet).map_err(io::Error::other)?;
        Ok((message, descriptors))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

/// Says how many bytes were sent. No sender dies of SIGPIPE: each ignores or blocks it.
pub fn send_packet(
    socket: BorrowedFd<'_>,
    packet: &[u8],
    descriptors: &[BorrowedFd<'_>],
) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let parts = [IoSlice::new(packet)];
    Ok(retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::empty()))?)
}
