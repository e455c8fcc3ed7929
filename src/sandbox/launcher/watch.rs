//! Watching one run to its end, and stopping it at a limit.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Signal, kill_process, kill_process_group};

use super::metadata::MetadataProxy;
use super::processes::{CpuMeter, ProcessTree};
use super::reap::{Reaped, Wait};
use super::spawn::Child;
use crate::model::Bytes;
use crate::sandbox::backend::{Requests, most_wall};
use crate::sandbox::protocol::Channel;
use crate::sandbox::scratch::Scratch;
use crate::sandbox::{self, Command, End, Execution, HeadAndTail, Limit, MAX_TASKS};

pub const TICK: Duration = Duration::from_millis(10);
const TICKS_BETWEEN_WALKS: u32 = 4;

#[derive(Default)]
struct Watch {
    reaped: Reaped,
    meter: CpuMeter,
    start_up: Duration,
    cpu: Duration,
    peak: Bytes,
    starved: Duration,
    ticks: u32,
    requests: Requests,
}

/// Watches a run until nothing of it is alive. Also says whether it left anything in its folders.
pub fn to_the_end(
    child: Child,
    command: &Command,
    scratch: &Scratch,
    proxy: Option<&MetadataProxy>,
    channel: &mut Channel,
) -> Result<(Execution, bool)> {
    let mut watch = Watch::default();
    // A warm run is charged the start-up that it was spared, so that limits mean the same.
    if let Some(origin) = child.origin {
        (watch.start_up, watch.peak) = (origin.cpu, origin.peak);
    }
    let stopped = watch.wait(&child, command, scratch, proxy, channel);
    let wall = child.started.elapsed();
    // Before the first process is reaped, its id cannot have gone to another group.
    let _ = kill_process_group(child.pid, Signal::KILL);
    let status = loop {
        match watch.reaped.reap(Some(child.pid)) {
            Wait::Reaped { status } => break status,
            Wait::NoChildren => bail!("the program went missing"),
            Wait::Running => {
                let _ = kill_process(child.pid, Signal::KILL);
                poll(&mut [PollFd::new(&child.exit, PollFlags::IN)], Some(&TICK.try_into()?))?;
                child.exit.confirm();
            }
        }
    };
    let leftovers = match child.origin {
        Some(_) => watch.reaped.end_group(child.pid),
        None => watch.reaped.end_all(),
    };
    let dirty = scratch.is_dirty()?;
    let end = match (child.unstarted, stopped?) {
        (Some(errno), _) => End::Unstarted(errno),
        (_, Some(limit)) => End::Stopped(limit),
        _ if leftovers > MAX_TASKS => End::Stopped(Limit::Tasks),
        _ if dirty && scratch.is_overfull(|_| 0) => End::Stopped(Limit::Scratch),
        _ if libc::WIFEXITED(status) => End::Exit(libc::WEXITSTATUS(status)),
        _ if libc::WTERMSIG(status) == libc::SIGXFSZ => End::Stopped(Limit::Scratch),
        _ => End::Signal(sandbox::Signal(libc::WTERMSIG(status))),
    };
    let cpu = watch.cpu.max(watch.start_up + watch.reaped.cpu);
    let peak = watch.peak.max(watch.reaped.peak);
    let (starved, was_warm) = (watch.starved, child.origin.is_some());
    Ok((
        Execution { end, cpu, wall, peak, starved, was_warm, stderr: HeadAndTail::default() },
        dirty,
    ))
}

/// Whether the first process has ended, and whether the harness has sent a request. The proxy's
/// calls are answered meanwhile, and no number of them makes the tick longer.
fn sleep_a_tick(
    child: &Child,
    proxy: Option<&MetadataProxy>,
    channel: &Channel,
) -> Result<[bool; 2]> {
    let start = Instant::now();
    while let Some(left) = TICK.checked_sub(start.elapsed()) {
        let listener = proxy.map_or(channel.as_fd(), AsFd::as_fd);
        let mut watched = [child.exit.as_fd(), channel.as_fd(), listener]
            .map(|one| PollFd::from_borrowed_fd(one, PollFlags::IN));
        rustix::io::retry_on_intr(|| poll(&mut watched, left.try_into().ok().as_ref()))?;
        let [noticed, asked, called] = watched.map(|one| !one.revents().is_empty());
        let ended = noticed && child.exit.confirm();
        match proxy {
            _ if ended || asked => return Ok([ended, asked]),
            Some(proxy) if called => proxy.answer(),
            _ if noticed => {}
            _ => break,
        }
    }
    Ok([false; 2])
}

impl Watch {
    /// Waits until the first process ends, or must be stopped for the limit that is returned.
    fn wait(
        &mut self,
        child: &Child,
        command: &Command,
        scratch: &Scratch,
        proxy: Option<&MetadataProxy>,
        channel: &mut Channel,
    ) -> Result<Option<Limit>> {
        loop {
            let [ended, asked] = sleep_a_tick(child, proxy, channel)?;
            if ended {
                return Ok(None);
            }
            if asked && let Some(limit) = self.requests.receive(channel)? {
                return Ok(Some(limit));
            }
            let tree = ProcessTree::now(child.origin.map(|origin| origin.pid));
            if let Some(limit) = self.passed_limit(&tree, child, command, scratch) {
                return Ok(Some(limit));
            }
            self.reaped.reap_orphans(&tree, child.pid);
            self.requests.look(|| tree.is_asleep(), 3, channel)?;
        }
    }

    fn passed_limit(
        &mut self,
        tree: &ProcessTree,
        child: &Child,
        command: &Command,
        scratch: &Scratch,
    ) -> Option<Limit> {
        let limits = &command.limits;
        self.ticks += 1;
        if tree.tasks() > MAX_TASKS {
            return Some(Limit::Tasks);
        }
        self.cpu = self.cpu.max(self.start_up + self.meter.read(tree, self.reaped.cpu));
        self.peak = tree.memory_above(self.peak, limits.memory).unwrap_or(self.peak);
        let looks_at_files = scratch.is_mounted() || self.ticks.is_multiple_of(TICKS_BETWEEN_WALKS);
        if self.peak > limits.memory {
            return Some(Limit::Memory);
        } else if self.cpu >= limits.cpu {
            return Some(Limit::Cpu);
        } else if looks_at_files && scratch.is_overfull(|device| tree.unlinked_bytes(device)) {
            return Some(Limit::Scratch);
        }
        let wall = child.started.elapsed();
        if wall <= limits.wall {
            return None;
        }
        self.starved = self.starved.max(tree.delays().max().unwrap_or_default());
        (wall > most_wall(command, self.starved)).then_some(Limit::Wall)
    }
}
