//! A valid input taken apart, so that it can be edited and printed again.

use std::ops::Range;

use super::expression::FieldId;
use super::model::Model;

#[derive(Default)]
pub struct Document {
    pub tokens: Vec<TokenKind>,
    /// The value of each token: a number, the index of a letter, or where a literal starts in the text.
    pub values: Vec<i128>,
    /// In the order in which they begin.
    pub runs: Vec<Sequence>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Value(u16),
    /// A literal of this many bytes.
    Literal(u16),
    /// Comes before each list or word, which may be empty.
    ListStart,
    LineEnd,
}

/// The turns of one repetition, or the values of one list.
pub struct Sequence {
    pub length: FieldId,
    /// The first token of each turn, and then the token after the last.
    pub starts: Vec<u32>,
}

impl Sequence {
    pub fn turns(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn tokens(&self, turns: Range<usize>) -> Range<usize> {
        self.starts[turns.start] as usize..self.starts[turns.end] as usize
    }

    pub fn turn(&self, turn: usize) -> Range<usize> {
        self.tokens(turn..turn + 1)
    }
}

impl Document {
    pub fn field(&self, token: usize) -> Option<FieldId> {
        if let TokenKind::Value(id) = self.tokens[token] { Some(id.into()) } else { None }
    }

    /// The tokens of each field.
    pub fn by_field(&self, model: &Model) -> Vec<Vec<usize>> {
        let mut all = vec![Vec::new(); model.fields.len()];
        (0..self.tokens.len())
            .for_each(|at| self.field(at).into_iter().for_each(|id| all[id].push(at)));
        all
    }

    /// Prints these tokens with these values. `source` is the text that was taken apart.
    pub fn print(
        &self,
        model: &Model,
        source: &[u8],
        values: &[i128],
        tokens: impl Iterator<Item = usize>,
    ) -> Vec<u8> {
        let (mut out, mut word) = (Vec::with_capacity(source.len()), None);
        for at in tokens {
            let is_inside_line = out.last().is_some_and(|&last| last != b'\n');
            match self.tokens[at] {
                TokenKind::Value(id) => {
                    let field = &model.fields[usize::from(id)];
                    out.extend((is_inside_line && word != Some(id)).then_some(b' '));
                    field.print(values[at], &mut out);
                    word = field.letters().map(|_| id);
                    continue;
                }
                TokenKind::Literal(length) => {
                    out.extend(is_inside_line.then_some(b' '));
                    out.extend_from_slice(&source[values[at] as usize..][..length.into()]);
                }
                TokenKind::LineEnd => out.push(b'\n'),
                TokenKind::ListStart => {}
            }
            word = None;
        }
        out
    }
}
