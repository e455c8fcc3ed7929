//! Choosing the level, and starting launchers at that level.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};

use super::handle::Launcher;
use super::pool::LauncherPool;
use super::protocol::Setup;
use super::run::Workspace;
use super::view::ViewLayout;
use super::{Purpose, View, host, interrupt};
use crate::model::SandboxLevel;

pub struct Sandbox {
    /// The level that the user named, or `None` for the strongest that works.
    wanted: Option<SandboxLevel>,
    chosen: OnceLock<Result<ChosenLevel, String>>,
    secrets: BTreeSet<PathBuf>,
    pool: LauncherPool,
}

struct ChosenLevel {
    level: SandboxLevel,
    refused: Vec<(SandboxLevel, String)>,
}

impl Sandbox {
    /// Makes a sandbox in which no program reads `secrets` through a folder that holds them.
    pub fn new(wanted: Option<SandboxLevel>, secrets: &[PathBuf], jobs: usize) -> Self {
        host::allow_many_descriptors();
        Self {
            wanted,
            chosen: OnceLock::new(),
            secrets: secrets.iter().filter_map(|secret| secret.canonicalize().ok()).collect(),
            // A worker takes turns with a generator, a validator, a reference, a candidate and a
            // checker.
            pool: LauncherPool::new(6 * jobs),
        }
    }

    pub fn secrets(&self) -> impl Iterator<Item = &PathBuf> {
        self.secrets.iter()
    }

    /// The level in use, or an error if the one that the user named does not work here.
    pub fn level(&self) -> Result<SandboxLevel> {
        Ok(self.choice(None)?.level)
    }

    /// The stronger levels that were tried, each with why it does not work here.
    pub fn refused(&self) -> Result<&[(SandboxLevel, String)]> {
        Ok(&self.choice(None)?.refused)
    }

    pub fn workspace(&self, view: &Arc<View>) -> Result<Workspace<'_>> {
        interrupt::check()?;
        let level = self.choice(Some(view))?.level;
        let launcher = match self.pool.take(view) {
            Some(launcher) => launcher,
            None => self.start(level, view).context("cannot set up the sandbox")?,
        };
        Ok(Workspace::new(&self.pool, launcher))
    }

    /// Ends the idle launchers of a view that is done with.
    pub fn release(&self, view: &Arc<View>) {
        self.pool.release(view);
    }

    fn choice(&self, first_use: Option<&Arc<View>>) -> Result<&ChosenLevel> {
        let chosen = self.chosen.get_or_init(|| self.choose(first_use));
        chosen.as_ref().map_err(|reason| anyhow::anyhow!("{reason}"))
    }

    /// A level works if its whole set-up does. The launcher that shows it is kept for `first_use`.
    fn choose(&self, first_use: Option<&Arc<View>>) -> Result<ChosenLevel, String> {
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
                    self.pool.take_back(launcher);
                    return Ok(ChosenLevel { level, refused });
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
            layout: ViewLayout::new(view, &self.secrets),
            landlock_abi: host::landlock_abi(),
        };
        Launcher::start(view, &setup)
    }
}
