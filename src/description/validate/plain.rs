//! Passes quickly over plain rows. Whatever is doubtful is left to the general way.

use super::graph::Edge;
use super::{InputReader, tokens};
use crate::description::expression::FieldId;
use crate::description::plain::{PlainRow, SteadyColumn};

impl InputReader<'_> {
    #[inline(always)]
    pub(super) fn skim_row(&mut self, alternatives: &[PlainRow]) -> Option<()> {
        let mut rest = self.rest();
        let is_next = |row: &&PlainRow| rest.iter().take(row.start.len()).eq(&row.start);
        let row = alternatives.iter().find(is_next)?;
        rest = &rest[row.start.len()..];
        for column in &row.columns {
            let bounds = column.bounds.each_ref().map(|bound| bound.value(&self.values));
            let bounds = self.unremarkable(column.id, bounds);
            self.values.fields[column.id] = take_number(&mut rest, bounds, column.gap)?.into();
        }
        (self.at, self.line) = (self.input.len() - rest.len(), self.line + 1);
        Some(())
    }

    /// Adds at most `most` edges, and says how many.
    #[inline(never)]
    pub(super) fn skim_edges(
        &mut self,
        columns: &[SteadyColumn],
        most: usize,
        edges: &mut Vec<Edge>,
    ) -> usize {
        let Some(([a, b], weights)) = columns.split_first_chunk() else { return 0 };
        let [first, second] = [a, b].map(|end| self.unremarkable(end.id, end.bounds));
        let edge = |mut rest| {
            let ends =
                [take_number(&mut rest, first, a.gap)?, take_number(&mut rest, second, b.gap)?];
            for weight in weights {
                take_number(&mut rest, self.unremarkable(weight.id, weight.bounds), weight.gap)?;
            }
            Some((ends.map(|end| (end - a.bounds[0]) as u32), rest))
        };
        let (mut rest, mut done) = (self.rest(), 0);
        while done < most
            && let Some((found, after)) = edge(rest)
        {
            edges.push(found);
            (rest, done) = (after, done + 1);
        }
        (self.at, self.line) = (self.input.len() - rest.len(), self.line + done);
        done
    }

    /// The values that are valid, and would not be the field's first to reach a bound.
    #[inline(always)]
    fn unremarkable(&self, id: FieldId, [low, high]: [i64; 2]) -> [i64; 2] {
        let reached = self.observed.reached[id];
        [low + i64::from(!reached[0]), high - i64::from(!reached[1])]
    }
}

#[inline(always)]
fn take_number(rest: &mut &[u8], [low, high]: [i64; 2], gap: u8) -> Option<i64> {
    let (value, length) = tokens::short_number(rest)?;
    *rest = rest[length..].strip_prefix(&[gap])?;
    (low..=high).contains(&value).then_some(value)
}
