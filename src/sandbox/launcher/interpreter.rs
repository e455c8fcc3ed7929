//! A started Python that waits in the launcher, and is copied for each run.
//!
//! The interpreter is confined as a program is. Asked for a copy, it clones itself as the launcher's
//! child and reports the id. The launcher gives the copy a process group and then, on a socket that
//! the interpreter never reads, its streams, limits and arguments. The copy enters a Landlock domain
//! below the interpreter's, confirms, and runs the program. Until it confirms nothing of the program
//! has run, so any failure can end in a cold start.
//!
//! With namespaces and no Landlock, the interpreter is not dumpable instead, and each copy is.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{FileType, fstat};
use rustix::io::{fcntl_dupfd_cloexec, ioctl_fionread, retry_on_intr};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};
use rustix::process::{Pid, Signal, kill_process_group};

use super::exit_notice::ExitNotice;
use super::reap::Reaped;
use super::spawn::{Child, Spawner, cpu_backstop};
use super::syscalls::DUMPABLE_KEY;
use crate::model::Bytes;
use crate::sandbox::Command;
use crate::sandbox::protocol::send_packet;
use crate::sandbox::warm::{Start, script_place};

/// As in `warm/serve.py`.
const MAX_JOB: usize = 32 << 10;
const FIND_HOOK: &str = "PYTHONPATH=/proc/self/fd/3";
/// An interpreter that is silent for this long is given up.
const PATIENCE: Duration = Duration::from_secs(10);

/// The interpreter that a run was copied from, and what a cold run would have spent to get as far.
#[derive(Clone, Copy)]
pub struct CopiedFrom {
    pub pid: Pid,
    pub cpu: Duration,
    pub peak: Bytes,
}

/// All that is fixed once an interpreter has started.
#[derive(Clone, PartialEq)]
struct Fixed {
    /// The command, up to the script.
    words: Vec<OsString>,
    env: Vec<OsString>,
    /// The memory limit, which sets the stack's.
    memory: Bytes,
    /// `sys.stdin` remembers whether it can seek.
    reads_pipe: bool,
}

/// The launcher's place for one interpreter.
#[derive(Default)]
pub struct InterpreterSlot {
    waiting: Option<Interpreter>,
    has_failed: bool,
}

impl InterpreterSlot {
    /// Starts a run, warm if that is asked for and works. Any fourth descriptor is the hook.
    pub fn spawn(
        &mut self,
        spawner: &mut Spawner,
        command: &Command,
        start: Start,
        mut stdio: Vec<OwnedFd>,
    ) -> Result<Child> {
        if let Some(hook) = stdio.split_off(stdio.len().min(3)).pop().filter(|_| !self.has_failed)
            && let Ok(child) = self.spawn_warm(spawner, command, start, &stdio, &hook)
        {
            return Ok(child);
        }
        // A cold program is not kept from signalling it, and is watched as our only child.
        self.waiting = None;
        spawner.spawn(command, stdio, Some(cpu_backstop(command)))
    }

    fn spawn_warm(
        &mut self,
        spawner: &mut Spawner,
        command: &Command,
        start: Start,
        stdio: &[OwnedFd],
        hook: &OwnedFd,
    ) -> Result<Child> {
        let script = script_place(command).context("it is no Python command")?;
        let fixed = Fixed {
            words: command.words[..=script].to_vec(),
            env: command.env.clone(),
            memory: command.limits.memory,
            reads_pipe: FileType::from_raw_mode(fstat(&stdio[0])?.st_mode).is_fifo(),
        };
        let interpreter = match self.waiting.take().filter(|one| one.fixed == fixed) {
            Some(interpreter) => interpreter,
            None => {
                self.has_failed = true;
                if start == Start::Trial {
                    let mut empty = fixed.clone();
                    empty.words[script] = "/dev/null".into();
                    Interpreter::start(spawner, command, empty, hook)?;
                }
                let interpreter = Interpreter::start(spawner, command, fixed, hook)?;
                self.has_failed = false;
                interpreter
            }
        };
        self.waiting.insert(interpreter).copy(spawner, command, stdio)
    }
}

struct Interpreter {
    fixed: Fixed,
    origin: CopiedFrom,
    control: OwnedFd,
    jobs: OwnedFd,
}

impl Interpreter {
    fn start(spawner: &mut Spawner, like: &Command, fixed: Fixed, hook: &OwnedFd) -> Result<Self> {
        let pair =
            || socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None);
        let ((control, their_control), (jobs, their_jobs)) = (pair()?, pair()?);
        // Python looks at its streams as it starts, so these are of the kinds that a run's are.
        let (said, output) = io::pipe()?;
        let input: OwnedFd = if fixed.reads_pipe {
            io::pipe()?.0.into()
        } else {
            File::open(format!("/proc/self/fd/{}", hook.as_raw_fd()))?.into()
        };
        let (ruleset, key) = match &spawner.landlock {
            Some(ruleset) => (ruleset, 0),
            // The hook only holds the ruleset's place.
            None => (hook, DUMPABLE_KEY),
        };
        let standard = [input.as_fd(), output.as_fd(), output.as_fd()];
        let own = [hook, &their_control, &their_jobs, ruleset].map(AsFd::as_fd);
        // Above the numbers that they are to get, so that none is overwritten on the way.
        let passed = standard.into_iter().chain(own).map(|one| fcntl_dupfd_cloexec(one, 7));
        let passed = passed.collect::<Result<_, _>>()?;
        drop((their_control, their_jobs));

        let env = [FIND_HOOK.into()].into_iter().chain(fixed.env.clone()).collect();
        let command = Command { words: fixed.words.clone(), env, ..like.clone() };
        let child = spawner.spawn(&command, passed, None)?;
        let origin = CopiedFrom { pid: child.pid, cpu: Duration::ZERO, peak: Bytes(0) };
        let mut interpreter = Self { fixed, origin, control, jobs };
        let greeting = interpreter.ask(&format!("{} {key}", libc::SYS_clone))?;
        let (nanoseconds, pages) = greeting.split_once(' ').context("its greeting is cut short")?;
        ensure!(ioctl_fionread(said)? == 0, "it prints as it starts, which copies would not");
        interpreter.origin.cpu = Duration::from_nanos(nanoseconds.parse()?);
        interpreter.origin.peak = Bytes(pages.parse::<u64>()? * rustix::param::page_size() as u64);
        Ok(interpreter)
    }

    fn copy(&self, spawner: &Spawner, command: &Command, stdio: &[OwnedFd]) -> Result<Child> {
        let started = Instant::now();
        let pid = Pid::from_raw(self.ask(".")?.parse()?).context("it made no copy")?;
        let (number, password) = (pid.as_raw_pid(), spawner.password);
        let exit = if spawner.has_pidfds {
            // SAFETY: the call takes only numbers. The third is for the filter alone.
            let pidfd = unsafe { libc::syscall(libc::SYS_pidfd_open, number, 0usize, password) };
            ensure!(pidfd >= 0, io::Error::last_os_error());
            // SAFETY: the call returned a new descriptor.
            ExitNotice::Pidfd(unsafe { OwnedFd::from_raw_fd(pidfd as i32) })
        } else {
            ExitNotice::by_signal(pid)?
        };

        let seconds = cpu_backstop(command).current.unwrap_or(u64::MAX);
        let filter = spawner.filter_for_copy(pid, self.origin.pid)?;
        let mut job = [seconds, seconds, filter.len() as u64, 0].map(u64::to_ne_bytes).concat();
        for step in filter {
            job.extend(step.code.to_ne_bytes());
            job.extend([step.jt, step.jf].into_iter().chain(step.k.to_ne_bytes()));
        }
        for word in command.words.iter().map(|word| word.as_encoded_bytes()) {
            ensure!(!word.contains(&0), "a word of the command holds a NUL byte");
            job.extend(word.iter().chain(&[0]));
        }
        ensure!(job.len() <= MAX_JOB, "the command is too long for a warm start");

        // SAFETY: as above. The copy cannot do this itself, since it must not hold the password.
        let grouped = unsafe { libc::syscall(libc::SYS_setpgid, number, number, password) };
        ensure!(grouped == 0, io::Error::last_os_error());
        send_packet(self.jobs.as_fd(), &job, &Vec::from_iter(stdio.iter().map(AsFd::as_fd)))?;
        // A copy confirms before it runs the program, so its word is there by the time that it ends.
        while let [false, true] = wait_for_any([self.jobs.as_fd(), exit.as_fd()])?
            && !exit.confirm()
        {}
        rustix::net::recv(&self.jobs, &mut [0], rustix::net::RecvFlags::DONTWAIT)
            .ok()
            .filter(|(length, _)| *length == 1)
            .context("the copy could not confine itself")?;
        let started = started.checked_sub(self.origin.cpu).unwrap_or(started);
        Ok(Child { pid, exit, started, unstarted: None, origin: Some(self.origin) })
    }

    /// Sends `request`, and waits for the answer.
    fn ask(&self, request: &str) -> Result<String> {
        send_packet(self.control.as_fd(), request.as_bytes(), &[])?;
        wait_for_any([self.control.as_fd()])?;
        let mut answer = [0; 64];
        let length = rustix::io::read(&self.control, &mut answer)?;
        Ok(str::from_utf8(&answer[..length])?.to_owned())
    }
}

impl Drop for Interpreter {
    /// No run is under way, so every child of ours is the interpreter or a copy that failed.
    fn drop(&mut self) {
        let _ = kill_process_group(self.origin.pid, Signal::KILL);
        let mut reaped = Reaped::default();
        reaped.end_group(self.origin.pid);
        reaped.end_all();
    }
}

/// Says which of them are readable.
fn wait_for_any<const N: usize>(descriptors: [BorrowedFd<'_>; N]) -> Result<[bool; N]> {
    let mut watched = descriptors.map(|one| PollFd::from_borrowed_fd(one, PollFlags::IN));
    let patience = PATIENCE.try_into()?;
    ensure!(retry_on_intr(|| poll(&mut watched, Some(&patience)))? > 0, "it does not answer");
    Ok(watched.map(|one| !one.revents().is_empty()))
}
