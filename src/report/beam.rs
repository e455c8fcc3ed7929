//! A grid with its beam, as text. Colour only repeats what the lines and arrows already say.

use std::fmt::Write;

use anstyle::Style;

use super::style::{BOLD, DIM, GOOD, HINT, WARN};
use crate::model::Beam;
use crate::text::visible;

/// A wider grid is drawn with its cells closer together, to fit a terminal.
const WIDEST_SPACIOUS: usize = 18;
/// A beam from a report file may claim any size.
const LARGEST_DRAWN: usize = 100;

/// The caption and the picture, each line ending in a newline.
pub fn draw(beam: &Beam) -> String {
    let mut text = format!("{DIM}{}{DIM:#}\n", visible(&beam.caption));
    let width = beam.rows.iter().map(String::len).max().unwrap_or(0);
    if width.max(beam.rows.len()) <= LARGEST_DRAWN {
        let mut canvas = Canvas::new(&beam.rows, width);
        beam.path.windows(2).for_each(|leg| canvas.draw_leg(leg[0], leg[1]));
        canvas.write(&mut text);
    }
    text
}

type Glyph = (char, Style);

const BLANK: Glyph = (' ', Style::new());

/// The cells, with space between them for the beam and a margin of one cell for its ends.
struct Canvas {
    glyphs: Vec<Vec<Glyph>>,
    /// The number of text columns from one cell to the next. From row to row there are two lines.
    pitch: usize,
}

impl Canvas {
    fn new(rows: &[String], width: usize) -> Self {
        let pitch = if width <= WIDEST_SPACIOUS { 4 } else { 2 };
        let mut glyphs = vec![vec![BLANK; (width + 1) * pitch + 1]; 2 * rows.len() + 3];
        for (row, cells) in rows.iter().enumerate() {
            for (column, cell) in cells.chars().enumerate() {
                glyphs[2 * (row + 1)][pitch * (column + 1)] = match cell {
                    '#' => (cell, GOOD.bold()),
                    '*' => (cell, BOLD),
                    '.' | '!' | '/' | '\\' => (cell, DIM),
                    _ => ('?', DIM),
                };
            }
        }
        Self { glyphs, pitch }
    }

    /// Draws one straight leg, with an arrow just before its end.
    fn draw_leg(&mut self, from: [i32; 2], to: [i32; 2]) {
        let (Some(from), Some(to)) = (self.place(from), self.place(to)) else { return };
        let (line, arrow) = match (to.0.cmp(&from.0) as i8, to.1.cmp(&from.1) as i8) {
            (0, 1) => ('─', '→'),
            (0, -1) => ('─', '←'),
            (1, 0) => ('│', '↓'),
            (-1, 0) => ('│', '↑'),
            _ => return,
        };
        let span = |a: usize, b: usize| a.min(b)..=a.max(b);
        for y in span(from.0, to.0) {
            for x in span(from.1, to.1) {
                let glyph = &mut self.glyphs[y][x];
                *glyph = match glyph.0 {
                    ' ' if (y, x) == from || (y, x) == to => BLANK,
                    ' ' if y.abs_diff(to.0) + x.abs_diff(to.1) == 1 => (arrow, WARN),
                    ' ' | '.' => (line, WARN),
                    '─' | '│' => ('┼', WARN),
                    '!' => ('!', WARN),
                    mirror @ ('/' | '\\') => (mirror, HINT.bold()),
                    _ => *glyph,
                };
            }
        }
    }

    fn place(&self, [row, column]: [i32; 2]) -> Option<(usize, usize)> {
        let with_margin = |index: i32| usize::try_from(i64::from(index) + 1).ok();
        let (y, x) = (with_margin(row)? * 2, with_margin(column)? * self.pitch);
        self.glyphs.get(y)?.get(x).map(|_| (y, x))
    }

    /// Appends the picture to `text`, without as much of the margin as is blank.
    fn write(&self, text: &mut String) {
        let inked = |glyph: &Glyph| *glyph != BLANK;
        let Some(top) = self.glyphs.iter().position(|line| line.iter().any(inked)) else { return };
        let bottom = self.glyphs.iter().rposition(|line| line.iter().any(inked)).unwrap_or(top);
        let starts = self.glyphs.iter().filter_map(|line| line.iter().position(inked));
        let left = starts.min().unwrap_or(0);
        for line in &self.glyphs[top..=bottom] {
            let end = line.iter().rposition(inked).map_or(left, |last| last + 1);
            for run in line[left..end].chunk_by(|a, b| a.1 == b.1) {
                let (style, run) = (run[0].1, String::from_iter(run.iter().map(|glyph| glyph.0)));
                let _ = write!(text, "{style}{run}{style:#}");
            }
            text.push('\n');
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(rows: &[&str], path: &[[i32; 2]]) -> String {
        let rows = rows.iter().map(|&row| row.to_owned()).collect();
        let beam = Beam { caption: "caption".to_owned(), rows, path: path.to_vec() };
        anstream::adapter::strip_str(&draw(&beam)).to_string()
    }

    #[test]
    fn a_beam_enters_crosses_itself_and_leaves() {
        let drawn = plain(&["..\\", "/./", "./."], &[[0, -1], [0, 2], [1, 2], [1, 0], [3, 0]]);
        let expected = [
            "caption",
            "──────────→\\",
            "           ↓",
            "   /←──────/",
            "   │",
            "   │   /   .",
            "   ↓",
        ];
        assert_eq!(drawn.lines().collect::<Vec<_>>(), expected);
        let crossing = plain(&[".#.", "..\\", ".\\/"], &[[0, 1], [2, 1], [2, 2], [1, 2], [1, -1]]);
        assert!(crossing.contains("←──────┼───\\"), "{crossing}");
    }

    #[test]
    fn a_beam_that_fits_no_grid_is_left_out() {
        let path = [[0, 0], [i32::MAX, 0], [i32::MIN, 7], [0, 0], [1, 1]];
        assert_eq!(plain(&["#\x1b", "é"], &path), "caption\n#   ?\n\n?\n");
        assert_eq!(plain(&[], &[]), "caption\n");
    }
}
