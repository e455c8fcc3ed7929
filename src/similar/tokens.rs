//! A source file as words, literals and signs, without its comments and spacing.
//!
//! Any bytes are accepted: what does not compile is still split in the same way each time.

use memchr::memmem;

use super::syntax::Syntax;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub enum CodeToken<'a> {
    Word(&'a [u8]),
    Number(&'a [u8]),
    /// What stands between a string's quotes.
    Text(&'a [u8]),
    Sign(u8),
}

/// Python's lines and indents come out as `;`, `{` and `}`, since there they are not mere spacing.
pub fn split(source: &[u8], syntax: Syntax) -> Vec<CodeToken<'_>> {
    let rest = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    let mut reader = Reader { rest, syntax, tokens: Vec::new() };
    if syntax == Syntax::Python {
        reader.read_python();
    }
    while !reader.rest.is_empty() {
        reader.step();
    }
    reader.tokens
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

struct Reader<'a> {
    rest: &'a [u8],
    syntax: Syntax,
    tokens: Vec<CodeToken<'a>>,
}

impl<'a> Reader<'a> {
    fn read_python(&mut self) {
        let mut indents = vec![0];
        while !self.rest.is_empty() {
            let indent = self.take_while(|byte| byte == b' ' || byte == b'\t').len();
            let start = self.tokens.len();
            self.read_python_line();
            let line = self.tokens.split_off(start);
            // A string on a line of its own is a docstring.
            if line.iter().all(|token| matches!(token, CodeToken::Text(_))) {
                continue;
            }
            while indents.pop_if(|outer| indent < *outer).is_some() {
                self.tokens.push(CodeToken::Sign(b'}'));
            }
            if indents.last() < Some(&indent) {
                indents.push(indent);
                self.tokens.pop_if(|last| *last == CodeToken::Sign(b';'));
                self.tokens.push(CodeToken::Sign(b'{'));
            }
            self.tokens.extend(line);
            self.tokens.push(CodeToken::Sign(b';'));
        }
    }

    /// Reads to the first line end that is outside brackets.
    fn read_python_line(&mut self) {
        let mut depth = 0_usize;
        while let Some(&byte) = self.rest.first() {
            self.step();
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                b'\n' if depth == 0 => return,
                _ => {}
            }
        }
    }

    /// Reads one token, comment or space.
    fn step(&mut self) {
        let is_python = self.syntax == Syntax::Python;
        let token = match *self.rest {
            [b'\\', b'\r', b'\n', ..] => return self.skip(3),
            [b'\\', b'\n', ..] => return self.skip(2),
            [byte, ..] if byte.is_ascii_whitespace() => return self.skip(1),
            [b'#', ..] if is_python => return self.skip_line(),
            [b'/', b'/', ..] if !is_python => return self.skip_line(),
            [b'/', b'*', ..] if !is_python => return self.skip_block_comment(),
            [b'/', ..] if self.starts_pattern() => self.quoted(b"/"),
            [b'\'', ..] if self.starts_lifetime() => CodeToken::Sign(self.take(1)[0]),
            [b'"' | b'\'' | b'`', ..] => self.string(),
            [b'@', b'"', ..] if self.syntax == Syntax::CSharp => self.raw(2, b"\""),
            [b'@', b'$', b'"', ..] if self.syntax == Syntax::CSharp => self.raw(3, b"\""),
            // C++ may part digits with an apostrophe.
            [b'0'..=b'9', ..] => {
                CodeToken::Number(self.take_while(|b| is_word_byte(b) || b == b'\''))
            }
            [byte, ..] if is_word_byte(byte) => self.word(),
            _ => CodeToken::Sign(self.take(1)[0]),
        };
        self.tokens.push(token);
    }

    /// Reads a word, or the string that it is a prefix of.
    fn word(&mut self) -> CodeToken<'a> {
        let word = self.take_while(is_word_byte);
        let count =
            |wanted: fn(&u8) -> bool| self.rest.iter().take(255).take_while(|b| wanted(b)).count();
        match (self.syntax, word, self.rest) {
            (Syntax::Python, b"f" | b"r" | b"b" | b"u" | b"rf" | b"fr", [b'"' | b'\'', ..]) => {
                self.string()
            }
            (Syntax::C, b"R", [b'"', ..]) => {
                let label = &self.rest[1..count(|&byte| byte != b'(')];
                self.raw(label.len() + 2, &[b")", label, b"\""].concat())
            }
            (Syntax::Rust, b"r" | b"br", _) => match count(|&byte| byte == b'#') {
                hashes if self.rest.get(hashes) == Some(&b'"') => {
                    self.raw(hashes + 1, &[b"\"", &self.rest[..hashes]].concat())
                }
                _ => CodeToken::Word(word),
            },
            _ => CodeToken::Word(word),
        }
    }

    fn string(&mut self) -> CodeToken<'a> {
        match (self.syntax, self.rest) {
            (Syntax::Go, [b'`', ..]) => self.raw(1, b"`"),
            (Syntax::Kotlin | Syntax::CSharp, [b'"', b'"', b'"', ..]) => self.raw(3, b"\"\"\""),
            (Syntax::Python | Syntax::Java, [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..]) => {
                self.quoted(&self.rest[..3])
            }
            _ => self.quoted(&self.rest[..1]),
        }
    }

    /// Reads a string in which a backslash escapes. An unclosed one spoils only its own line.
    fn quoted(&mut self, quote: &[u8]) -> CodeToken<'a> {
        let spans_lines = quote.len() > 1 || quote == b"`" || self.syntax == Syntax::Rust;
        self.skip(quote.len());
        let mut end = 0;
        while let Some(rest @ [byte, ..]) = self.rest.get(end..) {
            if rest.starts_with(quote) || (*byte == b'\n' && !spans_lines) {
                break;
            }
            end += if *byte == b'\\' { 2 } else { 1 };
        }
        let text = self.take(end);
        self.rest = self.rest.strip_prefix(quote).unwrap_or(self.rest);
        CodeToken::Text(text)
    }

    /// Reads a string that has no escapes, and begins with `opening` bytes of quotes.
    fn raw(&mut self, opening: usize, closing: &[u8]) -> CodeToken<'a> {
        self.skip(opening);
        let text = self.take(memmem::find(self.rest, closing).unwrap_or(usize::MAX));
        self.skip(closing.len());
        CodeToken::Text(text)
    }

    /// In JavaScript, a slash where no value precedes it opens a regular expression.
    fn starts_pattern(&self) -> bool {
        let is_after_sign = matches!(self.tokens.last(), Some(CodeToken::Sign(sign)) if b"(,=:[!&|?".contains(sign));
        self.syntax == Syntax::JavaScript && is_after_sign
    }

    fn starts_lifetime(&self) -> bool {
        let length = self.rest[1..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        self.syntax == Syntax::Rust && length > 0 && self.rest.get(length + 1) != Some(&b'\'')
    }

    fn skip_line(&mut self) {
        self.take_while(|byte| byte != b'\n');
    }

    fn skip_block_comment(&mut self) {
        let nests = matches!(self.syntax, Syntax::Rust | Syntax::Kotlin);
        let mut depth = 1;
        self.skip(2);
        while depth > 0 && !self.rest.is_empty() {
            let change = match self.rest {
                [b'*', b'/', ..] => -1,
                [b'/', b'*', ..] if nests => 1,
                _ => 0,
            };
            depth += change;
            self.skip(if change == 0 { 1 } else { 2 });
        }
    }

    fn take(&mut self, most: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(most.min(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        self.take(self.rest.iter().take_while(|&&byte| wanted(byte)).count())
    }

    fn skip(&mut self, most: usize) {
        self.take(most);
    }
}
