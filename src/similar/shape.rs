//! What is left of a source file when each name is replaced by a number.

use std::collections::{HashMap, HashSet};

use super::syntax::Syntax;
use super::tokens::{self, CodeToken, is_word_byte};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub enum Piece<'a> {
    /// Names are numbered as they first appear, so `a - b` and `b - a` stay different.
    Name(usize),
    Other(CodeToken<'a>),
}

impl Piece<'_> {
    /// Brackets and separators say little of how much a student wrote.
    pub fn is_punctuation(self) -> bool {
        matches!(self, Self::Other(CodeToken::Sign(sign)) if b"()[]{},;.:".contains(&sign))
    }
}

pub fn shape(source: &[u8], syntax: Syntax) -> Vec<Piece<'_>> {
    let keywords: HashSet<&[u8]> = syntax.keywords().split(' ').map(str::as_bytes).collect();
    let mut names = Names::default();
    let mut pieces = Vec::new();
    let mut previous = CodeToken::Sign(b';');
    for token in tokens::split(source, syntax) {
        match token {
            CodeToken::Word(word) if !keywords.contains(word) => {
                pieces.push(names.number(word, previous == CodeToken::Sign(b'.')));
            }
            // The name of another of the student's files.
            CodeToken::Text(text)
                if previous == CodeToken::Word(b"include") || text.starts_with(b"./") =>
            {
                pieces.push(names.number(text, false));
            }
            CodeToken::Text(text) => push_text(text, &mut names, &mut pieces),
            CodeToken::Sign(sign) => {
                names.follow(sign);
                pieces.push(Piece::Other(token));
            }
            _ => pieces.push(Piece::Other(token)),
        }
        previous = token;
    }
    pieces
}

/// A string may hold names too, as `"{total}"` and `"$total"` do.
fn push_text<'a>(text: &'a [u8], names: &mut Names<'a>, pieces: &mut Vec<Piece<'a>>) {
    let literal = |text| Piece::Other(CodeToken::Text(text));
    if !text.iter().any(|byte| b"{$\n".contains(byte)) {
        return pieces.push(literal(text));
    }
    let (mut is_in_braces, mut previous) = (false, &b""[..]);
    for part in text.chunk_by(|&a, &b| is_word_byte(a) && is_word_byte(b)) {
        let is_word = is_word_byte(part[0]) && !part[0].is_ascii_digit();
        is_in_braces = part == b"{" || (is_in_braces && part != b"}");
        if is_word && (is_in_braces || previous == b"$") {
            pieces.push(names.number(part, previous == b"."));
        } else if !part[0].is_ascii_whitespace() {
            pieces.push(literal(part));
        }
        previous = part;
    }
}

/// A word, and whether it follows a dot: the variable `size` is not the method in `list.size()`.
type Name<'a> = (&'a [u8], bool);

/// The names in scope. Those that a block or its heading brought in are forgotten at its end, so
/// one `i` may be renamed `row` in one loop and `column` in the next.
#[derive(Default)]
struct Names<'a> {
    numbers: HashMap<Name<'a>, usize>,
    in_order: Vec<Name<'a>>,
    /// How many names were known when this statement began.
    before_statement: usize,
    /// The same for the statement of each open block, with the parentheses open around the block.
    blocks: Vec<(usize, usize)>,
    parentheses: usize,
}

impl<'a> Names<'a> {
    fn number(&mut self, word: &'a [u8], is_member: bool) -> Piece<'a> {
        Piece::Name(*self.numbers.entry((word, is_member)).or_insert_with(|| {
            self.in_order.push((word, is_member));
            self.in_order.len()
        }))
    }

    fn follow(&mut self, sign: u8) {
        match sign {
            b'(' => self.parentheses += 1,
            b')' => self.parentheses = self.parentheses.saturating_sub(1),
            b'{' => {
                self.blocks.push((self.before_statement, std::mem::take(&mut self.parentheses)))
            }
            b'}' => {
                let Some((known, parentheses)) = self.blocks.pop() else { return };
                self.parentheses = parentheses;
                for name in self.in_order.drain(known..) {
                    self.numbers.remove(&name);
                }
            }
            _ => {}
        }
        if matches!(sign, b'{' | b'}') || (sign == b';' && self.parentheses == 0) {
            self.before_statement = self.in_order.len();
        }
    }
}
