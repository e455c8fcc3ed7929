//! What `verify` has found so far.

use crate::model::Finding;

/// Past so many of one kind, the rest are only counted.
const MOST_NAMED: usize = 10;

pub struct Findings {
    pub all: Vec<Finding>,
    /// What could not be judged at all.
    pub unjudged: Vec<String>,
    /// Whether some of that is because the problem's own program, or the harness, broke.
    pub broke: bool,
}

impl Findings {
    pub fn fault(&mut self, message: impl Into<String>) {
        self.all.push(Finding::fault(message));
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.all.push(Finding::warning(message));
    }

    pub fn faults(&mut self, mut messages: Vec<String>) {
        let rest = messages.split_off(messages.len().min(MOST_NAMED)).len();
        messages.into_iter().for_each(|message| self.fault(message));
        if rest > 0 {
            self.fault(format!("and {rest} more like these"));
        }
    }

    pub fn broken(&mut self, message: impl Into<String>) {
        self.unjudged.push(message.into());
        self.broke = true;
    }
}
