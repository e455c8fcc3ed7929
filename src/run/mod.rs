//! What every command that runs programs needs: a sandbox, a builder, workers and an observer.

mod failure;
mod helper;
mod shell;
mod workers;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use anyhow::Result;

pub use failure::{Failure, failure, long_stderr, stderr_excerpt};
pub use helper::{HELPER_LIMITS, Helper, HelperFailed, once};
pub use shell::{CaseLine, typed};
pub use workers::{Attempt, Workers};

use crate::build::{self, Builder, Program};
use crate::config::Config;
use crate::model::{Event, Limits, Observer, SandboxLevel};
use crate::sandbox::{self, Command, Sandbox, Workspace};
use crate::source::SourceFile;
use crate::text::Encoding;

/// A program is killed only at this many times its CPU limit, so that one which is a little too
/// slow can be told from one that never ends.
pub const KILL_FACTOR: f64 = 1.5;

#[derive(Clone, Copy, Debug)]
pub struct RunOptions {
    pub jobs: usize,
    pub debug: bool,
    /// Whether every result has the run's standard error, and more of it.
    pub shows_stderr: bool,
    /// The level that was asked for by name. Without one, the strongest that works is used.
    pub sandbox: Option<SandboxLevel>,
}

/// Once a runner is dropped, no process or scratch folder of its own is left.
pub struct Runner<'a> {
    pub config: &'a Config,
    pub options: RunOptions,
    pub workers: Workers,
    pub sandbox: Arc<Sandbox>,
    pub builder: Builder<'a>,
    observer: &'a dyn Observer,
    warned: Once,
}

impl<'a> Runner<'a> {
    /// No program reads `secrets`. `encoding` is that of the sources which are not UTF-8.
    pub fn new(
        config: &'a Config,
        options: RunOptions,
        secrets: &[PathBuf],
        encoding: Option<Encoding>,
        observer: &'a dyn Observer,
    ) -> Self {
        let sandbox = Arc::new(Sandbox::new(options.sandbox, secrets, options.jobs));
        let builder = Builder::new(config, Arc::clone(&sandbox), options.debug, encoding);
        let workers = Workers::new(options.jobs);
        Self { config, options, workers, sandbox, builder, observer, warned: Once::new() }
    }

    pub fn tell(&self, event: Event<'_>) {
        self.observer.observe(event);
    }

    pub fn warn(&self, warning: impl AsRef<str>) {
        self.tell(Event::Warning(warning.as_ref()));
    }

    /// The sandbox's level. The first call warns if that is less than was hoped for.
    pub fn level(&self) -> Result<SandboxLevel> {
        let level = self.sandbox.level()?;
        if let Some((_, reason)) = self.sandbox.refused()?.last() {
            self.warned.call_once(|| {
                let lacks = Vec::from_iter(sandbox::gaps(level).iter().map(|gap| gap.lack));
                let state = match level {
                    SandboxLevel::Off => "there is no sandbox",
                    _ => "the sandbox is reduced",
                };
                let lacks = lacks.join("; ");
                self.warn(format!("{state} ({reason}): {lacks}. See `gradelight doctor`"));
            });
        }
        Ok(level)
    }

    /// A working folder for one run, with `files` and the program's own data in it.
    pub fn workspace(&self, program: &Program, files: &[SourceFile]) -> Result<Workspace<'_>> {
        let mut workspace = self.sandbox.workspace(&program.view)?;
        if !files.is_empty() || !program.data.is_empty() || program.built_folder().is_some() {
            let taken = Vec::from_iter(files.iter().map(|file| file.path.as_str()));
            if let Some(built) = program.built_folder() {
                build::copy_beside(built, &taken, &workspace.scratch())?;
            }
            write_beside(&program.data, &taken, &workspace.scratch())?;
            build::write_files(files, &workspace.scratch())?;
        }
        Ok(workspace)
    }

    /// Ends the launchers of a program that will not run again.
    pub fn release(&self, program: &Program) {
        self.sandbox.release(&program.view);
        program.variants.values().flatten().for_each(|variant| self.release(variant));
    }
}

/// The command for a run that is judged by `limits`. Waiting for a CPU does not count against it.
pub fn command<A: Into<OsString>>(
    program: &Program,
    args: impl IntoIterator<Item = A>,
    limits: Limits,
) -> Command {
    let command = program.command(args, Limits { cpu: limits.cpu.mul_f64(KILL_FACTOR), ..limits });
    if program.is_shell { shell::watch_line(command) } else { command }
}

/// Writes those of `files` that are in the way of no `taken` path.
pub fn write_beside(files: &[SourceFile], taken: &[&str], folder: &Path) -> Result<()> {
    let clash = |a: &str, b: &str| Path::new(a).starts_with(b) || Path::new(b).starts_with(a);
    let mut free = files.iter().filter(|file| !taken.iter().any(|path| clash(path, &file.path)));
    free.try_for_each(|file| build::write_files(std::slice::from_ref(file), folder))
}
