//! The candidate's processes, taken together: finding them and adding them up.

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use procfs_core::FromRead;
use procfs_core::process::{Schedstat, SmapsRollup, Stat, StatFlags};
use rustix::process::{Pid, getpid};

use crate::model::Bytes;

/// One line of `/proc/PID/stat`.
#[derive(Clone, Copy)]
pub struct Process {
    pid: Pid,
    parent: i32,
    state: u8,
    forked_only: bool,
    own_ticks: u64,
    reaped_ticks: u64,
    threads: u64,
    started: u64,
    virtual_size: u64,
    resident: Bytes,
}

impl Process {
    fn read(pid: Pid) -> Option<Self> {
        let mut process = Self::parse(pid, &fs::read(format!("/proc/{pid}/stat")).ok()?)?;
        // Once its first thread has ended, only the others show the memory.
        if process.state == b'Z' && process.threads > 1 {
            process.resident = process.each_thread().map(|thread| thread.resident).max()?;
        }
        Some(process)
    }

    fn parse(pid: Pid, stat: &[u8]) -> Option<Self> {
        let stat = Stat::from_read(stat).ok()?;
        Some(Self {
            pid,
            parent: stat.ppid,
            state: stat.state as u8,
            forked_only: stat.flags & StatFlags::PF_FORKNOEXEC.bits() != 0,
            own_ticks: stat.utime + stat.stime,
            reaped_ticks: (stat.cutime + stat.cstime) as u64,
            threads: stat.num_threads as u64,
            started: stat.starttime,
            virtual_size: stat.vsize,
            resident: Bytes(stat.rss * rustix::param::page_size() as u64),
        })
    }

    fn thread_files(&self, name: &'static str) -> impl Iterator<Item = Vec<u8>> + use<> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.pid)).into_iter().flatten();
        threads.flatten().filter_map(move |thread| fs::read(thread.path().join(name)).ok())
    }

    fn each_thread(&self) -> impl Iterator<Item = Self> + use<> {
        let pid = self.pid;
        self.thread_files("stat").filter_map(move |stat| Self::parse(pid, &stat))
    }

    /// The process's resident memory, with each shared page divided among those who share it.
    fn fair_share(&self) -> Bytes {
        let Ok(rollup) = SmapsRollup::from_file(format!("/proc/{}/smaps_rollup", self.pid)) else {
            // It has ended since, or it hides from us.
            return Self::read(self.pid).map_or(Bytes(0), |now| now.resident);
        };
        Bytes(rollup.memory_map_rollup.iter().filter_map(|all| all.extension.map.get("Pss")).sum())
    }
}

fn all_pids() -> impl Iterator<Item = Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

pub fn own_children() -> impl Iterator<Item = Pid> {
    let us = getpid().as_raw_pid();
    all_pids().filter_map(Process::read).filter(move |one| one.parent == us).map(|one| one.pid)
}

/// The processes alive at one moment.
pub struct ProcessTree(Vec<Process>);

impl ProcessTree {
    /// Finds the other processes of the launcher's session, which the filter lets none leave.
    /// A waiting `interpreter` is no part of the run.
    pub fn now(interpreter: Option<Pid>) -> Self {
        let launcher = getpid();
        let is_ours = |pid: &Pid| {
            // SAFETY: the call takes a number. rustix's wrapper cannot return a kernel thread's 0.
            *pid != launcher && unsafe { libc::getsid(pid.as_raw_pid()) } == launcher.as_raw_pid()
        };
        Self(
            all_pids()
                .filter(|&pid| Some(pid) != interpreter)
                .filter(is_ours)
                .filter_map(Process::read)
                .collect(),
        )
    }

    /// The processes that wait to be reaped.
    pub fn ended(&self) -> impl Iterator<Item = Pid> {
        self.0.iter().filter(|one| one.state == b'Z').map(|one| one.pid)
    }

    pub fn tasks(&self) -> u64 {
        let live = |one: &&Process| one.state != b'Z' || one.threads > 1;
        self.0.iter().filter(live).map(|process| process.threads).sum()
    }

    /// The memory in use, if it is more than `known`.
    pub fn memory_above(&self, known: Bytes, limit: Bytes) -> Option<Bytes> {
        // Between `vfork` and `exec`, a child shows its parent's memory as its own.
        let is_borrowed = |child: &Process| {
            let same = |parent: &Process| {
                parent.pid.as_raw_pid() == child.parent
                    && (parent.virtual_size, parent.resident)
                        == (child.virtual_size, child.resident)
            };
            child.forked_only && self.0.iter().any(same)
        };
        let owners: Vec<&Process> = self.0.iter().filter(|one| !is_borrowed(one)).collect();
        let sum = |of: fn(&Process) -> Bytes| Bytes(owners.iter().map(|one| of(one).0).sum());
        let largest = owners.iter().map(|process| process.resident).max()?;
        let at_most = sum(|process| process.resident);
        if at_most <= known {
            return None;
        }
        // Fair shares take long to read, so under the limit only a large change is worth it.
        let is_close =
            at_most <= limit && at_most.0 < known.max(largest).0 * 5 / 4 + Bytes::mib(8).0;
        let is_plain = at_most == largest || is_close;
        let used = if is_plain { largest } else { sum(Process::fair_share).max(largest) };
        (used > known).then_some(used)
    }

    /// The time that each thread has spent waiting for a CPU.
    pub fn delays(&self) -> impl Iterator<Item = Duration> {
        let files = self.0.iter().flat_map(|process| process.thread_files("schedstat"));
        let times = files.filter_map(|file| Schedstat::from_read(file.as_slice()).ok());
        times.map(|time| Duration::from_nanos(time.run_delay))
    }

    pub fn is_asleep(&self) -> bool {
        self.0.iter().flat_map(Process::each_thread).all(|thread| b"SZ".contains(&thread.state))
    }

    /// The size of the files on `device` that are open but no longer in any folder.
    pub fn unlinked_bytes(&self, device: u64) -> u64 {
        let folders =
            self.0.iter().filter_map(|one| fs::read_dir(format!("/proc/{}/fd", one.pid)).ok());
        let files = folders.flatten().flatten().filter_map(|link| fs::metadata(link.path()).ok());
        let unlinked = files.filter(|file| file.nlink() == 0 && file.dev() == device);
        let sizes: HashMap<u64, u64> =
            unlinked.map(|file| (file.ino(), file.blocks() * 512)).collect();
        sizes.values().sum()
    }
}

/// The processes' CPU time so far.
#[derive(Default)]
pub struct CpuMeter {
    /// Each process's own time, as last seen. A parent that ignores SIGCHLD is never told it.
    seen: HashMap<(Pid, u64), u64>,
}

impl CpuMeter {
    /// The total so far. `reaped` is the time of the processes that the launcher has reaped.
    pub fn read(&mut self, tree: &ProcessTree, reaped: Duration) -> Duration {
        self.seen.extend(tree.0.iter().map(|one| ((one.pid, one.started), one.own_ticks)));
        // One process at a time, or a child that is reaped between two reads would count twice.
        let fullest = tree.0.iter().map(|one| one.own_ticks + one.reaped_ticks).max();
        let time = |ticks: u64| {
            Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32
        };
        time(self.seen.values().sum()).max(time(fullest.unwrap_or(0)) + reaped)
    }
}
