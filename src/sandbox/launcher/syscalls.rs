//! The seccomp filters: which system calls exist for a candidate.
//!
//! They are installed once, in the launcher, and inherited. A call that is not listed fails with
//! `ENOSYS`, which libraries take as an old kernel; so does any call that a later kernel adds.

use std::collections::BTreeMap;
use std::mem::offset_of;

use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use crate::sandbox::Purpose;
use crate::sandbox::host::SIGNAL_SCOPE_ABI;

/// Calls that reach nothing but the caller, its own children, or files that the sandbox guards.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_sendfile, SYS_splice, SYS_tee, SYS_copy_file_range, SYS_fadvise64, SYS_flock, SYS_fsync,
    SYS_fdatasync, SYS_ftruncate, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs,
    SYS_faccessat, SYS_faccessat2, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat,
    SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_readlinkat, SYS_umask,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_membarrier, SYS_get_mempolicy,
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_prctl,
    SYS_landlock_restrict_self, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups,
    SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid, SYS_capget, SYS_getrlimit, SYS_setrlimit,
    SYS_getrusage, SYS_times, SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_getcpu, SYS_getpriority,
    SYS_sched_yield, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_setreuid, SYS_setregid, SYS_sched_rr_get_interval, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall,
    SYS_kill, SYS_tkill, SYS_tgkill,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_eventfd2, SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt, SYS_setsockopt,
];

/// Older twins of the harmless calls, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const LEGACY: &[c_long] = &[
    SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_unlink,
    SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll,
    SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_fork, SYS_vfork, SYS_pause,
    SYS_alarm, SYS_time, SYS_getpgrp, SYS_arch_prctl, SYS_mknod,
];
#[cfg(target_arch = "aarch64")]
const LEGACY: &[c_long] = &[38]; // `renameat`, which `libc` does not name for every C library.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const LEGACY: &[c_long] = &[];

/// Landlock does not guard these, so they need all else mounted read-only, or the metadata proxy.
const CHANGE_METADATA: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

/// Landlock does not guard extended attributes, so no file system seems to have them.
#[rustfmt::skip]
const EXTENDED_ATTRIBUTES: &[c_long] = &[
    SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// What LeakSanitizer needs to stop its own threads and read their registers. A process can trace only
/// those of the same run: the others are outside its Landlock domain, or not dumpable.
const OWN_TRACING: &[u64] = &[
    PTRACE_ATTACH as u64,
    PTRACE_DETACH as u64,
    PTRACE_GETREGSET as u64,
    #[cfg(target_arch = "x86_64")]
    (PTRACE_GETREGS as u64),
];

/// The spare argument with which a waiting interpreter stops being dumpable, where there is no
/// Landlock. It is no secret: in namespaces, a program that hides only has its shared pages counted
/// in full.
pub const DUMPABLE_KEY: u64 = 0x7e57_d0b1;

/// From this version on (Linux 6.2), Landlock guards truncation.
const TRUNCATE_ABI: u32 = 3;

/// Each call that opens a file, with the place of its flags.
const OPEN: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

const NAMESPACES: c_int = CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNS
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

/// Calls, each with the conditions of which one must hold. With none, the call always matches.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<SeccompRule>>);

/// An argument's place, a comparison and a value.
type ArgumentTest = (u8, SeccompCmpOp, u64);

impl Calls {
    fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    /// Matches `call` if all `tests` hold of its `int` arguments, whose upper half the kernel ignores.
    fn when(&mut self, call: c_long, tests: &[ArgumentTest]) -> Result<()> {
        self.when_sized(call, tests, SeccompCmpArgLen::Dword)
    }

    fn when_wide(&mut self, call: c_long, tests: &[ArgumentTest]) -> Result<()> {
        self.when_sized(call, tests, SeccompCmpArgLen::Qword)
    }

    fn when_sized(
        &mut self,
        call: c_long,
        tests: &[ArgumentTest],
        size: SeccompCmpArgLen,
    ) -> Result<()> {
        let conditions = tests.iter().map(|(place, comparison, value)| {
            SeccompCondition::new(*place, size.clone(), comparison.clone(), *value)
        });
        let rule = SeccompRule::new(conditions.collect::<Result<_, _>>()?)?;
        self.0.entry(call).or_default().push(rule);
        Ok(())
    }

    fn compile(mut self, matched: SeccompAction, otherwise: SeccompAction) -> Result<BpfProgram> {
        let architecture = std::env::consts::ARCH.try_into()?;
        let compile = |calls| -> Result<BpfProgram> {
            Ok(SeccompFilter::new(calls, otherwise.clone(), matched.clone(), architecture)?
                .try_into()?)
        };
        let always = self.0.iter().filter(|(_, rules)| rules.is_empty());
        let always = Vec::from_iter(always.map(|(&call, _)| call as u32));
        self.0.retain(|_, rules| !rules.is_empty());
        // A filter with no rules checks the architecture, and then returns.
        let (mut filter, checked) = (compile(self.0)?, compile(BTreeMap::new())?.len() - 1);
        filter.splice(checked..checked, match_ranges(&always, matched.clone().into()));
        Ok(filter)
    }
}

/// Steps that return `action` for any of `calls`, which are in order. seccompiler takes five steps
/// for each call, and the kernel's time to compile those was a twentieth of judging one case.
fn match_ranges(calls: &[u32], action: u32) -> BpfProgram {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let mut steps = vec![step(BPF_LD | BPF_W | BPF_ABS, offset_of!(seccomp_data, nr) as u32, 0, 0)];
    for range in calls.chunk_by(|call, next| call + 1 == *next) {
        steps.push(step(BPF_JMP | BPF_JGE | BPF_K, range[0], 0, 2));
        steps.push(step(BPF_JMP | BPF_JGT | BPF_K, range[range.len() - 1], 1, 0));
        steps.push(step(BPF_RET | BPF_K, action, 0, 0));
    }
    steps
}

pub struct Policy {
    pub purpose: Purpose,
    /// Whether namespaces hide other processes and make other files read-only.
    pub isolated: bool,
    /// Whether the launcher is asked about each change of a file's mode or times.
    pub has_metadata_proxy: bool,
    pub landlock_abi: u32,
    /// A spare argument that only the launcher knows, for the calls that only it may make.
    pub password: u64,
}

pub fn install(policy: &Policy) -> Result<()> {
    let (mut feigned, mut refused, mut known) = Default::default();
    let mut unsupported = Calls::default();
    unsupported.always(EXTENDED_ATTRIBUTES);
    if !policy.isolated {
        // On this error, `posix_fallocate` writes the blocks itself.
        unsupported.always(&[SYS_fallocate]);
    }
    list_feigned(policy, &mut feigned)?;
    list_refused(policy, &mut refused)?;
    list_known(policy, &mut known)?;
    // Where several filters fail a call, the last one gives the error.
    for (calls, matched, otherwise) in [
        (known, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32)),
        (unsupported, SeccompAction::Errno(EOPNOTSUPP as u32), SeccompAction::Allow),
        (refused, SeccompAction::Errno(EPERM as u32), SeccompAction::Allow),
        (feigned, SeccompAction::Errno(0), SeccompAction::Allow),
    ] {
        seccompiler::apply_filter(&Calls::compile(calls, matched, otherwise)?)?;
    }
    Ok(())
}

fn list_known(policy: &Policy, known: &mut Calls) -> Result<()> {
    known.always(HARMLESS);
    known.always(LEGACY);
    known.always(&[SYS_setpgid, SYS_ptrace]);
    // A listener of the program's own could approve the calls that the metadata proxy decides.
    known.when(SYS_seccomp, &[(1, MaskedEq(SECCOMP_FILTER_FLAG_NEW_LISTENER), 0)])?;
    known.when(SYS_clone, &[(0, MaskedEq(NAMESPACES as u64), 0)])?;
    // For the launcher, to watch the copy of an interpreter.
    known.when_wide(SYS_pidfd_open, &[(2, Eq, policy.password)])?;
    // Limits and CPUs are a process's own to change.
    known.when(SYS_prlimit64, &[(0, Eq, 0)])?;
    known.when(SYS_sched_setaffinity, &[(0, Eq, 0)])?;
    // A datagram socket could send to any named socket; a connected stream cannot.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        known.when(SYS_socketpair, &[(0, Eq, AF_UNIX as u64), (1, MaskedEq(0xf), kind as u64)])?;
    }
    const TCGETS2: u64 = 0x802c_542a;
    for request in [TCGETS, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        known.when(SYS_ioctl, &[(1, Eq, u64::from(request as u32))])?;
    }
    known.when(SYS_ioctl, &[(1, Eq, TCGETS2)])?;
    if policy.has_metadata_proxy {
        // For the launcher, which alone holds a listener.
        for request in [SECCOMP_IOCTL_NOTIF_RECV, SECCOMP_IOCTL_NOTIF_SEND] {
            known.when(SYS_ioctl, &[(1, Eq, u64::from(request as u32))])?;
        }
    }
    // An owner of a descriptor gets signals, and a lease would stall others who open the file.
    const F_SETOWN_EX: c_int = 15;
    let not = |command: c_int| (1, Ne, command as u64);
    known.when(SYS_fcntl, &[not(F_SETOWN), not(F_SETOWN_EX), not(F_SETLEASE)])?;
    if policy.isolated || policy.has_metadata_proxy {
        known.always(CHANGE_METADATA);
    }
    if policy.isolated || policy.landlock_abi >= TRUNCATE_ABI {
        known.always(&[SYS_truncate]);
    }
    if policy.isolated || policy.landlock_abi >= SIGNAL_SCOPE_ABI {
        known.always(&[SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo]);
    }
    if policy.isolated {
        known.always(&[SYS_fallocate]);
        OPEN.iter().for_each(|&(call, _)| known.always(&[call]));
        return Ok(());
    }
    // Before Linux 6.2, Landlock lets a file be truncated as it is opened for reading.
    for &(call, flags) in OPEN {
        known.when(call, &[(flags, MaskedEq(O_TRUNC as u64), 0)])?;
        for mode in [O_WRONLY, O_RDWR] {
            known.when(call, &[(flags, MaskedEq(O_ACCMODE as u64), mode as u64)])?;
        }
    }
    Ok(())
}

/// Calls that fail as "not permitted", which tells the user more than "not implemented".
fn list_refused(policy: &Policy, refused: &mut Calls) -> Result<()> {
    if policy.isolated && policy.landlock_abi < SIGNAL_SCOPE_ABI {
        // Linux keeps most signals from a namespace's first process, but gVisor does not.
        list_signals_to(1, refused)?;
    }
    refused.always(&[SYS_socket, SYS_fchown, SYS_fchownat]);
    #[cfg(target_arch = "x86_64")]
    refused.always(&[SYS_chown, SYS_lchown]);
    let other_request: Vec<ArgumentTest> =
        OWN_TRACING.iter().map(|&request| (0, Ne, request)).collect();
    refused.when_wide(SYS_ptrace, &other_request)
}

/// Calls that do nothing and say that they worked, since programs give up when these fail.
fn list_feigned(policy: &Policy, feigned: &mut Calls) -> Result<()> {
    // Staying in its group, all of a candidate dies of one signal.
    feigned.always(&[SYS_setsid]);
    // A program keeps its priority. Mono sets that of each thread, and aborts if it cannot.
    feigned.always(&[SYS_setpriority, SYS_sched_setscheduler]);
    // It would hide the program's memory and files from the watcher.
    let hides = [(0, Eq, PR_SET_DUMPABLE as u64), (2, Ne, DUMPABLE_KEY)];
    feigned.when(SYS_prctl, if policy.landlock_abi == 0 { &hides } else { &hides[..1] })?;
    feigned.when_wide(SYS_setpgid, &[(2, Ne, policy.password)])?;
    if policy.isolated || policy.has_metadata_proxy {
        return Ok(());
    }
    if policy.purpose == Purpose::Build {
        feigned.always(CHANGE_METADATA);
    } else {
        // What `touch` does to a file that it has opened.
        feigned.when_wide(SYS_utimensat, &[(1, Eq, 0)])?;
    }
    Ok(())
}

/// A filter that hands each change of a file's mode or times to a listener, unless the call's sixth
/// argument is `password`.
pub fn metadata_to_listener(password: u64) -> Result<BpfProgram> {
    let mut calls = Calls::default();
    for &call in CHANGE_METADATA {
        calls.when_wide(call, &[(5, Ne, password)])?;
    }
    // seccompiler has no action for a listener, so another stands in for it.
    let mut filter = calls.compile(SeccompAction::Trace(0), SeccompAction::Allow)?;
    for step in &mut filter {
        if u32::from(step.code) == BPF_RET | BPF_K && step.k == SECCOMP_RET_TRACE {
            step.k = SECCOMP_RET_USER_NOTIF;
        }
    }
    Ok(filter)
}

/// For a kernel whose Landlock does not scope signals: a filter that lets a process signal only
/// itself and its group, where `placeholder` and its negative stand for its id.
pub fn own_signals_only(placeholder: i32) -> Result<BpfProgram> {
    let not = |pid: i32| (0, Ne, u64::from(pid as u32));
    let mut foreign = Calls::default();
    foreign.when(SYS_kill, &[not(0), not(placeholder), not(-placeholder)])?;
    foreign.when(SYS_tgkill, &[not(placeholder)])?;
    foreign.when(SYS_tkill, &[not(placeholder)])?;
    foreign.compile(SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)
}

/// For such a kernel, in a PID namespace: a filter that lets a process signal all but `spared`.
pub fn no_signals_to(spared: i32) -> Result<BpfProgram> {
    let mut reaching = Calls::default();
    list_signals_to(spared, &mut reaching)?;
    for group in [-spared, -1] {
        reaching.when(SYS_kill, &[(0, Eq, u64::from(group as u32))])?;
    }
    reaching.compile(SeccompAction::Errno(EPERM as u32), SeccompAction::Allow)
}

fn list_signals_to(pid: i32, calls: &mut Calls) -> Result<()> {
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo]
        .into_iter()
        .try_for_each(|call| calls.when(call, &[(0, Eq, u64::from(pid as u32))]))
}
