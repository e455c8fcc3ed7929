//! Edits that make an input shorter: a count drops, and what it counts or bounds follows.

use std::ops::Range;

use super::draft::EditedInput;
use super::{InputEdit, Original, parts};
use crate::description::components::Components;
use crate::description::document::Sequence;
use crate::description::expression::Expression;
use crate::description::generate::FieldRole;

/// What becomes of a value that names a removed index.
#[derive(Clone, Copy, PartialEq)]
enum Orphans {
    /// No value is renumbered, as suits one that is no index at all.
    Ignored,
    Down,
    Up,
    /// Its row goes too.
    Removed,
}

/// A printed count, and what depends on it.
struct CountToken {
    at: usize,
    /// The tokens up to the next value of the same field.
    reach: Range<usize>,
    /// For each field, whether the count is in its upper bound.
    bounds: Vec<bool>,
}

/// In a longer input, only so many counts and unprinted counts are cut one by one.
const MOST_COUNTS: usize = 64;

/// The boldest cuts come first.
pub fn cuts(original: &Original) -> Vec<InputEdit> {
    let (model, document) = (original.model(), &original.document);
    let mut all: Vec<(u32, InputEdit)> = Vec::new();
    let is_count =
        |&at: &usize| document.field(at).is_some_and(|id| original.role(id) != FieldRole::Value);
    for at in (0..document.tokens.len()).filter(is_count).take(MOST_COUNTS) {
        let count = std::sync::Arc::new(CountToken::new(original, at));
        let (whole, is_bound) =
            (document.values[at].clamp(0, 1 << 32) as usize, count.bounds.contains(&true));
        let ways: &[Orphans] = match is_bound {
            true => &[Orphans::Down, Orphans::Removed, Orphans::Up, Orphans::Ignored],
            false => &[Orphans::Ignored],
        };
        for (part, &orphans) in
            parts(whole).flat_map(|part| ways.iter().map(move |way| (part.clone(), way)))
        {
            let (count, rank) = (count.clone(), (whole / part.len()).ilog2());
            all.push((rank, Box::new(move |draft| count.cut(draft, part.clone(), orphans))));
        }
        for (index, run) in
            count.runs(original).filter(|(_, run)| count.joins(original, run)).take(2)
        {
            for part in parts(run.turns()) {
                let (count, rank) = (count.clone(), (run.turns() / part.len()).ilog2());
                all.push((rank, Box::new(move |draft| count.contract(draft, index, part.clone()))));
            }
        }
    }
    let unprinted =
        document.runs.iter().enumerate().filter(|(_, run)| !model.fields[run.length].is_fixed());
    for (index, run) in unprinted.take(MOST_COUNTS) {
        for part in parts(run.turns()) {
            let (rank, tokens) =
                ((run.turns() / part.len()).ilog2(), document.runs[index].tokens(part));
            all.push((rank, Box::new(move |draft| draft.remove(tokens.clone()))));
        }
    }
    all.sort_by_key(|(rank, _)| *rank);
    all.into_iter().map(|(_, edit)| edit).collect()
}

impl CountToken {
    fn new(original: &Original, at: usize) -> Self {
        let (model, id) = (original.model(), original.document.field(at).unwrap_or_default());
        let same = &original.by_field[id];
        let end = same.get(same.partition_point(|&other| other <= at)).copied();
        let bounds = model.fields.iter().enumerate().map(|(other, field)| {
            !original.by_field[other].is_empty()
                && original.role(other) == FieldRole::Value
                && model.influences(&field.high).contains(&id)
        });
        Self {
            at,
            reach: at..end.unwrap_or(original.document.tokens.len()),
            bounds: bounds.collect(),
        }
    }

    fn runs<'a>(
        &self,
        original: &'a Original,
    ) -> impl Iterator<Item = (usize, &'a Sequence)> + use<'a> {
        let (runs, reach) = (&original.document.runs, self.reach.clone());
        let first = runs.partition_point(|run| run.starts[0] as usize <= reach.start);
        runs.iter()
            .enumerate()
            .skip(first)
            .take_while(move |(_, run)| (run.starts[0] as usize) < reach.end)
    }

    fn is_index(&self, original: &Original, at: usize) -> bool {
        original.document.field(at).is_some_and(|id| self.bounds[id])
    }

    fn counts(&self, original: &Original, run: &Sequence) -> bool {
        original
            .document
            .field(self.at)
            .is_some_and(|id| original.model().fields[run.length].high.mentions(id))
    }

    /// Whether each row begins with two indexes, as an edge does.
    fn joins(&self, original: &Original, run: &Sequence) -> bool {
        let ends = (run.turns() > 0).then(|| original.ends(run, 0)).flatten();
        ends.is_some_and(|ends| ends.iter().all(|&at| self.is_index(original, at)))
    }

    /// The value that names the first index: 0 or 1.
    fn base(&self, original: &Original) -> i128 {
        let mut fields = original.model().fields.iter().zip(&self.bounds);
        let is_from_one = |high: &Expression| matches!(high, Expression::Field(_));
        fields
            .find(|(_, is_bound)| **is_bound)
            .map_or(1, |(field, _)| (field.range.low > 0 || is_from_one(&field.high)).into())
    }

    fn cut(&self, draft: &mut EditedInput<'_>, part: Range<usize>, orphans: Orphans) {
        let (original, base) = (draft.original, self.base(draft.original));
        let (start, length) = (base + part.start as i128, part.len() as i128);
        if orphans == Orphans::Removed {
            for (_, run) in self.runs(original) {
                let is_orphan = |at: usize| {
                    let is_own = original.document.field(at).is_some_and(|id| {
                        original.model().fields[id].loops.last() == Some(&run.length)
                    });
                    is_own
                        && self.is_index(original, at)
                        && (start..start + length).contains(&original.document.values[at])
                };
                (0..run.turns())
                    .filter(|&turn| run.turn(turn).any(is_orphan))
                    .for_each(|turn| draft.remove(run.turn(turn)));
            }
        }
        self.renumber(draft, part.len(), |value| match orphans {
            _ if value < start => value,
            Orphans::Ignored => value,
            Orphans::Down => (value - length).max(start - 1).max(base),
            Orphans::Up | Orphans::Removed => (value - length).max(start),
        });
        draft.spare = part.take(original.document.tokens.len()).collect();
    }

    /// Merges the ends of some edges.
    fn contract(&self, draft: &mut EditedInput<'_>, run: usize, turns: Range<usize>) {
        let (original, base) = (draft.original, self.base(draft.original));
        let (run, vertices) = (&original.document.runs[run], draft.values[self.at]);
        if !(0..=4 * original.document.tokens.len() as i128).contains(&vertices) {
            return;
        }
        let index =
            |value: i128| (0..vertices).contains(&(value - base)).then(|| (value - base) as u32);
        let mut components = Components::new(vertices as usize);
        for turn in turns {
            if let Some([Some(a), Some(b)]) =
                original.ends(run, turn).map(|ends| ends.map(|at| index(draft.values[at])))
            {
                components.join(a, b);
                draft.remove(run.turn(turn));
            }
        }
        let (mut names, mut merged) = (Vec::new(), Vec::new());
        for vertex in 0..vertices as usize {
            let leader = components.leader(vertex as u32) as usize;
            merged.extend((leader < vertex).then_some(vertex));
            names.push(
                names
                    .get(leader)
                    .copied()
                    .unwrap_or_else(|| base + (vertex - merged.len()) as i128),
            );
        }
        self.renumber(draft, merged.len(), |value| {
            index(value).map_or(value, |index| names[index as usize])
        });
        draft.spare = merged;
    }

    fn renumber(&self, draft: &mut EditedInput<'_>, fewer: usize, rename: impl Fn(i128) -> i128) {
        let (original, model) = (draft.original, draft.original.model());
        draft.spare_of = draft.values[self.at].clamp(0, 1 << 32) as usize;
        draft.values[self.at] -= fewer as i128;
        for at in self.reach.clone().filter(|&at| self.is_index(original, at)) {
            draft.values[at] = rename(draft.values[at]);
        }
        for (_, run) in self.runs(original) {
            draft.mend_graph(run);
            // Rows with a count of their own, as M is for edges, take that down with them.
            let lost = run.turns() - draft.turns_left(run).len();
            if let (1.., false, [id]) =
                (lost, self.counts(original, run), &model.count(run.length).fields()[..])
            {
                let same = &original.by_field[*id];
                let own = same[..same.partition_point(|&at| at < run.starts[0] as usize)].last();
                own.into_iter().for_each(|&own| {
                    draft.values[own] = original.document.values[own] - lost as i128
                });
            }
        }
    }
}
