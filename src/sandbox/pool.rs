//! Idle launchers, kept for reuse.

use std::process::Child;
use std::sync::{Arc, Mutex};

use super::View;
use super::handle::Launcher;
use super::warm::WarmStarts;
use crate::sync::lock;

pub(super) struct LauncherPool {
    pub warm_starts: WarmStarts,
    most_idle: usize,
    /// The most recently used launcher comes last.
    idle: Mutex<Vec<Launcher>>,
    /// Launchers that were told to end, and may still be cleaning up.
    leaving: Mutex<Vec<Child>>,
}

impl LauncherPool {
    pub fn new(most_idle: usize) -> Self {
        Self {
            warm_starts: WarmStarts::default(),
            most_idle,
            idle: Mutex::default(),
            leaving: Mutex::default(),
        }
    }

    /// Takes out an idle launcher that is confined to `view`.
    pub fn take(&self, view: &Arc<View>) -> Option<Launcher> {
        let mut idle = lock(&self.idle);
        idle.iter().rposition(|one| Arc::ptr_eq(&one.view, view)).map(|at| idle.remove(at))
    }

    pub fn take_back(&self, launcher: Launcher) {
        let mut idle = lock(&self.idle);
        idle.push(launcher);
        if idle.len() > self.most_idle {
            self.retire(idle.remove(0));
        }
    }

    /// Ends the idle launchers that are confined to `view`.
    pub fn release(&self, view: &Arc<View>) {
        for launcher in lock(&self.idle).extract_if(.., |one| Arc::ptr_eq(&one.view, view)) {
            self.retire(launcher);
        }
    }

    /// Ends a launcher without waiting for it.
    pub fn retire(&self, launcher: Launcher) {
        let mut leaving = lock(&self.leaving);
        leaving.retain_mut(|process| matches!(process.try_wait(), Ok(None)));
        leaving.push(launcher.dismiss());
    }
}

impl Drop for LauncherPool {
    fn drop(&mut self) {
        let mut leaving = lock(&self.leaving);
        leaving.extend(lock(&self.idle).drain(..).map(Launcher::dismiss));
        for process in leaving.iter_mut() {
            let _ = process.wait();
        }
    }
}
