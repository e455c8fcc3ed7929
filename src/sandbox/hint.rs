//! Telling a user that the sandbox, and not the program, may be why a run failed.

use super::{End, Execution, Signal, stack_gap};
use crate::model::{Bytes, SandboxLevel};

/// How runtimes word the errors that the sandbox gives.
#[rustfmt::skip]
const REFUSALS: &[&str] = &[
    "Permission denied", "Operation not permitted", "Function not implemented",
    "Read-only file system", "AccessDeniedException", "EACCES", "EPERM", "ENOSYS", "EROFS",
];
/// How runtimes say that the user has no name.
const NO_ACCOUNT: &[&str] = &["getpwuid", "uv_os_get_passwd", "cannot find name for user"];
/// Words in a program that show it to need what only `full` gives. C fails on these in silence.
const NEEDS_FULL: &[&str] =
    &["tmpfile", "tmpnam", "/tmp/", "/dev/shm", "shm_open", "sem_open", "getpwuid"];

/// A hint for a failed run. `mentions` says whether the program's files hold one of some words.
pub fn hint(
    level: SandboxLevel,
    run: &Execution,
    memory: Bytes,
    mentions: impl FnOnce(&[&str]) -> bool,
) -> Option<String> {
    let says = |marks: &[&str]| marks.iter().any(|mark| run.stderr.contains(mark));
    let hint = match level {
        _ if matches!(run.end, End::Stopped(_)) => return None,
        SandboxLevel::Reduced if says(REFUSALS) || says(NO_ACCOUNT) || mentions(NEEDS_FULL) => {
            "the reduced sandbox may be the cause: it has no sockets, /tmp, /dev/shm or list of \
             users, and a program writes only in its working folder; see `gradelight doctor`"
        }
        SandboxLevel::Full if says(REFUSALS) => {
            "the sandbox may be the cause: it has no sockets, and a program writes only in its \
             working folder, /tmp and /dev/shm"
        }
        _ if run.end == End::Signal(Signal(libc::SIGSEGV)) || says(&["overflowed its stack"]) => {
            return stack_gap(memory);
        }
        _ => return None,
    };
    Some(hint.to_owned())
}
