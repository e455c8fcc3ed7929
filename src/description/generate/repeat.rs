//! Writes repeated rows and groups, and meets the rules across them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::needs::fields_of;
use super::outlook;
use super::style::ValuePattern;
use super::writer::{InputWriter, Stuck, Written};
use crate::description::expression::FieldId;
use crate::description::model::Statement;
use crate::description::plain::PlainRow;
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
        let plain = PlainRow::all(model, length, body, &self.values);
        let quick = plain.as_ref().zip(edges.as_ref());
        let quick = quick.and_then(|(rows, edges)| self.plain_edges(rows, edges)).unwrap_or(0);
        let is_free = |row: &PlainRow| row.columns.iter().all(|column| self.is_free(column.id));
        let plain =
            plain.filter(|rows| edges.is_none() && column.is_none() && rows.iter().all(is_free));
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
                match (plain.as_deref().filter(|_| !writer.is_retrying), body) {
                    (Some([only]), _) => writer.plain_row(only, index, count)?,
                    (Some(plain), [Statement::Row(rows)]) => {
                        writer.any_row(rows, Some(length), |writer, choice| {
                            writer.plain_row(&plain[choice], index, count)
                        })?;
                    }
                    _ => writer.statements(body, Some(length))?,
                }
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

    /// Whether a field is one number, with the same range in each turn and nothing else to meet.
    fn is_steady(&self, id: FieldId, length: FieldId) -> bool {
        let field = &self.model.fields[id];
        let moves = field.low.mentions(length + 1) || field.high.mentions(length + 1);
        field.list.is_none() && field.letters().is_none() && field.is_plain() && !moves
    }
}
