//! Writes plain rows and lists, with the bytes that the general way would give.

use super::style::Style;
use super::writer::{InputWriter, Written};
use crate::description::plain::PlainRow;
use crate::description::print::print_whole;
use crate::description::random::Random;
use crate::description::validate::graph::Edge;

impl InputWriter<'_> {
    /// Writes the rows of all but the last edge, if nothing in them needs care. Says how many it
    /// wrote. The last goes the general way, which leaves its values for what follows.
    #[inline(never)]
    pub(super) fn plain_edges(&mut self, rows: &[PlainRow], edges: &[Edge]) -> Option<usize> {
        let columns = PlainRow::of_edges(rows)?;
        let ([a, b], weights) = columns.split_first_chunk()?;
        if !weights.iter().all(|column| self.is_free(column.id)) {
            return None;
        }
        let (mut out, mut done) = (std::mem::take(&mut self.out), 0);
        while done + 1 < edges.len() && out.len() <= super::LARGEST_INPUT {
            print_whole(a.bounds[0] + i64::from(edges[done][0]), &mut out);
            out.push(a.gap);
            print_whole(b.bounds[0] + i64::from(edges[done][1]), &mut out);
            out.push(b.gap);
            for column in weights {
                let style = &mut self.lean.styles[column.id];
                let fraction = style.fraction(done, edges.len(), &mut self.random);
                print_whole(style.spread.within(column.bounds, fraction), &mut out);
                out.push(column.gap);
            }
            done += 1;
        }
        self.out = out;
        Some(done)
    }

    /// Writes a row whose fields are all free.
    #[inline(always)]
    pub(super) fn plain_row(&mut self, row: &PlainRow, index: usize, count: usize) -> Written {
        row.start.iter().for_each(|&byte| self.out.push(byte));
        for column in &row.columns {
            let [low, high] = column.bounds.each_ref().map(|bound| bound.value(&self.values));
            if low > high {
                return self.stuck(column.id);
            }
            let style = &mut self.lean.styles[column.id];
            let fraction = style.fraction(index, count, &mut self.random);
            let value = style.spread.within([low, high], fraction);
            self.values.fields[column.id] = value.into();
            print_whole(value, &mut self.out);
            self.out.push(column.gap);
        }
        Ok(())
    }
}

/// Writes a list of free values, with a space after each.
#[inline(never)]
pub fn list(
    mut style: Style,
    bounds: [i64; 2],
    count: usize,
    random: &mut Random,
    out: &mut Vec<u8>,
) {
    for index in 0..count {
        let fraction = style.fraction(index, count, random);
        print_whole(style.spread.within(bounds, fraction), out);
        out.push(b' ');
    }
}
