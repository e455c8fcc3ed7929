//! What a run's end means, before anyone looks at its output.

use std::io;
use std::time::Duration;

use super::KILL_FACTOR;
use crate::build::cause;
use crate::model::{Limits, Verdict};
use crate::sandbox::{End, Execution, HeadAndTail, Limit, MAX_FILES, MAX_TASKS, Purpose, Signal};
use crate::text;

const STDERR_LINES: usize = 10;
const STDERR_WIDTH: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Over(Limit),
    Crash(Signal),
    ExitCode(i32),
    Unstarted(i32),
}

/// Limits come first: a program that was killed for its memory also died of a signal.
pub fn failure(run: &Execution, limits: &Limits) -> Option<Failure> {
    match run.end {
        _ if run.peak > limits.memory => Some(Failure::Over(Limit::Memory)),
        _ if run.cpu > limits.cpu => Some(Failure::Over(Limit::Cpu)),
        End::Stopped(limit) => Some(Failure::Over(limit)),
        _ if run.wall > limits.wall + run.starved => Some(Failure::Over(Limit::Wall)),
        End::Signal(signal) => Some(Failure::Crash(signal)),
        End::Unstarted(errno) => Some(Failure::Unstarted(errno)),
        End::Exit(0) => None,
        End::Exit(code) => Some(Failure::ExitCode(code)),
    }
}

impl Failure {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Over(Limit::Cpu | Limit::Wall) => Verdict::TimeLimit,
            Self::Over(Limit::Memory) => Verdict::MemoryLimit,
            Self::Over(Limit::Output | Limit::Scratch) => Verdict::OutputLimit,
            _ => Verdict::RuntimeError,
        }
    }

    pub fn describe(self, run: &Execution, limits: &Limits) -> String {
        match self {
            Self::Over(Limit::Cpu) if run.end == End::Stopped(Limit::Cpu) => {
                format!("over the CPU limit of {}, and still running", seconds(limits.cpu))
            }
            Self::Over(Limit::Cpu) => format!("over the CPU limit of {}", seconds(limits.cpu)),
            Self::Over(Limit::Wall) => {
                format!("idle until the wall limit of {}", seconds(limits.wall))
            }
            Self::Over(Limit::Memory) => format!("over the memory limit of {}", limits.memory),
            Self::Over(Limit::Output) => format!("over the output limit of {}", limits.output),
            Self::Over(Limit::Scratch) => {
                format!(
                    "over the scratch folder's limit of {} or {MAX_FILES} files",
                    Purpose::Candidate.scratch()
                )
            }
            Self::Over(Limit::Tasks) => {
                format!("over the limit of {MAX_TASKS} processes and threads")
            }
            Self::Over(Limit::Dismissed) => "stopped by the interactor".to_owned(),
            Self::Crash(signal) => match signal.cause() {
                Some(cause) => format!("killed by {signal}: {cause}"),
                None => format!("killed by {signal}"),
            },
            Self::ExitCode(code) => format!("exit code {code}"),
            Self::Unstarted(errno) => {
                format!("cannot be started: {}", io::Error::from_raw_os_error(errno))
            }
        }
    }

    /// Whether the same run might pass on a quiet machine.
    pub fn may_be_load(self, run: &Execution, limits: &Limits) -> bool {
        match self {
            Self::Over(Limit::Cpu) => {
                !matches!(run.end, End::Stopped(limit) if limit != Limit::Wall)
                    && run.cpu < limits.cpu.mul_f64(KILL_FACTOR)
            }
            // The CPU time covers children that were starved and have ended.
            Self::Over(Limit::Wall) => {
                run.end != End::Stopped(Limit::Wall)
                    || run.starved > limits.wall / 20
                    || run.cpu > limits.wall / 20
            }
            // A program that ends itself this way will do so again.
            Self::Crash(_) | Self::ExitCode(_) => run.end.may_be_from_outside(),
            _ => false,
        }
    }

    /// What the program said of its end, and then that end.
    pub fn with_cause(self, run: &Execution) -> Option<String> {
        let (cause, end) = match self {
            Self::Crash(signal) => (cause::of_run(&run.stderr)?, format!("killed by {signal}")),
            Self::ExitCode(code) => {
                let cause = cause::of_run(&run.stderr).or_else(|| cause::last_line(&run.stderr));
                (cause?, format!("exit code {code}"))
            }
            _ => return None,
        };
        Some(format!("{cause} ({end})"))
    }
}

fn seconds(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}

/// The end of a stream; or, where a report of a crash has its cause at the top, that top.
pub fn stderr_excerpt(stderr: &HeadAndTail) -> Option<String> {
    #[rustfmt::skip]
    const REPORTS: [&str; 7] = [
        "ERROR: AddressSanitizer", ": runtime error: ", "Exception in thread", "panicked at",
        "panic: ", "fatal error: ", "Unhandled exception. ",
    ];
    let end = stderr.end().trim_ascii_end();
    let find = |text: &[u8]| {
        REPORTS.iter().filter_map(|mark| memchr::memmem::find(text, mark.as_bytes())).min()
    };
    let report = [end, stderr.start()].into_iter().find_map(|text| {
        Some(&text[memchr::memrchr(b'\n', &text[..find(text)?]).map_or(0, |at| at + 1)..])
    });
    if let Some(report) = report {
        return Some(text::excerpt(report, STDERR_LINES, STDERR_WIDTH));
    }
    let start = memchr::memrchr_iter(b'\n', end).nth(STDERR_LINES - 1).map_or(0, |at| at + 1);
    let last_line = memchr::memrchr(b'\n', end).map_or(0, |at| at + 1);
    // Of one endless line, too, the end is what matters.
    let is_endless = end.len() - last_line > 4 * STDERR_WIDTH;
    let start = if is_endless { end.len() - STDERR_WIDTH } else { start };
    let cut = if start > 0 { "…\n" } else { "" };
    (!end.is_empty())
        .then(|| format!("{cut}{}", text::excerpt(&end[start..], STDERR_LINES, STDERR_WIDTH)))
}

/// Standard error for a user who asked to see it: of a long one, the start and the end.
pub fn long_stderr(stderr: &HeadAndTail) -> Option<String> {
    const EACH_END: usize = 50;
    const WIDTH: usize = 240;
    let end = stderr.end().trim_ascii_end();
    let from_last = |lines: usize| memchr::memrchr_iter(b'\n', end).nth(lines - 1).map(|at| at + 1);
    if stderr.whole().is_some() && from_last(2 * EACH_END).is_none() {
        return (!end.is_empty()).then(|| text::excerpt(end, 2 * EACH_END, WIDTH));
    }
    let start = text::excerpt(stderr.start(), EACH_END, WIDTH);
    let end = text::excerpt(&end[from_last(EACH_END).unwrap_or(0)..], EACH_END, WIDTH);
    Some(format!("{}\n…\n{end}", start.trim_end_matches("\n…")))
}
