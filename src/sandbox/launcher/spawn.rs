//! Starting one program, for little more than the cost of `execve`.

use std::ffi::{CString, c_char, c_int, c_void};
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use procfs_core::{FromRead, LoadAverage};
use rustix::process::{DumpableBehavior, Pid, Resource, Rlimit, getrlimit, setrlimit};
use seccompiler::BpfProgram;

use super::exit_notice::{ExitNotice, has_pidfds};
use super::identity::SandboxUser;
use super::interpreter::CopiedFrom;
use super::metadata::MetadataProxy;
use super::{landlock_rules, syscalls};
use crate::model::SandboxLevel;
use crate::sandbox::host::SIGNAL_SCOPE_ABI;
use crate::sandbox::protocol::Setup;
use crate::sandbox::{Command, MAX_DESCRIPTORS, MAX_TASKS, STACK_MARGIN, USER_NAME};

const CHILD_STACK_WORDS: usize = 4096;
const PID_PLACEHOLDER: i32 = 0x7e57_1d00;

pub struct Spawner {
    pub metadata_proxy: Option<MetadataProxy>,
    pub landlock: Option<OwnedFd>,
    pub has_pidfds: bool,
    scopes_signals: bool,
    signal_filter: Option<BpfProgram>,
    pub password: u64,
    own_env: Vec<CString>,
    stack: Vec<u128>,
}

pub struct Child {
    /// The process's id, which is also that of its group.
    pub pid: Pid,
    pub exit: ExitNotice,
    pub started: Instant,
    /// The `errno` of a failed `execve`.
    pub unstarted: Option<i32>,
    /// `None` for a cold start.
    pub origin: Option<CopiedFrom>,
}

/// All that the child needs, made beforehand: it shares our memory, so it must not allocate.
struct ChildSetup<'a> {
    words: &'a [*const c_char],
    env: &'a [*const c_char],
    descriptors: &'a [OwnedFd],
    stack: Rlimit,
    cpu: Option<Rlimit>,
    landlock: Option<c_int>,
    signal_filter: Option<BpfProgram>,
    password: u64,
    confine_error: c_int,
    exec_error: c_int,
}

impl Spawner {
    /// Confines this process for good.
    pub fn new(setup: &Setup, scratch: &Path, user: SandboxUser) -> Result<Self> {
        let isolated = setup.level == SandboxLevel::Full;
        let (folder, login) = (scratch.as_os_str().as_bytes(), USER_NAME.as_bytes());
        let own_env =
            [("HOME=", folder), ("TMPDIR=", folder), ("USER=", login), ("LOGNAME=", login)]
                .map(|(name, value)| CString::new([name.as_bytes(), value].concat()));
        let mut spawner = Self {
            metadata_proxy: None,
            landlock: None,
            has_pidfds: has_pidfds(),
            scopes_signals: setup.landlock_abi >= SIGNAL_SCOPE_ABI,
            signal_filter: None,
            password: std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0),
            own_env: own_env.into_iter().collect::<Result<_, _>>()?,
            stack: vec![0; CHILD_STACK_WORDS],
        };
        rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        // A limit of one byte also keeps dumps from a crash reporter, which ignores a limit of 0.
        lower(Resource::Core, 1)?;
        lower(Resource::Nofile, MAX_DESCRIPTORS)?;
        lower(Resource::Fsize, setup.purpose.scratch().0 + 1)?;
        if !isolated || setup.landlock_abi > 0 {
            spawner.landlock = Some(landlock_rules::ruleset(setup, scratch)?);
        }
        if !isolated && !spawner.scopes_signals {
            spawner.signal_filter = Some(syscalls::own_signals_only(PID_PLACEHOLDER)?);
        }
        let counted_alone = user.switch_to()? || (isolated && counts_tasks_by_namespace());
        // With or without Landlock, this keeps a program from our memory and descriptors.
        rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        if !isolated {
            spawner.metadata_proxy = MetadataProxy::install(scratch, spawner.password).ok();
        }
        let policy = syscalls::Policy {
            purpose: setup.purpose,
            isolated,
            has_metadata_proxy: spawner.metadata_proxy.is_some(),
            landlock_abi: setup.landlock_abi,
            password: spawner.password,
        };
        syscalls::install(&policy).context("cannot install the seccomp filter")?;
        // The watcher stops a run past `MAX_TASKS`. This holds until it looks.
        let others = if counted_alone { 0 } else { tasks_on_the_machine() + 16 * MAX_TASKS };
        lower(Resource::Nproc, others + MAX_TASKS + MAX_TASKS / 4)?;
        Ok(spawner)
    }

    /// The filter that keeps the signals of a `copy` from its `interpreter`, if Landlock does not.
    pub fn filter_for_copy(&self, copy: Pid, interpreter: Pid) -> Result<BpfProgram> {
        match self.signal_filter {
            Some(_) => syscalls::own_signals_only(copy.as_raw_pid()),
            None if self.scopes_signals => Ok(BpfProgram::new()),
            None => syscalls::no_signals_to(interpreter.as_raw_pid()),
        }
    }

    /// Starts `command` with `descriptors` as its first ones. With no `cpu` limit it is an
    /// interpreter to be copied, and each copy limits its own time and signals.
    pub fn spawn(
        &mut self,
        command: &Command,
        descriptors: Vec<OwnedFd>,
        cpu: Option<Rlimit>,
    ) -> Result<Child> {
        ensure!(descriptors.len() >= 3 && !command.words.is_empty(), "the request is incomplete");
        let (words, env) = (c_strings(&command.words)?, c_strings(&command.env)?);
        let (maximum, wanted) =
            (getrlimit(Resource::Stack).maximum, command.limits.memory.0 + STACK_MARGIN.0);
        let mut setup = ChildSetup {
            words: &pointers(&words),
            env: &pointers(env.iter().chain(&self.own_env)),
            descriptors: &descriptors,
            stack: Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum },
            cpu,
            landlock: self.landlock.as_ref().map(AsRawFd::as_raw_fd),
            signal_filter: cpu.and(self.signal_filter.clone()),
            password: self.password,
            confine_error: 0,
            exec_error: 0,
        };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let flags = flags | if self.has_pidfds { libc::CLONE_PIDFD } else { 0 };
        let stack_top = self.stack.as_mut_ptr_range().end.cast();
        let mut pidfd: c_int = -1;
        let started = Instant::now();
        // SAFETY: we are suspended until the child executes or exits, so it has the stack and the
        // setup to itself. All signals are blocked, and none has a handler.
        let pid = unsafe {
            libc::clone(enter, stack_top, flags, (&raw mut setup).cast(), &raw mut pidfd)
        };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error);
        let pid = pid.context("cannot start a process")?;
        let exit = match pidfd {
            ..0 => ExitNotice::by_signal(pid).context("cannot watch a process")?,
            // SAFETY: the kernel put a new descriptor there.
            _ => ExitNotice::Pidfd(unsafe { OwnedFd::from_raw_fd(pidfd) }),
        };
        if setup.confine_error != 0 {
            return Err(io::Error::from_raw_os_error(setup.confine_error))
                .context("cannot confine a process");
        }
        Ok(Child {
            pid,
            exit,
            started,
            unstarted: (setup.exec_error != 0).then_some(setup.exec_error),
            origin: None,
        })
    }
}

extern "C" fn enter(setup: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its setup, and does not touch it until we are done.
    let setup = unsafe { &mut *setup.cast::<ChildSetup<'_>>() };
    let errno = |error: io::Error| error.raw_os_error().unwrap_or(libc::EINVAL);
    if let Err(error) = confine(setup) {
        setup.confine_error = errno(error);
        return 127;
    }
    set_blocked_signals(false);
    // SAFETY: both lists end in a null pointer, and their strings outlive the call.
    unsafe { libc::execve(setup.words[0], setup.words.as_ptr(), setup.env.as_ptr()) };
    setup.exec_error = errno(io::Error::last_os_error());
    127
}

fn confine(setup: &mut ChildSetup<'_>) -> io::Result<()> {
    let check =
        |result: libc::c_long| if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) };
    // SAFETY: the call takes only numbers. The kernel ignores the third, which is for the filter.
    check(unsafe { libc::syscall(libc::SYS_setpgid, 0usize, 0usize, setup.password) })?;
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    setrlimit(Resource::Stack, setup.stack)?;
    setup.cpu.map(|cpu| setrlimit(Resource::Cpu, cpu)).transpose()?;
    if let Some(ruleset) = setup.landlock {
        // SAFETY: the call takes only numbers.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0usize) })?;
    }
    for (number, descriptor) in (0..).zip(setup.descriptors) {
        // SAFETY: the child has its own table of descriptors, and is done with those it replaces.
        check(unsafe { libc::dup2(descriptor.as_raw_fd(), number) }.into())?;
    }
    if let Some(filter) = &mut setup.signal_filter {
        let pid = rustix::process::getpid().as_raw_pid();
        for instruction in
            filter.iter_mut().filter(|one| (one.k as i32).unsigned_abs() == PID_PLACEHOLDER as u32)
        {
            instruction.k = (pid * (instruction.k as i32).signum()) as u32;
        }
        seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
    }
    Ok(())
}

/// A limit that matters only if we are killed before we can stop the program.
pub fn cpu_backstop(command: &Command) -> Rlimit {
    within_ours(Resource::Cpu, 2 * command.limits.cpu.as_secs() + 5)
}

fn c_strings(words: &[std::ffi::OsString]) -> Result<Vec<CString>> {
    let strings = words.iter().map(|word| CString::new(word.as_bytes()));
    strings.collect::<Result<_, _>>().context("a word of the command holds a NUL byte")
}

fn pointers<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.into_iter().map(|string| string.as_ptr()).chain([ptr::null()]).collect()
}

fn within_ours(resource: Resource, wanted: u64) -> Rlimit {
    let limit = Some(getrlimit(resource).maximum.map_or(wanted, |ours| ours.min(wanted)));
    Rlimit { current: limit, maximum: limit }
}

fn lower(resource: Resource, wanted: u64) -> io::Result<()> {
    Ok(setrlimit(resource, within_ours(resource, wanted))?)
}

/// Before Linux 5.14, `RLIMIT_NPROC` counts a user's tasks in all user namespaces together.
fn counts_tasks_by_namespace() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let numbers =
        release.split(|one: char| !one.is_ascii_digit()).map_while(|one| one.parse::<u32>().ok());
    numbers.ge([5, 14])
}

/// The number of all tasks: an upper bound on the user's own, which `RLIMIT_NPROC` counts.
fn tasks_on_the_machine() -> u64 {
    LoadAverage::from_file("/proc/loadavg").map_or(1 << 20, |load| load.max.into())
}

/// Ignored signals are inherited, and Rust itself ignores SIGPIPE. The launcher blocks them all
/// instead, and the child unblocks them.
pub fn reset_signals() {
    set_blocked_signals(true);
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: the default action runs no code of ours.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

fn set_blocked_signals(all: bool) {
    let mask: u64 = if all { u64::MAX } else { 0 };
    // SAFETY: the kernel reads a mask of the size that we pass, and writes nothing.
    unsafe {
        libc::syscall(
            libc::SYS_rt_sigprocmask,
            libc::SIG_SETMASK,
            &raw const mask,
            0usize,
            size_of_val(&mask),
        )
    };
}

/// Whoever started the harness may have left it descriptors, which no candidate may inherit.
pub fn seal_inherited_descriptors() {
    let open = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let numbers = open.filter_map(|entry| entry.file_name().to_str()?.parse::<c_int>().ok());
    for number in numbers.filter(|&number| number > 2) {
        // SAFETY: this only sets a flag, and fails harmlessly on a descriptor that is closed.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}
