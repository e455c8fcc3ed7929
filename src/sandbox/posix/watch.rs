//! Watching one run to its end, and stopping it at a limit.

use std::io::{PipeReader, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::group::ProcessGroup;
use super::listing::ProcessListing;
use crate::model::Bytes;
use crate::sandbox::backend::{Requests, most_wall};
use crate::sandbox::interrupt::wait_for;
use crate::sandbox::protocol::{Channel, LauncherReply};
use crate::sandbox::scratch::Scratch;
use crate::sandbox::{Command, End, Execution, HeadAndTail, Limit, MAX_TASKS, Signal};

/// Looking takes a `ps`, so it gets a tenth of the time, within these pauses.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Samples {
    cpu: Duration,
    peak: Bytes,
    /// About how long the program has been on a CPU or waiting for one.
    runnable: Duration,
    requests: Requests,
}

/// Watches a run until nothing of it is alive, and makes the reply that says so.
pub fn to_the_end(
    mut group: ProcessGroup,
    command: &Command,
    scratch: &Scratch,
    child_ended: &PipeReader,
    channel: &mut Channel,
) -> Result<LauncherReply> {
    let mut seen = Samples::default();
    let stopped = seen.wait(&mut group, command, scratch, child_ended, channel);
    let wall = group.started.elapsed();
    let leftovers = group.end();
    let dirty = scratch.is_dirty()?;
    let (cpu, peak) = (seen.cpu.max(group.cpu), seen.peak.max(group.peak));
    let end = match (stopped?, group.status) {
        (Some(limit), _) => End::Stopped(limit),
        (_, None) => bail!("the program went missing"),
        _ if leftovers > MAX_TASKS => End::Stopped(Limit::Tasks),
        _ if dirty && scratch.is_overfull(|_| 0) => End::Stopped(Limit::Scratch),
        (_, Some(status)) if libc::WIFEXITED(status) => End::Exit(libc::WEXITSTATUS(status)),
        (_, Some(status)) => match libc::WTERMSIG(status) {
            libc::SIGXFSZ => End::Stopped(Limit::Scratch),
            // The timer counts in ticks, so it can be a little ahead of `wait4`.
            libc::SIGPROF | libc::SIGXCPU if cpu > command.limits.cpu.mul_f64(0.7) => {
                End::Stopped(Limit::Cpu)
            }
            signal => End::Signal(Signal(signal)),
        },
    };
    // A child that met its own limit ends its parent in some other way.
    let end = if cpu >= command.limits.cpu { End::Stopped(Limit::Cpu) } else { end };
    let starved =
        if wall > command.limits.wall { seen.runnable.saturating_sub(cpu) } else { Duration::ZERO };
    Ok(LauncherReply::Ended { run: Execution { cpu, wall, peak, starved, ..unused(end) }, dirty })
}

pub fn unstarted(errno: i32) -> LauncherReply {
    LauncherReply::Ended { run: unused(End::Unstarted(errno)), dirty: false }
}

/// A run that used nothing.
fn unused(end: End) -> Execution {
    let (zero, stderr) = (Duration::ZERO, HeadAndTail::default());
    Execution { end, cpu: zero, wall: zero, peak: Bytes(0), starved: zero, was_warm: false, stderr }
}

impl Samples {
    /// Waits until the leader ends, or must be stopped for the limit that is returned.
    fn wait(
        &mut self,
        group: &mut ProcessGroup,
        command: &Command,
        scratch: &Scratch,
        mut child_ended: &PipeReader,
        channel: &mut Channel,
    ) -> Result<Option<Limit>> {
        let (mut last_look, mut pause) = (group.started, SHORTEST_PAUSE);
        let mut passed = None;
        loop {
            let _ = child_ended.read(&mut [0; 256]);
            group.reap();
            // A program that ended while we looked did not wait for the wall limit.
            if group.status.is_some() || passed.is_some() {
                return Ok(passed.filter(|&limit| limit != Limit::Wall || group.status.is_none()));
            }
            let left = pause.saturating_sub(last_look.elapsed());
            let [_, asked] = wait_for([Some(child_ended.as_fd()), Some(channel.as_fd())], left)?;
            if asked && let Some(limit) = self.requests.receive(channel)? {
                return Ok(Some(limit));
            }
            if !left.is_zero() {
                continue;
            }
            let (start, listing) = (Instant::now(), ProcessListing::now(Some(group.leader)));
            pause = (10 * start.elapsed()).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            if listing.is_runnable() {
                self.runnable += last_look.elapsed();
            }
            last_look = Instant::now();
            passed = self.passed_limit(&listing, group, command, scratch);
            self.requests.look(|| !listing.is_runnable(), 2, channel)?;
        }
    }

    fn passed_limit(
        &mut self,
        listing: &ProcessListing,
        group: &ProcessGroup,
        command: &Command,
        scratch: &Scratch,
    ) -> Option<Limit> {
        let limits = &command.limits;
        self.cpu = self.cpu.max(group.cpu + listing.cpu());
        self.peak = self.peak.max(listing.largest());
        match () {
            _ if listing.alive() > MAX_TASKS => Some(Limit::Tasks),
            _ if self.peak > limits.memory => Some(Limit::Memory),
            _ if self.cpu >= limits.cpu => Some(Limit::Cpu),
            _ if scratch.is_overfull(|_| 0) => Some(Limit::Scratch),
            _ => {
                (group.started.elapsed() > most_wall(command, self.runnable)).then_some(Limit::Wall)
            }
        }
    }
}
