//! Ending the candidate's processes, and collecting what the kernel counted for them.

use std::mem::MaybeUninit;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::processes::{ProcessTree, own_children};
use crate::model::Bytes;

/// What the kernel says of the processes that the launcher has reaped, and of all that they reaped.
#[derive(Default)]
pub struct Reaped {
    pub cpu: Duration,
    pub peak: Bytes,
}

pub enum Wait {
    Reaped { status: i32 },
    Running,
    NoChildren,
}

impl Reaped {
    /// Reaps `pid`, or any child, if it has ended.
    pub fn reap(&mut self, pid: Option<Pid>) -> Wait {
        self.reap_among(pid.map_or(-1, Pid::as_raw_pid))
    }

    /// `pid` is as `wait4` takes it.
    fn reap_among(&mut self, pid: i32) -> Wait {
        let (mut status, mut usage) = (0, MaybeUninit::<libc::rusage>::zeroed());
        let flags = libc::WNOHANG | libc::__WALL;
        // SAFETY: both pointers are to live values, and all zeros is a valid `rusage`.
        let (reaped, usage) = unsafe {
            (libc::wait4(pid, &mut status, flags, usage.as_mut_ptr()), usage.assume_init())
        };
        let time =
            |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        match reaped {
            ..0 => Wait::NoChildren,
            0 => Wait::Running,
            _ => {
                self.cpu += time(usage.ru_utime) + time(usage.ru_stime);
                self.peak = self.peak.max(Bytes::kib(usage.ru_maxrss as u64));
                Wait::Reaped { status }
            }
        }
    }

    /// Reaps the orphans that have ended, so that they do not pile up.
    pub fn reap_orphans(&mut self, tree: &ProcessTree, first: Pid) {
        for orphan in tree.ended().filter(|&pid| pid != first) {
            self.reap(Some(orphan));
        }
    }

    /// Kills and reaps every descendant, and says how many there were. Orphans become our children,
    /// so it is enough to go on killing those.
    pub fn end_all(&mut self) -> u64 {
        self.end(-1, || own_children().for_each(|child| _ = kill_process(child, Signal::KILL)))
    }

    /// Does the same for one process group, which a confined program cannot leave.
    pub fn end_group(&mut self, group: Pid) -> u64 {
        self.end(-group.as_raw_pid(), || _ = kill_process_group(group, Signal::KILL))
    }

    fn end(&mut self, among: i32, kill: impl Fn()) -> u64 {
        let mut count = 0;
        loop {
            match self.reap_among(among) {
                Wait::NoChildren => return count,
                Wait::Reaped { .. } => count += 1,
                Wait::Running => {
                    kill();
                    std::thread::sleep(Duration::from_micros(200));
                }
            }
        }
    }
}
