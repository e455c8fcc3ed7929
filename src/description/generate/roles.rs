//! Which fields decide how large an input is. Those follow the size, and the rest are values.

use super::needs::FieldNeeds;
use crate::description::expression::{Expression, FieldId};
use crate::description::model::{FieldKind, Model, Statement};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FieldRole {
    Value,
    Count,
    /// A count of groups that have counts of their own.
    Tests,
    Vertices,
    Edges,
}

/// A bound of later values is taken for a number of things, as of vertices, up to this.
const MOST_THINGS: i128 = 10_000_000;

pub fn roles(model: &Model) -> Vec<FieldRole> {
    let mut roles = vec![FieldRole::Value; model.fields.len()];
    // Later fields come first, so a count passes its role on to the fields in its bounds.
    for (id, field) in model.fields.iter().enumerate().rev() {
        if field.kind == FieldKind::Length {
            roles[id] = FieldRole::Count;
        }
        for bound in field.high.fields() {
            let bound_field = &model.fields[bound];
            let is_things = bound_field.high.fields().is_empty()
                && bound_field.range.high <= MOST_THINGS
                && bound_field.range.low >= 0
                && bound_field.places == 0;
            if bound_field.kind != FieldKind::Position
                && (roles[id] != FieldRole::Value || is_things)
            {
                roles[bound] = FieldRole::Count;
            }
        }
    }
    mark_tests(model, &model.statements, &mut roles);
    for (length, field) in model.fields.iter().enumerate() {
        let Some(graph) = &field.rules.graph else { continue };
        let (edges, vertices) = (model.count(length).fields(), graph.vertices[1].fields());
        for &id in &vertices {
            roles[id] = if edges.contains(&id) { FieldRole::Count } else { FieldRole::Vertices };
        }
        edges
            .iter()
            .filter(|id| !vertices.contains(id))
            .for_each(|&id| roles[id] = FieldRole::Edges);
    }
    roles
}

fn mark_tests(model: &Model, statements: &[Statement], roles: &mut [FieldRole]) {
    for statement in statements {
        let Statement::Repeat(length, body) = statement else { continue };
        let is_inner_count = |(id, role): (FieldId, &FieldRole)| {
            let field = &model.fields[id];
            *role != FieldRole::Value && !field.is_fixed() && field.loops.contains(length)
        };
        if body.len() > 1 && roles.iter().enumerate().any(is_inner_count) {
            model.count(*length).fields().into_iter().for_each(|id| roles[id] = FieldRole::Tests);
        }
        mark_tests(model, body, roles);
    }
}

/// Whether a `where` makes this count share a limit with a later one, as in `H*W <= 1e6`.
pub fn is_sharing(model: &Model, roles: &[FieldRole], id: FieldId, needs: &FieldNeeds) -> bool {
    let shares = |side: &Expression| {
        let fields = side.fields();
        fields.contains(&id)
            && fields.iter().any(|&other| other > id && roles[other] != FieldRole::Value)
    };
    let mut sides =
        needs.searched.iter().filter(|need| need.is_typed).flat_map(|need| &need.condition.sides);
    sides.any(|side| match side {
        Expression::Total(total) => model.totals[*total].terms.iter().any(|(_, term)| shares(term)),
        _ => shares(side),
    })
}
