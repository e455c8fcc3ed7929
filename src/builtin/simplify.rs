//! The edits that make a grid smaller or plainer, whatever its cells mean.

use super::square::{Position, Square, all_cells};
use crate::random::SeededRandom;
use crate::shrink::halvings;

/// With more places for it than this along a side, a cut is tried on the two diagonals only.
const MOST_CUTS_A_SIDE: usize = 8;
/// No edit is so fine that more than this many fit along a side.
const MOST_EDITS_A_SIDE: usize = 64;

#[derive(Clone, Copy, Debug)]
pub enum GridEdit {
    /// Removes `width` rows and as many columns, starting at those of `corner`.
    Cut { corner: Position, width: usize },
    /// Turns each cell of a block that is one of `from` into `to`.
    Replace { corner: Position, width: usize, from: &'static [u8], to: u8 },
}

impl GridEdit {
    /// Gives the edited grid, or `None` if nothing would change.
    pub fn apply(self, grid: &Square) -> Option<Square> {
        match self {
            Self::Cut { corner, width } => Some(cut(grid, corner, width)),
            Self::Replace { corner: (top, left), width, from, to } => {
                let mut block = all_cells(width)
                    .map(|(row, column)| (top + row, left + column))
                    .filter(|&cell| from.contains(&grid[cell]))
                    .peekable();
                block.peek()?;
                let mut plainer = grid.clone();
                block.for_each(|cell| plainer[cell] = to);
                Some(plainer)
            }
        }
    }
}

/// Lists the cuts of a grid, the widest first. No cut leaves fewer than `least` rows.
pub fn cuts(size: usize, least: usize) -> Vec<GridEdit> {
    let mut edits = Vec::new();
    for width in halvings((size / 2).min(size - least)) {
        let mut starts = starts(size, width);
        if starts.len() > MOST_EDITS_A_SIDE {
            starts = vec![0, size - width];
        }
        let last = starts.len() - 1;
        let worth_trying = |&(row, column): &Position| {
            starts.len() <= MOST_CUTS_A_SIDE || row == column || row + column == last
        };
        let places = all_cells(starts.len()).filter(worth_trying);
        let corners = places.map(|(row, column)| (starts[last - row], starts[last - column]));
        edits.extend(corners.map(|corner| GridEdit::Cut { corner, width }));
    }
    edits
}

/// Lists the edits that turn `from` into `to`: in the whole grid first, in single cells last.
pub fn replacements(size: usize, from: &'static [u8], to: u8) -> Vec<GridEdit> {
    let mut edits = Vec::new();
    for width in halvings(size).filter(|width| size / width <= MOST_EDITS_A_SIDE) {
        let starts = starts(size, width);
        let corners = all_cells(starts.len()).map(|(row, column)| (starts[row], starts[column]));
        edits.extend(corners.map(|corner| GridEdit::Replace { corner, width, from, to }));
    }
    edits
}

/// Removes a random row and column, and rewrites up to three cells.
pub fn cut_and_mutate(grid: &Square, alphabet: &[u8], rng: &mut SeededRandom) -> Square {
    let mut smaller = cut(grid, grid.random_cell(rng), 1);
    for _ in 0..rng.within(0..=3) {
        let cell = smaller.random_cell(rng);
        smaller[cell] = rng.pick(alphabet);
    }
    smaller
}

/// Tells where stretches of `width` start if they are to cover `size`. The last may overlap.
fn starts(size: usize, width: usize) -> Vec<usize> {
    (0..size).step_by(width).map(|start| start.min(size - width)).collect()
}

fn cut(grid: &Square, (top, left): Position, width: usize) -> Square {
    let mut cells = Vec::with_capacity(grid.cells.len());
    for row in grid.rows().take(top).chain(grid.rows().skip(top + width)) {
        cells.extend_from_slice(&row[..left]);
        cells.extend_from_slice(&row[left + width..]);
    }
    Square { size: grid.size - width, cells }
}
