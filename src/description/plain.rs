//! Repeated rows of plain numbers, in a form that is quick to write and to read. Most large inputs
//! are such rows, or lists.

use super::expression::{Expression, FieldId, Operator, Values};
use super::model::{FieldKind, Model, RowItem, Statement};

/// No sum of two numbers up to this overflows 64 bits.
const LARGEST: i128 = 1 << 61;

pub struct PlainRow {
    /// The row's first word, if that is a literal, with the gap after it.
    pub start: Vec<u8>,
    pub columns: Vec<PlainColumn>,
}

/// One whole number, with nothing to meet but its bounds.
pub struct PlainColumn {
    pub id: FieldId,
    /// The space or the newline after it.
    pub gap: u8,
    pub bounds: [PlainBound; 2],
}

/// A constant, or a constant plus a field that changes from row to row.
#[derive(PartialEq)]
pub struct PlainBound {
    pub field: Option<FieldId>,
    plus: i64,
}

impl PlainRow {
    /// The alternatives of a repeated row, if all of them are plain.
    pub fn all(
        model: &Model,
        length: FieldId,
        body: &[Statement],
        values: &Values,
    ) -> Option<Vec<Self>> {
        let [Statement::Row(alternatives)] = body else { return None };
        alternatives.iter().map(|items| Self::new(model, length, items, values)).collect()
    }

    fn new(model: &Model, length: FieldId, items: &[RowItem], values: &Values) -> Option<Self> {
        let mut row = Self { start: Vec::new(), columns: Vec::new() };
        for (index, item) in items.iter().enumerate() {
            let gap = if index + 1 < items.len() { b' ' } else { b'\n' };
            match *item {
                RowItem::Literal(ref word) if index == 0 => {
                    row.start = [word.as_bytes(), &[gap]].concat();
                }
                RowItem::Literal(_) => return None,
                RowItem::Field(id) => {
                    let field = &model.fields[id];
                    let is_number = field.kind == FieldKind::Number && field.list.is_none();
                    let is_small = field.places == 0 && field.range.size() <= LARGEST;
                    if !is_number || !is_small || !field.is_plain() {
                        return None;
                    }
                    let bound = |expression| PlainBound::new(expression, length, values);
                    let bounds = [bound(&field.low)?, bound(&field.high)?];
                    row.columns.push(PlainColumn { id, gap, bounds });
                }
            }
        }
        Some(row)
    }
}

impl PlainBound {
    /// The fields after `length` are the position and the row's own.
    fn new(expression: &Expression, length: FieldId, values: &Values) -> Option<Self> {
        let steady = |part: &Expression| {
            part.fields().iter().all(|&id| id <= length).then(|| part.value(values))
        };
        let (field, plus) = match (steady(expression), expression) {
            (Some(constant), _) => (None, constant),
            (None, &Expression::Field(id)) => (Some(id), 0),
            (None, Expression::Binary(operator @ (Operator::Add | Operator::Subtract), sides)) => {
                let Expression::Field(id) = sides[0] else { return None };
                (Some(id), operator.apply(0, steady(&sides[1])?))
            }
            _ => return None,
        };
        (-LARGEST..=LARGEST).contains(&plus).then_some(Self { field, plus: plus as i64 })
    }

    #[inline(always)]
    pub fn value(&self, values: &Values) -> i64 {
        self.field.map_or(0, |id| values.fields[id] as i64) + self.plus
    }
}
