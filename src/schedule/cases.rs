//! A problem's cases, loaded once for all the programs that run on them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use anyhow::Result;

use crate::blob::Blob;
use crate::model::{Bytes, CaseInfo};
use crate::problem::{Case, LoadedCase, Problem};
use crate::run::{Runner, once};

const MAX_IN_MEMORY: Bytes = Bytes::mib(32);
const LARGE: Bytes = Bytes::mib(1);
const MAX_SHOWN_INPUT: Bytes = Bytes::kib(64);
/// Reports show so many small inputs, and larger ones until they fill their own allowance.
const SMALL: Bytes = Bytes::kib(4);
const MAX_SMALL_SHOWN: usize = 1000;
const MAX_LARGER_SHOWN: Bytes = Bytes::mib(8);

pub struct CaseCache<'a> {
    runner: &'a Runner<'a>,
    problem: &'a Problem,
    /// A slot a case, or none where there is only one program to keep them for.
    loaded: Vec<OnceLock<Result<LoadedCase, String>>>,
    in_memory: AtomicU64,
    shown: Vec<OnceLock<Box<CaseInfo>>>,
    small_shown: AtomicUsize,
    larger_shown: AtomicU64,
}

impl<'a> CaseCache<'a> {
    pub fn new(runner: &'a Runner<'a>, problem: &'a Problem, programs: usize) -> Self {
        Self {
            runner,
            problem,
            loaded: problem
                .cases
                .iter()
                .filter(|_| programs > 1)
                .map(|_| OnceLock::new())
                .collect(),
            in_memory: AtomicU64::new(0),
            shown: problem.cases.iter().map(|_| OnceLock::new()).collect(),
            small_shown: AtomicUsize::new(0),
            larger_shown: AtomicU64::new(0),
        }
    }

    pub fn load(&self, index: usize) -> Result<LoadedCase> {
        let case = &self.problem.cases[index];
        let Some(slot) = self.loaded.get(index).filter(|_| !self.problem.only_reads(case)) else {
            return self.problem.load(case, self.runner);
        };
        once(slot, || self.load_to_keep(case)).cloned()
    }

    fn load_to_keep(&self, case: &Case) -> Result<LoadedCase> {
        let case = self.problem.load(case, self.runner)?;
        let keep = |blob: &Blob| {
            let fits = blob.len() <= LARGE.0
                && self.in_memory.fetch_add(blob.len(), Ordering::Relaxed) < MAX_IN_MEMORY.0;
            if fits || blob.len() <= SMALL.0 { Ok(blob.clone()) } else { blob.on_disk() }
        };
        Ok(LoadedCase { input: keep(&case.input)?, answer: keep(&case.answer)?, ..case })
    }

    /// Notes that someone failed on this case, so that reports show its input unless it is large.
    pub fn show(&self, index: usize, case: &LoadedCase) {
        let size = case.input.len();
        let has_room = || match size <= SMALL.0 {
            true => self.small_shown.fetch_add(1, Ordering::Relaxed) < MAX_SMALL_SHOWN,
            false => self.larger_shown.fetch_add(size, Ordering::Relaxed) < MAX_LARGER_SHOWN.0,
        };
        if self.shown[index].get().is_some()
            || case.rules.test.is_some()
            || size > MAX_SHOWN_INPUT.0
            || !has_room()
        {
            return;
        }
        let Ok(input) = case.input.bytes() else { return };
        let beams = if size <= SMALL.0 { self.problem.draw(&input) } else { Vec::new() };
        let input = Some(String::from_utf8_lossy(&input).into_owned());
        let _ = self.shown[index].set(Box::new(CaseInfo { input, beams, ..self.info(index) }));
    }

    pub fn info(&self, index: usize) -> CaseInfo {
        let shown = self.shown[index].get();
        shown.map_or_else(|| self.problem.cases[index].info(), |info| (**info).clone())
    }

    pub fn infos(&self) -> Vec<CaseInfo> {
        (0..self.shown.len()).map(|index| self.info(index)).collect()
    }
}
