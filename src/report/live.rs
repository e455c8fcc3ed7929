//! Prints the cases of one submission as they finish.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use unicode_width::UnicodeWidthStr;

use super::screen::Screen;
use super::terminal;
use crate::model::{Event, Observer, Submission, Verdict};
use crate::problem::Problem;

/// Later failures get their line only, or they would push the first off the screen.
const EXPLAINED_FAILURES: usize = 5;
const WIDEST_NAME: usize = 40;

pub struct Printer<'a> {
    screen: &'a Screen,
    conceals: bool,
    /// The command that repeats the case of this name.
    repeat: fn(&str) -> String,
    name_width: usize,
    explained: AtomicUsize,
    after_gap: AtomicBool,
}

impl<'a> Printer<'a> {
    pub fn new(
        screen: &'a Screen,
        problem: &Problem,
        conceals: bool,
        repeat: fn(&str) -> String,
    ) -> Self {
        let widths = problem.cases.iter().map(|case| case.name.width());
        let name_width = widths.filter(|&width| width <= WIDEST_NAME).max().unwrap_or_default();
        Self {
            screen,
            conceals,
            repeat,
            name_width,
            explained: AtomicUsize::new(0),
            after_gap: AtomicBool::new(false),
        }
    }

    /// Prints the submission's summary, or why no case ran.
    pub fn close(&self, submission: &Submission) {
        self.screen.end_progress();
        let reading = &submission.reading;
        if !reading.notes.is_empty()
            || reading.entry.as_ref().is_some_and(|it| *it != submission.name)
        {
            let gap = if self.after_gap.swap(true, Relaxed) || submission.message.is_some() {
                ""
            } else {
                "\n"
            };
            self.screen.print(&format!("{gap}{}", super::explain::files(submission)));
        }
        if submission.message.is_some() && submission.passed() == 0 {
            self.screen.print(&terminal::rejection(submission));
        } else {
            let gap = if self.after_gap.load(Relaxed) { "" } else { "\n" };
            self.screen.print(&format!("{gap}{}", terminal::summary(submission)));
        }
    }
}

impl Observer for Printer<'_> {
    fn observe(&self, event: Event<'_>) {
        match event {
            Event::Case { result, .. } if self.conceals && result.hidden => {
                let mut result = result.clone();
                result.conceal();
                self.after_gap.store(false, Relaxed);
                self.screen.print(&terminal::case_line(&result, self.name_width));
            }
            Event::Case { result, info } => {
                let mut text = terminal::case_line(result, self.name_width);
                let has_story = result.verdict.is_failure()
                    && (result.verdict != Verdict::JudgeError || result.detail.is_some());
                let explains =
                    has_story && self.explained.fetch_add(1, Relaxed) < EXPLAINED_FAILURES;
                if explains {
                    text += &terminal::failure(result, info, &(self.repeat)(&result.name));
                }
                self.after_gap.store(explains, Relaxed);
                self.screen.print(&text);
            }
            other => self.screen.observe(other),
        }
    }
}
