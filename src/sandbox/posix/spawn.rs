//! Starting one program as a process group, under resource limits.

use std::ffi::{CString, c_char, c_int};
use std::io::{self, PipeReader};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::time::Instant;
use std::{fs, process, ptr};

use anyhow::{Context, Result, bail};
use rustix::fs::{Mode, OFlags, fcntl_setfl};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::group::ProcessGroup;
use crate::model::Limits;
use crate::sandbox::{Command, MAX_DESCRIPTORS, Purpose, STACK_MARGIN, USER_NAME};

/// Holds a fork bomb until the watcher looks. It counts all that the user runs, threads included.
const MAX_USER_TASKS: u64 = 16_384;
/// No system numbers its signals higher.
const LAST_SIGNAL: c_int = 64;

/// Starts `command`. The inner error is the `errno` with which its file could not be executed.
pub fn spawn(
    command: &Command,
    stdio: Vec<OwnedFd>,
    scratch: &Path,
    purpose: Purpose,
) -> Result<Result<ProcessGroup, i32>> {
    let mut stdio = stdio.into_iter();
    let (Some(program), Some(input), Some(output), Some(errors)) =
        (command.words.first(), stdio.next(), stdio.next(), stdio.next())
    else {
        bail!("the request is incomplete");
    };
    let (folder, login) = (scratch.as_os_str().as_bytes(), USER_NAME.as_bytes());
    let own_env = [("HOME=", folder), ("TMPDIR=", folder), ("USER=", login), ("LOGNAME=", login)]
        .map(|(name, value)| [name.as_bytes(), value].concat());
    let words = c_strings(command.words.iter().map(|word| word.as_bytes().to_vec()))?;
    let env = c_strings(command.env.iter().map(|word| word.as_bytes().to_vec()).chain(own_env))?;
    let limits = command.limits;
    let enter = move || {
        crate::sandbox::backend::new_session()?;
        restrict(&limits, purpose);
        reset_signals();
        let (words, env) = (pointers(&words), pointers(&env));
        // Not the standard library's `execvp`, which hands another machine's binary to a shell.
        // SAFETY: both lists end in a null pointer, and their strings outlive the call.
        unsafe { libc::execve(words[0], words.as_ptr(), env.as_ptr()) };
        Err(io::Error::last_os_error())
    };
    let mut process = process::Command::new(program);
    process.stdin(input).stdout(output).stderr(errors);
    // SAFETY: this process has one thread, so the child inherits no held lock and may allocate.
    unsafe { process.pre_exec(enter) };
    let started = Instant::now();
    match process.spawn() {
        Ok(child) => Ok(Ok(ProcessGroup::new(Pid::from_child(&child), started))),
        Err(error) => match error.raw_os_error() {
            None | Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE) => {
                Err(error).context("cannot start a process")
            }
            Some(errno) => Ok(Err(errno)),
        },
    }
}

/// Sets this process's limits. A system may refuse one, and the watcher still holds the run.
fn restrict(limits: &Limits, purpose: Purpose) {
    let lower = |resource, soft: u64, hard: u64| {
        let ours = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let maximum = Some(hard.min(ours)).filter(|&hard| hard < u64::MAX);
        let _ = setrlimit(resource, Rlimit { current: Some(soft.min(ours)), maximum });
    };
    rustix::process::umask(Mode::from_raw_mode(0o022));
    let (seconds, file) = (limits.cpu.as_secs() + 1, purpose.scratch().0 + 1);
    // A limit of one byte also keeps dumps from a crash reporter, which ignores a limit of 0.
    lower(Resource::Core, 1, 1);
    lower(Resource::Nofile, MAX_DESCRIPTORS, MAX_DESCRIPTORS);
    lower(Resource::Fsize, file, file);
    lower(Resource::Nproc, MAX_USER_TASKS, MAX_USER_TASKS);
    lower(Resource::Stack, limits.memory.0 + STACK_MARGIN.0, u64::MAX);
    // Memory has no such limit: `RLIMIT_AS` counts what a JVM or a sanitizer only reserves.
    lower(Resource::Cpu, seconds, seconds + 1);

    // That one counts whole seconds. This timer is finer, and outlasts `execve`, but not a `fork`.
    let time = |time: std::time::Duration| libc::timeval {
        tv_sec: time.as_secs() as _,
        tv_usec: time.subsec_micros() as _,
    };
    let timer =
        libc::itimerval { it_interval: time(Default::default()), it_value: time(limits.cpu) };
    // SAFETY: the call reads a live value, and is given nowhere to write.
    unsafe { libc::setitimer(libc::ITIMER_PROF, &timer, ptr::null_mut()) };
}

fn c_strings(words: impl Iterator<Item = Vec<u8>>) -> Result<Vec<CString>> {
    let strings = words.map(CString::new).collect::<Result<_, _>>();
    strings.context("a word of the command holds a NUL byte")
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

/// Blocks the signals that could end us before we have cleaned up. Returns a pipe that is readable
/// once a child has ended.
pub fn take_signals() -> io::Result<PipeReader> {
    let (reader, writer) = io::pipe()?;
    fcntl_setfl(&reader, OFlags::NONBLOCK)?;
    reset_signals();
    signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
    block_only(&[libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGPIPE]);
    Ok(reader)
}

/// Ignored and blocked signals are inherited, and Rust itself ignores SIGPIPE.
fn reset_signals() {
    for signal in 1..=LAST_SIGNAL {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    block_only(&[]);
}

fn block_only(signals: &[c_int]) {
    let mut set = MaybeUninit::uninit();
    // SAFETY: the first call initialises the set that the others use.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        signals.iter().for_each(|&signal| _ = libc::sigaddset(set.as_mut_ptr(), signal));
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), ptr::null_mut());
    }
}

/// Closes all descriptors but the standard three and `kept`. On macOS a pipe that another thread of
/// the harness was just making is among them, and its reader would never see its end.
pub fn close_inherited(kept: BorrowedFd<'_>) {
    let numbers: Vec<c_int> = match fs::read_dir("/dev/fd") {
        Ok(open) => open.filter_map(|one| one.ok()?.file_name().to_str()?.parse().ok()).collect(),
        Err(_) => (0..MAX_DESCRIPTORS as c_int).collect(),
    };
    for number in numbers.into_iter().filter(|&number| number > 2 && number != kept.as_raw_fd()) {
        // SAFETY: this process has only just started, and nothing in it owns these.
        unsafe { libc::close(number) };
    }
}
