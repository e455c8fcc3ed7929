//! The terminal's colours. Text is written with them always; the stream drops them in a pipe.

use anstyle::{AnsiColor, Style};

use crate::model::Verdict;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const HINT: Style = AnsiColor::Cyan.on_default();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

/// A verdict's code in its colour, padded to `width`.
pub fn code(verdict: Verdict, width: usize) -> String {
    let colour = of_verdict(verdict);
    format!("{colour}{verdict:width$}{colour:#}")
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD.bold(),
        Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::CompileError => BAD.bold(),
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => WARN.bold(),
        Verdict::JudgeError => AnsiColor::Magenta.on_default().bold(),
        Verdict::Skipped => DIM,
    }
}
