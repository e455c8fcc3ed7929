//! A CSV file in any encoding and with any separator, which remembers where each cell was.

use std::ops::Range;

use anyhow::{Result, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::model::SheetGap;
use crate::text::{Encoding, decode};

const MOST_ROWS: usize = 50_000;
const MOST_CELLS: usize = 2_000_000;

pub struct Table {
    /// Without those that hold no letter or digit.
    pub rows: Vec<Row>,
    pub separator: char,
    text: String,
    /// Whether it needs a byte order mark to be read as it was before.
    is_marked: bool,
}

pub struct Row {
    pub line: usize,
    /// Trimmed.
    pub cells: Vec<String>,
    start: usize,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The first column with one of these titles, whatever their case.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        let position = |title: &&str| self.cells.iter().position(|c| letters(c) == letters(title));
        titles.iter().find_map(position)
    }
}

/// A title without its case, spaces and punctuation.
pub fn letters(title: &str) -> String {
    title.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// A change to one row.
pub struct Edit<'a> {
    pub row: &'a Row,
    pub column: usize,
    /// Whether the content goes in a new cell after that column, and not in it.
    pub adds_cell: bool,
    pub content: Content,
}

pub enum Content {
    Text(String),
    /// The grade of the student with this id.
    Grade(String),
}

impl Table {
    pub fn parse(bytes: &[u8], encoding: Option<Encoding>) -> Result<Self> {
        let is_workbook =
            bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
        ensure!(!is_workbook, "this is a workbook or a zip; save the roster as CSV");
        let text = decode(bytes, encoding);
        let text = text.trim_end_matches(['\0', '\x1a']).to_owned();
        ensure!(!text.contains('\0'), "this is not text; save the roster as CSV");
        let is_marked = bytes.starts_with("\u{feff}".as_bytes()) || str::from_utf8(bytes).is_err();
        // Names hold commas, so a comma separates only where nothing else does.
        for separator in ['\t', ';', '|'].into_iter().filter(|&one| text.contains(one)) {
            let rows = rows(&text, separator)?;
            if rows.iter().filter(|row| row.cells.len() > 1).count() * 2 > rows.len() {
                return Ok(Self { rows, separator, text, is_marked });
            }
        }
        Ok(Self { rows: rows(&text, ',')?, separator: ',', text, is_marked })
    }

    /// The text with `edits` made, which come in the order of the rows: its gaps, and its end.
    pub fn cut(&self, edits: Vec<Edit<'_>>) -> (Vec<SheetGap>, String) {
        let mut gaps = Vec::new();
        let mut before = String::from(if self.is_marked { "\u{feff}" } else { "" });
        let mut copied = 0;
        for edit in edits {
            let (cell, absent) = self.span(edit.row, edit.column);
            let kept = if edit.adds_cell { cell.end } else { cell.start };
            before.push_str(&self.text[copied..kept.max(copied)]);
            before
                .extend(std::iter::repeat_n(self.separator, absent + usize::from(edit.adds_cell)));
            copied = cell.end.max(copied);
            match edit.content {
                Content::Text(text) if text.contains([self.separator, '"', '\n']) => {
                    before.push_str(&format!("\"{}\"", text.replace('"', "\"\"")));
                }
                Content::Text(text) => before.push_str(&text),
                Content::Grade(id) => {
                    gaps.push(SheetGap { before: std::mem::take(&mut before), id })
                }
            }
        }
        (gaps, before + &self.text[copied..])
    }

    /// Where a cell is in the text, and how many cells the row is short of having it.
    fn span(&self, row: &Row, column: usize) -> (Range<usize>, usize) {
        let (mut start, mut left, mut in_quotes) = (row.start, column, false);
        let mut end = self.text.len();
        for (offset, character) in self.text[row.start..].char_indices() {
            let at = row.start + offset;
            match character {
                '"' if self.text[start..].starts_with('"') => in_quotes = !in_quotes,
                _ if in_quotes => {}
                _ if character == self.separator && left > 0 => (start, left) = (at + 1, left - 1),
                _ if character == self.separator || character == '\r' || character == '\n' => {
                    end = at;
                    break;
                }
                _ => {}
            }
        }
        (if left == 0 { start..end } else { end..end }, left)
    }
}

fn rows(text: &str, separator: char) -> Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator as u8);
    let (mut rows, mut cell_count) = (Vec::new(), 0);
    let (mut line, mut counted) = (1, 0);
    for record in reader.from_reader(text.as_bytes()).records() {
        let record = record?;
        cell_count += record.len();
        ensure!(rows.len() < MOST_ROWS, "it has over {MOST_ROWS} rows, the limit");
        ensure!(cell_count <= MOST_CELLS, "it has over {MOST_CELLS} cells, the limit");
        // The reader's position is before any line ends that it skipped.
        let rest = &text[record.position().map_or(0, |position| position.byte() as usize)..];
        let start = text.len() - rest.trim_start_matches(['\r', '\n']).len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let is_blank = |c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}';
        let cells = record.iter().map(|cell| cell.trim_matches(is_blank).nfc().collect());
        let cells: Vec<String> = cells.collect();
        let is_remark = cells[0].starts_with("sep=") || cells[0].starts_with("# ");
        if !is_remark && cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) {
            rows.push(Row { line, cells, start });
        }
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_edit_changes_its_own_cell_and_no_other(
            rows in prop::collection::vec(prop::collection::vec("[a김\", \n]{0,4}z", 1..5), 1..6),
            column in 0..5usize,
            crlf: bool,
        ) {
            let end = if crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
            let mut writer = csv::WriterBuilder::new().flexible(true).terminator(end).from_writer(vec![]);
            rows.iter().try_for_each(|row| writer.write_record(row)).unwrap();
            let table = Table::parse(&writer.into_inner().unwrap(), None).unwrap();
            let edit = |row| Edit { row, column, adds_cell: false, content: Content::Text("1,5".into()) };
            let (_, text) = table.cut(table.rows.iter().map(edit).collect());
            let edited = Table::parse(text.as_bytes(), None).unwrap();
            prop_assert_eq!(edited.rows.len(), rows.len());
            for (before, after) in table.rows.iter().zip(&edited.rows) {
                for at in 0..6 {
                    prop_assert_eq!(after.cell(at), if at == column { "1,5" } else { before.cell(at) });
                }
            }
        }
    }
}
