//! The signals that end a program, by name.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signal(pub(super) i32);

impl Signal {
    /// What usually causes it.
    pub fn cause(self) -> Option<&'static str> {
        match self.0 {
            libc::SIGSEGV | libc::SIGBUS => Some("a bad memory access"),
            libc::SIGABRT => Some("an abort, a failed assertion or an uncaught exception"),
            libc::SIGFPE => Some("a division by zero"),
            libc::SIGILL | libc::SIGTRAP => Some("a trap, as after a missing return statement"),
            _ => None,
        }
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match signal_hook::low_level::signal_name(self.0) {
            Some(name) => f.write_str(name),
            None => write!(f, "signal {}", self.0),
        }
    }
}
