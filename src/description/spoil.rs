//! Inputs that are wrong in one way each, to find out what a validator lets through.

use std::collections::BTreeSet;

use super::document::{Document, TokenKind};
use super::expression::FieldId;
use super::{Description, Violation};

#[derive(Debug, Clone)]
pub struct Spoiled {
    pub input: Vec<u8>,
    pub violation: Violation,
    /// Whether every value is right and only the spelling or spacing is not, which a validator may
    /// well choose to allow.
    pub is_cosmetic: bool,
}

pub fn spoil(description: &Description, input: &[u8]) -> Vec<Spoiled> {
    let Some(document) = description.take_apart(input) else { return Vec::new() };
    let mut spoiler = Spoiler {
        description,
        input,
        document: &document,
        all: Vec::new(),
        kinds: BTreeSet::new(),
    };
    for (id, tokens) in document.by_field(description.model()).iter().enumerate() {
        spoiler.field(id, tokens);
    }
    spoiler.repetitions();
    spoiler.layout();
    spoiler.all
}

struct Spoiler<'a> {
    description: &'a Description,
    input: &'a [u8],
    document: &'a Document,
    all: Vec<Spoiled>,
    /// The field and the cause, less its numbers, of each input so far. One of a kind is enough.
    kinds: BTreeSet<(usize, String)>,
}

impl Spoiler<'_> {
    fn offer(&mut self, group: usize, input: Vec<u8>, is_cosmetic: bool) {
        let Err(violation) = self.description.validate(&input) else { return };
        if self
            .kinds
            .insert((group, violation.cause.replace(|c: char| c.is_ascii_digit() || c == '-', "")))
        {
            self.all.push(Spoiled { input, violation, is_cosmetic });
        }
    }

    fn with(&self, changes: impl IntoIterator<Item = (usize, i128)>) -> Vec<u8> {
        let mut values = self.document.values.clone();
        changes.into_iter().for_each(|(at, value)| values[at] = value);
        self.document.print(self.description.model(), self.input, &values, 0..values.len())
    }

    fn field(&mut self, id: FieldId, tokens: &[usize]) {
        let (model, values) = (self.description.model(), &self.document.values);
        let (field, Some(&last)) = (&model.fields[id], tokens.last()) else { return };
        let mut latest = model.start();
        (0..last).for_each(|at| {
            self.document.field(at).into_iter().for_each(|id| latest.fields[id] = values[at])
        });
        for run in self.document.runs.iter().filter(|run| run.starts[0] as usize <= last) {
            latest.fields[run.length] = run.turns() as i128;
        }
        let is_known = model.has_plain_bounds(id);
        let bounds = if is_known { field.bounds(&latest) } else { field.range };
        if let Some(letters) = field.letters() {
            let (here, other) = (self.with([(last, 0)]), self.with([(last, bounds.high)]));
            let place = here.iter().zip(&other).position(|(a, b)| a != b);
            let foreign = (b'!'..=b'~')
                .rev()
                .filter(|byte| !letters.contains(byte))
                .max_by_key(u8::is_ascii_alphanumeric);
            if let Some((place, foreign)) = place.zip(foreign) {
                self.offer(
                    2 * id,
                    [&here[..place], &[foreign], &here[place + 1..]].concat(),
                    false,
                );
            }
            (0..=bounds.high).take(8).for_each(|letter| {
                self.offer(2 * id, self.with(tokens.iter().map(|&at| (at, letter))), false)
            });
        } else {
            self.offer(2 * id + 1, self.with([(last, bounds.low.saturating_sub(1))]), false);
            self.offer(2 * id, self.with([(last, bounds.high.saturating_add(1))]), false);
        }
        // Values within their range break the conditions and the rules.
        let before =
            (0..last).rev().find(|&at| self.document.field(at).is_some()).map(|at| values[at]);
        for value in [bounds.low, bounds.high, values[tokens[0]]]
            .into_iter()
            .chain(before)
            .filter(|&v| bounds.contains(v))
        {
            self.offer(2 * id, self.with([(last, value)]), false);
        }
        self.offer(2 * id, self.with(tokens.iter().map(|&at| (at, bounds.high))), false);
    }

    /// Makes the last turn a copy of the first, both as it is and backwards, and swaps the two.
    fn repetitions(&mut self) {
        let (document, mut done) = (self.document, BTreeSet::new());
        for run in document.runs.iter().filter(|run| run.turns() > 1 && done.insert(run.length)) {
            let is_value = |at: &usize| matches!(document.tokens[*at], TokenKind::Value(_));
            let [first, last] = [0, run.turns() - 1]
                .map(|turn| run.turn(turn).filter(is_value).collect::<Vec<_>>());
            let copy = |to: &[usize], from: &[usize]| -> Vec<(usize, i128)> {
                let pairs = to
                    .iter()
                    .zip(from)
                    .filter(|(to, from)| document.tokens[**to] == document.tokens[**from]);
                pairs.map(|(&to, &from)| (to, document.values[from])).collect()
            };
            let mut ways =
                vec![copy(&last, &first), [copy(&last, &first), copy(&first, &last)].concat()];
            if let (Some(_), [a, b, ..], [c, d, ..]) =
                (&self.description.model().fields[run.length].rules.graph, &first[..], &last[..])
            {
                ways.push(vec![(*c, document.values[*b]), (*d, document.values[*a])]);
            }
            ways.into_iter()
                .for_each(|changes| self.offer(2 * run.length, self.with(changes), false));
        }
    }

    fn layout(&mut self) {
        let Some(body) = self.input.strip_suffix(b"\n") else { return };
        let last_line = body.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let last_value = body.iter().rposition(|byte| b" \n".contains(byte)).map_or(0, |at| at + 1);
        let (before, value) = body.split_at(last_value);
        let ways: [(&[&[u8]], bool); 9] = [
            (&[&body[..last_line]], false),
            (&[self.input, &self.input[last_line..]], false),
            (&[before.strip_suffix(b" ").unwrap_or(before), b"\n"], false),
            (&[body, b" ", value, b"\n"], false),
            (&[before, b"x?\n"], false),
            (&[body, b" \n"], true),
            (&[b" ", self.input], true),
            (&[self.input, b"\n"], true),
            (&[body], true),
        ];
        for (index, (pieces, is_cosmetic)) in ways.into_iter().enumerate() {
            self.offer(usize::MAX - index, pieces.concat(), is_cosmetic);
        }
    }
}
