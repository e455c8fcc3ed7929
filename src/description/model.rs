//! A description with every name looked up. The validator, generator and shrinker all walk this.

use std::collections::BTreeSet;

use super::expression::{Condition, Expression, FieldId, Operator, Values};
use super::interval::Interval;

pub const LARGEST_SHORT: i128 = 1 << 61;

#[derive(Debug, Default)]
pub struct Model {
    pub statements: Vec<Statement>,
    /// In the order of the text, so a field depends only on those with a lower id.
    pub fields: Vec<Field>,
    pub totals: Vec<Aggregate>,
}

#[derive(Debug)]
pub enum Statement {
    /// One line of input, as any of these alternatives.
    Row(Vec<Vec<RowItem>>),
    /// The field is the `Length`.
    Repeat(FieldId, Vec<Statement>),
    /// A condition on totals. Other conditions belong to a field.
    Check(Condition),
}

#[derive(Debug)]
pub enum RowItem {
    Literal(String),
    Field(FieldId),
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub at: usize,
    pub kind: FieldKind,
    pub low: Expression,
    pub high: Expression,
    /// The bounds as they were typed.
    pub typed: [String; 2],
    pub places: u32,
    /// Every value that the field can have in any input.
    pub range: Interval,
    /// The lengths of the repetitions around the field, outermost first. A list's own is last.
    pub loops: Vec<FieldId>,
    /// The length, if this is a list or a word.
    pub list: Option<FieldId>,
    /// The first field of the row, if that row is one of several alternatives.
    pub alternative: Option<FieldId>,
    /// The conditions that must hold for each value.
    pub checks: Vec<Condition>,
    /// What each value adds to which total.
    pub terms: Vec<(usize, Expression)>,
    /// For a length, the rules over what it counts.
    pub rules: Rules,
}

#[derive(Debug, PartialEq)]
pub enum FieldKind {
    Number,
    /// The value is an index into these characters.
    Letter(Vec<u8>),
    /// How long a list is, or how often something repeats. It is not printed.
    Length,
    /// The place in a repetition, from 1. Its id follows that of the length.
    Position,
}

#[derive(Debug, Default, Clone)]
pub struct Rules {
    pub distinct: bool,
    pub sorted: bool,
    pub once: Vec<u8>,
    pub graph: Option<GraphRules>,
}

#[derive(Debug, Clone)]
pub struct GraphRules {
    pub tree: bool,
    pub dag: bool,
    pub simple: bool,
    pub connected: bool,
    /// Whether `simple` lets an edge come once in each direction.
    pub directed: bool,
    pub ends: [FieldId; 2],
    /// The least and the greatest vertex.
    pub vertices: [Expression; 2],
}

impl GraphRules {
    /// What two edges of a simple graph may not share.
    pub fn key<T: Ord + Copy>(&self, a: T, b: T) -> (T, T) {
        if self.directed { (a, b) } else { (a.min(b), a.max(b)) }
    }

    pub fn allows_both_directions(&self) -> bool {
        self.directed && !self.dag && !self.tree
    }

    /// Whether this is a simple graph whose ends have ranges of their own, as a bipartite one has.
    pub fn has_sides(&self, model: &Model) -> bool {
        let [a, b] = self.ends.map(|end| &model.fields[end]);
        let is_free = !b.low.mentions(self.ends[0]) && !b.high.mentions(self.ends[0]);
        let is_only_simple = self.simple && !self.tree && !self.dag && !self.connected;
        is_only_simple && is_free && (a.low != b.low || a.high != b.high)
    }
}

/// A `sum`, or the `min` or `max` of many values.
#[derive(Debug)]
pub struct Aggregate {
    pub operator: Operator,
    /// The repetitions around the total. Each turn of the innermost starts it afresh.
    pub loops: Vec<FieldId>,
    pub terms: Vec<(FieldId, Expression)>,
    pub range: Interval,
}

impl Aggregate {
    pub fn start(&self) -> i128 {
        match self.operator {
            Operator::Min => i128::MAX,
            Operator::Max => i128::MIN,
            _ => 0,
        }
    }
}

impl Field {
    #[inline]
    pub fn bounds(&self, values: &Values) -> Interval {
        Interval { low: self.low.value(values), high: self.high.value(values) }
    }

    pub fn is_fixed(&self) -> bool {
        self.low == self.high
    }

    pub fn letters(&self) -> Option<&[u8]> {
        if let FieldKind::Letter(letters) = &self.kind { Some(letters) } else { None }
    }

    /// Whether a list's values have the same bounds, and nothing else to meet or to add to.
    pub fn is_plain(&self) -> bool {
        self.checks.is_empty() && self.terms.is_empty() && !self.moves()
    }

    /// Whether the values are whole numbers, of which any two add up within 64 bits.
    pub fn is_short(&self) -> bool {
        self.kind == FieldKind::Number && self.places == 0 && self.range.size() <= LARGEST_SHORT
    }

    /// Whether a list's bounds change with the position.
    pub fn moves(&self) -> bool {
        let uses = |length| self.low.mentions(length + 1) || self.high.mentions(length + 1);
        self.list.is_some_and(uses)
    }
}

impl Model {
    pub fn start(&self) -> Values {
        let totals = self.totals.iter().map(Aggregate::start).collect();
        Values { fields: vec![0; self.fields.len()], totals }
    }

    /// Begins the turn of a repetition that has this index, from 0.
    #[inline]
    pub fn turn(&self, length: FieldId, index: usize, values: &mut Values) {
        values.fields[length + 1] = index as i128 + 1;
        for (total, value) in self.totals.iter().zip(&mut values.totals) {
            if total.loops.last() == Some(&length) {
                *value = total.start();
            }
        }
    }

    /// Takes a field's next value. The error is a condition that it breaks.
    #[inline]
    pub fn set(&self, id: FieldId, value: i128, values: &mut Values) -> Result<(), &Condition> {
        values.fields[id] = value;
        let field = &self.fields[id];
        if let Some(broken) = field.checks.iter().find(|check| !check.holds(values)) {
            return Err(broken);
        }
        for (total, term) in &field.terms {
            let operator = self.totals[*total].operator;
            values.totals[*total] = operator.apply(values.totals[*total], term.value(values));
        }
        Ok(())
    }

    /// The conditions on totals.
    pub fn checks(&self) -> Vec<&Condition> {
        fn within(statements: &[Statement]) -> Vec<&Condition> {
            let each = statements.iter().flat_map(|statement| match statement {
                Statement::Row(_) => Vec::new(),
                Statement::Repeat(_, body) => within(body),
                Statement::Check(check) => vec![check],
            });
            each.collect()
        }
        within(&self.statements)
    }

    /// Whether a field's bounds follow from printed values and lengths alone.
    pub fn has_plain_bounds(&self, id: FieldId) -> bool {
        let field = &self.fields[id];
        [&field.low, &field.high].into_iter().flat_map(Expression::leaves).all(|leaf| match leaf {
            Expression::Field(id) => self.fields[*id].kind != FieldKind::Position,
            leaf => !matches!(leaf, Expression::Total(_)),
        })
    }

    /// A length in terms of what is printed, where it follows from that.
    pub fn count(&self, length: FieldId) -> Expression {
        let field = &self.fields[length];
        if field.is_fixed() { field.low.clone() } else { Expression::Field(length) }
    }

    /// Every field that bears on an expression, directly or through bounds and totals.
    pub fn influences(&self, expression: &Expression) -> BTreeSet<FieldId> {
        let (mut found, mut totals) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![expression.clone()];
        while let Some(next) = pending.pop() {
            match next {
                Expression::Field(id) if found.insert(id) => {
                    pending.extend([self.fields[id].low.clone(), self.fields[id].high.clone()]);
                }
                Expression::Total(total) if totals.insert(total) => {
                    for (id, term) in &self.totals[total].terms {
                        pending.push(term.clone());
                        pending
                            .extend(self.fields[*id].loops.iter().map(|&l| Expression::Field(l)));
                    }
                }
                Expression::Binary(_, sides) => pending.extend(*sides),
                _ => {}
            }
        }
        found
    }

    /// Every value that an expression can have in any input.
    pub fn range(&self, expression: &Expression) -> Interval {
        match expression {
            Expression::Constant(value) => Interval::point(*value),
            Expression::Field(id) => self.fields[*id].range,
            Expression::Total(total) => self.totals[*total].range,
            Expression::Binary(operator, sides) => {
                self.range(&sides[0]).with(*operator, self.range(&sides[1]))
            }
        }
    }
}
