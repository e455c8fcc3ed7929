//! The threads that `-j` asks for.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, RwLock};

use anyhow::{Result, anyhow};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::sandbox::interrupt;
use crate::sync::lock;

pub struct Workers {
    count: usize,
    /// Made when there is first work to share, so that a single case starts no thread.
    pool: OnceLock<Result<ThreadPool, ThreadPoolBuildError>>,
    /// Held for reading by each build and run, and for writing by a run that must be alone.
    turns: RwLock<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// Beside other runs, which may slow it.
    First,
    /// With nothing else of ours running, so that its verdict stands.
    Alone,
}

impl Workers {
    pub fn new(count: usize) -> Self {
        Self { count, pool: OnceLock::new(), turns: RwLock::default() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    fn pool(&self) -> Result<&ThreadPool> {
        let pool =
            self.pool.get_or_init(|| ThreadPoolBuilder::new().num_threads(self.count).build());
        pool.as_ref().map_err(|error| anyhow!("cannot start the workers: {error}"))
    }

    /// A parallel map that starts the items in order, and starts none after an error.
    pub fn map<T, R: Send>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: Send>,
        work: impl Fn(T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let (queue, failed) = (Mutex::new(items.into_iter().enumerate()), AtomicBool::new(false));
        let next = || lock(&queue).next().filter(|_| !failed.load(Relaxed));
        let work_on = |(index, item)| {
            let done = interrupt::check_signal().map_err(Into::into).and_then(|()| work(item));
            failed.fetch_or(done.is_err(), Relaxed);
            (index, done)
        };
        let parts =
            self.pool()?.broadcast(|_| Vec::from_iter(std::iter::from_fn(next).map(work_on)));
        let mut done = Vec::from_iter(parts.into_iter().flatten());
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }

    /// Calls `work` with each number below `count` until it gives `false`, on this thread and on
    /// the workers that have nothing else to do. The numbers are handed out in order.
    pub fn share_out(&self, count: usize, work: impl Fn(usize) -> bool + Sync) {
        let next = AtomicUsize::new(0);
        let take = || Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count);
        let work_on = || while take().is_some_and(&work) {};
        let workers = count.min(self.count);
        let Some(Ok(pool)) = (workers > 1).then(|| self.pool()) else { return work_on() };
        pool.in_place_scope(|scope| {
            (1..workers).for_each(|_| scope.spawn(|_| work_on()));
            work_on();
        });
    }

    /// Waits until `work` may run as this attempt. `work` must not wait for another turn.
    pub fn in_turn<R>(&self, attempt: Attempt, work: impl FnOnce() -> R) -> R {
        let _beside = (attempt == Attempt::First).then(|| self.turns.read());
        let _alone = (attempt == Attempt::Alone).then(|| self.turns.write());
        work()
    }
}
