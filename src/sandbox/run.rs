//! Running commands on a borrowed launcher, and collecting what they write.

use std::io::Write;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::backend::MAX_PATIENCE;
use super::handle::Launcher;
use super::interrupt::wait_for;
use super::pool::LauncherPool;
use super::protocol::{LauncherReply, LauncherRequest};
use super::stream::{OutputPipe, new_streams, widen};
use super::warm::Start;
use super::{Command, End, Execution, HeadAndTail, Limit};
use crate::blob::Blob;

/// A launcher that is this much later than any limit allows has hung.
const SILENCE: Duration = Duration::from_secs(60);
const FULL_PIPE: u64 = 60 << 10;

/// A launcher on loan, with a scratch folder that starts empty and lasts for as long as the loan.
pub struct Workspace<'a> {
    pool: &'a LauncherPool,
    launcher: Option<Launcher>,
    /// When the run that is under way must be over.
    deadline: Option<Instant>,
    dirty: bool,
    /// The command under way, if it is the trial of a warm start.
    on_trial: Option<Command>,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(pool: &'a LauncherPool, launcher: Launcher) -> Self {
        Self { pool, launcher: Some(launcher), deadline: None, dirty: false, on_trial: None }
    }

    /// Our way into the program's working folder, between runs. Follow no link that is found there.
    pub fn scratch(&mut self) -> PathBuf {
        self.dirty = true;
        self.launcher().scratch.clone()
    }

    pub fn run(
        &mut self,
        command: &Command,
        input: &Blob,
        stdout: &mut dyn Write,
    ) -> Result<Execution> {
        /// Most cases are over by then, with all of their output waiting in the pipe.
        const FIRST_WAIT: Duration = Duration::from_millis(3);
        /// Waking for each line would bill a program that flushes often for our wake-ups.
        const GATHER: Duration = Duration::from_millis(1);

        let (stdin, mut output, mut errors) =
            self.launcher_mut().next_streams.take().map_or_else(new_streams, Ok)?;
        let stdin = stdin.fill(input).context("cannot pass the input on")?;
        let mut stderr = HeadAndTail::default();
        self.begin(command, [stdin.as_fd(), output.writer.as_fd(), errors.writer.as_fd()])?;
        let launcher = self.launcher_mut();
        launcher.last_streams = None;
        launcher.next_streams = new_streams().ok();
        let is_over = |output: &OutputPipe| output.total > command.limits.output.0;
        let [mut replied] = wait_for([Some(self.as_fd())], FIRST_WAIT)?;
        let is_widened = !replied;
        if is_widened {
            widen(&output);
        }
        let mut taken_in_time = 0;
        while !replied {
            taken_in_time = output.total + errors.total;
            let wanted = (!is_over(&output)).then(|| output.as_fd());
            let [reply, has_output, has_errors] =
                wait_for([Some(self.as_fd()), wanted, Some(errors.as_fd())], self.time_left()?)?;
            let buffer = &mut self.launcher_mut().buffer;
            let mut moved = if has_errors { errors.pour(buffer, &mut stderr)? } else { 0 };
            if has_output {
                moved += output.pour(buffer, stdout).context("cannot keep the output")?;
                if is_over(&output) {
                    self.ask(LauncherRequest::Stop(Limit::Output))?;
                }
            }
            replied = reply || (moved < 2048 && wait_for([Some(self.as_fd())], GATHER)?[0]);
        }
        let mut run = self.reply()?.context("the launcher answered out of turn")?;
        let buffer = &mut self.launcher_mut().buffer;
        errors.pour_all(buffer, &mut stderr)?;
        output.pour_all(buffer, stdout).context("cannot keep the output")?;
        if is_over(&output) {
            run.end = End::Stopped(Limit::Output);
        }
        // With its pipe full it was waiting for us, as when we were stopped by Ctrl-Z.
        let backlog = output.total + errors.total - taken_in_time;
        if run.end == End::Stopped(Limit::Wall) && backlog >= FULL_PIPE {
            run.starved = run.wall;
        }
        // A wide pipe would use up the user's quota while it waits.
        self.launcher_mut().last_streams = (!is_widened).then_some((stdin, output, errors));
        Ok(Execution { stderr, ..run })
    }

    pub(super) fn begin(&mut self, command: &Command, stdio: [BorrowedFd<'_>; 3]) -> Result<()> {
        self.deadline = Some(Instant::now() + command.limits.wall * MAX_PATIENCE + SILENCE);
        let (start, hook) = self.pool.warm_starts.choose(command);
        self.on_trial = (start == Start::Trial).then(|| command.clone());
        let attached = Vec::from_iter(stdio.into_iter().chain(hook));
        let sent = self.launcher().channel.send(&LauncherRequest::Run(command, start), &attached);
        sent.context("cannot reach the launcher")
    }

    pub(super) fn ask(&self, request: LauncherRequest) -> Result<()> {
        self.launcher().channel.send(&request, &[]).context("cannot reach the launcher")
    }

    pub(super) fn time_left(&self) -> Result<Duration> {
        let now = Instant::now();
        let left =
            self.deadline.map_or(SILENCE, |deadline| deadline.saturating_duration_since(now));
        // After a laptop's sleep or a Ctrl-Z, the reply is there although the deadline is past.
        let is_alive = !left.is_zero() || wait_for([Some(self.as_fd())], SILENCE)?[0];
        ensure!(is_alive, "the launcher does not answer");
        Ok(left)
    }

    /// The end of the run, or `None` for a [`LauncherReply::Idle`].
    pub(super) fn reply(&mut self) -> Result<Option<Execution>> {
        match self.launcher_mut().channel.receive().context("the launcher died")?.0 {
            LauncherReply::Ended { run, dirty } => {
                if let Some(command) = self.on_trial.take() {
                    self.pool.warm_starts.note_trial(&command, run.was_warm);
                }
                self.deadline = None;
                self.dirty |= dirty;
                Ok(Some(run))
            }
            LauncherReply::Failed(reason) => bail!(reason),
            LauncherReply::Idle | LauncherReply::Ready | LauncherReply::ReadyIn(_) => Ok(None),
        }
    }

    fn launcher(&self) -> &Launcher {
        self.launcher.as_ref().expect("only drop takes the launcher")
    }

    fn launcher_mut(&mut self) -> &mut Launcher {
        self.launcher.as_mut().expect("only drop takes the launcher")
    }
}

impl AsFd for Workspace<'_> {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.launcher().channel.as_fd()
    }
}

impl Drop for Workspace<'_> {
    fn drop(&mut self) {
        let Some(launcher) = self.launcher.take() else { return };
        if self.deadline.is_some() {
            // Its program may still run, and must be dead before we go on.
            let _ = launcher.dismiss().wait();
        } else if self.dirty && launcher.writable.iter().any(|one| one.reset().is_err()) {
            self.pool.retire(launcher);
        } else {
            self.pool.take_back(launcher);
        }
    }
}
