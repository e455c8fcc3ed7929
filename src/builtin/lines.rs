//! Reading a built-in problem's input, line by line.

use std::ops::RangeInclusive;

use super::InvalidInput;
use super::square::Square;
use crate::text::{count, excerpt, visible};

/// A strict reader that forgives only spaces at the end of a line and blank lines at the very end.
pub struct LineReader<'a> {
    rest: &'a [u8],
    /// The number of the line last asked for.
    number: usize,
}

impl<'a> LineReader<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self { rest: input.trim_ascii_end(), number: 0 }
    }

    pub fn number(&mut self, name: &str, range: RangeInclusive<u32>) -> Result<u32, InvalidInput> {
        let Some(line) = self.next() else {
            return Err(self.broken(format!("the input ends where {name} should be")));
        };
        let is_plain = matches!(line, [b'1'..=b'9', ..]);
        let value = str::from_utf8(line).ok().and_then(|text| text.parse().ok());
        value.filter(|value| is_plain && range.contains(value)).ok_or_else(|| {
            let (least, most) = range.into_inner();
            let found = quoted(line);
            self.broken(format!("{name} must be a number from {least} to {most}, not {found}"))
        })
    }

    /// Reads a grid: N on a line, then N rows of N cells.
    pub fn square(
        &mut self,
        sizes: RangeInclusive<u32>,
        alphabet: &[u8],
    ) -> Result<Square, InvalidInput> {
        let size = self.number("N", sizes)? as usize;
        let mut allowed = [false; 256];
        alphabet.iter().for_each(|&cell| allowed[usize::from(cell)] = true);
        let mut cells = Vec::with_capacity(size * size);
        for done in 0..size {
            let Some(row) = self.next() else {
                let rows = count(done, "row");
                return Err(self.broken(format!("the input ends after {rows}, but N is {size}")));
            };
            if let Some(column) = row.iter().position(|&cell| !allowed[cell as usize]) {
                return Err(self.broken(stray_cell(row, column, alphabet)));
            }
            if row.len() != size {
                let cells = count(row.len(), "cell");
                return Err(self.broken(format!("this row has {cells}, but N is {size}")));
            }
            cells.extend_from_slice(row);
        }
        Ok(Square { size, cells })
    }

    /// Fails if anything follows `last`, which names what was just read.
    pub fn end(mut self, last: &str) -> Result<(), InvalidInput> {
        match std::iter::from_fn(|| self.next()).find(|line| !line.is_empty()) {
            Some(line) => Err(self.broken(format!("{} follows {last}", quoted(line)))),
            None => Ok(()),
        }
    }

    fn next(&mut self) -> Option<&'a [u8]> {
        self.number += 1;
        if self.rest.is_empty() {
            return None;
        }
        let length = memchr::memchr(b'\n', self.rest).map_or(self.rest.len(), |end| end + 1);
        let (line, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(line.trim_ascii_end())
    }

    fn broken(&self, rule: String) -> InvalidInput {
        InvalidInput { line: self.number, rule }
    }
}

fn quoted(line: &[u8]) -> String {
    if line.is_empty() { "a blank line".to_owned() } else { format!("`{}`", excerpt(line, 1, 20)) }
}

fn stray_cell(row: &[u8], column: usize, alphabet: &[u8]) -> String {
    let first_chunk = row[column..].utf8_chunks().next();
    let found = match first_chunk.and_then(|chunk| chunk.valid().chars().next()) {
        Some(' ') => "a space".to_owned(),
        Some(character) => format!("`{}`", visible(character.to_string())),
        None => format!("`{}`", visible([row[column]])),
    };
    let allowed: Vec<String> = alphabet.iter().map(|&cell| format!("`{}`", cell as char)).collect();
    format!("column {} holds {found}, but a cell is one of {}", column + 1, allowed.join(", "))
}
