//! Writes one input from start to end. Where it gets stuck, the caller begins again.

use std::ops::Range;

use super::InputSource;
use super::lean::Lean;
use super::needs::fields_of;
use super::shapes::Slant;
use crate::description::expression::{FieldId, Values};
use crate::description::model::{Model, RowItem, Statement};
use crate::description::random::{Random, share};

#[derive(Debug, Clone, Copy)]
pub enum Stuck {
    /// Nothing fitted at this place in the description.
    At(usize),
    TooLarge(usize),
}

pub type Written<T = ()> = Result<T, Stuck>;

pub struct InputWriter<'a> {
    pub source: &'a InputSource,
    pub model: &'a Model,
    pub lean: Lean,
    pub random: Random,
    pub size: u32,
    /// Whether the size is the greatest, so that only the description limits the counts.
    pub is_full: bool,
    pub last_effort: u64,
    pub values: Values,
    pub out: Vec<u8>,
    /// Whether a row is being drawn again, and so with no lean.
    pub is_retrying: bool,
    /// Values that were made ahead for the row at hand, as the ends of an edge are.
    pub preset: Vec<Option<i128>>,
    /// The letters that are left out of the words at hand, to be put in once afterwards.
    pub once: &'a [u8],
    /// Where in `out` they could go.
    pub words: Vec<Range<usize>>,
    /// Where in `out` the last word is.
    pub last_word: Range<usize>,
    pub letter_tables: Vec<Vec<u8>>,
}

impl<'a> InputWriter<'a> {
    pub fn statements(&mut self, statements: &'a [Statement], around: Option<FieldId>) -> Written {
        for statement in statements {
            match statement {
                Statement::Row(rows) if rows.len() == 1 => self.row(&rows[0])?,
                Statement::Row(rows) => {
                    self.any_row(rows, around, |writer, choice| writer.row(&rows[choice]))?;
                }
                Statement::Repeat(length, body) => self.repeat(*length, body)?,
                Statement::Check(check) if check.holds(&self.values) => {}
                Statement::Check(check) => return Err(Stuck::At(check.at)),
            }
        }
        Ok(())
    }

    /// Chooses among the alternatives. `write` writes the one with the index that it is given.
    #[inline]
    pub(super) fn any_row(
        &mut self,
        rows: &[Vec<RowItem>],
        around: Option<FieldId>,
        write: impl Fn(&mut Self, usize) -> Written,
    ) -> Written {
        let (index, count) = self.place(around);
        let fraction = match self.is_retrying {
            true => self.random.word(),
            false => self.lean.alternatives.fraction(index, count, &mut self.random),
        };
        let mut choice = share(rows.len() as u128, fraction) as usize;
        if let Some(Slant::Bound(aimed, _)) = self.lean.slant.filter(|_| index == 0) {
            let has_it = |row: &Vec<RowItem>| {
                fields_of(row).any(|id| id == aimed || self.model.fields[id].list == Some(aimed))
            };
            choice = rows.iter().position(has_it).unwrap_or(choice);
        }
        for _ in 1..rows.len() {
            if self.attempt(|writer| write(writer, choice)).is_ok() {
                return Ok(());
            }
            choice = (choice + 1) % rows.len();
        }
        write(self, choice)
    }

    /// Writes on, or where that gets stuck leaves everything as it was.
    #[inline]
    pub(super) fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written {
        let before = (self.out.len(), self.words.len(), self.once, self.values.totals.clone());
        write(self).inspect_err(|_| {
            self.out.truncate(before.0);
            self.words.truncate(before.1);
            (self.once, self.values.totals) = (before.2, before.3);
        })
    }

    #[inline]
    fn row(&mut self, items: &'a [RowItem]) -> Written {
        let start = self.out.len();
        for item in items {
            let before = self.out.len();
            match item {
                RowItem::Literal(literal) => self.out.extend(literal.bytes()),
                &RowItem::Field(id) => match self.model.fields[id].list {
                    Some(length) => self.list(id, length)?,
                    None => self.single(id)?,
                },
            }
            if self.out.len() > before {
                self.out.push(b' ');
            }
        }
        if self.out.len() > start {
            self.out.pop();
        }
        self.out.push(b'\n');
        Ok(())
    }

    #[inline]
    fn single(&mut self, id: FieldId) -> Written {
        let field = &self.model.fields[id];
        let value = match self.preset[id] {
            Some(value) if field.bounds(&self.values).contains(value) => self.take(id, value)?,
            Some(_) => return self.stuck(id),
            None if field.letters().is_some() && !self.once.is_empty() => {
                self.fill_word(id, 1);
                return Ok(());
            }
            None => self.choose(id)?,
        };
        field.print(value, &mut self.out);
        Ok(())
    }

    pub(super) fn length(&mut self, length: FieldId) -> Written<usize> {
        let mut bounds = self.model.fields[length].bounds(&self.values);
        bounds.low = bounds.low.max(0);
        let count = self.choose_within(length, bounds, bounds)?;
        match count.saturating_add(self.out.len() as i128) > super::LARGEST_INPUT as i128 {
            true => Err(Stuck::TooLarge(self.model.fields[length].at)),
            false => Ok(count as usize),
        }
    }
}
