//! The steps that make a house smaller.

use std::sync::Arc;

use super::cells::{DOOR, FLOOR, SPOT, WALL};
use super::house::{SIZES, text};
use crate::builtin::simplify::{GridEdit, cut_and_mutate, cuts, replacements};
use crate::builtin::square::Square;
use crate::random::SeededRandom;
use crate::shrink::Step;

const LEAST: usize = *SIZES.start() as usize;

/// Lists the ways to simplify a house. Floor is plainer than a wall, and a wall than a spot.
pub fn steps(grid: Square) -> Vec<Step> {
    let edits = [
        cuts(grid.size, LEAST),
        replacements(grid.size, &[SPOT, WALL], FLOOR),
        replacements(grid.size, &[SPOT], WALL),
    ];
    let grid = Arc::new(grid);
    let step = |edit: GridEdit| -> Step {
        let grid = Arc::clone(&grid);
        Box::new(move || edit.apply(&grid).map(|simpler| text(&simpler)))
    };
    edits.into_iter().flatten().map(step).collect()
}

pub fn mutate(grid: &Square, rng: &mut SeededRandom) -> Option<Vec<u8>> {
    if grid.size == LEAST {
        return None;
    }
    let mut smaller = cut_and_mutate(grid, &[FLOOR, SPOT, SPOT, WALL], rng);
    while smaller.find(DOOR).count() < 2 {
        let cell = smaller.random_cell(rng);
        smaller[cell] = DOOR;
    }
    Some(text(&smaller))
}
