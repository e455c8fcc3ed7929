//! Which inputs make a suite worth grading with, and which bounds a suite leaves out.

use std::collections::BTreeSet;

use super::expression::FieldId;
use super::generate::{FieldRole, Slant};
use super::model::FieldKind;
use super::random::Random;
use super::validate::{self, Observations};
use super::{Description, Violation};

/// The arguments of [`Description::generate`] for one case, and a name that suits a file.
#[derive(Debug, Clone, PartialEq)]
pub struct PlannedInput {
    pub name: String,
    pub shape: Option<String>,
    pub size: u32,
    pub seed: u64,
}

/// A bound that no input has reached, and an input that does.
#[derive(Debug, Clone)]
pub struct MissedBound {
    /// As in `N = 2e5`.
    pub bound: String,
    pub input: PlannedInput,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extremity {
    /// A field at its greatest if this is `true`, and else at its least.
    Field(FieldId, bool),
    /// The `where` at this place, with both sides equal.
    Total(usize),
}

/// The bounds that some inputs reach.
pub struct Coverage {
    description: Description,
    reached: BTreeSet<Extremity>,
}

/// The size at which a list is long enough to show a rule, and short enough to read.
const READABLE: u32 = 6;

fn extremities(observed: Observations) -> impl Iterator<Item = Extremity> {
    let by_field = observed.reached.into_iter().enumerate().flat_map(|(id, [low, high])| {
        [low.then_some(Extremity::Field(id, false)), high.then_some(Extremity::Field(id, true))]
    });
    by_field.flatten().chain(observed.exhausted.into_iter().map(Extremity::Total))
}

impl Coverage {
    pub fn new(description: &Description) -> Self {
        Self { description: description.clone(), reached: BTreeSet::new() }
    }

    /// Validates an input, and notes what it reaches.
    pub fn add(&mut self, input: &[u8]) -> Result<(), Violation> {
        self.reached.extend(extremities(validate::read(self.description.model(), input, None)?));
        Ok(())
    }

    /// The bounds that the inputs so far reach.
    #[cfg(test)]
    pub fn reached(&self) -> Vec<String> {
        let bounds = self.bounds().into_iter();
        bounds.filter(|(_, ways)| self.has(ways)).map(|(bound, _)| bound).collect()
    }

    /// The bounds that the inputs so far miss. One that we cannot reach either, as a `where` may forbid it, is left out.
    pub fn missed(&self) -> Vec<MissedBound> {
        let missed = self.bounds().into_iter().filter(|(_, ways)| !self.has(ways));
        missed
            .filter_map(|(bound, ways)| {
                Some(MissedBound { bound, input: self.reach(ways[0], 0)?.0 })
            })
            .collect()
    }

    fn has(&self, ways: &[Extremity]) -> bool {
        ways.iter().any(|way| self.reached.contains(way))
    }

    /// Each bound by its name. A name that several rows share is reached in any of them.
    fn bounds(&self) -> Vec<(String, Vec<Extremity>)> {
        let model = self.description.model();
        let mut all: Vec<(String, Vec<Extremity>)> = Vec::new();
        for (id, field) in model.fields.iter().enumerate() {
            if field.is_fixed() || !matches!(field.kind, FieldKind::Number | FieldKind::Length) {
                continue;
            }
            for (typed, is_high) in field.typed.iter().zip([false, true]) {
                let (name, way) =
                    (format!("{} = {typed}", field.name), Extremity::Field(id, is_high));
                match all.iter_mut().find(|(other, _)| *other == name) {
                    Some((_, ways)) => ways.push(way),
                    None => all.push((name, vec![way])),
                }
            }
        }
        let limits = model
            .checks()
            .into_iter()
            .filter(|check| check.text.contains("<=") || check.text.contains(">="));
        all.extend(limits.map(|check| {
            (check.text.replace("<=", "=").replace(">=", "="), vec![Extremity::Total(check.at)])
        }));
        all
    }

    /// Looks for an input that reaches a bound, a small one if that can be.
    pub(super) fn reach(&self, wanted: Extremity, seed: u64) -> Option<(PlannedInput, Vec<u8>)> {
        let (description, full) = (&self.description, *self.description.sizes().end());
        let (name, shapes) = match wanted {
            Extremity::Field(id, is_high) => {
                let shape = description.bound_shape(id, is_high);
                (shape.clone(), [Some(shape.clone()), Some(shape)])
            }
            Extremity::Total(_) => {
                ("greatest-total".to_owned(), [Some("greatest".to_owned()), None])
            }
        };
        let is_count = matches!(wanted, Extremity::Field(id, true) if description.source().roles[id] != FieldRole::Value);
        let small = [READABLE, READABLE, 1, 2].into_iter().filter(|_| !is_count);
        small.chain([full; 4]).zip(0..).find_map(|(size, attempt)| {
            let (shape, seed) = (shapes[attempt % 2].clone(), seed.wrapping_add(attempt as u64));
            let input = description.generate(shape.as_deref(), size, seed).ok()?;
            let mut reached = extremities(validate::read(description.model(), &input, None).ok()?);
            reached
                .any(|other| other == wanted)
                .then(|| (PlannedInput { name: name.clone(), shape, size, seed }, input))
        })
    }
}

/// The inputs chosen so far, none the same as another.
struct SuiteDraft {
    coverage: Coverage,
    digests: BTreeSet<[u8; 32]>,
    inputs: Vec<PlannedInput>,
}

impl SuiteDraft {
    fn offer(&mut self, planned: PlannedInput) {
        use sha2::Digest;
        let made = self.coverage.description.generate(
            planned.shape.as_deref(),
            planned.size,
            planned.seed,
        );
        let Ok(input) = made else { return };
        if self.digests.insert(sha2::Sha256::digest(&input).into())
            && self.coverage.add(&input).is_ok()
        {
            self.inputs.push(planned);
        }
    }
}

pub fn plan(description: &Description, count: usize, largest: u32, seed: u64) -> Vec<PlannedInput> {
    let mut random = Random::new(seed, 0);
    let mut suite = SuiteDraft {
        coverage: Coverage::new(description),
        digests: BTreeSet::new(),
        inputs: Vec::new(),
    };
    // A seed of 31 bits fits any file format that it is stored in.
    let planned = |shape: Option<&str>, size: u32, random: &mut Random| PlannedInput {
        name: shape.unwrap_or("mixed").to_owned(),
        shape: shape.map(str::to_owned),
        size,
        seed: random.word() >> 33,
    };
    suite.offer(planned(Some("least"), 1, &mut random));
    suite.offer(planned(Some("greatest"), largest, &mut random));
    for (_, ways) in suite.coverage.bounds() {
        if suite.inputs.len() < count && !suite.coverage.has(&ways) {
            let found = suite
                .coverage
                .reach(ways[0], random.word() >> 34)
                .filter(|(input, _)| input.size <= largest);
            found.into_iter().for_each(|(input, _)| suite.offer(input));
        }
    }
    // Where there is no room for every shape, those of a structure matter most.
    let mut shapes = description.shapes().split_off(2);
    let is_of_values =
        |shape| matches!(description.slant(shape), Ok(Slant::Values(_) | Slant::Order(_)));
    shapes.sort_by_key(|&(shape, _)| shape != "random" && is_of_values(shape));
    for (shape, _) in shapes {
        if suite.inputs.len() < count {
            suite.offer(planned(Some(shape), largest, &mut random));
        }
    }
    // A description may allow fewer inputs than are asked for.
    let mut repeats = 0;
    while suite.inputs.len() < count && repeats < 200 {
        let top = if random.chance(50) {
            largest.min(12)
        } else {
            largest >> random.below(largest.ilog2() as usize + 1)
        };
        let (before, size) = (suite.inputs.len(), top - random.below(top as usize / 2 + 1) as u32);
        suite.offer(planned(None, size.max(1), &mut random));
        repeats = if suite.inputs.len() > before { 0 } else { repeats + 1 };
    }
    suite.inputs.truncate(count);
    let width = suite.inputs.len().to_string().len().max(2);
    for (index, input) in suite.inputs.iter_mut().enumerate() {
        input.name = format!("{:0width$}-{}", index + 1, input.name);
    }
    suite.inputs
}
