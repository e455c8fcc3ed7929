//! Standard output and error, with a progress line under them on a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstream::AutoStream;
use indicatif::{ProgressBar, ProgressStyle};

use super::style::{BAD, WARN};
use crate::model::{Event, Observer};
use crate::sandbox::interrupt;
use crate::text::{self, Medium, break_markers};

pub struct Screen {
    /// Whether a report has standard output to itself, so that all else goes to standard error.
    displaced: bool,
    is_live: bool,
    colours: [bool; 2],
    bar: OnceLock<ProgressBar>,
    failure: OnceLock<io::ErrorKind>,
}

impl Screen {
    pub fn new(displaced: bool) -> Self {
        let colours = [AutoStream::choice(&io::stdout()), AutoStream::choice(&io::stderr())]
            .map(|choice| choice != anstream::ColorChoice::Never);
        let is_live =
            colours[1] && io::stderr().is_terminal() && (displaced || io::stdout().is_terminal());
        Self { displaced, is_live, colours, bar: OnceLock::new(), failure: OnceLock::new() }
    }

    /// Prints `text`, which may hold colours and brings its own newlines. No CI system obeys it.
    pub fn print(&self, text: &str) {
        self.print_commands(&break_markers(text, Medium::Log));
    }

    /// Prints our own commands to a CI system. If nobody reads any more, all work stops.
    pub fn print_commands(&self, text: &str) {
        let written = match self.displaced {
            true => self.write(&mut io::stderr().lock(), text, self.colours[1]),
            false => self.write(&mut io::stdout().lock(), text, self.colours[0]),
        };
        if let Err(error) = written
            && self.failure.set(error.kind()).is_ok()
        {
            interrupt::raise();
        }
    }

    /// Prints to standard error, which holds no result.
    pub fn remark(&self, text: &str) {
        let text = break_markers(text, Medium::Log);
        let _ = self.write(&mut io::stderr().lock(), &text, self.colours[1]);
    }

    pub fn warn(&self, warning: &str) {
        self.remark(&format!("{WARN}warning:{WARN:#} {}\n", text::visible(warning)));
    }

    pub fn error(&self, error: &str) {
        self.remark(&format!("{BAD}error:{BAD:#} {}\n", text::visible_lines(error)));
    }

    fn write(&self, stream: &mut dyn Write, text: &str, in_colour: bool) -> io::Result<()> {
        let plain = (!in_colour).then(|| anstream::adapter::strip_str(text).to_string());
        let bytes = plain.as_deref().unwrap_or(text).as_bytes();
        let mut write = || stream.write_all(bytes).and_then(|()| stream.flush());
        match self.bar.get() {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Why the output could not be written, if it could not.
    pub fn failure(&self) -> Option<io::ErrorKind> {
        self.failure.get().copied()
    }

    fn bar(&self) -> &ProgressBar {
        self.bar.get_or_init(|| {
            let bar = ProgressBar::no_length().with_style(style("{spinner:.cyan} {wide_msg}"));
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        })
    }

    pub fn end_progress(&self) {
        self.bar.get().inspect(|bar| bar.finish_and_clear());
    }
}

impl Observer for Screen {
    /// Draws the events that look the same in every command.
    fn observe(&self, event: Event<'_>) {
        match event {
            Event::Started { problem, submission, sandbox, limits } => {
                self.print(&super::terminal::heading(problem, submission, sandbox, &limits));
            }
            Event::Warning(warning) => self.warn(warning),
            Event::Status(status) if self.is_live => {
                self.bar().set_message(break_markers(&text::visible(status), Medium::Log));
            }
            Event::Progress { done, total } if self.is_live => {
                let bar = self.bar();
                if bar.length().is_none() {
                    bar.set_style(style("{bar:30.cyan/blue} {pos}/{len}, {eta} left {wide_msg}"));
                    bar.set_message("");
                }
                bar.set_length(total);
                bar.set_position(done);
            }
            _ => {}
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}
