//! Watching one run to its end, and stopping it at a limit.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, RawDir, SeekFrom, Stat, fstat, fstatvfs, seek};
use rustix::process::{Signal, kill_process, kill_process_group};

use super::family::{CpuMeter, Family, Reaped, Wait};
use super::spawn::Child;
use crate::model::Bytes;
use crate::sandbox::protocol::{Channel, Reply, Request};
use crate::sandbox::scratch::{self, Usage};
use crate::sandbox::{self, Command, End, Execution, Limit, MAX_FILES, MAX_TASKS, Stderr};

pub const TICK: Duration = Duration::from_millis(10);
/// A patient run ends at this many times its wall limit, however starved it was.
pub const MAX_PATIENCE: u32 = 10;
const TICKS_BETWEEN_WALKS: u32 = 4;

pub struct Scratch {
    folder: OwnedFd,
    status: Stat,
    most: Bytes,
    /// Whether it is a file system of its own, which knows how full it is.
    mounted: bool,
}

impl Scratch {
    pub fn new(folder: OwnedFd, most: Bytes, mounted: bool) -> io::Result<Self> {
        Ok(Self { status: fstat(&folder)?, folder, most, mounted })
    }

    fn is_overfull(&self, family: Option<&Family>) -> bool {
        let usage = match self.mounted.then(|| fstatvfs(&self.folder)) {
            Some(Ok(space)) => Usage {
                bytes: (space.f_blocks - space.f_bfree) * space.f_frsize,
                files: space.f_files - space.f_ffree - 1,
            },
            _ => {
                let unlinked = family.map_or(0, |family| family.unlinked_bytes(self.status.st_dev));
                let usage = scratch::measure(self.folder.as_fd());
                Usage { bytes: usage.bytes + unlinked, ..usage }
            }
        };
        usage.bytes > self.most.0 || usage.files > MAX_FILES
    }

    fn is_dirty(&self) -> io::Result<bool> {
        if Mode::from_raw_mode(fstat(&self.folder)?.st_mode) != Mode::RWXU {
            return Ok(true);
        }
        seek(&self.folder, SeekFrom::Start(0))?;
        let mut buffer = [MaybeUninit::uninit(); 1024];
        let mut entries = RawDir::new(&self.folder, &mut buffer);
        // Past `.` and `..`.
        Ok((0..3).all(|_| entries.next().is_some()))
    }
}

#[derive(Default)]
struct Watch {
    reaped: Reaped,
    meter: CpuMeter,
    cpu: Duration,
    peak: Bytes,
    starved: Duration,
    ticks: u32,
    /// While the harness waits to hear of it: for how many ticks the program has slept.
    asleep_for: Option<u32>,
}

/// The run, and whether it left anything in the scratch folder. Nothing of it is alive on return.
pub fn to_the_end(
    child: Child,
    command: &Command,
    scratch: &Scratch,
    channel: &mut Channel,
) -> Result<(Execution, bool)> {
    let mut watch = Watch::default();
    let stopped = watch.wait(&child, command, scratch, channel);
    let wall = child.started.elapsed();
    // Before the first process is reaped, its id cannot have gone to another group.
    let _ = kill_process_group(child.pid, Signal::KILL);
    let status = loop {
        match watch.reaped.reap(Some(child.pid)) {
            Wait::Reaped { status } => break status,
            Wait::NoChildren => bail!("the program went missing"),
            Wait::Running => {
                let _ = kill_process(child.pid, Signal::KILL);
                poll(&mut [PollFd::new(&child.pidfd, PollFlags::IN)], Some(&TICK.try_into()?))?;
            }
        }
    };
    let leftovers = watch.reaped.end_all();
    let dirty = scratch.is_dirty()?;
    let end = match (child.unstarted, stopped?) {
        (Some(errno), _) => End::Unstarted(errno),
        (_, Some(limit)) => End::Stopped(limit),
        _ if leftovers > MAX_TASKS => End::Stopped(Limit::Tasks),
        _ if dirty && scratch.is_overfull(None) => End::Stopped(Limit::Scratch),
        _ if libc::WIFEXITED(status) => End::Exit(libc::WEXITSTATUS(status)),
        _ if libc::WTERMSIG(status) == libc::SIGXFSZ => End::Stopped(Limit::Scratch),
        _ => End::Signal(sandbox::Signal(libc::WTERMSIG(status))),
    };
    let (cpu, peak) = (watch.cpu.max(watch.reaped.cpu), watch.peak.max(watch.reaped.peak));
    Ok((
        Execution { end, cpu, wall, peak, starved: watch.starved, stderr: Stderr::default() },
        dirty,
    ))
}

impl Watch {
    /// Until the first process ends, or must be stopped for the limit that is returned.
    fn wait(
        &mut self,
        child: &Child,
        command: &Command,
        scratch: &Scratch,
        channel: &mut Channel,
    ) -> Result<Option<Limit>> {
        loop {
            let mut watched =
                [PollFd::new(&child.pidfd, PollFlags::IN), PollFd::new(channel, PollFlags::IN)];
            rustix::io::retry_on_intr(|| poll(&mut watched, TICK.try_into().ok().as_ref()))?;
            let [ended, asked] = watched.map(|one| !one.revents().is_empty());
            if ended {
                return Ok(None);
            }
            if asked {
                match channel.receive::<Request>()?.0 {
                    Request::Stop(limit) => return Ok(Some(limit)),
                    Request::TellWhenIdle => self.asleep_for = Some(0),
                    Request::Open | Request::Run(_) => bail!("a program is running already"),
                }
            }
            let family = Family::now();
            if let Some(limit) = self.passed_limit(&family, child, command, scratch) {
                return Ok(Some(limit));
            }
            self.reaped.reap_orphans(&family, child.pid);
            self.asleep_for =
                self.asleep_for.map(|ticks| if family.is_asleep() { ticks + 1 } else { 0 });
            if self.asleep_for.take_if(|ticks| *ticks >= 3).is_some() {
                channel.send(&Reply::Idle, &[])?;
            }
        }
    }

    fn passed_limit(
        &mut self,
        family: &Family,
        child: &Child,
        command: &Command,
        scratch: &Scratch,
    ) -> Option<Limit> {
        let limits = &command.limits;
        self.ticks += 1;
        if family.tasks() > MAX_TASKS {
            return Some(Limit::Tasks);
        }
        self.cpu = self.cpu.max(self.meter.read(family, self.reaped.cpu));
        self.peak = family.memory_above(self.peak, limits.memory).unwrap_or(self.peak);
        let looks_at_files = scratch.mounted || self.ticks.is_multiple_of(TICKS_BETWEEN_WALKS);
        if self.peak > limits.memory {
            return Some(Limit::Memory);
        } else if self.cpu >= limits.cpu * 3 / 2 {
            return Some(Limit::Cpu);
        } else if looks_at_files && scratch.is_overfull(Some(family)) {
            return Some(Limit::Scratch);
        }
        let wall = child.started.elapsed();
        if wall <= limits.wall {
            return None;
        }
        self.starved = self.starved.max(family.delays().max().unwrap_or_default());
        let excused = if command.patient { self.starved } else { Duration::ZERO };
        (wall > (limits.wall + excused).min(limits.wall * MAX_PATIENCE)).then_some(Limit::Wall)
    }
}
