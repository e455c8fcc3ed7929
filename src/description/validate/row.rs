//! Reads one line of an input.

use super::{Checked, InputReader, tokens};
use crate::description::document::TokenKind;
use crate::description::expression::FieldId;
use crate::description::interval::Interval;
use crate::description::model::RowItem;

/// In a table of letter indexes, a byte that is not allowed.
pub const FOREIGN: u8 = u8::MAX;

#[inline]
fn begins_with(text: &[u8], literal: &str) -> bool {
    text.iter().take(literal.len()).copied().eq(literal.bytes())
        && matches!(text.get(literal.len()), None | Some(b' ' | b'\n' | b'\r'))
}

impl<'a> InputReader<'a> {
    pub(super) fn any_row(&mut self, alternatives: &'a [Vec<RowItem>]) -> Checked {
        if let [only] = alternatives {
            return self.row(only);
        }
        let rest = self.rest();
        let mut fitting = alternatives.iter().filter(|row| match &row[0] {
            RowItem::Literal(literal) => begins_with(rest, literal),
            RowItem::Field(_) => true,
        });
        let Some(mut row) = fitting.next() else {
            let literal = |row: &'a Vec<RowItem>| match &row[0] {
                RowItem::Literal(literal) => Some(literal.as_str()),
                RowItem::Field(_) => None,
            };
            let literals: Vec<&str> = alternatives.iter().filter_map(literal).collect();
            return self.expected(&literals.join(" or "), None);
        };
        let mut refusals = Vec::new();
        for next in fitting {
            let Err(refusal) = self.attempt(|reader| reader.row(row)) else { return Ok(()) };
            refusals.push(refusal);
            row = next;
        }
        self.row(row).map_err(|last| {
            refusals.into_iter().rfold(last, |a, b| if b.reach >= a.reach { b } else { a })
        })
    }

    fn row(&mut self, items: &'a [RowItem]) -> Checked {
        for (index, item) in items.iter().enumerate() {
            match item {
                RowItem::Literal(literal) => {
                    self.space(None)?;
                    if !begins_with(self.rest(), literal) {
                        return self.expected(literal, None);
                    }
                    self.record(TokenKind::Literal(literal.len() as u16), self.at as i128);
                    self.at += literal.len();
                }
                &RowItem::Field(id) => match self.model.fields[id].list {
                    Some(length) => self.list(id, length, items.len() - index - 1)?,
                    None => {
                        self.space(Some(id))?;
                        let bounds = self.model.fields[id].bounds(&self.values);
                        let value = self.value(id)?;
                        self.accept(id, value, bounds)?;
                        self.record(TokenKind::Value(id as u16), value);
                    }
                },
            }
        }
        match self.rest() {
            [b'\n', ..] => {}
            [] if self.is_inside_line => {
                return self.refuse("the last line must end with a newline");
            }
            [b' ', b'!'..=b'~', ..] => {
                self.at += 1;
                return self.expected("the end of the line", None);
            }
            _ => return self.expected("the end of the line", None),
        }
        (self.at, self.line, self.is_inside_line) = (self.at + 1, self.line + 1, false);
        self.record(TokenKind::LineEnd, 0);
        Ok(())
    }

    #[inline]
    pub(super) fn space(&mut self, before: Option<FieldId>) -> Checked {
        if std::mem::replace(&mut self.is_inside_line, true) {
            if self.input.get(self.at) != Some(&b' ') {
                return self.expected("a space and another value", before);
            }
            self.at += 1;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn value(&mut self, id: FieldId) -> Checked<i128> {
        let field = &self.model.fields[id];
        if field.letters().is_some() {
            return self.letter(id);
        }
        let Some((value, length)) = tokens::number(self.rest(), field.places) else {
            return self.not_a_number(id);
        };
        self.at += length;
        Ok(value)
    }

    #[cold]
    fn not_a_number(&self, id: FieldId) -> Checked<i128> {
        let field = &self.model.fields[id];
        let bounds = field.bounds(&self.values);
        let range = format!("{}..{}", field.show(bounds.low), field.show(bounds.high));
        match field.places {
            0 => self.expected(&format!("a plain integer in {range}"), Some(id)),
            places => {
                self.expected(&format!("a decimal with {places} places in {range}"), Some(id))
            }
        }
    }

    fn letter_indexes(&mut self, id: FieldId) -> &[u8] {
        let indexes = &mut self.letter_indexes[id];
        if indexes.is_empty() {
            indexes.resize(256, FOREIGN);
            let letters = self.model.fields[id].letters().unwrap_or_default();
            letters
                .iter()
                .zip(0..)
                .for_each(|(&letter, index)| indexes[usize::from(letter)] = index);
        }
        indexes
    }

    fn letter(&mut self, id: FieldId) -> Checked<i128> {
        let byte = self.rest().first().copied().unwrap_or(b'\n');
        let index = self.letter_indexes(id)[usize::from(byte)];
        if index == FOREIGN {
            let found = tokens::found(&self.rest()[..self.rest().len().min(1)]);
            let letters = &self.model.fields[id].typed[0];
            return self
                .blame(Some(id), format!("expected one of \"{letters}\", but found {found}"));
        }
        if self.once.contains(&byte) {
            if self.once_seen >> byte & 1 == 1 {
                let letter = char::from(byte);
                return self
                    .blame(Some(id), format!("this is a second `{letter}`, which must come once"));
            }
            self.once_seen |= 1 << byte;
        }
        self.at += 1;
        Ok(index.into())
    }

    #[inline(always)]
    pub(super) fn accept(&mut self, id: FieldId, value: i128, bounds: Interval) -> Checked {
        if !bounds.contains(value) {
            return self.out_of_range(id, value, bounds);
        }
        if value == bounds.low || value == bounds.high {
            self.observed.reached[id][0] |= value == bounds.low;
            self.observed.reached[id][1] |= value == bounds.high;
        }
        let result = self.model.set(id, value, &mut self.values);
        result.or_else(|check| self.blame(Some(id), self.broken(check)))
    }

    #[cold]
    fn out_of_range(&self, id: FieldId, value: i128, bounds: Interval) -> Checked {
        let [value, low, high] =
            [value, bounds.low, bounds.high].map(|n| self.model.fields[id].show(n));
        self.blame(Some(id), format!("{value} is not in {low}..{high}"))
    }
}
