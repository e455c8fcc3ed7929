//! Finding out whether a program, having read all its input, asks for more.
//!
//! Its input is a pipe that stays open. A program that sleeps may only be pausing, so it is then
//! offered one space. One that takes the space was asking.

use std::io::{self, Write};
use std::os::fd::AsFd;

use anyhow::Result;
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::ioctl_fionread;

use super::interrupt::wait_for;
use super::protocol::LauncherRequest;
use super::stream::{OutputPipe, widen};
use super::{Command, End, Execution, HeadAndTail, Limit, Workspace};

impl Workspace<'_> {
    /// Runs `command` until it ends or asks for more than `input`. One that asks has
    /// [`Limit::Dismissed`] for its end.
    pub fn run_until_it_asks(
        &mut self,
        command: &Command,
        mut input: &[u8],
        stdout: &mut dyn Write,
    ) -> Result<Execution> {
        let (unread, mut feed) = io::pipe()?;
        fcntl_setfl(&feed, OFlags::NONBLOCK)?;
        widen(&feed);
        input = &input[feed.write(input)?..];
        let (mut output, mut errors) = (OutputPipe::new()?, OutputPipe::new()?);
        let (mut stderr, mut buffer) = (HeadAndTail::default(), vec![0; 64 << 10]);
        let is_over = |output: &OutputPipe| output.total > command.limits.output.0;
        self.begin(command, [unread.as_fd(), output.writer.as_fd(), errors.writer.as_fd()])?;
        self.ask(LauncherRequest::TellWhenIdle)?;
        let mut was_offered = false;
        let mut run = loop {
            let wanted = (!is_over(&output)).then(|| output.as_fd());
            let [replied, has_output, _] =
                wait_for([Some(self.as_fd()), wanted, Some(errors.as_fd())], self.time_left()?)?;
            errors.pour(&mut buffer, &mut stderr)?;
            if has_output && output.pour(&mut buffer, stdout)? > 0 && is_over(&output) {
                self.ask(LauncherRequest::Stop(Limit::Output))?;
            }
            if !replied {
                continue;
            }
            if let Some(run) = self.reply()? {
                break run;
            }
            match ioctl_fionread(&unread)? {
                0 if was_offered => self.ask(LauncherRequest::Stop(Limit::Dismissed))?,
                0 if input.is_empty() => was_offered = feed.write(b" ")? > 0,
                0 => input = &input[feed.write(input)?..],
                _ => {}
            }
            self.ask(LauncherRequest::TellWhenIdle)?;
        };
        errors.pour_all(&mut buffer, &mut stderr)?;
        output.pour_all(&mut buffer, stdout)?;
        if is_over(&output) {
            run.end = End::Stopped(Limit::Output);
        } else if was_offered && ioctl_fionread(&unread)? == 0 && matches!(run.end, End::Exit(_)) {
            run.end = End::Stopped(Limit::Dismissed);
        }
        Ok(Execution { stderr, ..run })
    }
}
