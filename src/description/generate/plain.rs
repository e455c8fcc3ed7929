//! Writes plain rows, with the bytes that the general way would give.

use super::writer::{InputWriter, Written};
use crate::description::plain::{PlainColumn, PlainRow};
use crate::description::print::print_whole;
use crate::description::validate::graph::Edge;

impl InputWriter<'_> {
    /// Whether any values within their bounds will do, and any edge fits either way round.
    pub(super) fn are_free(&self, rows: &[PlainRow], has_edges: bool) -> bool {
        let is_free = |column: &PlainColumn| self.is_free(column.id);
        rows.iter().all(|row| match &row.columns[..] {
            [a, b, drawn @ ..] if has_edges => {
                let is_steady = a.bounds.iter().all(|bound| bound.field.is_none());
                is_steady && a.bounds == b.bounds && drawn.iter().all(is_free)
            }
            drawn => !has_edges && drawn.iter().all(is_free),
        })
    }

    /// The ends of an edge are the first two columns.
    #[inline(always)]
    pub(super) fn plain_row(
        &mut self,
        row: &PlainRow,
        edge: Option<Edge>,
        index: usize,
        count: usize,
    ) -> Written {
        row.start.iter().for_each(|&byte| self.out.push(byte));
        for (place, column) in row.columns.iter().enumerate() {
            let [low, high] = column.bounds.each_ref().map(|bound| bound.value(&self.values));
            let value = match edge.as_ref().and_then(|ends| ends.get(place)) {
                Some(&end) => low + i64::from(end),
                None if low > high => return self.stuck(column.id),
                None => {
                    let style = &mut self.lean.styles[column.id];
                    let fraction = style.fraction(index, count, &mut self.random);
                    style.spread.within(low, high, fraction)
                }
            };
            self.values.fields[column.id] = value.into();
            print_whole(value, &mut self.out);
            self.out.push(column.gap);
        }
        Ok(())
    }
}
