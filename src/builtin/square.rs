//! A square grid of cells.

use std::ops::{Index, IndexMut};

use crate::random::SeededRandom;

/// A cell's row and column, counted from 0.
pub type Position = (usize, usize);

/// The change of row and of column in one step.
pub type Heading = (isize, isize);

pub const UP: Heading = (-1, 0);
pub const DOWN: Heading = (1, 0);
pub const LEFT: Heading = (0, -1);
pub const RIGHT: Heading = (0, 1);

/// An N x N grid of the characters that an input spells it with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Square {
    pub size: usize,
    pub cells: Vec<u8>,
}

impl Square {
    pub fn filled(size: usize, with: u8) -> Self {
        Self { size, cells: vec![with; size * size] }
    }

    pub fn from_fn(size: usize, content: impl FnMut(Position) -> u8) -> Self {
        Self { size, cells: all_cells(size).map(content).collect() }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.cells.chunks(self.size)
    }

    /// The cells that hold `content`, in reading order.
    pub fn find(&self, content: u8) -> impl Iterator<Item = Position> {
        memchr::memchr_iter(content, &self.cells).map(|at| (at / self.size, at % self.size))
    }

    /// Gives the cell one step away, unless that is outside the grid.
    pub fn step(&self, (row, column): Position, (down, right): Heading) -> Option<Position> {
        let next = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
        (next.0 < self.size && next.1 < self.size).then_some(next)
    }

    pub fn random_cell(&self, rng: &mut SeededRandom) -> Position {
        (rng.below(self.size), rng.below(self.size))
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.size, |(row, column)| self[(column, row)])
    }

    /// Appends the grid to `text` as an input spells it: N, then the rows.
    pub fn write(&self, text: &mut Vec<u8>) {
        text.reserve(self.cells.len() + self.size + 8);
        text.extend_from_slice(format!("{}\n", self.size).as_bytes());
        for row in self.rows() {
            text.extend_from_slice(row);
            text.push(b'\n');
        }
    }
}

impl Index<Position> for Square {
    type Output = u8;

    fn index(&self, (row, column): Position) -> &u8 {
        &self.cells[row * self.size + column]
    }
}

impl IndexMut<Position> for Square {
    fn index_mut(&mut self, (row, column): Position) -> &mut u8 {
        &mut self.cells[row * self.size + column]
    }
}

/// Lists the cells of a grid of this size, in reading order.
pub fn all_cells(size: usize) -> impl Iterator<Item = Position> {
    (0..size).flat_map(move |row| (0..size).map(move |column| (row, column)))
}

/// The first step from one cell to another in the same row or column.
pub fn heading(from: Position, to: Position) -> Heading {
    (to.0.cmp(&from.0) as isize, to.1.cmp(&from.1) as isize)
}

/// A cell as a point on a beam's path.
pub fn point((row, column): Position) -> [i32; 2] {
    [row as i32, column as i32]
}
