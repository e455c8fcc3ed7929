//! Getting a case ready: its input read or generated, and its answer read or worked out.

use std::io;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Judge;
use crate::blob::Blob;
use crate::compare::{self, Comparison, Output};
use crate::digest::Digest;
use crate::model::Bytes;
use crate::problem::{Case, CaseSettings, Input, Text};
use crate::text::Encoding;

/// Three times the largest valid input.
const MAX_BUILTIN_INPUT: Bytes = Bytes::mib(64);

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub name: String,
    pub input: Blob,
    /// Empty in an interactive problem that has none.
    pub answer: Blob,
    pub settings: Arc<CaseSettings>,
}

impl Judge<'_> {
    /// Fails on a broken case: an invalid input, or an answer that a built-in solver disputes.
    pub fn load(&self, case: &Case) -> Result<Test> {
        let input = self.input(case)?;
        let answer = match (self.stored_answer(case)?, self.problem.builtin) {
            (Some(stored), Some(_)) => {
                let solved = self.solve_builtin(&input, &case.place())?;
                if let Some(difference) = disagreement(&solved, &stored)? {
                    bail!(
                        "{} is a broken case: the built-in solver disagrees with it ({difference}); correct or remove it",
                        case.answer_place()
                    );
                }
                stored
            }
            (Some(stored), None) => stored,
            (None, None) if self.problem.interactor.is_some() => Blob::default(),
            (None, _) => self.solve(&input, &case.place())?,
        };
        Ok(Test { name: case.name.clone(), input, answer, settings: Arc::clone(&case.settings) })
    }

    pub fn input(&self, case: &Case) -> Result<Blob> {
        match &case.input {
            Input::Text(text) => {
                let input = self.decoded(open(text)?);
                let input =
                    if self.keeps_raw(case) { input } else { input.and_then(Blob::cleaned) };
                input.with_context(|| format!("cannot read {}", case.place()))
            }
            Input::Recipe(recipe) => {
                let generated = self.generate(recipe.shape.as_deref(), recipe.size, recipe.seed);
                generated.with_context(|| format!("the case.toml of {}", case.place()))
            }
        }
    }

    pub fn stored_answer(&self, case: &Case) -> Result<Option<Blob>> {
        let Some(answer) = case.answer.as_ref().map(open).transpose()? else { return Ok(None) };
        let unread = || format!("cannot read {}", case.answer_place());
        let answer = self.decoded(answer).with_context(unread)?;
        // The comparison forgives a later CR, so a huge answer need not be read twice.
        let is_ready = matches!(answer, Blob::File(..))
            && self.problem.checkers.is_empty()
            && answer.starts_clean()?;
        if is_ready || self.keeps_raw(case) {
            return Ok(Some(answer));
        }
        answer.cleaned().map(Some).with_context(unread)
    }

    /// A stated encoding holds even for cases that are otherwise kept byte for byte.
    fn decoded(&self, stored: Blob) -> io::Result<Blob> {
        match self.problem.encoding {
            Some(stated) if stated != Encoding::UTF_8 => stored.decoded(Some(stated)),
            _ => Ok(stored),
        }
    }

    fn keeps_raw(&self, case: &Case) -> bool {
        case.settings.comparison.unwrap_or(self.problem.comparison).keeps_cases_raw()
    }

    /// The reference answer. An error starts with `place`, the input's name.
    pub fn solve(&self, input: &Blob, place: &str) -> Result<Blob> {
        if self.problem.reference.is_none() && self.problem.builtin.is_some() {
            return self.solve_builtin(input, place);
        }
        let answer = self.run_tool(self.reference()?, "the reference solution", &[], input);
        answer.with_context(|| place.to_owned())
    }

    fn solve_builtin(&self, input: &Blob, place: &str) -> Result<Blob> {
        let builtin = self.problem.builtin.context("the problem is not built in")?;
        ensure!(
            input.len() <= MAX_BUILTIN_INPUT.0,
            "{place} is larger than {MAX_BUILTIN_INPUT}, the limit"
        );
        let solved = builtin.solve(&input.clone().cleaned()?.bytes()?);
        Ok(solved.map_err(|invalid| anyhow!("{place}, {invalid}"))?.into())
    }

    pub fn generate(&self, shape: Option<&str>, size: u32, seed: u64) -> Result<Blob> {
        let Some(builtin) = self.problem.builtin.filter(|_| self.problem.generator.is_none())
        else {
            let args: Vec<String> = [seed.to_string(), size.to_string()]
                .into_iter()
                .chain(shape.map(str::to_owned))
                .collect();
            let input = self.run_tool(self.generator()?, "the generator", &args, &Blob::default());
            let input = input.with_context(|| format!("seed {seed}, size {size}"))?;
            return Ok(if self.problem.comparison.keeps_cases_raw() {
                input
            } else {
                input.cleaned()?
            });
        };
        builtin.about().check(shape, size)?;
        Ok(builtin.generate(shape, size, seed).into())
    }

    /// Changes with anything in the case that could change a result. It generates nothing.
    pub fn fingerprint(&self, case: &Case) -> Result<String> {
        let add = |digest: Digest, text: &Text| -> Result<Digest> {
            let blob = open(text)?;
            let mut digest = digest.settings(&blob.len());
            blob.pieces(|piece| {
                digest.extend(piece);
                Ok(())
            })?;
            Ok(digest)
        };
        let settings = &case.settings;
        let comparison = settings.comparison.unwrap_or(self.problem.comparison);
        let digest = Digest::default().settings(&(
            comparison,
            &settings.args,
            &settings.checker_args,
            &settings.files,
            settings.score,
        ));
        let digest = self.problem.encoding.iter().fold(digest, |all, one| all.part(one.0.name()));
        let digest = match &case.input {
            Input::Text(text) => add(digest, text)?,
            Input::Recipe(recipe) => digest.settings(recipe),
        };
        Ok(case.answer.iter().try_fold(digest, add)?.finish())
    }
}

fn open(text: &Text) -> Result<Blob> {
    match text {
        Text::File(path) => Blob::open(path),
        Text::Memory(bytes) => Ok(Blob::Memory(Arc::clone(bytes))),
    }
}

fn disagreement(solved: &Blob, stored: &Blob) -> Result<Option<String>> {
    let (comparison, stored) =
        (Comparison::default(), Output { blob: stored.clone().cleaned()?, common: 0 });
    let Some(mismatch) = comparison.first_mismatch(solved, &stored)? else { return Ok(None) };
    Ok(Some(compare::describe(&comparison, solved, &stored.blob, mismatch)?.0))
}
