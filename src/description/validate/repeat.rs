//! Reads repeated rows and groups, and checks the rules across them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Checked, InputReader, graph, tokens};
use crate::description::expression::FieldId;
use crate::description::model::{Model, RowItem, Statement};
use crate::description::plain::PlainRow;

/// Which columns of repeated rows are compared as text.
pub fn word_columns(model: &Model, body: &[Statement]) -> Vec<bool> {
    let [Statement::Row(rows)] = body else { return Vec::new() };
    let is_word = |item: &RowItem| match item {
        RowItem::Field(id) => model.fields[*id].letters().is_some(),
        RowItem::Literal(text) => text.parse::<i128>().is_err(),
    };
    rows[0].iter().map(is_word).collect()
}

impl<'a> InputReader<'a> {
    /// With no printed count, this takes the turns that fit, but leaves the last `kept` lines.
    pub(super) fn repeat(
        &mut self,
        length: FieldId,
        body: &'a [Statement],
        kept: usize,
    ) -> Checked {
        let model = self.model;
        let (rules, bounds) =
            (&model.fields[length].rules, model.fields[length].bounds(&self.values));
        let end = memchr::memrchr_iter(b'\n', self.input).nth(kept).map_or(0, |at| at + 1);
        let end = if kept == 0 { self.input.len() } else { end };
        let [least, greatest] = match &rules.graph {
            Some(graph) => graph.vertices.each_ref().map(|bound| bound.value(&self.values)),
            None => [0, 0],
        };
        let columns = if rules.sorted { word_columns(model, body) } else { Vec::new() };
        let (first, first_line, run) = (self.at, self.line, self.record_run(length));
        let (mut seen, mut previous, mut edges) = (FxHashSet::default(), None, Vec::new());
        let expected = bounds.low.clamp(0, self.rest().len() as i128 / 2) as usize;
        seen.reserve(if rules.distinct && !rules.sorted { expected } else { 0 });
        edges.reserve(if rules.graph.is_some() { expected } else { 0 });
        self.begin_once(length);
        let plain = PlainRow::all(model, length, body, &self.values);
        let (plain, mut turns) = (plain.filter(|_| self.observed.document.is_none()), 0);
        let has_only_edges = rules.graph.is_some() && !rules.distinct && !rules.sorted;
        let steady = plain.as_deref().filter(|_| has_only_edges).and_then(PlainRow::of_edges);
        while (turns as i128) < bounds.high {
            if let Some(columns) = &steady {
                // The last row goes the general way, which leaves its values for what follows.
                turns += self.skim_edges(columns, expected.saturating_sub(turns + 1), &mut edges);
            }
            let start = self.at;
            model.turn(length, turns, &mut self.values);
            if (turns as i128) < bounds.low {
                if plain.as_ref().and_then(|rows| self.skim_row(rows)).is_none() {
                    self.statements(body, false)?;
                }
            } else if start >= end {
                break;
            } else if let Err(why) = self.attempt(|reader| reader.statements(body, false)) {
                self.abandoned = Some(why);
                break;
            }
            let row = &self.input[start..self.at];
            // Hashes take less memory than rows, so one that is met again is confirmed in the text.
            let is_repeat = || {
                !seen.insert(FxBuildHasher.hash_one(row))
                    && self.input[first..start]
                        .split_inclusive(|&byte| byte == b'\n')
                        .any(|other| other == row)
            };
            let order = previous.map(|previous| tokens::compare_rows(previous, row, &columns));
            if order.is_some_and(|order| order.is_gt()) {
                let rule = if rules.distinct { "increasing" } else { "sorted" };
                let cause = format!("this row is less than the last, but the rows must be {rule}");
                return self.refuse_line(self.line - 1, cause);
            } else if rules.distinct && order.map_or_else(is_repeat, |order| order.is_eq()) {
                let cause = "this row repeats an earlier one, but the rows must be distinct";
                return self.refuse_line(self.line - 1, cause.to_owned());
            }
            previous = rules.sorted.then_some(row);
            if let Some(graph) = &rules.graph {
                let ends = graph.ends.map(|end| self.values.fields[end]);
                if !ends.iter().all(|end| (least..=greatest).contains(end)) {
                    let cause = format!("an edge must join vertices in {least}..{greatest}");
                    return self.refuse_line(self.line - 1, cause);
                }
                edges.push(ends.map(|end| (end - least) as u32));
            }
            self.record_turn(run);
            turns += 1;
        }
        self.accept(length, turns as i128, bounds)?;
        self.end_once(length, self.line - 1)?;
        let Some(graph) = &rules.graph else { return Ok(()) };
        graph::check(graph, &edges, least, (greatest - least + 1).max(0) as usize).or_else(
            |(edge, cause)| {
                self.refuse_line(edge.map_or(self.line - 1, |edge| first_line + edge), cause)
            },
        )
    }
}
