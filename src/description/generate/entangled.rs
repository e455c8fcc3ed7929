//! The writer meets each rule by construction, but does not foresee every way in which two meet,
//! nor that an input may read otherwise than it was meant. Such inputs are validated once made.

use std::collections::BTreeSet;

use super::needs::fields_of;
use crate::description::expression::FieldId;
use crate::description::model::{Field, Model, RowItem, Statement};

pub fn is_entangled(model: &Model, statements: &[Statement]) -> bool {
    statements.iter().any(|statement| match statement {
        Statement::Check(_) => false,
        Statement::Repeat(length, body) => repetition(model, *length) || is_entangled(model, body),
        Statement::Row(rows) => {
            is_ambiguous(rows) || rows.iter().any(|row| has_odd_list(model, row))
        }
    })
}

fn repetition(model: &Model, length: FieldId) -> bool {
    let (field, rules) = (&model.fields[length], &model.fields[length].rules);
    let inside: Vec<&Field> = model.fields.iter().filter(|f| f.loops.contains(&length)).collect();
    let minds_order = |f: &&Field| {
        !f.checks.is_empty()
            || !f.terms.is_empty()
            || f.alternative.is_some()
            || f.low.mentions(length + 1)
            || f.high.mentions(length + 1)
    };
    let alphabets: Vec<&[u8]> = inside.iter().filter_map(|field| field.letters()).collect();
    let has_filler = matches!(alphabets[..], [only] if only.len() > rules.once.len());
    let has_checks = inside.iter().any(|field| !field.checks.is_empty() || !field.terms.is_empty());
    let may_be_turned = rules.graph.as_ref().filter(|graph| graph.dag).is_some_and(|graph| {
        let [a, b] = graph.ends.map(|end| &model.fields[end]);
        a.low != b.low || a.high != b.high || has_checks
    });
    !field.is_fixed()
        || may_be_turned
        || (rules.sorted && inside.iter().any(minds_order))
        || (!rules.once.is_empty() && (rules.sorted || has_checks || !has_filler))
}

/// Whether the alternatives do not each begin with a literal of their own.
fn is_ambiguous(rows: &[Vec<RowItem>]) -> bool {
    let openings = rows.iter().filter_map(|row| match &row[0] {
        RowItem::Literal(text) if !text.contains(' ') => Some(text),
        _ => None,
    });
    rows.len() > 1 && openings.collect::<BTreeSet<_>>().len() < rows.len()
}

fn has_odd_list(model: &Model, row: &[RowItem]) -> bool {
    fields_of(row).any(|id| {
        let field = &model.fields[id];
        let Some(length) = field.list else { return false };
        let is_last = matches!(row.last(), Some(&RowItem::Field(last)) if last == id);
        let mut formulas = field
            .checks
            .iter()
            .flat_map(|check| &check.sides)
            .chain(field.terms.iter().map(|t| &t.1));
        (!model.fields[length].is_fixed() && !is_last)
            || !model.fields[length].rules.once.is_empty()
            || (model.fields[length].rules.distinct
                && formulas.any(|side| side.mentions(length + 1)))
    })
}
