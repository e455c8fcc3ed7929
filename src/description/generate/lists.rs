//! Writes lists and words.

use std::ops::Range;
use std::sync::Arc;

use super::lean::Spending;
use super::needs::Need;
use super::outlook::Outlook;
use super::plain;
use super::style::{Spread, Style, ValuePattern};
use super::writer::{InputWriter, Written};
use crate::description::expression::{Condition, Expression, FieldId, Relation};
use crate::description::interval::Interval;

/// The top bits of a fraction that pick a letter from a field's table.
const LETTER_BITS: u32 = 8;

impl InputWriter<'_> {
    pub(super) fn list(&mut self, id: FieldId, length: FieldId) -> Written {
        let model = self.model;
        let (field, rules, count) =
            (&model.fields[id], &model.fields[length].rules, self.length(length)?);
        let (start, is_word) = (self.out.len(), field.letters().is_some());
        let print = |value: i128, out: &mut Vec<u8>| {
            field.print(value, out);
            if !is_word {
                out.push(b' ');
            }
        };
        self.begin_once(length);
        let is_free =
            field.is_plain() && self.source.needs[id].is_empty() && self.aim(id).is_none();
        if rules.sorted {
            self.lean.styles[id].pattern = ValuePattern::Rising;
        } else if !matches!(self.lean.styles[id].pattern, ValuePattern::Few(2..))
            && self.random.chance(75)
        {
            self.lean.styles[id].salt = self.random.word();
        }
        if rules.distinct {
            self.distinct(id, length, count)?
                .into_iter()
                .for_each(|value| print(value, &mut self.out));
        } else if is_word && !rules.sorted {
            self.fill_word(id, count);
        } else if is_free && count > 0 {
            let (bounds, mut style) = (field.bounds(&self.values), self.style(id));
            if bounds.low > bounds.high {
                return self.stuck(id);
            }
            if field.is_short() && !rules.sorted {
                let bounds = [bounds.low as i64, bounds.high as i64];
                plain::list(style, bounds, count, &mut self.random, &mut self.out);
            } else {
                let (window, mut floor) = (style.spread.window(bounds, 1), i128::MIN);
                for index in 0..count {
                    let fraction = style.fraction(index, count, &mut self.random);
                    let value = style.spread.at(window, fraction).max(floor);
                    floor = if rules.sorted { value } else { floor };
                    print(value, &mut self.out);
                }
            }
        } else if !rules.sorted
            && count > 0
            && let Some([mut spare, each]) = self.spare_of_sum(id, length)
        {
            let (Interval { low, high }, mut style) = (field.bounds(&self.values), self.style(id));
            if low > high {
                return self.stuck(id);
            }
            let high = high.min(low.saturating_add(each.max(1).saturating_mul(2)));
            let window = style.spread.window(Interval { low, high }, 1);
            for index in 0..count {
                let wanted =
                    style.spread.at(window, style.fraction(index, count, &mut self.random));
                let above = wanted.saturating_sub(low).min(spare);
                spare -= above;
                self.values.fields[length + 1] = index as i128 + 1;
                print(self.take(id, low + above)?, &mut self.out);
            }
        } else {
            let mut floor = i128::MIN;
            for index in 0..count {
                model.turn(length, index, &mut self.values);
                let whole = field.bounds(&self.values);
                let value =
                    self.choose_within(id, whole, Interval { low: whole.low.max(floor), ..whole })?;
                floor = if rules.sorted { value } else { floor };
                print(value, &mut self.out);
            }
        }
        if !is_word && self.out.len() > start {
            self.out.pop();
        } else if (rules.distinct || rules.sorted) && !rules.once.is_empty() {
            // The order decides the places here, so the last check tells whether each came once.
            self.once = &[];
            return Ok(());
        }
        self.end_once(length)
    }

    fn style(&self, id: FieldId) -> Style {
        match self.is_retrying && self.lean.styles[id].pattern != ValuePattern::Rising {
            true => Style::new(Spread::Uniform, ValuePattern::Random, 0),
            false => self.lean.styles[id].clone(),
        }
    }

    /// Different values: they are made in increasing order, and then rearranged.
    pub(super) fn distinct(
        &mut self,
        id: FieldId,
        length: FieldId,
        count: usize,
    ) -> Written<Vec<i128>> {
        let (model, style) = (self.model, self.lean.styles[id].clone());
        let (field, mut all) = (&model.fields[id], Vec::<i128>::with_capacity(count));
        let (moves, is_free) =
            (field.moves(), field.is_plain() && self.source.needs[id].is_empty());
        let mut rising = Style::new(style.spread, ValuePattern::Rising, 0);
        let (mut whole, mut window) = (Interval::ANY, Interval::ANY);
        self.lean.styles[id].pattern = ValuePattern::Rising;
        for index in 0..count {
            self.values.fields[length + 1] = index as i128 + 1;
            if moves || index == 0 {
                whole = field.bounds(&self.values);
                window = style.spread.window(whole, count as i128);
                window.high = window.high.saturating_sub(count as i128 - 1).max(window.low);
            }
            let later = if moves { 0 } else { (count - 1 - index) as i128 };
            let low = all.last().map_or(whole.low, |last| whole.low.max(last + 1));
            let bounds = Interval { low, high: whole.high.saturating_sub(later) };
            all.push(if !is_free || bounds.low > bounds.high || self.aim(id).is_some() {
                self.choose_within(id, bounds, bounds)?
            } else if bounds.is_point() {
                low
            } else {
                // A sorted list plus each value's index is an increasing one.
                let fraction = rising.fraction(index, count, &mut self.random);
                bounds.nearest(style.spread.at(window, fraction).saturating_add(index as i128))
            });
        }
        if !model.fields[length].rules.sorted && !moves {
            style.arrange(&mut all, &mut self.random);
        }
        self.lean.styles[id] = style;
        Ok(all)
    }

    /// Writes letters other than those that must come once.
    pub(super) fn fill_word(&mut self, id: FieldId, count: usize) {
        let letters = self.model.fields[id].letters().unwrap_or_default();
        let (mut style, start) = (self.style(id), self.out.len());
        let make_table = |spread: Spread| {
            let mut usable: Vec<u8> =
                letters.iter().copied().filter(|l| !self.once.contains(l)).collect();
            usable.extend(letters.first().filter(|_| usable.is_empty()));
            let window = spread.window(Interval { low: 0, high: usable.len() as i128 - 1 }, 1);
            let letter =
                |top: u64| usable[spread.at(window, (2 * top + 1) << (63 - LETTER_BITS)) as usize];
            (0..1 << LETTER_BITS).map(letter).collect()
        };
        let table = &mut self.letter_tables[2 * id + usize::from(self.is_retrying)];
        if table.is_empty() {
            *table = make_table(style.spread);
        }
        let (table, random) = (&table[..1 << LETTER_BITS], &mut self.random);
        let letter = |fraction: u64| table[(fraction >> (64 - LETTER_BITS)) as usize];
        if style.pattern == ValuePattern::Random {
            // A copy stays in a register, since no letter that is written can change it.
            let mut copy = random.clone();
            self.out.resize(start + count, 0);
            self.out[start..].fill_with(|| letter(copy.word()));
            *random = copy;
        } else {
            self.out.extend((0..count).map(|index| letter(style.fraction(index, count, random))));
        }
        if !self.once.is_empty() {
            self.words.push(start..start + count);
        } else if self.lean.echoes && !self.is_retrying {
            self.echo(start..start + count, letters);
        }
    }

    /// Makes the shorter of this word and the last a part of the longer.
    fn echo(&mut self, word: Range<usize>, letters: &[u8]) {
        let last = std::mem::replace(&mut self.last_word, word.clone());
        let shared = word.len().min(last.len());
        let (from, to) = (
            last.start + self.random.below(last.len() - shared + 1),
            word.start + self.random.below(word.len() - shared + 1),
        );
        if last.end < word.start
            && self.out[from..from + shared].iter().all(|letter| letters.contains(letter))
            && self.random.chance(80)
        {
            self.out.copy_within(from..from + shared, to);
        }
    }

    /// If a list has only limits on its sum to meet, how far its values may pass their least: in all,
    /// and each as its even share. Knowing that spares an estimate for every value.
    fn spare_of_sum(&mut self, id: FieldId, length: FieldId) -> Option<[i128; 2]> {
        let (field, needs) = (&self.model.fields[id], &self.source.needs[id]);
        let is_limit = |(need, side): &(Arc<Need>, usize)| {
            let Condition { sides, relation, .. } = &need.condition;
            *side == 0 && matches!(sides[0], Expression::Total(_)) && *relation != Relation::Equal
        };
        if field.moves()
            || self.aim(id).is_some()
            || !needs.searched.is_empty()
            || !needs.direct.iter().all(is_limit)
        {
            return None;
        }
        self.model.turn(length, 0, &mut self.values);
        let (outlook, low) =
            (Outlook::at(self.model, &self.values, id), field.low.value(&self.values));
        let spare =
            |outlook: Outlook<'_>| outlook.narrow(needs, Interval::ANY).high.saturating_sub(low);
        let each = if self.lean.spending == Spending::FirstTest {
            spare(outlook)
        } else {
            spare(outlook.fair())
        };
        Some([spare(outlook), each]).filter(|[spare, _]| *spare >= 0)
    }

    pub(super) fn begin_once(&mut self, length: FieldId) {
        let once = &self.model.fields[length].rules.once;
        if !once.is_empty() {
            self.once = once;
            self.words.clear();
        }
    }

    /// Puts each letter that must come once in a place of its own, often the first or the last.
    pub(super) fn end_once(&mut self, length: FieldId) -> Written {
        if self.model.fields[length].rules.once.is_empty() {
            return Ok(());
        }
        let (once, room) =
            (std::mem::take(&mut self.once), self.words.iter().map(|word| word.len()).sum());
        if room < once.len() {
            return self.stuck(length);
        }
        let mut taken = Vec::new();
        for &letter in once {
            let any = self.random.below(room);
            let wanted = self.random.pick(&[0, room - 1, any, any]);
            let mut place =
                (wanted..room).chain(0..wanted).find(|place| !taken.contains(place)).unwrap_or(0);
            taken.push(place);
            for word in &self.words {
                if place < word.len() {
                    self.out[word.start + place] = letter;
                    break;
                }
                place -= word.len();
            }
        }
        Ok(())
    }
}
