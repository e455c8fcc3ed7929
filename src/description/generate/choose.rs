//! Chooses one value: what the lean wants, moved to the nearest that the needs allow.

use super::lean::{Counts, Density, Spending};
use super::outlook::{self, Outlook};
use super::roles::FieldRole;
use super::shapes::Slant;
use super::writer::{InputWriter, Stuck, Written};
use crate::description::expression::FieldId;
use crate::description::interval::Interval;

impl InputWriter<'_> {
    pub(super) fn stuck<T>(&self, id: FieldId) -> Written<T> {
        Err(Stuck::At(self.model.fields[id].at))
    }

    #[inline]
    pub(super) fn take(&mut self, id: FieldId, value: i128) -> Written<i128> {
        self.model.set(id, value, &mut self.values).map_err(|check| Stuck::At(check.at))?;
        Ok(value)
    }

    #[inline]
    pub(super) fn choose(&mut self, id: FieldId) -> Written<i128> {
        let bounds = self.model.fields[id].bounds(&self.values);
        self.choose_within(id, bounds, bounds)
    }

    /// Draws from `whole` as the lean says, but keeps within `bounds`.
    #[inline]
    pub(super) fn choose_within(
        &mut self,
        id: FieldId,
        whole: Interval,
        bounds: Interval,
    ) -> Written<i128> {
        if bounds.low > bounds.high {
            return self.stuck(id);
        }
        let value = match self.is_free(id) {
            true => bounds.nearest(self.draw(id, whole)),
            false => self.choose_with_care(id, whole, bounds)?,
        };
        self.take(id, value)
    }

    /// Whether any value within its bounds will do for the field.
    #[inline]
    pub(super) fn is_free(&self, id: FieldId) -> bool {
        let is_value = self.source.roles[id] == FieldRole::Value;
        is_value && self.source.needs[id].is_empty() && self.aim(id).is_none()
    }

    /// Whether the field is to be at its greatest, if the shape is about one of its bounds.
    #[inline]
    pub(super) fn aim(&self, id: FieldId) -> Option<bool> {
        match self.lean.slant {
            Some(Slant::Bound(aimed, is_high)) if aimed == id => Some(is_high),
            _ => None,
        }
    }

    #[inline]
    fn draw(&mut self, id: FieldId, bounds: Interval) -> i128 {
        let (index, count) = self.place(self.model.fields[id].loops.last().copied());
        let style = &mut self.lean.styles[id];
        let fraction = match self.is_retrying {
            true => return bounds.low + self.random.up_to(bounds.width()),
            false => style.fraction(index, count, &mut self.random),
        };
        style.spread.at(style.spread.window(bounds, 1), fraction)
    }

    /// The index of the turn that a repetition is at, and the number of its turns.
    #[inline]
    pub(super) fn place(&self, length: Option<FieldId>) -> (usize, usize) {
        let value = |id: FieldId| self.values.fields[id] as usize;
        length.map_or((0, 1), |length| (value(length + 1) - 1, value(length)))
    }

    fn choose_with_care(
        &mut self,
        id: FieldId,
        whole: Interval,
        bounds: Interval,
    ) -> Written<i128> {
        if outlook::effort() > self.last_effort {
            return self.stuck(id);
        }
        let (model, needs) = (self.model, &self.source.needs[id]);
        if bounds.is_point() && needs.is_empty() {
            return Ok(bounds.low);
        }
        let outlook = Outlook::at(model, &self.values, id);
        let allowed = outlook.narrow(needs, bounds);
        let unmet = || {
            Stuck::At(
                needs.all().map(|need| need.condition.at).max().unwrap_or(model.fields[id].at),
            )
        };
        if allowed.low > allowed.high {
            return Err(unmet());
        }
        let is_fair = self.source.is_summed[id] && self.lean.spending != Spending::FirstTest;
        let fair = if is_fair && !allowed.is_point() {
            outlook.fair().narrow(needs, bounds).high
        } else {
            allowed.high
        };
        let wanted = allowed.nearest(match (self.aim(id), self.source.roles[id]) {
            _ if allowed.is_point() => allowed.low,
            (Some(is_high), _) => {
                if is_high {
                    allowed.high
                } else {
                    allowed.low
                }
            }
            (None, FieldRole::Value) => {
                // Values up to twice the even share use the sum up at about the last of them.
                let high = allowed.nearest(fair.saturating_add(fair.saturating_sub(allowed.low)));
                self.draw(id, if whole == bounds { Interval { high, ..allowed } } else { whole })
            }
            (None, role) => self.count(id, role, allowed, allowed.nearest(fair)),
        });
        if needs.searched.is_empty() {
            return Ok(wanted);
        }
        let outlook = Outlook::at(model, &self.values, id);
        let is_fair = is_fair && self.aim(id).is_none() && !allowed.is_point();
        let fairly = is_fair.then(|| outlook.fair().nearest(needs, allowed, wanted)).flatten();
        outlook.nearest(needs, allowed, fairly.unwrap_or(wanted)).ok_or_else(unmet)
    }

    /// A count that suits the size, and is at most `greatest`.
    fn count(&mut self, id: FieldId, role: FieldRole, allowed: Interval, greatest: i128) -> i128 {
        let (lean, random, size) = (&self.lean, &mut self.random, i128::from(self.size));
        let room = greatest.saturating_sub(allowed.low);
        let is_extreme = matches!(lean.slant, Some(Slant::Extreme(..)));
        let most = room.min(match (role, lean.density) {
            (FieldRole::Tests, _) if lean.spending == Spending::OneTest => {
                let is_asked = lean.slant == Some(Slant::Tests(Spending::OneTest));
                if self.is_full && !is_asked && self.source.needs[id].is_empty() { room } else { 0 }
            }
            (FieldRole::Vertices, Density::Dense) => (size - 1).min((2 * size).isqrt().max(7)),
            (FieldRole::Edges, Density::Sparse) => {
                let vertices =
                    self.source.roles[..id].iter().rposition(|&role| role == FieldRole::Vertices);
                let vertices = vertices.map_or(size, |vertices| self.values.fields[vertices]);
                (vertices.min(size) - 1 - allowed.low).max(0) + random.up_to((size - 1).min(2))
            }
            _ if self.is_full => room,
            (FieldRole::Tests, _) if size <= 12 => (size - 1).min(1 + size / 4),
            (FieldRole::Edges, Density::Dense) => (size * (size - 1) / 2).min(size + 28),
            (FieldRole::Edges, _) => (size - 1).max((2 * size - 3).min(size + 8)),
            _ => size - 1,
        });
        let is_row_of_many = role == FieldRole::Count && !self.model.fields[id].loops.is_empty();
        allowed.low
            + match lean.counts {
                _ if self.is_retrying => random.up_to(most.max(room.min(8))),
                Counts::Least => 0,
                Counts::Thin if id == lean.odd_count => 0,
                Counts::Lopsided if id != lean.odd_count && role == FieldRole::Count => {
                    random.up_to(most)
                }
                _ if self.source.is_sharing[id] && size > 12 && !is_extreme => {
                    let (root, any) =
                        ((allowed.low + most).max(0).isqrt() - allowed.low, random.up_to(most));
                    random.pick(&[most, most / 2, root.max(0), root.max(0), any, 0])
                }
                // A count that another holds down, as N does `K:1..N`, would otherwise always equal it.
                _ if role == FieldRole::Count
                    && most == room
                    && !self.is_full
                    && !is_extreme
                    && random.chance(60) =>
                {
                    random.up_to(most)
                }
                _ if role == FieldRole::Edges
                    && lean.density == Density::Middling
                    && !self.is_full
                    && !is_extreme =>
                {
                    random.up_to(most)
                }
                Counts::Mixed if random.chance(if is_row_of_many { 70 } else { 50 }) => {
                    random.up_to(most)
                }
                _ => most,
            }
    }
}
