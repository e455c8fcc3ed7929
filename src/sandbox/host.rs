//! What this machine offers, and what each level lacks on it.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::Serialize;

use crate::model::{Bytes, SandboxLevel};

/// From this version on (Linux 6.12), Landlock keeps signals inside the sandbox.
pub(super) const SIGNAL_SCOPE_ABI: u32 = 6;

/// Tells one state of a file from every other, without reading it: no call can set a change time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct FileStamp(u64, u64, i64, i64);

impl FileStamp {
    pub fn of(file: &Metadata) -> Self {
        Self(file.ino(), file.len(), file.ctime(), file.ctime_nsec())
    }
}

pub struct Gap {
    pub lack: &'static str,
    pub remedy: &'static str,
}

/// What `level` is made of here.
pub fn parts(level: SandboxLevel) -> &'static str {
    match level {
        SandboxLevel::Full if landlock_abi() == 0 => "namespaces and seccomp; there is no Landlock",
        SandboxLevel::Full => "namespaces, Landlock and seccomp",
        SandboxLevel::Reduced => "Landlock and seccomp",
        SandboxLevel::Off => "only the limits",
    }
}

/// What `level` does not enforce here, that `full` with Landlock does.
pub fn gaps(level: SandboxLevel) -> Vec<Gap> {
    const NAMESPACES: &str = "allow user namespaces: on Ubuntu, `sudo sysctl \
        kernel.apparmor_restrict_unprivileged_userns=0`; in Docker, `--security-opt \
        seccomp=unconfined --security-opt apparmor=unconfined --security-opt \
        systempaths=unconfined`";
    let gap = |lack: &'static str, remedy: &'static str| Gap { lack, remedy };
    match level {
        SandboxLevel::Full if landlock_abi() == 0 => vec![gap(
            "programs can write to a named pipe in the system's folders and, where overlay \
             mounts fail, to one that is made in a readable folder while they run",
            "keep named pipes out of those folders, or use a kernel with Landlock",
        )],
        SandboxLevel::Full => Vec::new(),
        SandboxLevel::Reduced => {
            let mut gaps = vec![
                gap("programs can see which files exist and how large they are", NAMESPACES),
                gap("programs can list other processes and their command lines", NAMESPACES),
                gap("the scratch folder's size is watched rather than capped", NAMESPACES),
                gap(
                    "programs that need /tmp or /dev/shm fail, as with `tmpfile` or `multiprocessing`",
                    NAMESPACES,
                ),
            ];
            if landlock_abi() < SIGNAL_SCOPE_ABI {
                gaps.push(gap(
                    "a program cannot signal its own children",
                    "use Linux 6.12 or later",
                ));
            }
            gaps
        }
        SandboxLevel::Off => {
            let remedy = if cfg!(target_os = "linux") {
                "allow user namespaces; or use Linux 5.13 or later with `landlock` in its `lsm=` \
                 boot option, and let containers make the landlock and seccomp system calls"
            } else {
                "none is needed for your own programs; grade other people's on Linux"
            };
            let mut gaps =
                vec![gap("programs can read, write and connect to all that you can", remedy)];
            if !super::posix::has_ps() {
                let lack = "a program that passes its memory limit is judged, but not stopped";
                gaps.push(gap(lack, "install `ps`, which is in the package procps"));
            }
            gaps
        }
    }
}

/// A warning if the shell's hard limit keeps a program's stack below its `memory` limit.
pub fn stack_gap(memory: Bytes) -> Option<String> {
    let most = getrlimit(Resource::Stack).maximum.map(Bytes).filter(|&most| most < memory)?;
    let remedy = match super::system::HAS_FIXED_STACK {
        true => "macOS allows no more, so run such recursion in a thread with a larger stack",
        false => "use a shell in which `ulimit -s` has not been lowered",
    };
    Some(format!(
        "`ulimit -Hs` holds the stack to {most}, less than the memory limit of {memory}, so deep \
         recursion may crash; {remedy}"
    ))
}

/// The kernel's version of Landlock, or 0 if it has none. `GRADELIGHT_LANDLOCK_ABI` lowers it.
#[cfg(target_os = "linux")]
pub(super) fn landlock_abi() -> u32 {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and only returns a number.
    let abi =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) };
    let most = std::env::var("GRADELIGHT_LANDLOCK_ABI").ok().and_then(|most| most.parse().ok());
    u32::try_from(abi).unwrap_or(0).min(most.unwrap_or(u32::MAX))
}

#[cfg(not(target_os = "linux"))]
pub(super) fn landlock_abi() -> u32 {
    0
}

/// Raises our soft limit on open files, which the launchers of many cores would pass.
pub(super) fn allow_many_descriptors() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    // macOS calls its hard limit unlimited, and may refuse more than its `OPEN_MAX`.
    let raise = |current| setrlimit(Resource::Nofile, Rlimit { current, maximum });
    let _ = raise(maximum).or_else(|_| raise(Some(10_240)));
}

/// Whether standard output is a pipe whose reader has gone, as after `| head`.
pub fn is_stdout_unread() -> bool {
    let stdout = std::io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}
