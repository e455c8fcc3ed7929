//! Guesses at which number in a text counts what. The validator throws out the wrong ones.

use std::ops::Range;

use super::table::{Token, TokenTable, integer, token};

/// A line with more tokens than this is data.
const WIDEST_HEADER: usize = 5;
const MOST_HEADERS: usize = 8;
/// How many lines may lie between a count and what it counts.
const MOST_LINES_BETWEEN: usize = 2;

/// A number, and the rows, the columns or both that go with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Count {
    line: usize,
    position: usize,
    pub value: usize,
    /// Where each counted run of lines starts, and where the last ends. There may be one run
    /// fewer than `value`, as with the edges of a tree.
    rows: Vec<usize>,
    /// The lines that each hold `value` tokens, or one token of `value` characters.
    columns: Range<usize>,
}

impl Count {
    pub fn has_rows_and_columns(&self) -> bool {
        !self.rows.is_empty() && !self.columns.is_empty()
    }

    /// Takes out some of what is counted, and lowers the number to match.
    pub fn remove(&self, table: &mut TokenTable, rows: Range<usize>, columns: Range<usize>) {
        table.lines[self.line][self.position] = token(self.value - rows.len());
        for index in self.columns.clone() {
            let line = &mut table.lines[index];
            if index == self.line {
                line.drain(self.position + 1 + columns.start..self.position + 1 + columns.end);
            } else if line.len() == self.value {
                remove_tokens(line, columns.clone());
            } else {
                line[0].drain(columns.clone());
            }
        }
        if !self.rows.is_empty() {
            let missing = self.value + 1 - self.rows.len();
            let first = rows.start.saturating_sub(missing);
            let end = (first + rows.len()).min(self.rows.len() - 1);
            table.lines.drain(self.rows[first]..self.rows[end]);
        }
    }
}

/// Removes tokens from a line. A permutation is numbered again, so that it stays one.
fn remove_tokens(line: &mut Vec<Token>, range: Range<usize>) {
    let sorted = |line: &[Token]| {
        let mut values: Vec<i64> = line.iter().filter_map(|token| integer(token)).collect();
        values.sort_unstable();
        values
    };
    let was_permutation = sorted(line).into_iter().eq(1..=line.len() as i64);
    line.drain(range);
    if was_permutation {
        let left = sorted(line);
        for entry in line {
            *entry = token(left.partition_point(|&value| Some(value) <= integer(entry)));
        }
    }
}

pub fn guess(table: &TokenTable) -> Vec<Count> {
    let mut counts = Vec::new();
    for line in (0..table.lines.len()).filter(|&line| is_header(table, line)).take(MOST_HEADERS) {
        let header = &table.lines[line];
        let numbers: Vec<usize> = header.iter().filter_map(|token| natural(token)).collect();
        for (position, token) in header.iter().enumerate().take(WIDEST_HEADER) {
            let Some(value) = natural(token).filter(|&value| value > 0) else { continue };
            let alone = Count { line, position, value, rows: Vec::new(), columns: 0..0 };
            if header.len() - position - 1 == value {
                counts.push(Count { columns: line..line + 1, ..alone.clone() });
            }
            if header.len() > WIDEST_HEADER {
                continue;
            }
            let all_rows = rows(table, line, value, &numbers);
            for columns in columns(table, line, value, &numbers).into_iter().chain([0..0; 1]) {
                for rows in all_rows.iter().cloned().chain([Vec::new()]) {
                    let count = Count { rows, columns: columns.clone(), ..alone.clone() };
                    if count != alone && !counts.contains(&count) {
                        counts.push(count);
                    }
                }
            }
        }
    }
    counts
}

fn natural(token: &[u8]) -> Option<usize> {
    integer(token)?.try_into().ok()
}

/// Tells whether a line may hold counts. A line among others of its own form is data.
fn is_header(table: &TokenTable, line: usize) -> bool {
    let form = |line: usize| {
        let tokens = table.lines.get(line)?;
        Some((tokens.len(), if let [only] = &tokens[..] { only.len() } else { 0 }))
    };
    line <= MOST_LINES_BETWEEN || form(line) != form(line - 1) || form(line) != form(line + 1)
}

fn columns(
    table: &TokenTable,
    header: usize,
    value: usize,
    numbers: &[usize],
) -> Vec<Range<usize>> {
    let is_as_wide = |line: &Vec<Token>| match &line[..] {
        [only] if only.len() == value && only.is_ascii() => true,
        tokens => tokens.len() == value,
    };
    let mut near = table.lines.iter().skip(header + 1).take(MOST_LINES_BETWEEN + 1);
    let Some(start) = near.position(is_as_wide).map(|gap| header + 1 + gap) else {
        return Vec::new();
    };
    let run = table.lines[start..].iter().take_while(|line| is_as_wide(line)).count();
    // The lines after those that are counted may be as wide by chance.
    let lengths = [run, 1, 2].into_iter().chain(numbers.iter().copied());
    lengths
        .filter(|length| (1..=run).contains(length))
        .map(|length| start..start + length)
        .collect()
}

fn rows(table: &TokenTable, header: usize, value: usize, numbers: &[usize]) -> Vec<Vec<usize>> {
    let (first, total) = (header + 1, table.lines.len());
    let mut found = Vec::from_iter(test_cases(table, first, value));
    for length in [value, value - 1].into_iter().filter(|length| (1..total).contains(length)) {
        let gaps = (0..=MOST_LINES_BETWEEN).chain(numbers.iter().map(|&other| other.min(total)));
        for start in gaps.map(|gap| first + gap).chain([total - length]) {
            let lines = table.lines.get(start..start + length).filter(|_| start >= first);
            let Some(lines) = lines else { continue };
            let width = lines[0].len();
            let is_alike = |line: &Vec<Token>| line.len() == width;
            let ends_here = !table.lines.get(start + length).is_some_and(is_alike);
            let is_likely = start == first || ends_here;
            if start + length == total || (is_likely && lines.iter().all(is_alike)) {
                found.push((start..=start + length).collect());
            }
        }
    }
    found
}

/// Splits all the lines from `first` on into `cases` runs, if one rule does so exactly: a run has
/// a few lines, and as many more as some of the numbers in its first line say.
fn test_cases(table: &TokenTable, first: usize, cases: usize) -> Option<Vec<usize>> {
    const COUNTING: [&[usize]; 6] = [&[], &[0], &[1], &[2], &[0, 1], &[0, 0]];
    let split = |positions: &[usize], fixed: usize| {
        let mut starts = vec![first];
        let mut at = first;
        while starts.len() <= cases {
            let header = table.lines.get(at)?;
            let add =
                |sum: usize, &position| sum.checked_add(natural(header.get::<usize>(position)?)?);
            let length = positions.iter().try_fold(fixed, add).filter(|&length| length > 0)?;
            at = at.checked_add(length)?;
            starts.push(at);
        }
        (at == table.lines.len()).then_some(starts)
    };
    COUNTING.iter().find_map(|positions| (0..=5).find_map(|fixed| split(positions, fixed)))
}
