//! Edits that keep an input's length in values, and make the values plainer.

use std::sync::Arc;

use super::{InputEdit, Original, parts};
use crate::description::generate::FieldRole;

/// In a longer input, only so many values are worked on one by one.
const MOST_SINGLED_OUT: usize = 128;
/// Up to this many values, every pair of them is worked on.
const MOST_PAIRED: usize = 12;
/// Up to this many values, each is lowered to the very least that still fails.
const MOST_EXACT: usize = 4;

/// The tokens that are values and not counts.
pub fn value_tokens(original: &Original) -> Vec<usize> {
    let is_value = |&at: &usize| {
        original.document.field(at).is_some_and(|id| original.role(id) == FieldRole::Value)
    };
    (0..original.document.tokens.len()).filter(is_value).collect()
}

/// 0, 1, and then ever closer to `value`, so that a threshold is found as by bisection.
fn nearer_zero(value: i128, is_exact: bool) -> Vec<i128> {
    let size = value.abs();
    let digits = (1..39).map(|power| 10_i128.pow(power) - 1).take_while(|&nines| nines < size);
    let closer =
        std::iter::successors(Some(size / 2), |gap| Some(gap / 2)).take_while(|&gap| gap > 0);
    // The last steps of a long bisection only trade one many-digit number for another.
    let closer = closer.take(if is_exact { 128 } else { 6 }).map(|gap| size - gap);
    let sizes = [0, 1, 2, 3].into_iter().chain(digits).chain(closer);
    let mut all: Vec<i128> = sizes.filter(|&less| (0..size).contains(&less)).collect();
    all.sort_unstable();
    all.dedup();
    all.into_iter().map(|less| less * value.signum()).chain((value < 0).then_some(size)).collect()
}

fn each(tokens: &Arc<[usize]>, change: impl Fn(i128) -> i128 + Send + Sync + 'static) -> InputEdit {
    let tokens = Arc::clone(tokens);
    Box::new(move |draft| tokens.iter().for_each(|&at| draft.values[at] = change(draft.values[at])))
}

pub fn lowerings(original: &Original) -> Vec<InputEdit> {
    let (document, model) = (&original.document, original.model());
    let (tokens, mut all) = (value_tokens(original), Vec::new());
    // Values that are compared with each other must move together, so groups come before fields.
    let is_quantity = |at: &usize| {
        document
            .field(*at)
            .map(|id| &model.fields[id])
            .is_some_and(|f| f.letters().is_none() && f.high.fields().is_empty())
    };
    let mut groups: Vec<Arc<[usize]>> = vec![tokens.iter().copied().filter(is_quantity).collect()];
    let by_field = original
        .by_field
        .iter()
        .enumerate()
        .filter(|(id, _)| original.role(*id) == FieldRole::Value);
    groups.extend(by_field.map(|(_, tokens)| Arc::from(&tokens[..])));
    groups.retain(|group| group.len() > 1);
    groups.dedup();
    groups.iter().for_each(|group| together(original, group, &mut all));
    for group in groups.iter().filter(|group| group.len() > 4) {
        for part in parts(group.len()).filter(|part| part.len() > 1).skip(1) {
            let group = Arc::clone(group);
            all.push(Box::new(move |draft| {
                group[part.clone()].iter().for_each(|&at| draft.values[at] = 0)
            }));
        }
    }
    let singled_out = &tokens[..tokens.len().min(MOST_SINGLED_OUT)];
    for &at in singled_out {
        let value = document.values[at];
        let equals: Arc<[usize]> =
            singled_out.iter().copied().filter(|&other| document.values[other] == value).collect();
        for lower in nearer_zero(value, tokens.len() <= MOST_EXACT) {
            if equals.len() > 1 && equals[0] == at {
                all.push(each(&equals, move |_| lower));
            }
            all.push(Box::new(move |draft| draft.values[at] = lower));
        }
    }
    if tokens.len() <= MOST_PAIRED {
        in_pairs(original, &tokens, &mut all);
        // Swaps sort what can be sorted, and so lead to inputs that other cuts work on.
        for (index, &a) in tokens.iter().enumerate() {
            for &b in
                tokens[index + 1..].iter().filter(|&&b| document.field(b) == document.field(a))
            {
                all.push(Box::new(move |draft| draft.values.swap(a, b)));
            }
        }
    }
    all
}

fn together(original: &Original, group: &Arc<[usize]>, all: &mut Vec<InputEdit>) {
    let mut sizes: Vec<i128> = group.iter().map(|&at| original.document.values[at].abs()).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let (least, greatest, sizes) = (sizes[0], sizes[sizes.len() - 1], Arc::new(sizes));
    all.push(each(group, |_| 0));
    // Ranks keep every comparison and every sign.
    let rank = move |value: i128| {
        (sizes.partition_point(|&size| size < value.abs()) as i128 + least.min(1)) * value.signum()
    };
    all.push(each(group, rank));
    all.push(each(group, i128::abs));
    let divisors = (1..38).rev().map(|power| 10_i128.pow(power)).chain([3, 2]);
    for divisor in divisors.filter(|&divisor| divisor <= greatest) {
        all.push(each(group, move |value| value / divisor));
    }
    for lower in nearer_zero(least, false) {
        all.push(each(group, move |value| value - value.signum() * (least - lower)));
    }
}

/// Keeps the difference of two values, their sum, or about their product.
fn in_pairs(original: &Original, tokens: &[usize], all: &mut Vec<InputEdit>) {
    let (document, model) = (&original.document, original.model());
    let is_long = |at: &usize| {
        document.values[*at].abs() > 9
            && document.field(*at).is_some_and(|id| model.fields[id].letters().is_none())
    };
    let long: Vec<usize> = tokens.iter().copied().filter(is_long).collect();
    for (&a, &b) in
        long.iter().flat_map(|a| long.iter().map(move |b| (a, b))).filter(|(a, b)| a != b)
    {
        let value = document.values[a];
        for (less, sign) in
            [value - value.signum(), value / 2].into_iter().flat_map(|less| [(less, 1), (less, -1)])
        {
            all.push(Box::new(move |draft| {
                draft.values[a] -= less;
                draft.values[b] = draft.values[b].saturating_add(sign * less);
            }));
        }
        all.push(Box::new(move |draft| {
            draft.values[b] = draft.values[b].saturating_mul(value / 9 + 1);
            (draft.values[a], draft.must_shorten) = (9, true);
        }));
    }
}
