//! One run's process group: reaping it, adding up what it used, and ending it.

use std::mem::MaybeUninit;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::listing::ProcessListing;
use crate::model::Bytes;

/// The unit of `ru_maxrss`.
const PEAK_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
/// A process that outlasts SIGKILL by this long is stuck in the kernel, or is another user's.
const LONGEST_DEATH: Duration = Duration::from_secs(10);

pub struct ProcessGroup {
    pub leader: Pid,
    pub started: Instant,
    /// The leader's wait status, once it has ended.
    pub status: Option<i32>,
    /// These three are of the processes that have been reaped.
    pub cpu: Duration,
    pub peak: Bytes,
    reaped: u64,
}

/// Asks to inherit the orphans of our descendants, so that one that left its group is still found.
/// POSIX has no way to, and all else works without it.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

impl ProcessGroup {
    pub fn new(leader: Pid, started: Instant) -> Self {
        Self { leader, started, status: None, cpu: Duration::ZERO, peak: Bytes(0), reaped: 0 }
    }

    /// Reaps the children that have ended, and says whether any is left.
    pub fn reap(&mut self) -> bool {
        loop {
            let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
            // SAFETY: both pointers are to live values, and all zeros is a valid `rusage`.
            let (pid, usage) = unsafe {
                (
                    libc::wait4(-1, &mut status, libc::WNOHANG, usage.as_mut_ptr()),
                    usage.assume_init(),
                )
            };
            if pid <= 0 {
                return pid == 0;
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            self.peak = self.peak.max(Bytes(usage.ru_maxrss as u64 * PEAK_UNIT));
            self.reaped += 1;
            if pid == self.leader.as_raw_pid() {
                self.status = Some(status);
            }
        }
    }

    /// Kills and reaps all of the run that can be found, and says how many were reaped.
    pub fn end(&mut self) -> u64 {
        let (start, reaped_before) = (Instant::now(), self.reaped);
        let mut has_members = true;
        while start.elapsed() < LONGEST_DEATH {
            // Once the group is empty, its id may go to another.
            has_members = has_members && kill_process_group(self.leader, Signal::KILL).is_ok();
            let has_children = self.reap();
            if !has_members && self.status.is_some() && !(has_children && kill_descendants()) {
                break;
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        self.reaped - reaped_before
    }
}

/// Says whether there were any.
fn kill_descendants() -> bool {
    let listing = ProcessListing::now(None);
    listing.pids().for_each(|pid| _ = kill_process(pid, Signal::KILL));
    listing.pids().next().is_some()
}
