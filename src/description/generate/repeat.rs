//! Writes repeated rows and groups, and meets the rules across them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::needs::fields_of;
use super::outlook;
use super::style::ValuePattern;
use super::writer::{InputWriter, Stuck, Written};
use crate::description::expression::FieldId;
use crate::description::interval::Interval;
use crate::description::model::Statement;
use crate::description::validate::graph::Edge;
use crate::description::validate::{tokens, word_columns};

/// How often a row is drawn again before the whole input is.
const RETRIES: usize = 40;
/// What drawing a row again costs, in steps of estimating.
const RETRY_EFFORT: u64 = 10;
const MOST_RESERVED: usize = 1 << 20;

impl<'a> InputWriter<'a> {
    pub(super) fn repeat(&mut self, length: FieldId, body: &'a [Statement]) -> Written {
        let model = self.model;
        let (count, rules) = (self.length(length)?, &model.fields[length].rules);
        let ids: Vec<FieldId> = match body {
            [Statement::Row(rows)] if rows.len() == 1 => fields_of(&rows[0]).collect(),
            _ => Vec::new(),
        };
        let sided = rules.graph.as_ref().filter(|graph| graph.has_sides(model));
        let edges = rules
            .graph
            .as_ref()
            .filter(|_| sided.is_none())
            .map(|graph| self.edges(graph, length, count))
            .transpose()?;
        // Rows of one number are a list that stands upright.
        let column = match ids[..] {
            [id] if rules.distinct && self.is_steady(id, length) => {
                Some(self.distinct(id, length, count)?)
            }
            _ => None,
        };
        if let Some(&first) = ids.first().filter(|_| rules.sorted) {
            self.lean.styles[first].pattern = ValuePattern::Rising;
        }
        let is_watched = (rules.distinct || sided.is_some()) && edges.is_none() && column.is_none();
        let (start, mut seen) = (self.out.len(), FxHashSet::default());
        seen.reserve(if is_watched { count.min(MOST_RESERVED) } else { 0 });
        let mut spare_retries = 4 * count;
        self.begin_once(length);
        // The last row goes the long way, which leaves its values for what follows.
        let quick = match is_watched || column.is_some() {
            true => 0,
            false => self.plain_rows(length, body, edges.as_deref(), count),
        };
        for index in quick..count {
            model.turn(length, index, &mut self.values);
            if let Some((graph, edges)) = rules.graph.as_ref().zip(edges.as_ref()) {
                self.preset_edge(graph, edges[index]);
            } else if let Some(column) = &column {
                self.preset[ids[0]] = Some(column[index]);
            }
            let mut retries = 0;
            while let Err(stuck) = self.attempt(|writer| {
                let row = writer.out.len();
                writer.statements(body, Some(length))?;
                let is_new = match sided
                    .map(|graph| (graph, graph.ends.map(|end| writer.values.fields[end])))
                {
                    Some((graph, [a, b])) => {
                        a != b && seen.insert(FxBuildHasher.hash_one(graph.key(a, b)))
                    }
                    None => !is_watched || seen.insert(FxBuildHasher.hash_one(&writer.out[row..])),
                };
                if is_new { Ok(()) } else { writer.stuck(length) }
            }) {
                retries += 1;
                outlook::spend(RETRY_EFFORT);
                spare_retries = spare_retries.saturating_sub(usize::from(retries > RETRIES));
                let is_hopeless = retries > RETRIES
                    && (!is_watched || spare_retries == 0 || outlook::effort() > self.last_effort);
                if is_hopeless
                    || !matches!(body, [Statement::Row(_)])
                    || matches!(stuck, Stuck::TooLarge(_))
                {
                    return Err(stuck);
                }
                self.is_retrying = true;
            }
            self.is_retrying = false;
            if self.out.len() > super::LARGEST_INPUT {
                return Err(Stuck::TooLarge(model.fields[length].at));
            }
        }
        ids.iter().for_each(|&id| self.preset[id] = None);
        self.end_once(length)?;
        if rules.sorted && column.is_none() {
            let (text, columns) = (self.out.split_off(start), word_columns(model, body));
            let mut rows: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
            rows.sort_by(|a, b| tokens::compare_rows(a, b, &columns));
            rows.into_iter().for_each(|row| self.out.extend_from_slice(row));
        }
        Ok(())
    }

    /// Writes all rows but the last, if nothing in them needs care. Says how many it wrote.
    fn plain_rows(
        &mut self,
        length: FieldId,
        body: &[Statement],
        edges: Option<&[Edge]>,
        count: usize,
    ) -> usize {
        let model = self.model;
        let Some(columns) = model.plain_columns(length, body, &self.values) else { return 0 };
        let (ends, drawn) = columns.split_at(if edges.is_some() { 2 } else { 0 });
        let is_free =
            |&(id, bounds): &(FieldId, Interval)| self.is_free(id) && bounds.low <= bounds.high;
        if self.is_retrying
            || !drawn.iter().all(is_free)
            || ends.windows(2).any(|two| two[0].1 != two[1].1)
        {
            return 0;
        }
        for index in 0..count.saturating_sub(1) {
            for (&(id, bounds), end) in ends.iter().zip(edges.map_or([0; 2], |all| all[index])) {
                model.fields[id].print(bounds.low + i128::from(end), &mut self.out);
                self.out.push(b' ');
            }
            for &(id, bounds) in drawn {
                let style = &mut self.lean.styles[id];
                let fraction = style.fraction(index, count, &mut self.random);
                let value = style.spread.at(style.spread.window(bounds, 1), fraction);
                model.fields[id].print(bounds.nearest(value), &mut self.out);
                self.out.push(b' ');
            }
            self.out.pop();
            self.out.push(b'\n');
            if self.out.len() > super::LARGEST_INPUT {
                return index + 1;
            }
        }
        count.saturating_sub(1)
    }

    /// Whether a field is one number, with the same range in each turn and nothing else to meet.
    fn is_steady(&self, id: FieldId, length: FieldId) -> bool {
        let field = &self.model.fields[id];
        let moves = field.low.mentions(length + 1) || field.high.mentions(length + 1);
        field.list.is_none() && field.letters().is_none() && field.is_plain() && !moves
    }
}
