//! A message and a short diff, from the few kilobytes around the first difference.

use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

use super::capture::common_prefix;
use super::scan::is_space;
use super::{Comparison, Mismatch, Mode, Output};
use crate::blob::Blob;
use crate::model::{Diff, DiffLine, Side};
use crate::text;

const REACH: usize = 16 << 10;
const LINES_AHEAD: usize = 40;
const CONTEXT: usize = 2;
const LINES_A_CHANGE: usize = 4;
const MOST_LINES: usize = 12;
const WIDTH: usize = 100;
/// How much of a long line is shown before the place where it differs.
const LEAD: usize = 30;
const SHORT_LINE: usize = 40;

/// One text around its side of the mismatch.
struct Window {
    before: Vec<Vec<u8>>,
    /// The lines from that of the mismatch on.
    lines: Vec<Vec<u8>>,
    number: u64,
    /// Where the mismatch is in the first of `lines`, and in the line as it is in the text.
    at: usize,
    column: u64,
    ends_unterminated: bool,
}

impl Window {
    fn new(blob: &Blob, offset: u64) -> io::Result<Self> {
        let (mut number, mut line_start, mut seen) = (1, 0, 0);
        Blob::Joined((offset, blob.clone(), Blob::default()).into()).pieces(|piece| {
            number += memchr::memchr_iter(b'\n', piece).count() as u64;
            line_start =
                memchr::memrchr(b'\n', piece).map_or(line_start, |at| seen + at as u64 + 1);
            seen += piece.len() as u64;
            Ok(())
        })?;
        let floor = offset.saturating_sub(REACH as u64);
        let bytes = blob.slice(floor, (offset - floor) as usize + REACH)?;
        let (before, after) = bytes.split_at(line_start.saturating_sub(floor) as usize);
        let split = |text: &[u8]| -> Vec<Vec<u8>> {
            let lines = text.split_inclusive(|&byte| byte == b'\n');
            lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line).to_vec()).collect()
        };
        let mut before = split(before);
        before.drain(
            ..before.len().saturating_sub(CONTEXT).max(usize::from(floor > 0)).min(before.len()),
        );
        let mut lines = split(after);
        lines.truncate(LINES_AHEAD);
        let at = (offset - line_start.max(floor)) as usize;
        let ends_unterminated = lines.len() == 1 && offset == blob.len();
        Ok(Self { before, lines, number, at, column: offset - line_start + 1, ends_unterminated })
    }

    /// Opens the window at the end of the last token before `offset`.
    fn at_last_token(blob: &Blob, offset: u64) -> io::Result<Self> {
        let floor = offset.saturating_sub(REACH as u64);
        let before = blob.slice(floor, (offset - floor) as usize)?;
        Self::new(blob, floor + before.trim_ascii_end().len() as u64)
    }

    /// Whether no token stands before the mismatch in its line.
    fn starts_line(&self) -> bool {
        self.lines.first().is_none_or(|line| line[..self.at].trim_ascii().is_empty())
    }

    fn rest_of_line(&self) -> &[u8] {
        self.lines.first().map_or(&[], |line| &line[self.at..])
    }

    fn is_short(&self) -> bool {
        self.lines.first().is_none_or(|line| line.len() <= SHORT_LINE)
    }

    /// Quotes what stands at the mismatch: the whole line, or only the token.
    fn quote(&self, whole_line: bool, skip: usize, mode: Mode) -> String {
        let Some(line) = self.lines.first() else { return "the end of the output".to_owned() };
        let rest = &self.rest_of_line()[skip..];
        let token = rest.iter().skip(1).take_while(|&&byte| !is_space(byte)).count() + 1;
        let quoted = if whole_line { trimmed(line, mode) } else { &rest[..token.min(rest.len())] };
        let shown =
            text::shorten(&text::visible(&quoted[..quoted.len().min(4 * WIDTH)]), SHORT_LINE);
        match quoted {
            [] if whole_line => "an empty line".to_owned(),
            [] if self.ends_unterminated => "the end of the output".to_owned(),
            [] => "the end of the line".to_owned(),
            _ if shown.contains([' ', ',']) => format!("\"{shown}\""),
            _ if skip > 0 => format!("…{shown}"),
            _ => shown,
        }
    }

    fn line(&self, index: usize, side: Side, skip: usize, mode: Mode) -> DiffLine {
        let line = trimmed(&self.lines[index], mode);
        let is_clipped = index == 0 && self.at + skip > WIDTH - LEAD;
        let mut start = if is_clipped { (self.at + skip - LEAD).min(line.len()) } else { 0 };
        while is_clipped && line.get(start).is_some_and(|byte| byte & 0xc0 == 0x80) {
            start += 1;
        }
        let text = format!("{}{}", if is_clipped { "…" } else { "" }, shown(&line[start..]));
        DiffLine { side, line: self.number + index as u64, text }
    }
}

fn trimmed(line: &[u8], mode: Mode) -> &[u8] {
    if mode == Mode::Exact { line } else { line.trim_ascii_end() }
}

/// Makes a line fit to show. A space at its end would not be seen, so it becomes a dot.
fn shown(line: &[u8]) -> String {
    let text = text::shorten(&text::visible(&line[..line.len().min(4 * WIDTH + 4)]), WIDTH);
    let kept = text.trim_end_matches(' ');
    format!("{kept}{}", "·".repeat(text.len() - kept.len()))
}

pub fn describe(
    comparison: &Comparison,
    answer: &Blob,
    output: &Blob,
    mismatch: Mismatch,
) -> io::Result<(String, Diff)> {
    let (expected, actual) =
        (Window::new(answer, mismatch.answer)?, Window::new(output, mismatch.output)?);
    let mode = if comparison.same_spacing { Mode::Exact } else { comparison.mode };
    // In a long token, such as a row of a grid, the difference may be far from its start.
    let common = common_prefix(expected.rest_of_line(), actual.rest_of_line());
    let skip = if common > SHORT_LINE / 2 { common } else { 0 };
    let by_line = !matches!(mode, Mode::Tokens | Mode::Numbers)
        && expected.is_short()
        && actual.is_short()
        && expected.lines.first() != actual.lines.first();
    let place = if by_line || (actual.column == 1 && skip == 0) {
        format!("line {}", actual.number)
    } else {
        format!("line {}, column {}", actual.number, actual.column + skip as u64)
    };
    let quotes = [&expected, &actual]
        .map(|window| window.quote(by_line, if by_line { 0 } else { skip }, mode));
    let verb = if mode == Mode::Contains { "expected to find" } else { "expected" };
    let message = format!("{place}: {verb} {}, got {}", quotes[0], quotes[1]);
    // Between tokens, one text may have gone on to a new line while the other has not.
    let (expected, actual) = match (mode, expected.starts_line(), actual.starts_line()) {
        (Mode::Tokens, false, true) => (expected, Window::at_last_token(output, mismatch.output)?),
        (Mode::Tokens, true, false) => (Window::at_last_token(answer, mismatch.answer)?, actual),
        _ => (expected, actual),
    };
    Ok((message, diff(comparison, &expected, &actual, skip, mode)?))
}

fn diff(
    comparison: &Comparison,
    expected: &Window,
    actual: &Window,
    skip: usize,
    mode: Mode,
) -> io::Result<Diff> {
    let numbers = expected.number - expected.before.len() as u64..;
    let context = numbers.zip(&expected.before).map(|(line, text)| DiffLine {
        side: Side::Both,
        line,
        text: shown(trimmed(text, mode)),
    });
    let mut diff: Diff = context.collect();
    let old: Vec<&[u8]> = expected.lines.iter().map(|line| trimmed(line, mode)).collect();
    let mut new: Vec<&[u8]> = actual.lines.iter().map(|line| trimmed(line, mode)).collect();
    // Lines that the comparison would pass, as within a tolerance, are not shown as changed.
    for (old, new) in old.iter().zip(&mut new).skip(1) {
        let output = Output { blob: new[..].into(), common: 0 };
        if comparison.first_mismatch(&old[..].into(), &output)?.is_none() {
            *new = old;
        }
    }
    let note = |text: &str| DiffLine { side: Side::Note, line: 0, text: text.to_owned() };
    for operation in align(&old, &new) {
        let (tag, old_lines, new_lines) = operation.as_tag_tuple();
        let mut show = |window: &Window, lines: Range<usize>, side: Side, most: usize| {
            diff.extend(lines.clone().take(most).map(|index| window.line(index, side, skip, mode)));
            lines.len() > most
        };
        let is_cut = match tag {
            DiffTag::Equal => show(expected, old_lines, Side::Both, CONTEXT),
            _ => {
                show(expected, old_lines, Side::Expected, LINES_A_CHANGE)
                    | show(actual, new_lines, Side::Actual, LINES_A_CHANGE)
            }
        };
        if is_cut || diff.len() >= MOST_LINES {
            diff.push(note("…"));
            break;
        }
    }
    if expected.ends_unterminated != actual.ends_unterminated && old.first() == new.first() {
        let side = if actual.ends_unterminated { "output" } else { "answer" };
        diff.push(note(&format!("the {side} has no newline at its end")));
    }
    Ok(diff)
}

/// Sets line against line, unless shifting some makes the diff shorter: answers repeat by chance.
fn align(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + Duration::from_millis(100));
    let numbered = [old, new].map(|lines| Vec::from_iter(lines.iter().enumerate()));
    let in_place =
        capture_diff_slices_deadline(Algorithm::Myers, &numbered[0], &numbered[1], deadline);
    let shifted = capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
    let kept = |operations: &[DiffOp]| -> usize {
        let equal = operations.iter().filter(|operation| operation.tag() == DiffTag::Equal);
        equal.map(|operation| operation.old_range().len()).sum()
    };
    if kept(&shifted) > kept(&in_place) { shifted } else { in_place }
}
