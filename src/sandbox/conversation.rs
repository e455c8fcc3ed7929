//! A candidate and an interactor, each reading what the other writes.
//!
//! Who ended first must not depend on the scheduler. So we hold every end of both pipes: neither
//! side gets SIGPIPE, and neither sees the end of its input until we have noted the other's end.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};

use anyhow::Result;

use super::interrupt::wait_for;
use super::protocol::LauncherRequest;
use super::stream::OutputPipe;
use super::{Command, End, Execution, HeadAndTail, Limit, Workspace};

pub struct Party<'a, 'b> {
    pub workspace: &'a mut Workspace<'b>,
    pub command: &'a Command,
}

#[derive(Debug)]
pub struct Conversation {
    pub candidate: Execution,
    pub interactor: Execution,
    /// Whether the interactor came to its end on what the candidate wrote, rather than because the
    /// candidate was gone.
    pub interactor_first: bool,
}

struct RunningParty<'a, 'b> {
    workspace: &'a mut Workspace<'b>,
    input: PipeReader,
    /// The other side's input ends when this is dropped.
    output: Option<PipeWriter>,
    errors: OutputPipe,
    stderr: HeadAndTail,
    run: Option<Execution>,
    /// Bytes written to this side after its end.
    unheard: u64,
}

impl<'a, 'b> RunningParty<'a, 'b> {
    fn begin(party: Party<'a, 'b>, input: PipeReader, output: PipeWriter) -> Result<Self> {
        let errors = OutputPipe::new()?;
        party
            .workspace
            .begin(party.command, [input.as_fd(), output.as_fd(), errors.writer.as_fd()])?;
        let (output, stderr) = (Some(output), HeadAndTail::default());
        Ok(Self {
            workspace: party.workspace,
            input,
            output,
            errors,
            stderr,
            run: None,
            unheard: 0,
        })
    }

    /// What to poll: the launcher during the run, then the input, lest the other side block on it.
    fn watched(&self) -> BorrowedFd<'_> {
        if self.run.is_none() { self.workspace.as_fd() } else { self.input.as_fd() }
    }

    /// Reads what is ready for this side, and says whether its launcher replied.
    fn attend(&mut self, ready: bool, has_errors: bool, buffer: &mut [u8]) -> Result<bool> {
        if has_errors {
            self.errors.pour(buffer, &mut self.stderr)?;
        }
        if ready && self.run.is_some() {
            self.unheard += self.input.read(buffer)? as u64;
        } else if ready {
            self.run = self.workspace.reply()?;
            return Ok(true);
        }
        Ok(false)
    }

    fn finish(mut self, run: Execution, buffer: &mut [u8]) -> Result<Execution> {
        self.errors.pour_all(buffer, &mut self.stderr)?;
        Ok(Execution { stderr: self.stderr, ..run })
    }
}

/// The candidate is stopped as soon as the interactor ends in a way that `accepts` does not.
pub fn converse(
    candidate: Party<'_, '_>,
    interactor: Party<'_, '_>,
    accepts: &dyn Fn(&Execution) -> bool,
) -> Result<Conversation> {
    let most_output = candidate.command.limits.output.0;
    let (to_candidate, to_interactor) = (io::pipe()?, io::pipe()?);
    let mut interactor = RunningParty::begin(interactor, to_interactor.0, to_candidate.1)?;
    let mut candidate = RunningParty::begin(candidate, to_candidate.0, to_interactor.1)?;
    let mut interactor_first = false;
    let mut buffer = vec![0; 64 << 10];
    while candidate.run.is_none() || interactor.run.is_none() {
        let ready = wait_for(
            [
                candidate.watched(),
                candidate.errors.as_fd(),
                interactor.watched(),
                interactor.errors.as_fd(),
            ]
            .map(Some),
            candidate.workspace.time_left()?.max(interactor.workspace.time_left()?),
        )?;
        if interactor.attend(ready[2], ready[3], &mut buffer)? {
            if let Some(run) = &interactor.run {
                interactor_first = candidate.output.is_some();
                if accepts(run) {
                    interactor.output = None;
                } else {
                    candidate.workspace.ask(LauncherRequest::Stop(Limit::Dismissed))?;
                }
            } else {
                candidate.output = None;
            }
        }
        if interactor.unheard > most_output {
            candidate.workspace.ask(LauncherRequest::Stop(Limit::Output))?;
        }
        if candidate.attend(ready[0], ready[1], &mut buffer)? && interactor.run.is_none() {
            if candidate.run.as_ref().is_some_and(|run| run.end == End::Exit(0)) {
                candidate.output = None;
            } else {
                // A wrong move and then a crash is a wrong move: let the interactor read it first.
                interactor.workspace.ask(LauncherRequest::TellWhenIdle)?;
            }
        }
    }
    let runs = candidate.run.take().zip(interactor.run.take());
    let (candidate_run, interactor_run) = runs.expect("the loop ends when both have ended");
    Ok(Conversation {
        candidate: candidate.finish(candidate_run, &mut buffer)?,
        interactor: interactor.finish(interactor_run, &mut buffer)?,
        interactor_first,
    })
}
