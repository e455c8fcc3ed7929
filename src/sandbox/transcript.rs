//! Recording what a candidate and an interactor say to each other.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::interrupt::wait_for;
use super::protocol::LauncherRequest;
use super::{Limit, Party};
use crate::model::{Speaker, Turn};
use crate::sync::lock;
use crate::text;

const KEPT_TURNS: usize = 20;
const TURN_WIDTH: usize = 100;

/// Runs the two through a relay, and returns the last lines that they said. The relay changes the
/// timing, so this is only for showing a failure that [`super::converse`] has found.
pub fn eavesdrop(candidate: Party<'_, '_>, interactor: Party<'_, '_>) -> Result<Vec<Turn>> {
    let silence = File::options().write(true).open("/dev/null")?;
    let begin = |party: &mut Party<'_, '_>| -> Result<(PipeReader, PipeWriter)> {
        let (input, output) = (io::pipe()?, io::pipe()?);
        party
            .workspace
            .begin(party.command, [input.0.as_fd(), output.1.as_fd(), silence.as_fd()])?;
        Ok((output.0, input.1))
    };
    let mut parties = (candidate, interactor);
    let (from_candidate, to_candidate) = begin(&mut parties.0)?;
    // At the end of its input, a candidate may babble the exchange out of the log.
    let _held_open = to_candidate.try_clone()?;
    let (from_interactor, to_interactor) = begin(&mut parties.1)?;
    let log = Arc::new(Mutex::new(Log::default()));
    let relays = [
        (Speaker::Candidate, from_candidate, to_interactor),
        (Speaker::Interactor, from_interactor, to_candidate),
    ]
    .map(|(speaker, from, to)| {
        let log = Arc::clone(&log);
        std::thread::spawn(move || relay(speaker, from, to, &log))
    });
    while !wait_for(
        [Some(parties.1.workspace.as_fd()), Some(parties.0.workspace.as_fd())],
        parties.1.workspace.time_left()?,
    )?
    .contains(&true)
    {}
    // The interactor may need a moment to answer the candidate's last words.
    wait_for([Some(parties.1.workspace.as_fd())], Duration::from_millis(500))?;
    parties.0.workspace.ask(LauncherRequest::Stop(Limit::Dismissed))?;
    parties.1.workspace.ask(LauncherRequest::Stop(Limit::Dismissed))?;
    parties.0.workspace.reply()?;
    parties.1.workspace.reply()?;
    for relay in relays {
        let _ = relay.join();
    }
    let log = lock(&log);
    let turn = |(from, line): &(Speaker, Vec<u8>)| Turn {
        from: *from,
        text: text::shorten(&text::visible(line), TURN_WIDTH),
    };
    Ok(log.lines.iter().map(turn).collect())
}

#[derive(Default)]
struct Log {
    lines: VecDeque<(Speaker, Vec<u8>)>,
    /// Whose last line has not ended yet.
    open: Option<Speaker>,
}

fn relay(speaker: Speaker, mut from: PipeReader, mut to: PipeWriter, log: &Mutex<Log>) {
    let mut buffer = [0; 4096];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        let mut log = lock(log);
        for piece in buffer[..length].split_inclusive(|&byte| byte == b'\n') {
            if log.open != Some(speaker) {
                if log.lines.len() == KEPT_TURNS {
                    log.lines.pop_front();
                }
                log.lines.push_back((speaker, Vec::new()));
            }
            log.open = (!piece.ends_with(b"\n")).then_some(speaker);
            if let Some((_, line)) = log.lines.back_mut().filter(|last| last.1.len() < 4096) {
                line.extend_from_slice(piece.strip_suffix(b"\n").unwrap_or(piece));
            }
        }
        drop(log);
        if to.write_all(&buffer[..length]).is_err() {
            return;
        }
    }
}
