//! Estimates how large an input can be, without making one.

use super::InputSource;
use super::outlook::Outlook;
use super::roles::FieldRole;
use crate::description::expression::{FieldId, Values};
use crate::description::model::{Model, RowItem, Statement};

/// The place of a repetition that would pass `limit` bytes, if there is one.
pub fn too_large(model: &Model, source: &InputSource, limit: usize) -> Option<usize> {
    [true, false].into_iter().find_map(|has_many_tests| {
        let (values, limit) = (model.start(), limit as i128);
        Measurer { model, source, values, has_many_tests, limit }
            .statements(&model.statements)
            .err()
    })
}

/// Goes through one turn of each repetition, with every value at the greatest that all can have.
struct Measurer<'a> {
    model: &'a Model,
    source: &'a InputSource,
    values: Values,
    has_many_tests: bool,
    limit: i128,
}

impl Measurer<'_> {
    fn statements(&mut self, statements: &[Statement]) -> Result<i128, usize> {
        let mut bytes = 0;
        for statement in statements {
            bytes += match statement {
                Statement::Row(rows) => {
                    rows.iter().try_fold(0, |most, row| Ok::<_, usize>(self.row(row)?.max(most)))?
                }
                Statement::Repeat(length, body) => {
                    self.repeat(*length, |this| this.statements(body))?
                }
                Statement::Check(_) => 0,
            };
        }
        Ok(bytes)
    }

    fn row(&mut self, items: &[RowItem]) -> Result<i128, usize> {
        let mut bytes = 0;
        for item in items {
            bytes += match *item {
                RowItem::Literal(ref literal) => literal.len() as i128 + 1,
                RowItem::Field(id) => match self.model.fields[id].list {
                    Some(length) => self.repeat(length, |this| Ok(this.width(id)))?,
                    None => self.width(id),
                },
            };
        }
        Ok(bytes)
    }

    fn repeat(
        &mut self,
        length: FieldId,
        turn: impl FnOnce(&mut Self) -> Result<i128, usize>,
    ) -> Result<i128, usize> {
        let count = self.greatest(length).max(0);
        self.model.turn(length, 0, &mut self.values);
        let bytes = if count == 0 { 0 } else { count.saturating_mul(turn(self)?.max(1)) };
        if bytes > self.limit { Err(self.model.fields[length].at) } else { Ok(bytes) }
    }

    fn width(&mut self, id: FieldId) -> i128 {
        let (field, greatest) = (&self.model.fields[id], self.greatest(id));
        match field.letters() {
            Some(_) => 1,
            None => {
                field.show(greatest).len().max(field.show(field.low.value(&self.values)).len())
                    as i128
                    + 1
            }
        }
    }

    fn greatest(&mut self, id: FieldId) -> i128 {
        let (needs, bounds) = (&self.source.needs[id], self.model.fields[id].bounds(&self.values));
        let outlook = Outlook::at(self.model, &self.values, id).fair();
        let allowed = outlook.narrow(needs, bounds);
        let is_least = self.source.roles[id] == FieldRole::Tests && !self.has_many_tests;
        let wanted = if is_least { allowed.low } else { allowed.high };
        self.values.fields[id] =
            bounds.nearest(outlook.nearest(needs, allowed, wanted).unwrap_or(wanted));
        self.values.fields[id]
    }
}
