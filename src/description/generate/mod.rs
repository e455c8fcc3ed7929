//! Makes valid inputs.
//!
//! Values are chosen in the order of the text. Before each, interval arithmetic tells which values
//! leave the rest possible (`needs`, `outlook`), and the one nearest to the wish of this input's
//! `lean` is taken. That foresight is not perfect, so an input that gets stuck is begun again.

mod choose;
mod edges;
mod entangled;
mod graph;
mod lean;
mod lists;
mod measure;
mod needs;
mod outlook;
mod plain;
mod repeat;
mod roles;
mod shapes;
mod style;
mod writer;

use super::expression::Expression;
use super::mistake::Flaw;
use super::model::Model;
use super::random::Random;
use super::validate;
use lean::Lean;
use needs::FieldNeeds;
pub use roles::FieldRole;
pub use shapes::{SHAPES, Slant};
use writer::{InputWriter, Stuck, Written};

pub const LARGEST_INPUT: usize = 256 << 20;
/// Even a description with no counts has this many sizes, since tiny values widen with the size.
const FEWEST_SIZES: i128 = 16;
const ATTEMPTS: u64 = 60;
/// The steps of estimating that the search for a first input may take. Each is about 20 ns.
const FIRST_EFFORT: u64 = 10_000_000;
const FIRST_ATTEMPTS: u64 = 2000;
/// The same for each attempt at any later input.
const EFFORT: u64 = 200_000_000;

#[derive(Debug)]
pub struct InputSource {
    needs: Vec<FieldNeeds>,
    pub roles: Vec<FieldRole>,
    /// For each field, whether a need on a total bears on it.
    is_summed: Vec<bool>,
    is_sharing: Vec<bool>,
    /// Whether rules meet in a way that the writer does not foresee, so that inputs are validated.
    is_entangled: bool,
    pub greatest_size: u32,
    /// An attempt that is known to succeed.
    fallback: u64,
}

impl InputSource {
    /// Refuses a description that is too large, or for which no input can be found.
    pub fn new(model: &Model) -> Result<Self, Flaw> {
        let (needs, roles) = (needs::derive(model)?, roles::roles(model));
        let is_total = |leaf: &&Expression| matches!(leaf, Expression::Total(_));
        let is_summed = |needs: &FieldNeeds| {
            needs
                .all()
                .flat_map(|need| &need.condition.sides)
                .any(|side| side.leaves().iter().any(is_total))
        };
        let counts = model
            .fields
            .iter()
            .zip(&roles)
            .filter(|(f, role)| **role != FieldRole::Value && !f.is_fixed());
        let widest =
            counts.map(|(field, _)| field.range.width().saturating_add(1)).max().unwrap_or(0);
        let mut source = Self {
            is_summed: needs.iter().map(is_summed).collect(),
            is_sharing: needs
                .iter()
                .enumerate()
                .map(|(id, n)| roles::is_sharing(model, &roles, id, n))
                .collect(),
            is_entangled: entangled::is_entangled(model, &model.statements),
            greatest_size: widest.clamp(FEWEST_SIZES, LARGEST_INPUT as i128) as u32,
            fallback: 0,
            needs,
            roles,
        };
        let too_large = |at| {
            let cause = "this can make an input of over 256 MiB. Lower a bound, or add a limit such as `where sum(N) <= 2e5`";
            Flaw::new(at, cause)
        };
        if let Some(at) = measure::too_large(model, &source, LARGEST_INPUT) {
            return Err(too_large(at));
        }
        let (last_effort, mut place) = (outlook::effort() + FIRST_EFFORT, 0);
        while source.fallback < FIRST_ATTEMPTS && outlook::effort() < last_effort {
            match source.first_input(model, last_effort) {
                Ok(_) => return Ok(source),
                Err(Stuck::TooLarge(at)) => return Err(too_large(at)),
                Err(Stuck::At(at)) => place = place.max(at),
            }
            source.fallback += 1;
        }
        Err(Flaw::new(place, "no input that satisfies this was found"))
    }

    fn first_input(&self, model: &Model, last_effort: u64) -> Written<Vec<u8>> {
        let size = (1 + self.fallback % 40).min(self.greatest_size.into()) as u32;
        self.attempt(
            model,
            None,
            size,
            Random::new(0, self.fallback),
            self.fallback % 3 == 2,
            last_effort,
        )
    }

    pub fn generate(&self, model: &Model, slant: Option<Slant>, size: u32, seed: u64) -> Vec<u8> {
        let (mut size, last_effort) =
            (size.clamp(1, self.greatest_size), outlook::effort() + 3 * EFFORT);
        for attempt in 0..ATTEMPTS {
            let last_effort = last_effort.min(outlook::effort() + EFFORT);
            match self.attempt(
                model,
                slant,
                size,
                Random::new(seed, attempt),
                attempt > 2,
                last_effort,
            ) {
                Ok(input) => return input,
                // Large attempts are dear, and the least size may be too small for any input.
                Err(_) if attempt > 4 && size > 32 => size /= 2,
                Err(_) => size += u32::from(attempt % 4 == 3 && size < self.greatest_size),
            }
        }
        self.first_input(model, u64::MAX).unwrap_or_default()
    }

    fn attempt(
        &self,
        model: &Model,
        slant: Option<Slant>,
        size: u32,
        mut random: Random,
        is_loose: bool,
        last_effort: u64,
    ) -> Written<Vec<u8>> {
        let is_full = size == self.greatest_size;
        let mut lean = Lean::new(model, &self.roles, slant, size, is_full, &mut random);
        if is_loose {
            lean.loosen(&mut random);
        }
        let mut writer = InputWriter {
            source: self,
            model,
            lean,
            random,
            size,
            is_full,
            last_effort,
            values: model.start(),
            out: Vec::new(),
            is_retrying: false,
            preset: vec![None; model.fields.len()],
            once: &[],
            words: Vec::new(),
            last_word: 0..0,
            letter_tables: vec![Vec::new(); 2 * model.fields.len()],
        };
        let mut written = writer.statements(&model.statements, None);
        if written.is_ok() && self.is_entangled && validate::read(model, &writer.out, None).is_err()
        {
            written = Err(Stuck::At(0));
        }
        // What was written in vain counts too, or a large hopeless input would be tried many times.
        written.inspect_err(|_| outlook::spend(writer.out.len() as u64))?;
        Ok(writer.out)
    }
}
