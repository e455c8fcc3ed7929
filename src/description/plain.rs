//! Repeated rows of plain numbers, in a form that is quick to write and to read. Most large inputs
//! are such rows, or lists.

use super::expression::{Expression, FieldId, Operator, Values};
use super::model::{LARGEST_SHORT, Model, RowItem, Statement};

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
pub struct PlainBound {
    field: Option<FieldId>,
    plus: i64,
}

/// A column whose bounds are the same in every row, and leave room for a value.
pub struct SteadyColumn {
    pub id: FieldId,
    pub gap: u8,
    pub bounds: [i64; 2],
}

impl PlainRow {
    /// The columns of a graph's rows, if all are steady and both ends have the same bounds.
    pub fn of_edges(alternatives: &[Self]) -> Option<Vec<SteadyColumn>> {
        let [Self { start, columns }] = alternatives else { return None };
        let steady = |&PlainColumn { id, gap, bounds: [ref low, ref high] }| {
            let is_steady = low.field.is_none() && high.field.is_none() && low.plus <= high.plus;
            is_steady.then_some(SteadyColumn { id, gap, bounds: [low.plus, high.plus] })
        };
        let all: Vec<_> = columns.iter().map(steady).collect::<Option<_>>()?;
        let [a, b] = all.first_chunk()?;
        (start.is_empty() && a.bounds == b.bounds).then_some(all)
    }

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
                    if !field.is_short() || !field.is_plain() || field.list.is_some() {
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
        (-LARGEST_SHORT..=LARGEST_SHORT)
            .contains(&plus)
            .then_some(Self { field, plus: plus as i64 })
    }

    #[inline(always)]
    pub fn value(&self, values: &Values) -> i64 {
        self.field.map_or(0, |id| values.fields[id] as i64) + self.plus
    }
}
