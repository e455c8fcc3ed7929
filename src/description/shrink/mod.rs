//! Ways to simplify a valid input that keep it valid.

mod cuts;
mod draft;
mod lowering;

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use rustc_hash::FxBuildHasher;

use super::Description;
use super::document::{Document, Sequence, TokenKind};
use super::expression::FieldId;
use super::generate::FieldRole;
use super::model::Model;
use super::random::Random;
use draft::EditedInput;

/// Gives a valid input that is strictly simpler, or `None` where this way leads to none.
pub type Simplification = Box<dyn Fn() -> Option<Vec<u8>> + Send + Sync>;
type InputEdit = Box<dyn Fn(&mut EditedInput<'_>) + Send + Sync>;

/// A longer input is not taken apart, as that takes up to 60 bytes of memory for each.
pub const LARGEST_SHRUNK: usize = 8 << 20;
/// Up to this many values, cuts are also tried together with a change to what is left.
const MOST_SHAKEN: usize = 60;
const SHAKES: u64 = 600;
/// Of the ways to change a value, the one that keeps a permutation or a grid with `once` valid.
const SWAP: usize = 2;

/// Fewer values are simpler, then fewer bytes, and then values nearer to zero from the left.
type Complexity = (usize, usize, Vec<u128>);

fn complexity(
    document: &Document,
    values: &[i128],
    tokens: impl Iterator<Item = usize>,
    bytes: usize,
) -> Complexity {
    let size = |at: usize| match document.tokens[at] {
        TokenKind::Value(_) => Some(values[at].unsigned_abs() << 1 | u128::from(values[at] < 0)),
        _ => None,
    };
    let sizes: Vec<u128> = tokens.filter_map(size).collect();
    (sizes.len(), bytes, sizes)
}

/// The input that is being simplified.
pub struct Original {
    description: Description,
    text: Vec<u8>,
    document: Document,
    by_field: Vec<Vec<usize>>,
    has_plain_bounds: Vec<bool>,
    complexity: Complexity,
}

impl Original {
    fn new(description: &Description, input: &[u8]) -> Option<Self> {
        let (model, document) = (description.model(), description.take_apart(input)?);
        Some(Self {
            description: description.clone(),
            text: input.to_vec(),
            by_field: document.by_field(model),
            has_plain_bounds: (0..model.fields.len())
                .map(|id| model.has_plain_bounds(id))
                .collect(),
            complexity: complexity(
                &document,
                &document.values,
                0..document.tokens.len(),
                input.len(),
            ),
            document,
        })
    }

    fn model(&self) -> &Model {
        self.description.model()
    }

    fn role(&self, id: FieldId) -> FieldRole {
        self.description.source().roles[id]
    }

    /// The tokens of the first two values of a turn.
    fn ends(&self, run: &Sequence, turn: usize) -> Option<[usize; 2]> {
        let mut values = run.turn(turn).filter(|&at| self.document.field(at).is_some());
        Some([values.next()?, values.next()?])
    }
}

pub fn is_simpler(description: &Description, input: &[u8], than: &[u8]) -> bool {
    let complexity = |input| Original::new(description, input).map(|original| original.complexity);
    complexity(input).zip(complexity(than)).is_some_and(|(input, than)| input < than)
}

pub fn steps(description: &Description, input: &[u8]) -> Vec<Simplification> {
    let Some(original) = Original::new(description, input).map(Arc::new) else { return Vec::new() };
    let mut edits = cuts::cuts(&original);
    edits.extend(lowering::lowerings(&original));
    edits.extend(shakes(&original));
    // Many edits end in the same input, which only the first of them needs to give.
    let first_makers = Arc::new(Mutex::new(HashMap::new()));
    let step = |(index, edit): (usize, InputEdit)| -> Simplification {
        let (original, first_makers) = (Arc::clone(&original), Arc::clone(&first_makers));
        Box::new(move || {
            let mut draft = EditedInput::new(&original);
            edit(&mut draft);
            let input = draft.finish()?;
            let digest = FxBuildHasher.hash_one(&input);
            let is_first = *first_makers.lock().ok()?.entry(digest).or_insert(index) >= index;
            is_first.then_some(input)
        })
    };
    edits.into_iter().enumerate().map(step).collect()
}

/// A smaller failing input is often a cut and a small change away, where the cut alone passes.
fn shakes(original: &Original) -> Vec<InputEdit> {
    let tokens = Arc::new(lowering::value_tokens(original));
    if tokens.is_empty() || tokens.len() > MOST_SHAKEN {
        return Vec::new();
    }
    let cuts = Arc::new(cuts::cuts(original));
    let has_once = original.model().fields.iter().any(|field| !field.rules.once.is_empty());
    let swaps = if has_once { 75 } else { 25 };
    let shake = |seed: u64| -> InputEdit {
        let (cuts, tokens) = (Arc::clone(&cuts), Arc::clone(&tokens));
        Box::new(move |draft| {
            let mut random = Random::new(seed, tokens.len() as u64);
            draft.must_shorten = true;
            // The later cuts are the gentler ones.
            let cut = cuts.get(random.below(cuts.len()).max(random.below(cuts.len())));
            let has_long_values = tokens.iter().any(|&at| !(0..=9).contains(&draft.values[at]));
            if let Some(cut) = cut.filter(|_| !has_long_values || random.chance(70)) {
                cut(draft);
            }
            let (tries, only_way) = (random.pick(&[0, 8]), random.chance(swaps).then_some(SWAP));
            for _ in 0..random.pick(&[1, 1, 2, 3, tokens.len(), 2 * tokens.len()]) {
                // What is left that is not zero is what matters to the failure.
                let at = (0..tries).map(|_| random.pick(&tokens)).find(|&at| draft.values[at] != 0);
                let (at, other) =
                    (at.unwrap_or_else(|| random.pick(&tokens)), random.pick(&tokens));
                let (value, second) = (draft.values[at], draft.values[other]);
                draft.values[at] = match only_way.unwrap_or_else(|| random.below(8)) {
                    0 => value.saturating_add(1),
                    1 => value.saturating_sub(1),
                    SWAP => std::mem::replace(&mut draft.values[other], value),
                    3 => second,
                    4 => value.saturating_add(second),
                    5 => random.up_to(11) - 2,
                    _ => random.up_to(3),
                };
            }
        })
    };
    (0..SHAKES).map(shake).collect()
}

/// The whole of `0..count`, then its halves, and so on down to single places. Of parts that are too
/// many to try, the first and last few stand for all.
fn parts(count: usize) -> impl Iterator<Item = Range<usize>> {
    const MOST_OF_A_LENGTH: usize = 32;
    let lengths =
        std::iter::successors(Some(count), |&length| (length > 1).then(|| length.div_ceil(2)));
    lengths.filter(|&length| length > 0).flat_map(move |length| {
        let many = count.div_ceil(length);
        let most = if count <= 256 { many } else { many.min(MOST_OF_A_LENGTH) };
        let index =
            move |rank: usize| if rank < most / 2 { many - 1 - rank } else { most - 1 - rank };
        (0..most).map(index).map(move |index| index * length..count.min((index + 1) * length))
    })
}
