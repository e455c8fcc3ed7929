//! An edit in the making. An edit states only its main change; `finish` then mends the rest, so
//! that counts agree with what they count and values are within their bounds.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Original;
use crate::description::components::Components;
use crate::description::document::Sequence;
use crate::description::expression::Values;

pub struct EditedInput<'a> {
    pub original: &'a Original,
    pub values: Vec<i128>,
    pub is_gone: Vec<bool>,
    /// The turns, in rising order, that a repetition gives up first if its count has dropped.
    pub spare: Vec<usize>,
    /// The count that `spare` is counted in.
    pub spare_of: usize,
    /// Set by an edit that could otherwise lead through endless inputs of one length.
    pub must_shorten: bool,
}

impl<'a> EditedInput<'a> {
    pub fn new(original: &'a Original) -> Self {
        let values = original.document.values.clone();
        Self {
            original,
            is_gone: vec![false; values.len()],
            values,
            spare: Vec::new(),
            spare_of: 0,
            must_shorten: false,
        }
    }

    pub fn remove(&mut self, tokens: Range<usize>) {
        self.is_gone[tokens].fill(true);
    }

    pub fn turns_left(&self, run: &Sequence) -> Vec<usize> {
        let is_left = |&turn: &usize| run.turn(turn).last().is_none_or(|last| !self.is_gone[last]);
        (0..run.turns()).filter(is_left).collect()
    }

    /// Drops the edges that the rules no longer allow, now that vertices have been merged.
    pub fn mend_graph(&mut self, run: &Sequence) {
        let rules = &self.original.model().fields[run.length].rules;
        let Some(graph) = &rules.graph else { return };
        let ends =
            |turn: usize| self.original.ends(run, turn).map(|ends| ends.map(|at| self.values[at]));
        let edges: Vec<_> =
            self.turns_left(run).into_iter().filter_map(|turn| Some((turn, ends(turn)?))).collect();
        let least = edges.iter().flat_map(|(_, ends)| *ends).min().unwrap_or(0);
        let greatest = edges.iter().flat_map(|(_, ends)| *ends).max().unwrap_or(0);
        let mut components = graph.tree.then(|| Components::new((greatest - least + 1) as usize));
        let mut seen = FxHashSet::default();
        for (turn, [a, b]) in edges {
            let is_allowed = match &mut components {
                Some(components) => components.join((a - least) as u32, (b - least) as u32),
                None if graph.simple => a != b && seen.insert(graph.key(a, b)),
                None => a != b || !graph.dag,
            };
            if !is_allowed {
                self.remove(run.turn(turn));
            }
        }
    }

    /// The input, if it is valid and simpler than the original.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        let (original, model) = (self.original, self.original.model());
        let (document, mut values) = (&original.document, model.start());
        let mut runs = document.runs.iter().peekable();
        for at in 0..document.tokens.len() {
            while let Some(run) = runs.next_if(|run| run.starts[0] as usize <= at) {
                if !self.is_gone[at] || run.turns() > 0 {
                    self.fit(run, &mut values);
                }
            }
            let Some(id) = document.field(at).filter(|_| !self.is_gone[at]) else { continue };
            let field = &model.fields[id];
            if original.has_plain_bounds[id] {
                self.values[at] = field.bounds(&values).nearest(self.values[at]);
            }
            values.fields[id] = self.values[at];
        }
        let kept = || (0..document.tokens.len()).filter(|&at| !self.is_gone[at]);
        let text = document.print(model, &original.text, &self.values, kept());
        let is_simpler =
            super::complexity(document, &self.values, kept(), text.len()) < original.complexity;
        let is_short_enough = !self.must_shorten || text.len() < original.text.len();
        (is_simpler && is_short_enough && original.description.validate(&text).is_ok())
            .then_some(text)
    }

    /// Removes the turns that the repetition's count no longer has room for.
    fn fit(&mut self, run: &Sequence, values: &mut Values) {
        let left = self.turns_left(run);
        let most = match self.original.has_plain_bounds[run.length] {
            true => self.original.model().fields[run.length]
                .high
                .value(values)
                .clamp(0, left.len() as i128) as usize,
            false => left.len(),
        };
        values.fields[run.length] = most as i128;
        // A list that is shorter than its count, as of parents, lacks the first entries.
        let (shift, times) =
            (self.spare_of.saturating_sub(run.turns()), run.turns() / self.spare_of.max(1));
        let turns_of = |&index: &usize| match times {
            0 | 1 => index.saturating_sub(shift)..index.saturating_sub(shift) + 1,
            _ => index * times..(index + 1) * times,
        };
        let spare: Vec<usize> = if most < left.len() {
            self.spare.iter().flat_map(turns_of).collect()
        } else {
            Vec::new()
        };
        let mut surplus = left.len() - most;
        for turn in
            spare.into_iter().filter(|&turn| turn < run.turns()).chain(left.into_iter().rev())
        {
            if surplus == 0 {
                break;
            } else if run.turn(turn).last().is_some_and(|last| !self.is_gone[last]) {
                self.remove(run.turn(turn));
                surplus -= 1;
            }
        }
    }
}
