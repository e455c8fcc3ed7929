//! The answers of a search. An input that has none still shows a crash or a broken limit.
//!
//! A description leads far past what a brute force can answer. So there the reference solution has
//! about the time that a linear one would need, and is spared inputs like those that it ran out on.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, anyhow};

use super::SearchSettings;
use crate::blob::Blob;
use crate::model::Verdict;
use crate::problem::{CaseRules, Generator, Invocation, LoadedCase, Problem, Recipe, Solver};
use crate::run::{HELPER_LIMITS, HelperFailed, Runner};
use crate::sync::lock;
use crate::text;

/// Beyond its start, the reference has this long for any input, or this part of the search's time.
const LEAST_PATIENCE: Duration = Duration::from_millis(300);
const PART_OF_THE_SEARCH: u32 = 30;
/// And this much more for each byte, which is ample for a linear solution in Python.
const PATIENCE_A_BYTE: Duration = Duration::from_nanos(1200);
/// How programs say that an input was too much for them.
const EXHAUSTION: [&str; 6] = [
    "MemoryError",
    "RecursionError",
    "OverflowError",
    "StackOverflow",
    "bad_alloc",
    "length_error",
];

pub struct Answers<'a> {
    pub problem: &'a Problem,
    pub runner: &'a Runner<'a>,
    solver: Option<&'a dyn Solver>,
    unanswered_rules: Arc<CaseRules>,
    /// The reference's time for an empty input. With none, it is waited for.
    patience: Option<Duration>,
    /// Up to this size, a reference that crashes is an error.
    small: u32,
    /// The size, and the digits of the longest number, of each input that it was too slow for.
    too_slow: Mutex<Vec<(u32, usize)>>,
    /// The least size that went unanswered, and why.
    first_gap: Mutex<Option<(u32, String)>>,
    unanswered: AtomicU64,
}

impl<'a> Answers<'a> {
    pub fn new(
        problem: &'a Problem,
        runner: &'a Runner<'a>,
        small: u32,
        goal: &'a SearchSettings,
    ) -> Result<Self> {
        let solver = problem.solver.as_deref().or(goal.stand_in.as_deref());
        let mut patience = None;
        if let Some((description, solver)) = problem.generating_description().zip(solver)
            && problem.rules.needs_answer()
        {
            let least = Recipe { shape: Some("least".to_owned()), size: 1, ..Recipe::default() };
            let (input, started) =
                (Generator::generate(description, &least, runner)?, Instant::now());
            // Only the time matters here: a validator may refuse this input, or its values be huge.
            let solved = solver.solve_within(
                &input,
                &Invocation::default(),
                "",
                HELPER_LIMITS.cpu / 5,
                runner,
            );
            let start = solved.map_or(Duration::ZERO, |_| started.elapsed());
            let share = goal.time.unwrap_or_default() / PART_OF_THE_SEARCH;
            patience = Some(start * 2 + share.max(LEAST_PATIENCE));
        }
        Ok(Self {
            problem,
            runner,
            solver,
            unanswered_rules: Arc::new(problem.rules.without_answer()),
            patience,
            small,
            too_slow: Mutex::default(),
            first_gap: Mutex::default(),
            unanswered: AtomicU64::new(0),
        })
    }

    /// The case of a round of the search.
    pub fn for_round(&self, input: Blob, recipe: &Recipe) -> Result<LoadedCase> {
        let (place, size) = (recipe.to_string(), recipe.size);
        // On a large input the counts are to blame, whatever the values.
        let digits = if size > self.small { 0 } else { longest_number(&input.bytes()?) };
        let is_hopeless = lock(&self.too_slow).iter().any(|&(a, b)| size >= a && digits >= b);
        if !is_hopeless && (self.solver.is_some() || !self.problem.rules.needs_answer()) {
            let error = match self.answered(input.clone(), &place) {
                Err(error) if self.patience.is_some() => error,
                answered => return answered,
            };
            let Some(failed) = error.downcast_ref::<HelperFailed>() else { return Err(error) };
            let why = if failed.verdict == Verdict::TimeLimit {
                lock(&self.too_slow).push((size, digits));
                "is too slow".to_owned()
            } else if size > self.small || is_exhaustion(failed) {
                format!("fails ({})", failed.message.lines().last().unwrap_or_default().trim())
            } else {
                return Err(with_input(&error, &input));
            };
            let mut first = lock(&self.first_gap);
            *first = first.take().into_iter().chain([(size, why)]).min();
        }
        self.unanswered.fetch_add(1, Relaxed);
        Ok(self.unanswered(input, &place))
    }

    pub fn answered(&self, input: Blob, place: &str) -> Result<LoadedCase> {
        let mut answer = Blob::default();
        if self.problem.rules.needs_answer() {
            let for_length = PATIENCE_A_BYTE.mul_f64(input.len() as f64);
            let time = self.patience.map_or(HELPER_LIMITS.cpu, |patience| patience + for_length);
            let solver = self.solver.context("there is no reference solution")?;
            answer =
                solver.solve_within(&input, &Invocation::default(), place, time, self.runner)?;
        }
        let rules = Arc::clone(&self.problem.rules);
        Ok(LoadedCase { answer, rules, ..self.unanswered(input, place) })
    }

    pub fn unanswered(&self, input: Blob, place: &str) -> LoadedCase {
        let (name, rules) = (place.to_owned(), Arc::clone(&self.unanswered_rules));
        LoadedCase { name, input, rules, ..LoadedCase::default() }
    }

    pub fn lacks_answer(&self, case: &LoadedCase) -> bool {
        Arc::ptr_eq(&case.rules, &self.unanswered_rules)
    }

    pub fn unanswered_rounds(&self) -> u64 {
        self.unanswered.load(Relaxed)
    }

    /// Why a reference solution left some rounds unanswered.
    pub fn gap(&self) -> Option<String> {
        let (size, why) = lock(&self.first_gap).clone()?;
        let inputs = if size > self.small { "from" } else { "on some inputs of" };
        Some(format!("the reference solution {why} {inputs} size {size}"))
    }
}

fn is_exhaustion(failed: &HelperFailed) -> bool {
    failed.verdict != Verdict::RuntimeError
        || EXHAUSTION.iter().any(|mark| failed.message.contains(mark))
}

fn longest_number(input: &[u8]) -> usize {
    input.split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).max().unwrap_or(0)
}

fn with_input(error: &Error, input: &Blob) -> Error {
    let shown = text::excerpt(&input.slice(0, 4096).unwrap_or_default(), 12, 100);
    anyhow!(
        "{error:#}\nits input was:\n{}\nif the statement forbids this input, narrow the description or add a --validator",
        shown.trim_end()
    )
}
