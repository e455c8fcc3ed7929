//! Choosing the level, and keeping launchers for reuse.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use anyhow::{Context, Result};

use super::protocol::Setup;
use super::run::{Cell, Launcher};
use super::view::Layout;
use super::{Purpose, View, host, interrupt};
use crate::model::SandboxLevel;
use crate::sync::lock;

pub struct Sandbox {
    /// `None` asks for the strongest that works.
    wanted: Option<SandboxLevel>,
    chosen: OnceLock<Result<Choice, String>>,
    secrets: BTreeSet<PathBuf>,
    most_idle: usize,
    pool: Mutex<Pool>,
}

struct Choice {
    level: SandboxLevel,
    refused: Vec<(SandboxLevel, String)>,
}

#[derive(Default)]
struct Pool {
    /// The last was used last.
    idle: Vec<Launcher>,
    leaving: Vec<Child>,
}

impl Sandbox {
    /// No program reads `secrets` through a folder that holds them.
    pub fn new(wanted: Option<SandboxLevel>, secrets: &[PathBuf], jobs: usize) -> Self {
        host::allow_many_descriptors();
        Self {
            wanted,
            chosen: OnceLock::new(),
            secrets: secrets.iter().filter_map(|secret| secret.canonicalize().ok()).collect(),
            // A worker takes turns with a generator, a validator, a reference, a candidate and a
            // checker.
            most_idle: 6 * jobs,
            pool: Mutex::default(),
        }
    }

    pub fn secrets(&self) -> impl Iterator<Item = &PathBuf> {
        self.secrets.iter()
    }

    /// Fails if the level that was asked for by name does not work here.
    pub fn level(&self) -> Result<SandboxLevel> {
        Ok(self.choice(None)?.level)
    }

    /// The stronger levels that were tried, each with why it does not work here.
    pub fn refused(&self) -> Result<&[(SandboxLevel, String)]> {
        Ok(&self.choice(None)?.refused)
    }

    pub fn cell(&self, view: &Arc<View>) -> Result<Cell<'_>> {
        interrupt::check()?;
        let level = self.choice(Some(view))?.level;
        let reused = {
            let idle = &mut self.pool().idle;
            idle.iter().rposition(|one| Arc::ptr_eq(&one.view, view)).map(|at| idle.remove(at))
        };
        let launcher = match reused {
            Some(launcher) => launcher,
            None => self.start(level, view).context("cannot set up the sandbox")?,
        };
        Ok(Cell::new(self, launcher))
    }

    /// Ends the idle launchers of a view that is done with.
    pub fn release(&self, view: &Arc<View>) {
        let mut pool = self.pool();
        let done = pool.idle.extract_if(.., |one| Arc::ptr_eq(&one.view, view));
        for launcher in done.collect::<Vec<Launcher>>() {
            pool.retire(launcher);
        }
    }

    pub(super) fn take_back(&self, launcher: Launcher) {
        let mut pool = self.pool();
        pool.idle.push(launcher);
        if pool.idle.len() > self.most_idle {
            let oldest = pool.idle.remove(0);
            pool.retire(oldest);
        }
    }

    pub(super) fn retire(&self, launcher: Launcher) {
        self.pool().retire(launcher);
    }

    fn choice(&self, first_use: Option<&Arc<View>>) -> Result<&Choice> {
        let chosen = self.chosen.get_or_init(|| self.choose(first_use));
        chosen.as_ref().map_err(|reason| anyhow::anyhow!("{reason}"))
    }

    /// A level works if its whole set-up does. The launcher that shows it is kept for `first_use`.
    fn choose(&self, first_use: Option<&Arc<View>>) -> Result<Choice, String> {
        let bare = Arc::new(View {
            readable: Vec::new(),
            listable: Vec::new(),
            purpose: Purpose::Candidate,
        });
        let levels = match self.wanted {
            Some(level) => vec![level],
            None => vec![SandboxLevel::Full, SandboxLevel::Reduced, SandboxLevel::Off],
        };
        let mut refused = Vec::new();
        for level in levels {
            // Trouble with one program's files must not pass for a refusal of the level.
            let useful = first_use.and_then(|view| self.start(level, view).ok());
            match useful.map_or_else(|| self.start(level, &bare), Ok) {
                Ok(launcher) => {
                    self.take_back(launcher);
                    return Ok(Choice { level, refused });
                }
                Err(reason) => refused.push((level, format!("{reason:#}"))),
            }
        }
        let (level, reason) = refused.swap_remove(refused.len() - 1);
        Err(format!("`--sandbox {level}` does not work here: {reason}; see `gradelight doctor`"))
    }

    fn start(&self, level: SandboxLevel, view: &Arc<View>) -> Result<Launcher> {
        let setup = Setup {
            level,
            purpose: view.purpose,
            layout: Layout::new(view, &self.secrets),
            temporary: std::path::absolute(std::env::temp_dir())?,
            landlock_abi: host::landlock_abi(),
        };
        Launcher::start(view, &setup)
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        lock(&self.pool)
    }
}

impl Pool {
    fn retire(&mut self, launcher: Launcher) {
        self.leaving.retain_mut(|process| matches!(process.try_wait(), Ok(None)));
        self.leaving.push(launcher.dismiss());
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.leaving.extend(self.idle.drain(..).map(Launcher::dismiss));
        for process in &mut self.leaving {
            let _ = process.wait();
        }
    }
}
