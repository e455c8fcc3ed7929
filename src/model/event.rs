//! Progress, as it is told to the screen.

use super::{CaseInfo, CaseResult, Limits, SandboxLevel, Submission};

/// What a command tells whoever draws it, as it happens.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    Warning(&'a str),
    /// A step that may take a while, as in "building a.cpp".
    Status(&'a str),
    /// A submission is built, and its first case is about to run.
    Started {
        problem: &'a str,
        submission: &'a str,
        sandbox: SandboxLevel,
        limits: Limits,
    },
    /// So many of all the runs are over.
    Progress {
        done: u64,
        total: u64,
    },
    /// A final result. Those of one submission come in the order of the cases.
    Case {
        result: &'a CaseResult,
        info: &'a CaseInfo,
    },
    /// A candidate is done with one problem.
    Judged {
        problem: &'a str,
        result: &'a Submission,
    },
}

/// Whoever draws events. It is called from any worker thread.
pub trait Observer: Sync {
    fn observe(&self, event: Event<'_>);
}
