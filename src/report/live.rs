//! Prints the cases of one submission as they finish.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use unicode_width::UnicodeWidthStr;

use super::screen::Screen;
use super::{explain, mark, terminal};
use crate::model::{CaseResult, Event, Observer, Submission, Verdict};
use crate::problem::Homework;
use crate::sync::lock;

/// Later failures get their line only, or they would push the first off the screen.
const EXPLAINED_FAILURES: usize = 5;
const WIDEST_NAME: usize = 40;

pub struct Printer<'a> {
    screen: &'a Screen,
    conceals: bool,
    pub shows_stderr: bool,
    /// The command that repeats the case of this name.
    repeat: fn(&str) -> String,
    /// In a homework: what stands before the name of a case of the current problem.
    prefix: Option<Mutex<String>>,
    name_width: AtomicUsize,
    /// How many of the candidate's failures, and how many `JE`s.
    explained: [AtomicUsize; 2],
    after_gap: AtomicBool,
}

impl<'a> Printer<'a> {
    pub fn new(
        screen: &'a Screen,
        homework: &Homework,
        conceals: bool,
        repeat: fn(&str) -> String,
    ) -> Self {
        Self {
            screen,
            conceals,
            shows_stderr: false,
            repeat,
            prefix: homework.points.as_ref().map(|_| Mutex::default()),
            name_width: AtomicUsize::new(0),
            explained: Default::default(),
            after_gap: AtomicBool::new(false),
        }
    }

    /// Makes room for the names of the cases, once all are known.
    pub fn align(&self, homework: &Homework) {
        let cases = homework.problems.iter().flat_map(|problem| &problem.cases);
        let widest = cases.map(|case| case.name.width()).filter(|&it| it <= WIDEST_NAME).max();
        self.name_width.store(widest.unwrap_or_default(), Relaxed);
    }

    /// Prints how a homework's problems add up.
    pub fn add_up(&self, submission: &Submission) {
        if self.prefix.is_some() {
            let sum = mark::sum(submission).join("\n");
            self.screen.print(&format!("{}{sum}\n", explain::files(submission)));
        }
    }

    /// Prints the summary of one problem, or why no case ran.
    fn close(&self, submission: &Submission) {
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
            self.screen.print(&format!("{gap}{}", explain::files(submission)));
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
                self.screen.print(&terminal::case_line(&result, self.name_width.load(Relaxed)));
            }
            Event::Case { result, info } => {
                let mut text = terminal::case_line(result, self.name_width.load(Relaxed));
                let has_story = result.verdict.is_failure()
                    && (result.verdict != Verdict::JudgeError || result.detail.is_some());
                // The output of a case with no answer is all that the case is for.
                let explained = &self.explained[usize::from(result.verdict == Verdict::JudgeError)];
                let explains = has_story && explained.fetch_add(1, Relaxed) < EXPLAINED_FAILURES;
                if explains {
                    let prefix = self.prefix.as_ref().map(|prefix| lock(prefix).clone());
                    let repeat = (self.repeat)(&(prefix.unwrap_or_default() + &result.name));
                    text += &terminal::failure(result, info, &repeat);
                } else if self.shows_stderr {
                    let said = result.detail.as_ref().and_then(|detail| detail.stderr.as_ref());
                    text.extend(said.map(|said| terminal::block("stderr", said)));
                }
                self.after_gap.store(explains, Relaxed);
                self.screen.print(&text);
            }
            Event::Judged { problem, result } => {
                let mut result = result.clone();
                result.cases.iter_mut().filter(|_| self.conceals).for_each(CaseResult::conceal);
                if self.prefix.is_some() {
                    problem.clone_into(&mut result.name);
                }
                self.close(&result);
                self.screen.print(if self.prefix.is_some() { "\n" } else { "" });
            }
            Event::Started { problem, .. } => {
                self.prefix.iter().for_each(|prefix| *lock(prefix) = format!("{problem}/"));
                self.explained.iter().for_each(|count| count.store(0, Relaxed));
                self.screen.observe(event);
            }
            other => self.screen.observe(other),
        }
    }
}
