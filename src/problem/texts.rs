//! The texts of a case: its input read or generated, and its answer read or worked out.

use std::io;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{Case, CaseRules, Data, Generator, LoadedCase, Part, Problem, Recipe};
use crate::blob::Blob;
use crate::compare::{self, Comparison, Output};
use crate::description::Description;
use crate::model::Beam;
use crate::run::Runner;
use crate::text::Encoding;

impl Problem {
    /// Fails on a broken case: one that cannot be read or made, or that the auditor disputes.
    pub fn load(&self, case: &Case, runner: &Runner<'_>) -> Result<LoadedCase> {
        let (input, rules) = (self.input(case, runner)?, Arc::clone(&case.rules));
        let answer = match &case.answer {
            Some(answer) => {
                let unread = || format!("cannot read {}", case.answer_place());
                let stored = self.stored_answer(answer.open()?, &rules).with_context(unread)?;
                self.audit(case, &input, &stored, runner)?;
                stored
            }
            None if !rules.needs_answer() => Blob::default(),
            None => self.solver()?.solve(&input, &rules.run, &case.place(), runner)?,
        };
        Ok(LoadedCase { name: case.name.clone(), input, answer, rules })
    }

    /// Whether the case needs an answer that nothing gives. Only `test` keeps such a case.
    pub fn lacks_answer(&self, case: &Case) -> bool {
        self.solver.is_none() && case.answer.is_none() && case.rules.needs_answer()
    }

    /// Such a case, for a run on which only the end is judged.
    pub fn load_unanswered(&self, case: &Case, runner: &Runner<'_>) -> Result<LoadedCase> {
        let (input, rules) = (self.input(case, runner)?, case.rules.without_answer().into());
        Ok(LoadedCase { name: case.name.clone(), input, answer: Blob::default(), rules })
    }

    /// Whether loading a case costs no more than reading its files.
    pub fn only_reads(&self, case: &Case) -> bool {
        self.auditor.is_none() && case.answer.is_some() && !matches!(case.input, Data::Generated(_))
    }

    pub fn input(&self, case: &Case, runner: &Runner<'_>) -> Result<Blob> {
        let Data::Generated(recipe) = &case.input else {
            let input = self.as_given(case.input.open()?, &case.rules);
            return input.with_context(|| format!("cannot read {}", case.place()));
        };
        let generated = self.generator_of(recipe).and_then(|one| one.generate(recipe, runner));
        generated.with_context(|| format!("the case.toml of {}", case.place()))
    }

    /// What makes the input of a stored case.
    pub(super) fn generator_of(&self, recipe: &Recipe) -> Result<Arc<dyn Generator>> {
        if let Some(text) = &recipe.description {
            return Ok(Arc::new(Description::parse(text).context("description")?));
        }
        let own = self.case_generator.as_ref().or(self.generator.as_ref());
        own.cloned().with_context(|| self.lacks("generator", "--input"))
    }

    /// A stored text as a program gets it. A stated encoding holds even for one that is kept raw.
    pub fn as_given(&self, stored: Blob, rules: &CaseRules) -> io::Result<Blob> {
        let text = match self.encoding {
            Some(stated) if stated != Encoding::UTF_8 => stored.decoded(Some(stated))?,
            _ => stored,
        };
        if rules.keeps_raw { Ok(text) } else { text.cleaned() }
    }

    fn stored_answer(&self, stored: Blob, rules: &CaseRules) -> io::Result<Blob> {
        // The comparison forgives a later CR, so a huge answer need not be read twice.
        let is_ready = matches!(stored, Blob::File(..))
            && self.encoding.is_none()
            && rules.checkers().next().is_none()
            && stored.starts_clean()?;
        if is_ready { Ok(stored) } else { self.as_given(stored, rules) }
    }

    fn audit(&self, case: &Case, input: &Blob, stored: &Blob, runner: &Runner<'_>) -> Result<()> {
        let Some(auditor) = &self.auditor else { return Ok(()) };
        let solved = auditor.solve(input, &case.rules.run, &case.place(), runner)?;
        let (plain, stored) =
            (Comparison::default(), Output { blob: stored.clone().cleaned()?, common: 0 });
        let Some(mismatch) = plain.first_mismatch(&solved, &stored)? else { return Ok(()) };
        let difference = compare::describe(&plain, &solved, &stored.blob, mismatch)?.0;
        bail!(
            "{} is a broken case: the built-in solver disagrees with it ({difference}); correct or remove it",
            case.answer_place()
        )
    }

    /// An input of the generator's, which the validators have accepted. A description cannot say
    /// everything, so they may filter its inputs: the inner error is then their objection.
    pub fn generate(&self, recipe: &Recipe, runner: &Runner<'_>) -> Result<Result<Blob, String>> {
        let generator = self.generator()?;
        let input = generator.generate(recipe, runner)?;
        match self.objection(&input, &self.rules, Some(generator), runner)? {
            Some(fault) if generator.description().is_some() => Ok(Err(fault)),
            Some(fault) => bail!("the generator made an invalid input from {recipe}: {fault}"),
            None => Ok(Ok(input)),
        }
    }

    /// Why `input` is invalid, if a validator says so. `voucher` is a part that made or will read
    /// the input, and so is not asked as well if it is a validator too.
    pub fn objection(
        &self,
        input: &Blob,
        rules: &CaseRules,
        voucher: Option<&dyn Part>,
        runner: &Runner<'_>,
    ) -> Result<Option<String>> {
        let validators = self.validators.iter().map(Arc::as_ref);
        let asked = validators.filter(|&one| voucher.is_none_or(|it| !std::ptr::addr_eq(one, it)));
        asked.map(|one| one.objection(input, rules, runner)).find_map(Result::transpose).transpose()
    }

    /// The right answer to `input` as pictures, where the problem has any.
    pub fn draw(&self, input: &[u8]) -> Vec<Beam> {
        self.auditor.as_ref().map(|auditor| auditor.draw(input)).unwrap_or_default()
    }
}
