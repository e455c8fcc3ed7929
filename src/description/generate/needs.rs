//! What a value must leave possible for the rest of the input to exist.
//!
//! A description implies more than it says: `M times u,v:1..N simple` needs `M <= N*(N-1)/2`. Each
//! such need is handed to every earlier field that bears on it.

use std::sync::Arc;

use super::outlook::Outlook;
use crate::description::expression::{Condition, Expression, FieldId, Operator, Relation};
use crate::description::mistake::Flaw;
use crate::description::model::{FieldKind, Model, RowItem, Statement};

#[derive(Debug)]
pub struct Need {
    pub condition: Condition,
    /// The repetitions around the need. It lapses where one of them has no turns.
    pub loops: Vec<FieldId>,
    /// Whether the description says this itself.
    pub is_typed: bool,
    /// The last field that is chosen before the need must be met.
    last: FieldId,
    alternative: Option<FieldId>,
}

#[derive(Debug, Default, Clone)]
pub struct FieldNeeds {
    /// Needs that bound the field directly, as `x <= K` and `sum(x) <= K` do, with the field's side.
    pub direct: Vec<(Arc<Need>, usize)>,
    /// Needs whose values must be searched for.
    pub searched: Vec<Arc<Need>>,
}

impl FieldNeeds {
    pub fn is_empty(&self) -> bool {
        self.direct.is_empty() && self.searched.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Need> {
        self.direct.iter().map(|(need, _)| &**need).chain(self.searched.iter().map(|need| &**need))
    }
}

/// The needs of each field, or one that plainly cannot be met.
pub fn derive(model: &Model) -> Result<Vec<FieldNeeds>, Flaw> {
    let mut collector = NeedCollector { model, needs: Vec::new(), last: 0 };
    collector.statements(&model.statements, &[]);
    let (mut all, values) = (vec![FieldNeeds::default(); model.fields.len()], model.start());
    for need in collector.needs.into_iter().map(Arc::new) {
        let Condition { sides, relation, text, at } = &need.condition;
        if need.alternative.is_none() && !Outlook::at_start(model, &values).allows(&need) {
            return Err(Flaw::new(*at, format!("no input satisfies this, as it needs {text}")));
        }
        let by_side = sides.each_ref().map(|side| model.influences(side));
        let counts: Vec<_> =
            need.loops.iter().map(|&l| (l, model.influences(&Expression::Field(l)))).collect();
        for (id, field) in model.fields.iter().enumerate().take(need.last + 1) {
            let is_elsewhere = need.alternative.is_some() && need.alternative != field.alternative;
            let counts_it = counts.iter().any(|(length, by)| id <= *length && by.contains(&id));
            if is_elsewhere || !(counts_it || by_side.iter().any(|by| by.contains(&id))) {
                continue;
            }
            let itself = Expression::Field(id);
            let is_itself = |side: &Expression| match side {
                Expression::Total(total) => {
                    let total = &model.totals[*total];
                    total.operator == Operator::Add && total.terms == [(id, itself.clone())]
                }
                _ => *side == itself,
            };
            let is_sure =
                !counts_it && need.loops.iter().all(|&l| l < id || model.fields[l].range.low > 0);
            let side =
                (0..2).find(|&side| is_itself(&sides[side]) && !by_side[1 - side].contains(&id));
            match side.filter(|_| is_sure && *relation != Relation::Unequal) {
                Some(side) => all[id].direct.push((Arc::clone(&need), side)),
                None => all[id].searched.push(Arc::clone(&need)),
            }
        }
    }
    Ok(all)
}

struct NeedCollector<'a> {
    model: &'a Model,
    needs: Vec<Need>,
    last: FieldId,
}

impl NeedCollector<'_> {
    fn statements(&mut self, statements: &[Statement], loops: &[FieldId]) {
        for statement in statements {
            match statement {
                Statement::Row(rows) => {
                    for id in fields_of(rows.iter().flatten()) {
                        let list = self.model.fields[id].list;
                        list.into_iter().chain([id]).for_each(|id| self.field(id));
                        list.into_iter().for_each(|length| self.list(length, id));
                    }
                }
                Statement::Repeat(length, body) => {
                    self.field(*length);
                    self.statements(body, &[loops, &[*length]].concat());
                    if let [Statement::Row(rows)] = &body[..] {
                        self.rows(*length, rows);
                    }
                }
                Statement::Check(condition) => {
                    let (condition, loops) = (condition.clone(), loops.to_vec());
                    self.needs.push(Need {
                        condition,
                        loops,
                        is_typed: true,
                        last: self.last,
                        alternative: None,
                    });
                }
            }
        }
    }

    fn add(&mut self, owner: FieldId, condition: Condition, is_typed: bool) {
        let field = &self.model.fields[owner];
        let (loops, alternative) = (field.loops.clone(), field.alternative);
        self.needs.push(Need { condition, loops, is_typed, last: owner, alternative });
    }

    fn at_most(&mut self, owner: FieldId, low: Expression, high: Expression, text: &str) {
        let is_bound = matches!(low, Expression::Field(id) if self.model.fields[id].high == high)
            || matches!(high, Expression::Field(id) if self.model.fields[id].low == low);
        if !is_bound && low != high && self.model.range(&low).high > self.model.range(&high).low {
            let (text, at) = (text.to_owned(), self.model.fields[owner].at);
            self.add(
                owner,
                Condition { sides: [low, high], relation: Relation::AtMost, text, at },
                false,
            );
        }
    }

    fn field(&mut self, id: FieldId) {
        let field = &self.model.fields[id];
        self.last = id;
        self.at_most(id, field.low.clone(), field.high.clone(), &field.typed.join(" <= "));
        if field.kind == FieldKind::Length {
            self.at_most(id, Expression::Constant(0), field.high.clone(), "a count of 0 or more");
        }
        field.checks.iter().for_each(|check| self.add(id, check.clone(), true));
    }

    /// How many values a field can take, at most.
    fn choices(&self, id: FieldId, length: FieldId) -> Expression {
        let field = &self.model.fields[id];
        let low = self.steady(&field.low, length, false);
        self.steady(&field.high, length, true).with(Operator::Subtract, low).plus(1)
    }

    /// A bound that holds in every turn of a repetition.
    fn steady(&self, bound: &Expression, length: FieldId, is_high: bool) -> Expression {
        match *bound {
            _ if bound.fields().iter().all(|&id| id <= length) => bound.clone(),
            Expression::Field(id) if is_high => {
                self.steady(&self.model.fields[id].high, length, true)
            }
            Expression::Field(id) => self.steady(&self.model.fields[id].low, length, false),
            _ if is_high => Expression::Constant(self.model.range(bound).high),
            _ => Expression::Constant(self.model.range(bound).low),
        }
    }

    fn list(&mut self, length: FieldId, id: FieldId) {
        let (rules, count) = (&self.model.fields[length].rules, self.model.count(length));
        if rules.distinct {
            let text = "as many different values as the list is long";
            self.at_most(length, count.clone(), self.choices(id, length), text);
        }
        self.room_for_once(length, count, length);
    }

    fn room_for_once(&mut self, length: FieldId, room: Expression, owner: FieldId) {
        let once = self.model.fields[length].rules.once.len() as i128;
        if once > 0 {
            self.at_most(
                owner,
                Expression::Constant(once),
                room,
                "room for each character of `once`",
            );
        }
    }

    fn rows(&mut self, length: FieldId, rows: &[Vec<RowItem>]) {
        use Operator::{Add, Divide, Multiply, Power, Subtract};
        let model = self.model;
        let (rules, count) = (&model.fields[length].rules, model.count(length));
        let (mut letters, mut kinds) = (Expression::Constant(0), Expression::Constant(0));
        for row in rows {
            let mut product = Expression::Constant(1);
            for id in fields_of(row) {
                let (field, mut choices) = (&model.fields[id], self.choices(id, length));
                let mut longest = Expression::Constant(1);
                if let Some(list) = field.list.map(|list| &model.fields[list]) {
                    longest = self.steady(&list.high, length, true);
                    choices = choices.with(Power, longest.clone());
                    choices = choices.with(Multiply, self.choices(id - 2, length));
                }
                if field.letters().is_some() {
                    letters = letters.with(Add, longest);
                }
                product = product.with(Multiply, choices);
            }
            kinds = kinds.with(Add, product);
        }
        self.room_for_once(length, letters.with(Multiply, count.clone()), length);
        if rules.distinct {
            self.at_most(length, count.clone(), kinds, "as many different rows as there are rows");
        }
        let Some(graph) = &rules.graph else { return };
        let [low, high] = graph.vertices.clone();
        let spanning = high.with(Subtract, low);
        if graph.tree || graph.connected {
            self.at_most(
                length,
                spanning.clone(),
                count.clone(),
                "enough edges to join every vertex",
            );
        }
        if graph.tree {
            self.at_most(length, count, spanning, "one edge fewer than there are vertices");
        } else if graph.simple || rules.distinct {
            let pairs = spanning.clone().plus(1).with(Multiply, spanning);
            let pairs = pairs
                .with(Divide, Expression::Constant(2 - i128::from(graph.allows_both_directions())));
            if graph.has_sides(model) {
                let [a, b] = graph.ends.map(|end| self.choices(end, length));
                self.at_most(
                    length,
                    count.clone(),
                    a.with(Multiply, b),
                    "no more edges than pairs of ends",
                );
            }
            self.at_most(length, count, pairs, "no more edges than pairs of vertices");
        } else if graph.dag {
            let any = count.with(Operator::Min, Expression::Constant(1));
            self.at_most(length, any, spanning, "two vertices for an edge");
        }
    }
}

pub fn fields_of<'a>(
    items: impl IntoIterator<Item = &'a RowItem>,
) -> impl Iterator<Item = FieldId> {
    items
        .into_iter()
        .filter_map(|item| if let RowItem::Field(id) = item { Some(*id) } else { None })
}
