//! A descriptor that wakes the launcher when a child ends.
//!
//! From Linux 5.3 that is the child's pidfd. Before, it is a signalfd for SIGCHLD, which any child
//! raises and which therefore costs two more calls to check.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::process::{Pid, PidfdFlags, WaitId, WaitIdOptions, getpid, pidfd_open, waitid};

pub enum ExitNotice {
    Pidfd(OwnedFd),
    Signals(OwnedFd, Pid),
}

/// `pidfd_open` came with the means to poll one. Older kernels ignore or refuse `CLONE_PIDFD`.
pub fn has_pidfds() -> bool {
    pidfd_open(getpid(), PidfdFlags::empty()).is_ok()
}

impl ExitNotice {
    /// The launcher blocks SIGCHLD, so the signal of a `child` that has ended already is still there.
    pub fn by_signal(child: Pid) -> io::Result<Self> {
        let mask: u64 = 1 << (libc::SIGCHLD - 1);
        let flags = libc::SFD_CLOEXEC | libc::SFD_NONBLOCK;
        // SAFETY: the kernel reads a mask of the size that we pass, and writes nothing.
        let made = unsafe {
            libc::syscall(libc::SYS_signalfd4, -1, &raw const mask, size_of_val(&mask), flags)
        };
        if made < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the call returned a new descriptor.
        Ok(Self::Signals(unsafe { OwnedFd::from_raw_fd(made as i32) }, child))
    }

    /// Whether the child has ended, given that the descriptor is readable. It is not reaped.
    pub fn confirm(&self) -> bool {
        let Self::Signals(signals, child) = self else { return true };
        // First, so that an end between the two calls leaves its signal.
        let _ = rustix::io::read(signals, &mut [0; size_of::<libc::signalfd_siginfo>()]);
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(*child), options), Ok(None))
    }
}

impl AsFd for ExitNotice {
    fn as_fd(&self) -> BorrowedFd<'_> {
        let (Self::Pidfd(descriptor) | Self::Signals(descriptor, _)) = self;
        descriptor.as_fd()
    }
}
