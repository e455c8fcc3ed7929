//! Signs that a suite is weak: repeated inputs, and bounds that no case reaches.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;

use super::findings::Findings;
use crate::blob::Blob;
use crate::description::{Coverage, LARGEST_INPUT, MissedBound};
use crate::digest::Digest;
use crate::problem::{Case, Problem};
use crate::sync::lock;
use crate::text;

const MOST_NAMED: usize = 5;

/// What the inputs have shown so far.
pub struct InputSurvey<'a> {
    problem: &'a Problem,
    /// The names of the cases, by all that a solution is given in them.
    alike: Mutex<HashMap<String, Vec<String>>>,
    coverage: Option<Mutex<Coverage>>,
}

impl<'a> InputSurvey<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let description = problem.description.as_deref().filter(|_| !problem.self_test.is_partial);
        let coverage = description.map(|one| Mutex::new(Coverage::new(one)));
        Self { problem, alike: Mutex::default(), coverage }
    }

    pub fn add(&self, case: &Case, input: &Blob) -> Result<()> {
        // Groups often share a case on purpose.
        let mut digest = Digest::default().settings(&(&*case.rules, &case.rules.group));
        input.pieces(|piece| {
            digest.extend(piece);
            Ok(())
        })?;
        lock(&self.alike).entry(digest.finish()).or_default().push(case.name.clone());
        if let Some(coverage) = &self.coverage
            && input.len() <= LARGEST_INPUT as u64
        {
            // An invalid input reaches nothing, and is reported as a fault.
            let _ = lock(coverage).add(&input.clone().cleaned()?.bytes()?);
        }
        Ok(())
    }

    pub fn report(&self, findings: &mut Findings) {
        let sets = std::mem::take(&mut *lock(&self.alike)).into_values();
        let mut repeats = Vec::from_iter(sets.filter(|names| names.len() > 1).map(|mut names| {
            alphanumeric_sort::sort_str_slice(&mut names);
            text::some_of(&names, MOST_NAMED)
        }));
        alphanumeric_sort::sort_str_slice(&mut repeats);
        let rest = repeats.split_off(repeats.len().min(MOST_NAMED)).len();
        for names in repeats {
            findings.warn(format!("these cases have the same input: {names}"));
        }
        if rest > 0 {
            findings.warn(format!("{} more repeated", text::count(rest, "input")));
        }
        for MissedBound { bound, input } in self.coverage.iter().flat_map(|one| lock(one).missed())
        {
            let mut warning = format!("no case reaches {bound}");
            if self.problem.case_generator.is_none()
                && self.problem.generating_description().is_some()
            {
                let shape = input.shape.map(|shape| format!("shape = \"{shape}\", "));
                let (shape, size, seed) = (shape.unwrap_or_default(), input.size, input.seed);
                warning +=
                    &format!("; a case.toml with {shape}size = {size} and seed = {seed} would");
            }
            findings.warn(warning);
        }
    }
}
