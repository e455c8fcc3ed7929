//! Looks up the names in expressions and conditions, and keeps track of decimal places.

use super::syntax::{Form, Formula};
use super::{Resolver, Scope};
use crate::description::expression::{Condition, Expression, FieldId, Operator, Relation};
use crate::description::interval::Interval;
use crate::description::mistake::Flaw;
use crate::description::model::{Aggregate, FieldKind, Statement};

const MOST_PLACES: u32 = 30;
const MOST_TOTALS: usize = 32;
const TOO_LARGE: &str = "this can pass 1.7e38, the greatest number that a description can hold";

/// An expression that counts in units of its last decimal place, and the number of places.
type Scaled = (Expression, u32);

fn rescale((expression, from): Scaled, to: u32) -> Expression {
    match to - from {
        0 => expression,
        more => {
            expression.with(Operator::Multiply, Expression::Constant(10_i128.saturating_pow(more)))
        }
    }
}

fn number(text: &str) -> Option<Scaled> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let shift = i32::from(exponent.parse::<i16>().ok()?) - fraction.len() as i32;
    let value: i128 = format!("{whole}{fraction}").parse().ok()?;
    let value = value.checked_mul(10_i128.checked_pow(shift.max(0) as u32)?)?;
    Some((Expression::Constant(value), (-shift).max(0) as u32))
}

impl<'a> Resolver<'a> {
    /// Two formulas in the same unit.
    pub(super) fn pair(
        &mut self,
        [a, b]: [&Formula<'a>; 2],
        scope: &Scope,
    ) -> Result<([Expression; 2], u32), Flaw> {
        let left = self.formula(a, scope)?;
        let right = if a.text == b.text { left.clone() } else { self.formula(b, scope)? };
        let places = left.1.max(right.1);
        let (left, right) = (rescale(left, places), rescale(right, places));
        Ok(([self.exact(left, a)?, self.exact(right, b)?], places))
    }

    fn exact(&self, expression: Expression, formula: &Formula<'_>) -> Result<Expression, Flaw> {
        match self.model.range(&expression).size() {
            i128::MAX => self.flaw(formula.text, TOO_LARGE),
            _ => Ok(expression),
        }
    }

    fn formula(&mut self, formula: &Formula<'a>, scope: &Scope) -> Result<Scaled, Flaw> {
        let (expression, places) = match &formula.form {
            Form::Number(text) => number(text).map_or(self.flaw(formula.text, TOO_LARGE), Ok)?,
            Form::Name(name) => {
                let id = self.look_up(name, scope)?;
                (Expression::Field(id), self.model.fields[id].places)
            }
            Form::Binary(operator, sides) => self.binary(*operator, sides, scope)?,
            Form::Total(operator, term) => self.total(*operator, term, scope)?,
        };
        if places > MOST_PLACES {
            return self.flaw(formula.text, "a decimal may have at most 30 places");
        }
        Ok((self.exact(expression, formula)?, places))
    }

    fn binary(
        &mut self,
        operator: Operator,
        [a, b]: &[Formula<'a>; 2],
        scope: &Scope,
    ) -> Result<Scaled, Flaw> {
        if !matches!(operator, Operator::Multiply | Operator::Divide | Operator::Power) {
            let ([left, right], places) = self.pair([a, b], scope)?;
            if operator == Operator::Remainder && right == Expression::Constant(0) {
                return self.flaw(b.text, "this divides by zero");
            }
            return Ok((left.with(operator, right), places));
        }
        let ((left, places), (right, more)) = (self.formula(a, scope)?, self.formula(b, scope)?);
        match (operator, &right) {
            (Operator::Multiply, _) => Ok((left.with(operator, right), places + more)),
            (Operator::Divide, Expression::Constant(0)) => {
                self.flaw(b.text, "this divides by zero")
            }
            (Operator::Divide, _) => {
                let left = self.exact(rescale((left, 0), more), a)?;
                Ok((left.with(operator, right), places))
            }
            (_, &Expression::Constant(power @ 0..128)) if more == 0 => {
                Ok((left.with(operator, right), places * power as u32))
            }
            _ if places + more > 0 || self.model.range(&right).high < 0 => {
                self.flaw(b.text, "a power must be a whole number, from 0. For 10^-9, write 1e-9")
            }
            _ => Ok((left.with(operator, right), 0)),
        }
    }

    fn look_up(&self, name: &str, scope: &Scope) -> Result<FieldId, Flaw> {
        let fields = &self.model.fields;
        // A user's own `i` hides the position.
        let visible = scope.visible.iter().copied().filter(|&id| fields[id].name == name);
        let found = visible.max_by_key(|&id| (fields[id].kind != FieldKind::Position, id));
        let is_word = |id: FieldId| fields[id].letters().is_some() && fields[id].list.is_some();
        match found.or(self.latest(&[name])) {
            Some(id) if is_word(id) => {
                self.flaw(name, format!("{name} is a word. Its length is len({name})"))
            }
            Some(id) if found.is_some() => Ok(id),
            Some(_) => self.flaw(
                name,
                format!(
                    "{name} has no single value here. Use sum({name}), min({name}) or max({name})"
                ),
            ),
            None => self.flaw(name, format!("nothing before this is called {name}")),
        }
    }

    fn latest(&self, names: &[&str]) -> Option<FieldId> {
        let fields = &self.model.fields;
        fields.iter().rposition(|f| f.kind != FieldKind::Position && names.contains(&&*f.name))
    }

    /// Resolves something at each field that completes its names: one in each alternative of the
    /// last line to give any of them a value.
    fn at_each<T>(
        &mut self,
        names: &[&str],
        mut resolve: impl FnMut(&mut Self, &Scope) -> Result<T, Flaw>,
    ) -> Result<Vec<(FieldId, T)>, Flaw> {
        let Some(latest) = self.latest(names) else { return Ok(Vec::new()) };
        let line = self.lines.iter().find(|rows| rows.iter().any(|row| row.contains(&latest)));
        let (mut all, mut refusal) = (Vec::new(), None);
        for row in line.cloned().unwrap_or_else(|| std::iter::once(latest..latest + 1).collect()) {
            let is_named = |&id: &FieldId| {
                let field = &self.model.fields[id];
                field.kind != FieldKind::Position && names.contains(&&*field.name)
            };
            let Some(id) = row.rev().find(is_named) else { continue };
            match resolve(self, &self.scopes[id].clone()) {
                Ok(resolved) => all.push((id, resolved)),
                Err(flaw) => refusal = Some(flaw),
            }
        }
        refusal.filter(|_| all.is_empty()).map_or(Ok(all), Err)
    }

    fn total(
        &mut self,
        operator: Operator,
        term: &Formula<'a>,
        at: &Scope,
    ) -> Result<Scaled, Flaw> {
        if term.has_total() || self.model.totals.len() == MOST_TOTALS {
            return self.flaw(term.text, "a description may have 32 totals, none inside another");
        }
        let terms = self.at_each(&term.names(), |this, scope| this.formula(term, scope))?;
        let Some(places) = terms.iter().map(|(_, (_, places))| *places).max() else {
            self.formula(term, at)?;
            return self.flaw(term.text, "this needs the name of a list or of a repeated value");
        };
        let terms: Vec<_> = terms.into_iter().map(|(id, t)| (id, rescale(t, places))).collect();
        // A total runs over at least one repetition, even where it is written inside that.
        let around = &self.model.fields[terms[0].0].loops;
        let around = &around[..around.len().saturating_sub(1)];
        let shared = around.iter().zip(&at.loops).take_while(|(a, b)| a == b);
        let loops: Vec<FieldId> = shared.map(|(length, _)| *length).collect();
        let (index, mut range) = (self.model.totals.len(), Interval::point(0));
        for (id, term) in &terms {
            let mut part = self.model.range(term);
            for &length in &self.model.fields[*id].loops[loops.len()..] {
                if operator == Operator::Add {
                    part = part.with(Operator::Multiply, self.model.fields[length].range);
                }
            }
            range = range.with(Operator::Add, part.including(0));
            self.model.fields[*id].terms.push((index, term.clone()));
        }
        self.model.totals.push(Aggregate { operator, loops, terms, range });
        Ok((Expression::Total(index), places))
    }

    /// Gives the conditions that are checked where they stand. The rest go to their fields.
    pub(super) fn conditions(
        &mut self,
        first: &Formula<'a>,
        more: &[(&str, Formula<'a>)],
    ) -> Result<Vec<Statement>, Flaw> {
        let (mut checks, mut left) = (Vec::new(), first);
        for (sign, right) in more {
            let (relation, sides) = match *sign {
                "<" => (Relation::Less, [left, right]),
                "<=" => (Relation::AtMost, [left, right]),
                ">" => (Relation::Less, [right, left]),
                ">=" => (Relation::AtMost, [right, left]),
                "==" => (Relation::Equal, [left, right]),
                _ => (Relation::Unequal, [left, right]),
            };
            let (text, at) =
                (format!("{} {sign} {}", left.text, right.text), self.place(left.text));
            let resolve = |this: &mut Self, scope: &Scope| {
                let (sides, _) = this.pair(sides, scope)?;
                Ok(Condition { sides, relation, text: text.clone(), at })
            };
            let (names, scope) = ([left.names(), right.names()].concat(), self.scope.clone());
            let is_here = names.iter().all(|name| self.look_up(name, &scope).is_ok());
            if self.latest(&names).is_none() || is_here && (left.has_total() || right.has_total()) {
                checks.push(Statement::Check(resolve(self, &scope)?));
            } else {
                let earlier = self.model.totals.len();
                for (id, condition) in self.at_each(&names, resolve)? {
                    let mut terms = self.model.totals[earlier..].iter().flat_map(|t| &t.terms);
                    if terms.any(|(source, _)| *source >= id) {
                        let cause = "a value cannot be compared with a total that is not yet \
                                     complete. Compare its min or max";
                        return Err(Flaw::new(at, cause));
                    }
                    self.model.fields[id].checks.push(condition);
                }
            }
            left = right;
        }
        Ok(checks)
    }
}
