//! Finding the first difference, in constant memory however long a line or a token is.

use std::io::{self, Read};

use super::capture::common_prefix;
use super::{Comparison, Mode, Output};
use crate::blob::{Blob, BlobReader};

/// A longer token is compared as text, whatever it spells.
const MAX_NUMBER: usize = 16 << 10;
const NEAR: usize = 1000;
const BUFFER: usize = 128 << 10;

/// Where each text stops agreeing with the other, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    pub answer: u64,
    pub output: u64,
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

struct Cursor<'a> {
    reader: BlobReader<'a>,
    buffer: Vec<u8>,
    /// The unread part of the buffer.
    start: usize,
    end: usize,
    offset: u64,
}

impl<'a> Cursor<'a> {
    fn new(blob: &'a Blob, offset: u64) -> Self {
        let buffer = vec![0; BUFFER.min((blob.len() - offset) as usize + 1)];
        Self { reader: blob.reader(offset), buffer, start: 0, end: 0, offset }
    }

    /// Gives the unread bytes: all that are left, or more than the longest number has.
    #[inline]
    fn ahead(&mut self) -> io::Result<&[u8]> {
        if self.end - self.start <= MAX_NUMBER && self.start + MAX_NUMBER >= self.buffer.len() {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        // A buffer that was not filled holds the end of the text.
        if self.end < self.buffer.len() && self.end > 0 {
            return Ok(());
        }
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        while let length @ 1.. = self.reader.read(&mut self.buffer[self.end..])? {
            self.end += length;
        }
        Ok(())
    }

    fn advance(&mut self, length: usize) {
        self.start += length;
        self.offset += length as u64;
    }

    /// Passes the bytes that `skips` accepts, and gives the first other one, if there is one.
    fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let ahead = self.ahead()?;
            let length = ahead.iter().take_while(|&&byte| skips(byte)).count();
            let next = ahead.get(length).copied();
            self.advance(length);
            if next.is_some() || length == 0 {
                return Ok(next);
            }
        }
    }

    /// The token here, or the next piece of one that is too long to be a number.
    fn token(&mut self) -> io::Result<&[u8]> {
        let ahead = self.ahead()?;
        let length = ahead.iter().take(MAX_NUMBER).take_while(|&&byte| !is_space(byte)).count();
        Ok(&ahead[..length])
    }
}

impl Comparison {
    pub fn first_mismatch(&self, answer: &Blob, output: &Output) -> io::Result<Option<Mismatch>> {
        if output.common == answer.len() && output.common == output.blob.len() {
            return Ok(None);
        }
        if matches!(self.mode, Mode::Contains | Mode::Numbers) {
            return self.search(answer, &output.blob);
        }
        // Back to the start of the token, or far enough for it not to be a number.
        let floor = output.common.saturating_sub(MAX_NUMBER as u64);
        let before = answer.slice(floor, (output.common - floor) as usize)?;
        let start =
            floor + before.iter().rposition(|&byte| is_space(byte)).map_or(0, |at| at as u64 + 1);
        let (mut answer, mut output) =
            (Cursor::new(answer, start), Cursor::new(&output.blob, start));
        answer.refill()?;
        output.refill()?;
        loop {
            let (expected, actual) = (answer.ahead()?, output.ahead()?);
            let same = &expected[..common_prefix(expected, actual)];
            let whole_tokens = same.iter().rposition(|&byte| is_space(byte)).map_or(0, |at| at + 1);
            answer.advance(whole_tokens);
            output.advance(whole_tokens);
            let here = Mismatch { answer: answer.offset, output: output.offset };
            let next = (answer.ahead()?.first().copied(), output.ahead()?.first().copied());
            let is_token = matches!(next, (Some(a), Some(b)) if !is_space(a) && !is_space(b));
            let matched = match next {
                (None, None) => return Ok(None),
                _ if is_token => self.pass_token(&mut answer, &mut output)?,
                (a, b) if a == b => true,
                _ => self.pass_gap(&mut answer, &mut output)?,
            };
            if !matched {
                // Where spacing does not count, the difference is in what follows it.
                let has_moved_on = is_token || self.mode == Mode::Tokens;
                let now = Mismatch { answer: answer.offset, output: output.offset };
                return Ok(Some(if has_moved_on { now } else { here }));
            }
        }
    }

    /// These modes look all over the output, so they hold both texts in memory.
    fn search(&self, answer: &Blob, output: &Blob) -> io::Result<Option<Mismatch>> {
        let (expected, actual) = (answer.bytes()?, output.bytes()?);
        let (expected, actual) =
            (String::from_utf8_lossy(&expected), String::from_utf8_lossy(&actual));
        let found = match self.mode {
            Mode::Numbers => self.match_numbers(&expected, &actual)?,
            _ => self.find(&expected, &actual)?,
        };
        // A byte that is not UTF-8 has grown to three.
        Ok(found.map(|at| Mismatch {
            answer: at.answer.min(answer.len()),
            output: at.output.min(output.len()),
        }))
    }

    /// Passes a token that both texts share. On a difference the cursors stay at the token's start,
    /// or in a long token, shortly before the difference.
    fn pass_token(&self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> io::Result<bool> {
        let mut is_whole = true;
        loop {
            let (expected, actual) = (answer.token()?, output.token()?);
            let lengths = (expected.len(), actual.len());
            let is_last = lengths.0.max(lengths.1) < MAX_NUMBER;
            let same = expected == actual
                || (self.ignore_case && expected.eq_ignore_ascii_case(actual))
                || (is_whole && is_last && self.is_close(expected, actual));
            let near = || common_prefix(expected, actual).saturating_sub(NEAR);
            let passed = if same { lengths } else { (near(), near()) };
            answer.advance(passed.0);
            output.advance(passed.1);
            if !same || is_last {
                return Ok(same);
            }
            is_whole = false;
        }
    }

    /// Passes the spacing in both texts, from where it first differs, and tells whether it matches.
    fn pass_gap(&self, answer: &mut Cursor<'_>, output: &mut Cursor<'_>) -> io::Result<bool> {
        if self.mode == Mode::Exact || self.same_spacing {
            return Ok(false);
        }
        if self.mode == Mode::Tokens {
            return Ok(
                answer.skip_while(is_space)?.is_some() == output.skip_while(is_space)?.is_some()
            );
        }
        let is_blank = |byte: u8| matches!(byte, b' ' | b'\t' | b'\r');
        Ok(match (answer.skip_while(is_blank)?, output.skip_while(is_blank)?) {
            (Some(b'\n'), Some(b'\n')) => true,
            (None, _) => output.skip_while(|byte| is_blank(byte) || byte == b'\n')?.is_none(),
            (_, None) => answer.skip_while(|byte| is_blank(byte) || byte == b'\n')?.is_none(),
            _ => false,
        })
    }

    pub(super) fn is_close(&self, expected: &[u8], actual: &[u8]) -> bool {
        let Some((expected, actual)) =
            self.has_tolerance().then(|| number(expected).zip(number(actual))).flatten()
        else {
            return false;
        };
        let allowed =
            self.absolute.unwrap_or(0.0).max(self.relative.unwrap_or(0.0) * expected.abs());
        // Decimals that differ by exactly the tolerance may differ by a hair more in binary.
        let rounding = (f64::EPSILON * expected.abs().max(actual.abs())).min(allowed * 1e-6);
        (actual - expected).abs() <= allowed + rounding
    }
}

/// Reads a token as a number if it is finite and decimal: `inf` and `nan` are words.
fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
