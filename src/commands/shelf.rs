//! The problem's cases, got ready once for all the submissions that run on them.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use anyhow::{Result, anyhow};

use crate::blob::Blob;
use crate::judge::{Judge, Test};
use crate::model::{Bytes, CaseInfo};
use crate::problem::{Case, Input};
use crate::sandbox::interrupt;
use crate::text;

const MAX_IN_MEMORY: Bytes = Bytes::mib(32);
const LARGE: Bytes = Bytes::mib(1);
const MAX_SHOWN_INPUT: Bytes = Bytes::kib(4);
const MAX_SHOWN_INPUTS: usize = 1000;

pub struct Shelf<'a> {
    judge: &'a Judge<'a>,
    /// Empty where there is only one submission to keep them for.
    kept: Vec<OnceLock<Result<Test, String>>>,
    in_memory: AtomicU64,
    shown: Vec<OnceLock<Box<CaseInfo>>>,
    shown_count: AtomicUsize,
}

impl<'a> Shelf<'a> {
    pub fn new(judge: &'a Judge<'a>, submissions: usize) -> Self {
        let cases = &judge.problem.cases;
        Self {
            judge,
            kept: cases.iter().filter(|_| submissions > 1).map(|_| OnceLock::new()).collect(),
            in_memory: AtomicU64::new(0),
            shown: cases.iter().map(|_| OnceLock::new()).collect(),
            shown_count: AtomicUsize::new(0),
        }
    }

    pub fn test(&self, index: usize) -> Result<Test> {
        let case = &self.judge.problem.cases[index];
        let is_plain_files = self.judge.problem.builtin.is_none()
            && case.answer.is_some()
            && matches!(case.input, Input::Text(_));
        let Some(slot) = self.kept.get(index).filter(|_| !is_plain_files) else {
            return self.judge.load(case);
        };
        let kept =
            slot.get_or_init(|| self.load_to_keep(case).map_err(|error| format!("{error:#}")));
        interrupt::check()?;
        kept.clone().map_err(|reason| anyhow!(reason))
    }

    fn load_to_keep(&self, case: &Case) -> Result<Test> {
        let test = self.judge.load(case)?;
        let keep = |blob: &Blob| {
            let fits = blob.len() <= LARGE.0
                && self.in_memory.fetch_add(blob.len(), Ordering::Relaxed) < MAX_IN_MEMORY.0;
            if fits || blob.len() <= MAX_SHOWN_INPUT.0 { Ok(blob.clone()) } else { blob.on_disk() }
        };
        Ok(Test { input: keep(&test.input)?, answer: keep(&test.answer)?, ..test })
    }

    /// Notes that someone failed on this case, so that reports show its input if it is small.
    pub fn show(&self, index: usize, test: &Test) {
        let is_wanted = self.shown[index].get().is_none() && test.input.len() <= MAX_SHOWN_INPUT.0;
        if !is_wanted || self.shown_count.fetch_add(1, Ordering::Relaxed) >= MAX_SHOWN_INPUTS {
            return;
        }
        let Ok(input) = test.input.bytes() else { return };
        let beams =
            self.judge.problem.builtin.and_then(|builtin| builtin.beams(&text::clean(&input)).ok());
        let input = Some(String::from_utf8_lossy(&input).into_owned());
        let _ = self.shown[index].set(Box::new(CaseInfo {
            input,
            beams: beams.unwrap_or_default(),
            ..self.info(index)
        }));
    }

    pub fn info(&self, index: usize) -> CaseInfo {
        let Case { name, settings, .. } = &self.judge.problem.cases[index];
        let bare = || CaseInfo {
            name: name.clone(),
            group: settings.group.clone(),
            hidden: settings.hidden,
            interactive: self.judge.problem.interactor.is_some(),
            ..CaseInfo::default()
        };
        self.shown[index].get().map_or_else(bare, |info| (**info).clone())
    }
}
