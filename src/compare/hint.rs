//! Why an output is wrong, where the cause is plain.

use std::io;

use super::scan::is_space;
use super::{Comparison, Mismatch, Mode, Output};
use crate::blob::Blob;

/// Hints read no more than this of a text that has already been found wrong.
const REACH: u64 = 4 << 20;
/// Only texts up to this size are searched for the answer among prompts.
const SEARCH_REACH: u64 = 16 << 10;

pub fn hint(
    comparison: &Comparison,
    answer: &Blob,
    output: &Output,
    mismatch: Mismatch,
) -> io::Result<Option<String>> {
    let cause = cause(comparison, answer, output, mismatch)?;
    let is_small = answer.len().max(output.blob.len()) <= SEARCH_REACH;
    let passes = |mode: Mode| {
        let found = Comparison { mode, ..*comparison }.first_mismatch(answer, output);
        found.is_ok_and(|mismatch| mismatch.is_none())
    };
    let may_be_prompts = is_small && cause.is_none_or(|cause| cause.starts_with(IS_THERE));
    Ok(match cause {
        _ if may_be_prompts && passes(Mode::Contains) => Some(format!(
            "{}. Where prompts are allowed, use `--compare contains`",
            cause.unwrap_or("the right answer is there, among extra text")
        )),
        None if may_be_prompts && passes(Mode::Numbers) => Some(
            "the last numbers are right, and the rest differs; `--compare numbers` ignores the rest".into(),
        ),
        _ => cause.map(Into::into),
    })
}

fn cause(
    comparison: &Comparison,
    answer: &Blob,
    output: &Output,
    mismatch: Mismatch,
) -> io::Result<Option<&'static str>> {
    if (answer.len() - output.common).max(output.blob.len() - output.common) > REACH {
        return Ok(output.blob.is_empty().then_some(NO_OUTPUT));
    }
    let passes =
        |looser: Comparison| io::Result::Ok(looser.first_mismatch(answer, output)?.is_none());
    if matches!(comparison.mode, Mode::Contains | Mode::Numbers) && !answer.is_empty() {
        let is_cased = passes(Comparison { ignore_case: true, ..*comparison })?;
        return Ok(output.blob.is_empty().then_some(NO_OUTPUT).or(is_cased.then_some(ONLY_CASE)));
    }
    let by_tokens = Comparison { mode: Mode::Tokens, same_spacing: false, ..*comparison };
    let expected = answer.slice(mismatch.answer, REACH as usize)?;
    let actual = output.blob.slice(mismatch.output, REACH as usize)?;
    let is_fraction = tokens(&expected).next().is_some_and(|token| token.contains(&b'.'));
    Ok(Some(
        if mismatch.output == 0
            && tokens(&actual).next().is_none()
            && tokens(&expected).next().is_some()
        {
            NO_OUTPUT
        } else if passes(by_tokens)? {
            "only the spacing or the line breaks differ; `--compare tokens` ignores those"
        } else if tokens(&answer.slice(0, REACH as usize)?).next().is_none() {
            "the answer is empty, so nothing should be printed; send debug output to stderr"
        } else if passes(Comparison { ignore_case: true, ..by_tokens })? {
            ONLY_CASE
        } else if is_fraction && passes(by_tokens.with_epsilon(1e-3))? {
            "the numbers are close: print more digits, or allow for an error with `-e`"
        } else if tokens(&actual).next().is_none() {
            "the output is right as far as it goes, but it stops early"
        } else if is_among(lines(&expected), lines(&actual)) {
            "the right answer is there, among extra lines; send debug output to stderr"
        } else if tokens(&actual).next().is_some_and(|word| word[0].is_ascii_alphabetic())
            && is_among(tokens(&expected), tokens(&actual))
        {
            "the right answer is there, among extra words; remove prompts and debug output"
        } else {
            return Ok(None);
        },
    ))
}

const IS_THERE: &str = "the right answer is there";
const ONLY_CASE: &str = "only the case of the letters differs";
const NO_OUTPUT: &str = "there was no output; the answer goes to standard output";

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty())
}

/// Whether `wanted` come in this order among `all`, with something more.
fn is_among<'a>(
    wanted: impl Iterator<Item = &'a [u8]>,
    all: impl Iterator<Item = &'a [u8]>,
) -> bool {
    let mut wanted = wanted.peekable();
    let extra = all.filter(|one| wanted.next_if_eq(one).is_none()).count();
    extra > 0 && wanted.next().is_none()
}
