//! Whether the needs can still be met, given the values chosen so far.

use std::cell::Cell;

use super::needs::{FieldNeeds, Need};
use crate::description::expression::{Expression, FieldId, Operator, Relation, Values};
use crate::description::interval::Interval;
use crate::description::model::Model;

/// How many unchosen fields deep an estimate follows their bounds.
const DEEPEST: u32 = 4;
/// How many intervals one search may try. Bisecting 128 bits takes 256.
const LONGEST_SEARCH: u32 = 600;

thread_local! {
    /// The steps of estimating that this thread has done, by which a hopeless effort is ended.
    static EFFORT: Cell<u64> = const { Cell::new(0) };
}

pub fn effort() -> u64 {
    EFFORT.get()
}

pub fn spend(steps: u64) {
    EFFORT.set(EFFORT.get() + steps);
}

#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    model: &'a Model,
    values: &'a Values,
    /// The field being chosen. Those before it have their values.
    id: FieldId,
    candidate: Option<Interval>,
    /// Whether each later turn is taken to add as much to a sum as this one, and not its least.
    is_fair: bool,
    depth: u32,
}

impl<'a> Outlook<'a> {
    pub fn at_start(model: &'a Model, values: &'a Values) -> Self {
        Self::at(model, values, 0)
    }

    pub fn at(model: &'a Model, values: &'a Values, id: FieldId) -> Self {
        Self { model, values, id, candidate: None, is_fair: false, depth: 0 }
    }

    pub fn fair(self) -> Self {
        Self { is_fair: true, ..self }
    }

    fn trying(self, candidate: Interval) -> Self {
        Self { candidate: Some(candidate), ..self }
    }

    #[inline(always)]
    fn field(&self, id: FieldId) -> Interval {
        match self.candidate {
            _ if id < self.id => Interval::point(self.values.fields[id]),
            Some(candidate) if id == self.id => candidate,
            _ => self.unchosen(id),
        }
    }

    #[inline(never)]
    fn unchosen(&self, id: FieldId) -> Interval {
        let field = &self.model.fields[id];
        if self.depth >= DEEPEST {
            return field.range;
        }
        let deeper = Self { depth: self.depth + 1, ..*self };
        let low = deeper.estimate(&field.low).low.max(field.range.low);
        Interval { low, high: deeper.estimate(&field.high).high.max(low) }
    }

    #[inline(always)]
    fn estimate(&self, expression: &Expression) -> Interval {
        match expression {
            Expression::Constant(value) => Interval::point(*value),
            Expression::Field(id) => self.field(*id),
            Expression::Total(total) => self.total(*total),
            Expression::Binary(operator, sides) => self.binary(*operator, sides),
        }
    }

    #[inline(never)]
    fn binary(&self, operator: Operator, [a, b]: &[Expression; 2]) -> Interval {
        spend(1);
        // A long expression follows fewer bounds, so that no estimate grows exponentially.
        let is_long = self.depth > 0 && matches!(a, Expression::Binary(..));
        let inner = Self { depth: self.depth + u32::from(is_long || self.depth > 1), ..*self };
        inner.estimate(a).with(operator, inner.estimate(b))
    }

    /// What the total will be in the end.
    #[inline(never)]
    fn total(&self, index: usize) -> Interval {
        spend(1);
        let total = &self.model.totals[index];
        let has_begun = total.loops.last().is_none_or(|&length| length < self.id);
        let mut all =
            Interval::point(if has_begun { self.values.totals[index] } else { total.start() });
        let here = &self.model.fields[self.id];
        for (id, term) in &total.terms {
            let source = &self.model.fields[*id];
            let loops = &source.loops[total.loops.len()..];
            let open = loops.iter().take_while(|length| here.loops.contains(length)).count();
            let mut add = |outlook: &Self, turns: Interval, inner: &[FieldId], is_sure: bool| {
                let times = |turns: Interval, &length| {
                    turns.with(Operator::Multiply, outlook.field(length))
                };
                let turns = inner.iter().fold(turns, times);
                let turns = if is_sure { turns } else { turns.including(0) };
                let term = outlook.estimate(term);
                let part = match total.operator {
                    _ if turns.high <= 0 => return,
                    Operator::Add => term.with(Operator::Multiply, turns),
                    _ if turns.low <= 0 => term.including(total.start()),
                    _ => term,
                };
                all = all.with(total.operator, part);
            };
            if self.id <= *id {
                let is_sure = source.alternative.is_none_or(|row| here.alternative == Some(row));
                add(self, Interval::point(1), &loops[open..], is_sure);
            }
            for (level, &length) in loops.iter().enumerate().take(open) {
                let left =
                    Interval::point(self.values.fields[length] - self.values.fields[length + 1]);
                if self.is_fair && self.id <= *id {
                    add(self, left, &loops[level + 1..], true);
                } else {
                    let later = Self { id: length + 1, candidate: None, ..*self };
                    add(&later, left, &loops[level + 1..], source.alternative.is_none());
                }
            }
        }
        all
    }

    /// What the sum of the field being chosen will be, if that takes this value. A count of each of
    /// many tests asks this thrice, so its case is spelt out.
    #[inline(always)]
    fn own_sum(&self, index: usize, value: i128) -> Interval {
        let (field, value) = (&self.model.fields[self.id], Interval::point(value));
        let (&[length], [], None) =
            (&field.loops[..], &self.model.totals[index].loops[..], field.alternative)
        else {
            return self.trying(value).total(index);
        };
        spend(1);
        let left = self.values.fields[length] - self.values.fields[length + 1];
        let all = Interval::point(self.values.totals[index].saturating_add(value.low));
        let later = Self { id: length + 1, candidate: None, ..*self };
        let each = if self.is_fair { value } else { later.field(self.id) };
        all.with(Operator::Add, each.with(Operator::Multiply, Interval::point(left.max(0))))
    }

    pub fn allows(&self, need: &Need) -> bool {
        spend(1);
        let [left, right] = &need.condition.sides;
        self.estimate(left).may_be(need.condition.relation, self.estimate(right))
            || need.loops.iter().any(|&length| length >= self.id && self.field(length).low <= 0)
    }

    /// Narrows the bounds of the field by the needs that bound it directly.
    #[inline]
    pub fn narrow(&self, needs: &FieldNeeds, mut bounds: Interval) -> Interval {
        for (need, side) in &needs.direct {
            let (own, relation) = (&need.condition.sides[*side], need.condition.relation);
            let mut room = self.estimate(&need.condition.sides[1 - side]);
            if let Expression::Total(total) = *own {
                let rest = self.own_sum(total, 0);
                room = room.with(Operator::Subtract, rest);
                if self.is_fair {
                    let shares = self.own_sum(total, 1).low.saturating_sub(rest.low);
                    room = room.with(Operator::Divide, Interval::point(shares.max(1)));
                }
            }
            let margin = i128::from(relation == Relation::Less);
            if *side == 0 || relation == Relation::Equal {
                bounds.high = bounds.high.min(room.high.saturating_sub(margin));
            }
            if *side == 1 || relation == Relation::Equal {
                bounds.low = bounds.low.max(room.low.saturating_add(margin));
            }
        }
        bounds
    }

    /// The value within `bounds` that the searched needs allow and that is at or near `wanted`.
    pub fn nearest(&self, needs: &FieldNeeds, bounds: Interval, wanted: i128) -> Option<i128> {
        let allows =
            |part: Interval| needs.searched.iter().all(|need| self.trying(part).allows(need));
        let close = [wanted, wanted.saturating_sub(1), wanted.saturating_add(1)];
        let mut close = close.into_iter().filter(|&value| bounds.contains(value));
        close.find(|&value| allows(Interval::point(value))).or_else(|| {
            // Once a sum is nearly spent, only the least few values are left.
            let ends = [0, 15, 255].into_iter().map(|span| bounds.low.saturating_add(span));
            let is_last = |&end: &i128| !allows(Interval { low: end + 1, high: wanted });
            let high = ends.take_while(|&end| end < wanted).find(is_last).unwrap_or(wanted);
            let below = Interval { high, ..bounds };
            bisect(below, true, &allows)
                .or_else(|| bisect(Interval { low: wanted, ..bounds }, false, &allows))
        })
    }
}

/// The greatest or the least allowed value. An allowed interval may still hold none.
fn bisect(
    whole: Interval,
    wants_greatest: bool,
    allows: &dyn Fn(Interval) -> bool,
) -> Option<i128> {
    let mut pending = vec![whole];
    for _ in 0..LONGEST_SEARCH {
        let part = pending.pop()?;
        if part.low > part.high || !allows(part) {
            continue;
        } else if part.is_point() {
            return Some(part.low);
        }
        let middle = part.low + part.width() / 2;
        let (lower, upper) =
            (Interval { high: middle, ..part }, Interval { low: middle + 1, ..part });
        pending.extend(if wants_greatest { [lower, upper] } else { [upper, lower] });
    }
    None
}
