//! Comparing the last numbers of an output with the answer's, whatever the words around them.

use std::io;

use super::contains::{is_in_word, number_length};
use super::{Comparison, Mismatch};

/// Each number of `text`, with its place. The digits in a name, as in `x1`, are none.
fn numbers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (before, rest) = text.split_at(at);
            let first = rest.chars().next()?;
            let length = number_length(before, rest);
            if length > 0 {
                at += length;
                return Some((before.len(), &rest[..length]));
            }
            let word = rest.len() - rest.trim_start_matches(is_in_word).len();
            at += word.max(first.len_utf8());
        }
    })
}

/// Whether two numbers have the same value. The digits tell apart those that a float cannot.
fn is_equal(a: &str, b: &str) -> bool {
    let digits = |number: &str| {
        let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    a == b || (a.parse::<f64>() == b.parse::<f64>() && digits(a) == digits(b))
}

impl Comparison {
    /// An answer with no number, such as `impossible`, must be in the output as it is.
    pub(super) fn match_numbers(&self, answer: &str, output: &str) -> io::Result<Option<Mismatch>> {
        let wanted = numbers(answer).count();
        if wanted == 0 {
            return self.find(answer, output);
        }
        let mut last = numbers(output).skip(numbers(output).count().saturating_sub(wanted));
        Ok(numbers(answer).find_map(|(at, expected)| {
            let (place, actual) = last.next().unwrap_or((output.trim_ascii_end().len(), ""));
            let same =
                is_equal(expected, actual) || self.is_close(expected.as_bytes(), actual.as_bytes());
            (!same).then_some(Mismatch { answer: at as u64, output: place as u64 })
        }))
    }
}
