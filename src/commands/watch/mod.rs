//! `test --watch`: telling when what a run reads has changed.
//!
//! An event from the file system only says when to look. What decides is a new reading of the
//! [`Inputs`], so an editor's temporary files, a report or a log start nothing.

mod inputs;

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use inputs::Folders;
pub use inputs::Inputs;

/// A save is several steps, and is taken to be over after this long without one.
const QUIET: Duration = Duration::from_millis(50);
/// The most that we wait for quiet, and how often we look where there are no events.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

pub struct Changes<'a> {
    read: &'a dyn Fn() -> Inputs,
    inputs: Inputs,
    events: (SyncSender<()>, Receiver<()>),
    /// `None` where the system has no more watches to give.
    watcher: Option<RecommendedWatcher>,
    last_look: Instant,
}

impl<'a> Changes<'a> {
    pub fn new(read: &'a dyn Fn() -> Inputs) -> Self {
        let (events, last_look) = (mpsc::sync_channel(1), Instant::now());
        let mut changes = Self { read, inputs: read(), events, watcher: None, last_look };
        changes.look();
        changes
    }

    /// The names of what has changed since the last call. It waits a moment for there to be any.
    pub fn next(&mut self) -> Vec<String> {
        let has_event = || self.events.1.recv_timeout(QUIET).is_ok();
        let is_due = self.watcher.is_none() && self.last_look.elapsed() > LONGEST_WAIT;
        if !has_event() && !is_due {
            return Vec::new();
        }
        let start = Instant::now();
        while start.elapsed() < LONGEST_WAIT && has_event() {}
        self.look()
    }

    /// Watches anew, since a folder may have been replaced, and before reading, so as to miss nothing.
    fn look(&mut self) -> Vec<String> {
        self.watcher = None;
        self.watcher = self.watch(&self.inputs.folders).ok();
        let now = (self.read)();
        if now.folders != self.inputs.folders {
            // The new ones were read unwatched, so they get another look.
            let _ = self.events.0.try_send(());
        }
        let changed = now.changes_since(&self.inputs);
        (self.inputs, self.last_look) = (now, Instant::now());
        changed
    }

    fn watch(&self, folders: &Folders) -> notify::Result<RecommendedWatcher> {
        let sender = self.events.0.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let only_reads = |event: Event| match event.kind {
                EventKind::Access(kind) => kind != AccessKind::Close(AccessMode::Write),
                _ => false,
            };
            if !event.is_ok_and(only_reads) {
                let _ = sender.try_send(());
            }
        })?;
        for (folder, &is_deep) in folders {
            let is_covered = folder.ancestors().skip(1).any(|it| folders.get(it) == Some(&true));
            let mode = if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            if !is_covered {
                watcher.watch(folder, mode)?;
            }
        }
        Ok(watcher)
    }
}
