//! An input of unknown format, as lines of tokens.

use std::ops::Range;

use super::halvings;

/// No list is split into more parts than this, which bounds the number of steps.
const MOST_PARTS: usize = 128;

pub type Token = Vec<u8>;

/// A text as its lines, and each line as its tokens.
#[derive(Clone, PartialEq)]
pub struct TokenTable {
    pub lines: Vec<Vec<Token>>,
}

impl TokenTable {
    pub fn parse(text: &[u8]) -> Self {
        let tokens = |line: &[u8]| {
            let tokens = line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
            tokens.map(<[u8]>::to_vec).collect()
        };
        Self { lines: text.split_inclusive(|&byte| byte == b'\n').map(tokens).collect() }
    }

    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for line in &self.lines {
            text.extend(line.join(&b' '));
            text.push(b'\n');
        }
        text
    }

    pub fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.lines.iter().flatten()
    }

    pub fn tokens_mut(&mut self) -> impl Iterator<Item = &mut Token> {
        self.lines.iter_mut().flatten()
    }
}

/// The value of a token that is an integer as a program would print it.
pub fn integer(token: &[u8]) -> Option<i64> {
    let is_plain = matches!(token, b"0" | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..]);
    str::from_utf8(token).ok().filter(|_| is_plain)?.parse().ok()
}

pub fn token(value: impl ToString) -> Token {
    value.to_string().into_bytes()
}

/// Parts of a list of `length` items: the whole, its halves, its quarters and so on, later parts
/// first.
pub fn parts(length: usize) -> impl Iterator<Item = Range<usize>> {
    halvings(length).flat_map(move |width| {
        let all = length.div_ceil(width);
        // Of parts too many to try, those at the two ends are the likeliest to be needless.
        let chosen =
            (0..all).rev().filter(move |&at| all <= MOST_PARTS || at == 0 || at == all - 1);
        chosen
            .map(move |at| (at * width).min(length - width))
            .map(move |start| start..start + width)
    })
}
