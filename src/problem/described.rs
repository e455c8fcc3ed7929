//! A description of the input, as a generator and a validator.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::{CaseRules, Generator, Origin, Part, Recipe, Validator};
use crate::blob::Blob;
use crate::description::{Description, LARGEST_INPUT};
use crate::model::Bytes;
use crate::run::Runner;
use crate::shrink::{self, Step};

/// Up to here the edits of plain text are tried too. On more they would seldom get a turn.
const LONGEST_EDITED_AS_TEXT: usize = 16 << 10;

impl Part for Description {
    fn origin(&self) -> Origin<'_> {
        Origin::InProcess(self.text())
    }
}

impl Generator for Description {
    fn generate(&self, Recipe { shape, size, seed, .. }: &Recipe, _: &Runner<'_>) -> Result<Blob> {
        Ok(self.generate(shape.as_deref(), *size, *seed)?.into())
    }

    fn sizes(&self) -> Option<RangeInclusive<u32>> {
        Some(self.sizes())
    }

    fn shapes(&self) -> Vec<(&str, &str)> {
        self.shapes()
    }

    fn check(&self, shape: Option<&str>, _: u32) -> Result<()> {
        Ok(self.generate(shape, 1, 0).map(drop)?)
    }

    fn description(&self) -> Option<&Description> {
        Some(self)
    }
}

impl Validator for Description {
    fn objection(&self, input: &Blob, _: &CaseRules, _: &Runner<'_>) -> Result<Option<String>> {
        let most = Bytes(LARGEST_INPUT as u64);
        if input.len() > most.0 {
            return Ok(Some(format!("it is over {most}, more than a description allows")));
        }
        Ok(self.validate(&input.clone().cleaned()?.bytes()?).err().map(|why| why.to_string()))
    }

    fn steps(&self, input: &[u8]) -> Option<Vec<Step>> {
        let mut steps = self.steps(input);
        if input.len() <= LONGEST_EDITED_AS_TEXT {
            let original = std::sync::Arc::<[u8]>::from(input);
            steps.extend(shrink::text_steps(input).into_iter().map(|step| -> Step {
                let (description, original) = (self.clone(), original.clone());
                Box::new(move || step().filter(|edited| description.is_simpler(edited, &original)))
            }));
        }
        Some(steps)
    }
}
