//! A sheet as people save it: CSV in any encoding, with commas, semicolons or tabs.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use csv::StringRecord;
use unicode_normalization::UnicodeNormalization;

use crate::files::read_at_most;
use crate::model::Bytes;
use crate::text::{Encoding, decode};

const LARGEST_FILE: Bytes = Bytes::mib(16);
const MOST_ROWS: usize = 50_000;
const MOST_CELLS: usize = 2_000_000;

pub struct Table {
    /// The rows that are not remarks, and hold a letter or a digit.
    pub rows: Vec<Row>,
    pub separator: char,
    /// The encoding, where the detector had to choose it.
    pub guessed: Option<Encoding>,
    /// Every row, as it was saved.
    records: Vec<StringRecord>,
    line_end: csv::Terminator,
    /// Whether the sheet needs a byte order mark to be read as it was before.
    is_marked: bool,
}

pub struct Row {
    pub line: usize,
    /// The cells, trimmed.
    pub cells: Vec<String>,
    record: usize,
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

/// A number with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    let cell: &str = &cell.nfkc().collect::<String>();
    let has_both = cell.contains('.') && cell.contains(',');
    let thousands = if has_decimal_comma(cell) { "." } else { "," };
    let plain = if has_both { cell.replace(thousands, "") } else { cell.to_owned() };
    plain.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn has_decimal_comma(cell: &str) -> bool {
    cell.rfind('.') < cell.rfind(',')
}

/// A change to one row.
pub struct Edit<'a> {
    pub row: &'a Row,
    pub column: usize,
    /// Whether the text goes in a new cell after that column, and not in it.
    pub adds_cell: bool,
    pub text: String,
}

impl Table {
    pub fn read(path: &Path, stated: Option<Encoding>, what: &str) -> Result<Self> {
        let bytes = read_at_most(path, LARGEST_FILE)?;
        Self::parse(&bytes, stated, what).with_context(|| path.display().to_string())
    }

    /// Reads a sheet. `what` names it in errors, as in "the roster".
    pub fn parse(bytes: &[u8], stated: Option<Encoding>, what: &str) -> Result<Self> {
        let is_workbook =
            bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0");
        ensure!(!is_workbook, "this is a workbook or a zip; save {what} as CSV");
        let is_utf8 = str::from_utf8(bytes).is_ok();
        let has_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
        let guessed = (!is_utf8 && !has_mark && stated.is_none()).then(|| Encoding::guess(bytes));
        let text = decode(bytes, stated.or(guessed));
        let text = text.trim_end_matches(['\0', '\x1a']);
        ensure!(
            !text.contains('\0'),
            "this is not text; save {what} as CSV or, if it is UTF-16, add --encoding utf-16le"
        );
        let line_end =
            if text.contains("\r\n") { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let is_marked = has_mark || !is_utf8;
        let split = |separator| -> Result<Self> {
            let (records, rows) = read(text, separator)?;
            Ok(Self { rows, separator, guessed, records, line_end, is_marked })
        };
        // Names hold commas, so a comma separates only where nothing else does.
        for separator in ['\t', ';', '|'].into_iter().filter(|&one| text.contains(one)) {
            let table = split(separator)?;
            if table.rows.iter().filter(|row| row.cells.len() > 1).count() * 2 > table.rows.len() {
                return Ok(table);
            }
        }
        split(',')
    }

    /// The row of titles, if it is near the top, and the rows below that do not repeat it.
    pub fn titled(&self, is_header: impl Fn(&Row) -> bool) -> Option<(&Row, Vec<&Row>)> {
        let first = self.rows.iter().take(20).position(is_header)?;
        let (header, below) = self.rows[first..].split_first()?;
        Some((header, below.iter().filter(|row| row.cells != header.cells).collect()))
    }

    /// The sheet with `edits` made, and every other cell as it was.
    pub fn edited<'a>(&self, edits: impl IntoIterator<Item = Edit<'a>>) -> Result<String> {
        let mut rows: Vec<Vec<String>> =
            self.records.iter().map(|record| record.iter().map(str::to_owned).collect()).collect();
        for Edit { row, column, adds_cell, text } in edits {
            let cells = &mut rows[row.record];
            cells.resize(cells.len().max(column + 1), String::new());
            if adds_cell {
                cells.insert(column + 1, text);
            } else {
                cells[column] = text;
            }
        }
        let mut writer = csv::WriterBuilder::new();
        writer.flexible(true).delimiter(self.separator as u8).terminator(self.line_end);
        let mut writer =
            writer.from_writer(Vec::from(if self.is_marked { "\u{feff}" } else { "" }));
        rows.iter().try_for_each(|cells| writer.write_record(cells))?;
        Ok(String::from_utf8(writer.into_inner()?)?)
    }
}

fn read(text: &str, separator: char) -> Result<(Vec<StringRecord>, Vec<Row>)> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator as u8);
    let (mut records, mut rows, mut cell_count) = (Vec::new(), Vec::new(), 0);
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
            rows.push(Row { line, cells, record: records.len() });
        }
        records.push(record);
    }
    Ok((records, rows))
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
            let table = Table::parse(&writer.into_inner().unwrap(), None, "it").unwrap();
            let edit = |row| Edit { row, column, adds_cell: false, text: "1,5".into() };
            let text = table.edited(table.rows.iter().map(edit)).unwrap();
            let edited = Table::parse(text.as_bytes(), None, "it").unwrap();
            prop_assert_eq!(edited.rows.len(), rows.len());
            for (before, after) in table.rows.iter().zip(&edited.rows) {
                for at in 0..6 {
                    prop_assert_eq!(after.cell(at), if at == column { "1,5" } else { before.cell(at) });
                }
            }
        }
    }
}
