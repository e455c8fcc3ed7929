//! `gen`: making inputs, answering them, and writing them as cases.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::Session;
use super::distinct::{DistinctInputs, warn_if_few};
use super::save::save_case;
use crate::blob::Blob;
use crate::judge::Test;
use crate::model::Event;
use crate::problem::Recipe;
use crate::sandbox::interrupt;

impl Session<'_> {
    /// An input of the generator's, which the validators have accepted.
    pub fn generate(&self, recipe: &Recipe) -> Result<Blob> {
        let input = self.judge.generate(recipe.shape.as_deref(), recipe.size, recipe.seed)?;
        let is_trusted = self.problem.generator.is_none() && self.problem.validators.is_empty();
        if !is_trusted && let Some(fault) = self.fault_in(&input)? {
            bail!("the generator made an invalid input from {}: {fault}", origin(recipe));
        }
        Ok(input)
    }

    /// Why `input` is invalid, if the built-in parser or a validator says that it is.
    pub fn fault_in(&self, input: &Blob) -> Result<Option<String>> {
        if let Some(builtin) = self.problem.builtin
            && let Err(invalid) = builtin.solve(&input.bytes()?)
        {
            return Ok(Some(invalid.to_string()));
        }
        self.judge.validate(input, &self.problem.new_case_settings())
    }

    /// A valid input with its answer. `place` names it in an error.
    pub fn answered(&self, input: Blob, place: &str) -> Result<Test> {
        let answer = match self.problem.interactor {
            Some(_) => Blob::default(),
            None => self.judge.solve(&input, place)?,
        };
        Ok(Test {
            name: place.to_owned(),
            input,
            answer,
            settings: Arc::new(self.problem.new_case_settings()),
        })
    }

    /// Writes the cases of `count` seeds from `first`'s on, each named for its seed.
    pub fn write_cases(&self, first: &Recipe, count: u64, folder: &Path) -> Result<()> {
        let (done, distinct) = (AtomicU64::new(0), DistinctInputs::default());
        let write = |index: u64| {
            interrupt::check()?;
            let recipe = Recipe { seed: first.seed.wrapping_add(index), ..first.clone() };
            let test = self.answered(self.generate(&recipe)?, &origin(&recipe))?;
            distinct.add(&test.input)?;
            let case = folder.join(format!("seed-{}", recipe.seed));
            ensure!(
                save_case(&test, self.problem.interactor.is_none(), &case)?,
                "{} already holds another case; remove it, or choose another --seed or folder",
                case.display()
            );
            (self.observer)(Event::Progress { done: done.fetch_add(1, Relaxed) + 1, total: count });
            Ok(())
        };
        // A fault in a tool shows once, and before the other workers have written anything.
        write(0)?;
        self.pool.install(|| (1..count).into_par_iter().try_for_each(write))?;
        warn_if_few(distinct.count(), count).inspect(|few| (self.observer)(Event::Warning(few)));
        Ok(())
    }
}

pub fn origin(recipe: &Recipe) -> String {
    let shape = recipe.shape.as_ref().map(|shape| format!(", shape {shape}"));
    format!("seed {}, size {}{}", recipe.seed, recipe.size, shape.unwrap_or_default())
}
