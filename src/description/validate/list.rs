//! Reads a list or a word.

use rustc_hash::FxHashSet;

use super::row::FOREIGN;
use super::{Checked, InputReader, tokens};
use crate::description::document::TokenKind;
use crate::description::expression::FieldId;
use crate::description::interval::Interval;

impl InputReader<'_> {
    /// The length of a list or word that has no printed count, and `later` items after it.
    fn length_ahead(&self, id: FieldId, later: usize) -> usize {
        let rest = self.rest();
        let line = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        let line = if self.is_inside_line { line.strip_prefix(b" ").unwrap_or(line) } else { line };
        let mut values = line.split(|&byte| byte == b' ');
        match self.model.fields[id].letters() {
            Some(letters) if letters.contains(&b' ') => line.len(),
            Some(_) => values.next().map_or(0, <[u8]>::len),
            None => values.filter(|value| !value.is_empty()).count().saturating_sub(later),
        }
    }

    pub(super) fn list(&mut self, id: FieldId, length: FieldId, later: usize) -> Checked {
        let model = self.model;
        let (field, rules) = (&model.fields[id], &model.fields[length].rules);
        let lengths = model.fields[length].bounds(&self.values);
        let count = if lengths.is_point() {
            lengths.low.max(0)
        } else {
            self.length_ahead(id, later) as i128
        };
        self.accept(length, count, lengths)?;
        self.record(TokenKind::ListStart, 0);
        let (count, run) = (count.min(usize::MAX as i128) as usize, self.record_run(length));
        let (is_word, moves) = (field.letters().is_some(), field.moves());
        self.begin_once(length);
        self.values.fields[length + 1] = 1;
        if is_word && count > 0 {
            self.space(Some(id))?;
        }
        let mut bounds = field.bounds(&self.values);
        let is_free = field.is_plain() && !rules.distinct && !rules.sorted;
        let can_skim = is_free && self.observed.document.is_none();
        let (mut seen, mut previous, mut index) = (FxHashSet::default(), None, 0);
        if rules.distinct && !rules.sorted {
            seen.reserve(count.min(self.rest().len() / 2));
        }
        while index < count {
            self.values.fields[length + 1] = index as i128 + 1;
            if moves {
                bounds = field.bounds(&self.values);
            }
            if !is_word {
                self.space(Some(id))?;
            }
            let value = self.value(id)?;
            self.accept(id, value, bounds)?;
            if let Some(previous) =
                previous.filter(|&p| p > value || (rules.distinct && p == value))
            {
                let rule = if rules.distinct { "increasing" } else { "sorted" };
                let (value, previous) = (field.show(value), field.show(previous));
                return self.blame(
                    Some(id),
                    format!("{value} follows {previous}, but the list must be {rule}"),
                );
            } else if rules.sorted {
                previous = Some(value);
            } else if rules.distinct && self.is_repeat(&mut seen, id, value, index) {
                let value = field.show(value);
                return self.blame(
                    Some(id),
                    format!("{value} comes again, but the values must be distinct"),
                );
            }
            self.record(TokenKind::Value(id as u16), value);
            self.record_turn(run);
            index += 1;
            if can_skim {
                let most = count - index;
                index += if is_word {
                    self.skim_letters(id, most)
                } else {
                    self.skim_numbers(id, most, bounds)
                };
            }
        }
        self.end_once(length, self.line)
    }

    /// The set holds 64 bits of each value to save memory, so a wider one is confirmed in the text.
    fn is_repeat(
        &self,
        seen: &mut FxHashSet<u64>,
        id: FieldId,
        value: i128,
        earlier: usize,
    ) -> bool {
        let field = &self.model.fields[id];
        let key =
            (value as u64).wrapping_add(((value >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        !seen.insert(key)
            && (field.letters().is_some() || {
                let before = self.input[..self.at].rsplit(|byte| b" \n".contains(byte));
                before.skip(1).take(earlier).any(|token| token == field.show(value).as_bytes())
            })
    }

    /// Passes quickly over numbers that need no further look, and tells how many.
    fn skim_numbers(&mut self, id: FieldId, most: usize, bounds: Interval) -> usize {
        let (places, mut rest) = (self.model.fields[id].places, self.rest());
        let (mut done, mut reached) = (0, self.observed.reached[id]);
        while done < most
            && let [b' ', text @ ..] = rest
            && let Some((value, length)) = tokens::number(text, places)
            && bounds.contains(value)
        {
            reached = [reached[0] | (value == bounds.low), reached[1] | (value == bounds.high)];
            (done, rest) = (done + 1, &text[length..]);
        }
        (self.at, self.observed.reached[id]) = (self.input.len() - rest.len(), reached);
        done
    }

    fn skim_letters(&mut self, id: FieldId, most: usize) -> usize {
        let once = self.once.iter().fold(0_u128, |bits, &letter| bits | 1 << letter);
        let indexes = &self.letter_indexes[id];
        let is_plain =
            |&&byte: &&u8| indexes[usize::from(byte)] != FOREIGN && once >> byte & 1 == 0;
        let done = self.rest().iter().take(most).take_while(is_plain).count();
        self.at += done;
        done
    }

    pub(super) fn begin_once(&mut self, length: FieldId) {
        let once = &self.model.fields[length].rules.once;
        if !once.is_empty() {
            (self.once, self.once_seen) = (once, 0);
        }
    }

    pub(super) fn end_once(&mut self, length: FieldId, line: usize) -> Checked {
        if self.model.fields[length].rules.once.is_empty() {
            return Ok(());
        }
        match std::mem::take(&mut self.once)
            .iter()
            .find(|&&letter| self.once_seen >> letter & 1 == 0)
        {
            Some(&letter) => self.refuse_line(
                line,
                format!("there is no `{}`, which must come once", char::from(letter)),
            ),
            None => Ok(()),
        }
    }
}
