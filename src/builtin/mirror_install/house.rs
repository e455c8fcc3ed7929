//! A house: the input of Mirror Installation.

use std::ops::RangeInclusive;

use super::cells::{DOOR, FLOOR, SPOT, WALL};
use super::light::Light;
use crate::builtin::InvalidInput;
use crate::builtin::lines::LineReader;
use crate::builtin::square::{Position, Square};
use crate::text::count;

pub const SIZES: RangeInclusive<u32> = 2..=50;

/// A house is a valid input with its answer, since having an answer is among the rules.
pub struct House {
    pub grid: Square,
    /// The route is the first door, the mirrors of a best beam, and the second door.
    pub route: Vec<Position>,
}

impl House {
    pub fn parse(input: &[u8]) -> Result<Self, InvalidInput> {
        let mut lines = LineReader::new(input);
        let grid = lines.square(SIZES, &[DOOR, FLOOR, SPOT, WALL])?;
        lines.end(&format!("the last of the {} rows", grid.size))?;
        let broken = |row: usize, rule: String| InvalidInput { line: row + 2, rule };
        let doors: Vec<Position> = grid.find(DOOR).collect();
        let [first, second] = doors[..] else {
            let row = doors.get(2).map_or(grid.size - 1, |third| third.0);
            let found = count(doors.len(), "door");
            return Err(broken(row, format!("the house has {found} (`#`), but needs exactly 2")));
        };
        let route = Light::spread(&grid, first).route_to(second).ok_or_else(|| {
            let rule =
                "no mirrors bring light to this door from the other, but an answer must exist";
            broken(second.0, rule.to_owned())
        })?;
        Ok(Self { grid, route })
    }

    pub fn mirrors(&self) -> usize {
        self.route.len() - 2
    }
}

pub fn text(grid: &Square) -> Vec<u8> {
    let mut text = Vec::new();
    grid.write(&mut text);
    text
}
