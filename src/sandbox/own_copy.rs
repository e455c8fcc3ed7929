//! This process's command line, run again as a child that an interrupt can end alone.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

/// Dropping it interrupts the child, and waits until that has cleaned up.
pub struct OwnCopy(Child);

impl OwnCopy {
    /// `binary` is our own. The child finds `mark` set in its environment.
    pub fn start(binary: &Path, mark: &str) -> io::Result<Self> {
        let mut args = std::env::args_os();
        let name = args.next().unwrap_or_default();
        Command::new(binary).arg0(name).args(args).env(mark, "1").spawn().map(Self)
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.0.try_wait(), Ok(None))
    }
}

impl Drop for OwnCopy {
    fn drop(&mut self) {
        if !self.has_ended() {
            let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
            let _ = self.0.wait();
        }
    }
}
