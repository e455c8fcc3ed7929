//! Finding the answer in one piece among prompts, and not as part of something longer.

use std::io;

use super::{Comparison, Mismatch};

/// The search gives up after so many steps, which only a huge and repetitive text takes.
const MOST_STEPS: u64 = 1 << 29;

/// A text as words, numbers, runs of one sign and single spaces, less the spaces at line ends.
#[derive(Clone)]
struct Pieces<'a> {
    text: &'a str,
    at: usize,
    /// The spaces before this place are known not to end a line.
    kept_until: usize,
}

impl<'a> Pieces<'a> {
    fn of(text: &'a str) -> Self {
        Self { text: text.trim_ascii_end(), at: 0, kept_until: 0 }
    }
}

impl<'a> Iterator for Pieces<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.at >= self.kept_until {
            let after = self.text[self.at..].trim_start_matches([' ', '\t', '\r']);
            self.kept_until = self.text.len() - after.len();
            self.at = if after.starts_with('\n') { self.kept_until } else { self.at };
        }
        let (before, rest) = self.text.split_at(self.at);
        let first = rest.chars().next()?;
        let number = grouped(rest, number_length(before, rest));
        let after = match first {
            _ if number > 0 || is_in_word(first) => rest[number..].trim_start_matches(is_in_word),
            _ if first.is_whitespace() => &rest[first.len_utf8()..],
            _ => rest.trim_start_matches(first),
        };
        self.at = self.text.len() - after.len();
        Some(&rest[..rest.len() - after.len()])
    }
}

/// Chinese, Japanese and Korean letters touch a number without making a word with it.
pub fn is_in_word(character: char) -> bool {
    character == '_' || (character.is_alphanumeric() && character < '\u{2e80}')
}

/// The length of the number that starts `rest`, or 0. After a word, `-` and `.` are punctuation.
pub fn number_length(before: &str, rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let digits = |at: usize| bytes.iter().skip(at).take_while(|one| one.is_ascii_digit()).count();
    let is_free = !before.ends_with(|last| is_in_word(last) || rest.starts_with(last));
    let sign = usize::from(is_free && rest.starts_with('-'));
    let mut end = sign + digits(sign);
    if bytes.get(end) == Some(&b'.') && digits(end + 1) > 0 && (end > 0 || is_free) {
        end += 1 + digits(end + 1);
    }
    if end == sign {
        return 0;
    }
    let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'-' | b'+')));
    let has_exponent = matches!(bytes.get(end), Some(b'e' | b'E')) && digits(exponent) > 0;
    if has_exponent { exponent + digits(exponent) } else { end }
}

/// Extends a number of `length` bytes over its groups of thousands, as in `1,000`.
fn grouped(rest: &str, mut length: usize) -> usize {
    let is_short = (1..=3).contains(&rest[..length].trim_start_matches('-').len());
    while let Some(group) = rest[length..].strip_prefix(',').filter(|_| is_short)
        && group.bytes().take_while(u8::is_ascii_digit).count() == 3
    {
        length += 1 + number_length("", group);
    }
    length
}

impl Comparison {
    /// Where the likeliest place for `answer` in `output` goes wrong, unless it is there. An empty
    /// answer would be in any output, so it asks for an empty one.
    pub(super) fn find(&self, answer: &str, output: &str) -> io::Result<Option<Mismatch>> {
        let same = |expected: &str, actual: &str| {
            expected == actual
                || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
                || self.is_close(expected.as_bytes(), actual.as_bytes())
        };
        let (answer, mut start) = (Pieces::of(answer), Pieces::of(output));
        if answer.text.is_empty() {
            return Ok((!start.text.is_empty()).then_some(Mismatch { answer: 0, output: 0 }));
        }
        // With no start of the answer to go by, the answer is set against the output's last lines.
        let last_lines = start.text.rmatch_indices('\n').nth(answer.text.lines().count() - 1);
        let mut best = (0, last_lines.map_or(0, |(at, _)| at + 1));
        let (indent, mut steps) = (answer.text.len() - answer.text.trim_start().len(), 0);
        loop {
            let (mut expected, mut actual) = (answer.clone(), start.clone());
            let reached = loop {
                let reached = (expected.at, actual.at);
                steps += 1;
                match (expected.next(), actual.next()) {
                    (None, _) => return Ok(None),
                    (Some(one), Some(other)) if same(one, other) => {}
                    _ => break reached,
                }
            };
            if reached.0 > best.0.max(indent) {
                best = reached;
            }
            if actual.at == reached.1 || start.next().is_none() {
                return Ok(Some(Mismatch { answer: best.0 as u64, output: best.1 as u64 }));
            }
            if steps > MOST_STEPS {
                return Err(io::Error::other(
                    "the output is too long and repetitive for `contains`",
                ));
            }
        }
    }
}
