//! Runs a command under [`Limits`] and reports an [`Execution`].
//!
//! Starting a process in fresh namespaces costs more than most cases take to run, so the set-up is
//! paid once. For each program and worker, this binary is executed again as a *launcher*, which
//! confines itself to that program's [`View`] and then starts it once a case, on descriptors that
//! the harness hands over. A launcher is single-threaded and small, so the times and peaks that it
//! reads are the candidate's own. When its socket closes, for whatever reason, it kills all that it
//! started and removes its scratch folder.
//!
//! `backend.rs` chooses between that launcher and one that only sets limits, for the level `off`.
//! All OS-specific and all unsafe code is in this folder.

#![allow(unsafe_code)]

mod asking;
mod backend;
mod conversation;
mod handle;
mod hint;
mod host;
pub mod interrupt;
#[cfg(target_os = "linux")]
mod launcher;
mod own_copy;
pub mod permissions;
mod pool;
mod posix;
mod protocol;
mod resources;
mod run;
mod scratch;
mod signal;
mod start;
mod stream;
pub mod system;
mod transcript;
mod view;
mod warm;

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use backend::serve_if_asked;
pub use conversation::{Party, converse};
pub use handle::HeadStart;
pub use hint::hint;
pub use host::{FileStamp, Gap, gaps, is_stdout_unread, parts, stack_gap};
pub use own_copy::OwnCopy;
pub use resources::{address_space_limit, temporary_space};
pub use run::Workspace;
pub use signal::Signal;
pub use start::Sandbox;
pub use stream::HeadAndTail;
pub use transcript::eavesdrop;
pub use view::{Purpose, View, is_system_path};

use crate::model::{Bytes, Limits};

/// Processes and threads that one run may hold at once.
pub const MAX_TASKS: u64 = 256;
/// Files and folders that one run may hold in its scratch folder.
pub const MAX_FILES: u64 = 10_000;
/// Open files that one process may hold.
const MAX_DESCRIPTORS: u64 = 1024;
/// With this much over the memory limit, endless recursion is always `MLE`, never a coin toss
/// between that and SIGSEGV.
const STACK_MARGIN: Bytes = Bytes::mib(4);
/// The user name that a program sees, whoever runs gradelight.
const USER_NAME: &str = "sandbox";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// The program and its arguments. The first word is a path: absolute, or in the scratch folder.
    pub words: Vec<OsString>,
    /// The environment, as `NAME=value`. Only `HOME`, `TMPDIR`, `USER` and `LOGNAME` are added.
    pub env: Vec<OsString>,
    /// The limits at which the program is killed.
    pub limits: Limits,
    /// Whether the wall clock stops while the program waits for a CPU.
    pub patient: bool,
    /// Whether it may start as a copy of a waiting interpreter, if it is a command that allows that.
    pub warm: bool,
}

/// What the sandbox saw. It holds no opinion on the answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Execution {
    pub end: End,
    pub cpu: Duration,
    pub wall: Duration,
    pub peak: Bytes,
    /// How long the program had waited for a free CPU, if it reached the wall limit.
    pub starved: Duration,
    pub was_warm: bool,
    #[serde(skip)]
    pub stderr: HeadAndTail,
}

impl Execution {
    /// Whether a cold start might have put the peak on the other side of the `memory` limit.
    pub fn might_differ_cold(&self, memory: Bytes) -> bool {
        self.was_warm && self.peak.0.abs_diff(memory.0) < warm::PEAK_ERROR.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exit(i32),
    Signal(Signal),
    Stopped(Limit),
    /// The kernel would not execute the file, with this `errno`.
    Unstarted(i32),
}

impl End {
    /// Whether the file is no program for this kind of machine, which is not our fault.
    pub fn is_foreign_binary(self) -> bool {
        #[cfg(target_vendor = "apple")]
        if self == Self::Unstarted(libc::EBADARCH) {
            return true;
        }
        self == Self::Unstarted(libc::ENOEXEC)
    }

    /// The end of a shell's last command, since a shell reports a signal as an exit code.
    pub fn of_shell(self) -> Self {
        match self {
            Self::Exit(code @ 129..160) => Self::Signal(Signal(code - 128)),
            other => other,
        }
    }

    /// Whether it is how a program ends when a user, or a kernel short of memory, kills it.
    pub fn may_be_from_outside(self) -> bool {
        let signal = match self {
            Self::Signal(signal) => signal.0,
            // As a shell or a JVM reports a signal.
            Self::Exit(code) => code - 128,
            _ => return false,
        };
        [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP].contains(&signal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
    Scratch,
    Tasks,
    /// The verdict was settled: the interactor had rejected the program, or it asked for input.
    Dismissed,
}
