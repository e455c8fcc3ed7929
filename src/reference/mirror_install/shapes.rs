//! Houses that have an answer by construction. Left to chance, most large ones have none.
//!
//! Any change to what is drawn from the dice, or in which order, changes every user's seeds.

use super::carve::{dig, furnish, scatter, two_of, with_doors, with_far_door, with_farthest_door};
use super::house::{DOOR, FLOOR, SPOT, WALL, text};
use crate::reference::square::{Cell, Square, all_cells};
use crate::reference::{Dice, Shape};

pub const SHAPES: &[Shape] = &[
    Shape {
        name: "random",
        about: "scattered walls and mirror places, an open border, doors anywhere",
        weight: 12,
        build: |size, dice| finish(random(size, dice), dice),
    },
    Shape {
        name: "border",
        about: "both doors on an open border",
        weight: 3,
        build: |size, dice| finish(border(size, dice), dice),
    },
    Shape {
        name: "walled",
        about: "a wall all round, with both doors in it",
        weight: 1,
        build: |size, dice| finish(walled(size, dice), dice),
    },
    Shape {
        name: "inside",
        about: "both doors away from the border",
        weight: 2,
        build: |size, dice| finish(inside(size, dice), dice),
    },
    Shape {
        name: "touching",
        about: "doors side by side, so the answer is 0",
        weight: 1,
        build: |size, dice| finish(touching(size, dice), dice),
    },
    Shape {
        name: "detour",
        about: "a short way with many turns, and a long way with few",
        weight: 2,
        build: |size, dice| finish(detour(size, dice), dice),
    },
    Shape {
        name: "crossings",
        about: "a lattice of corridors, where few crossings can take a mirror",
        weight: 2,
        build: |size, dice| finish(crossings(size, dice), dice),
    },
    Shape {
        name: "chambers",
        about: "a chain of small random houses, so that a slip in any one shows",
        weight: 3,
        build: |size, dice| finish(chambers(size, dice), dice),
    },
    Shape {
        name: "band",
        about: "a diagonal band of mirror places, with exponentially many best beams",
        weight: 2,
        build: |size, dice| finish(band(size, dice), dice),
    },
    Shape {
        name: "open",
        about: "mirror places nearly everywhere, which fill a queue",
        weight: 1,
        build: |size, dice| finish(open(size, dice), dice),
    },
    Shape {
        name: "staircase",
        about: "one winding stair through the house: over 1,500 mirrors at full size",
        weight: 2,
        build: |size, dice| finish(staircase(size), dice),
    },
];

/// Writes the grid in one of its eight symmetries, since a mistake often hides in the others.
fn finish(mut grid: Square, dice: &mut Dice) -> Vec<u8> {
    if dice.chance(50) {
        grid = grid.transposed();
    }
    if dice.chance(50) {
        grid.cells.chunks_mut(grid.size).for_each(<[u8]>::reverse);
    }
    if dice.chance(50) {
        grid.cells.reverse();
    }
    text(&grid)
}

fn random(size: usize, dice: &mut Dice) -> Square {
    let grid = scatter(size, dice);
    let first = grid.random_cell(dice);
    with_far_door(grid, first, dice)
}

fn border(size: usize, dice: &mut Dice) -> Square {
    let last = size - 1;
    let on_border = |&(row, column): &Cell| row.min(column) == 0 || row.max(column) == last;
    let doors = two_of(all_cells(size).filter(on_border).collect(), dice);
    with_doors(scatter(size, dice), doors, dice)
}

fn walled(size: usize, dice: &mut Dice) -> Square {
    let mut grid = Square::filled(size, WALL);
    let last = size - 1;
    if size == 2 {
        return with_doors(grid, [(0, 0), (0, 1)], dice);
    }
    let sides = (1..last).flat_map(|at| [(0, at), (last, at), (at, 0), (at, last)]);
    let doors = two_of(sides.collect(), dice);
    furnish(&mut grid, (1, 1), size - 2, doors, dice);
    doors.into_iter().for_each(|door| grid[door] = DOOR);
    grid
}

fn inside(size: usize, dice: &mut Dice) -> Square {
    let margin = usize::from(size >= 4);
    let inner = all_cells(size - 2 * margin).map(|(row, column)| (row + margin, column + margin));
    let doors = two_of(inner.collect(), dice);
    with_doors(scatter(size, dice), doors, dice)
}

fn touching(size: usize, dice: &mut Dice) -> Square {
    let (row, column) = (dice.below(size), dice.below(size - 1));
    with_doors(scatter(size, dice), [(row, column), (row, column + 1)], dice)
}

fn detour(size: usize, dice: &mut Dice) -> Square {
    if size < 4 {
        return random(size, dice);
    }
    let mut grid = Square::filled(size, WALL);
    let last = size - 1;
    let start = dice.within(1..=size / 3);
    let end = dice.within(start + 2..=(start + size / 2).min(last));
    let stairs = (2 * start..=2 * end).map(|step| (step.div_ceil(2), step / 2));
    stairs.for_each(|cell| grid[cell] = SPOT);
    let (first, second) = ((start, start), (end, end));
    if dice.chance(50) && end + 1 < last {
        dig(&mut grid, &[first, (0, start), (0, last), (last, last), (last, end), second]);
    } else {
        dig(&mut grid, &[first, (0, start), (0, end), second]);
    }
    with_doors(grid, [first, second], dice)
}

fn crossings(size: usize, dice: &mut Dice) -> Square {
    let (spots, blocked) = (dice.pick(&[30, 45, 60]), dice.pick(&[0, 10, 20]));
    let grid = Square::from_fn(size, |(row, column)| match row % 2 + column % 2 {
        0 if dice.chance(spots) => SPOT,
        1 if dice.chance(blocked) => WALL,
        2 => WALL,
        _ => FLOOR,
    });
    let (row, column) = grid.random_cell(dice);
    with_far_door(grid, (row / 2 * 2, column / 2 * 2), dice)
}

fn chambers(size: usize, dice: &mut Dice) -> Square {
    let width = dice.within(3..=6);
    let across = (size - 1) / (width + 1);
    if across < 2 {
        return random(size, dice);
    }
    let corner = |index: usize| {
        let (row, along) = (index / across, index % across);
        let column = if row % 2 == 0 { along } else { across - 1 - along };
        (1 + row * (width + 1), 1 + column * (width + 1))
    };
    let mut grid = Square::filled(size, WALL);
    let first = (0, dice.within(1..=width));
    let mut gap = first;
    for index in 0..across * across {
        let (here, next, offset) = (corner(index), corner(index + 1), dice.below(width));
        let exit = if here.0 == next.0 {
            (here.0 + offset, here.1.max(next.1) - 1)
        } else {
            (next.0 - 1, here.1 + offset)
        };
        furnish(&mut grid, here, width, [gap, exit], dice);
        grid[exit] = FLOOR;
        gap = exit;
    }
    with_doors(grid, [first, gap], dice)
}

fn band(size: usize, dice: &mut Dice) -> Square {
    let [below, above] = [(); 2].map(|()| dice.within(1..=1 + size / 8));
    let in_band = |(row, column): Cell| row <= column + below && column <= row + above;
    let grid = Square::from_fn(size, |cell| if in_band(cell) { SPOT } else { WALL });
    with_doors(grid, [(0, 0), (size - 1, size - 1)], dice)
}

fn open(size: usize, dice: &mut Dice) -> Square {
    let walls = dice.pick(&[0, 3, 8]);
    let grid = Square::from_fn(size, |_| if dice.chance(walls) { WALL } else { SPOT });
    with_farthest_door(grid, (0, 0))
}

/// Every third diagonal is a wall, and each wall has a gap at the other end from the last one's.
fn staircase(size: usize) -> Square {
    let mut grid = Square::from_fn(size, |(row, column)| match (row + column) % 3 {
        2 => WALL,
        _ => SPOT,
    });
    for sum in (2..2 * size - 1).step_by(3) {
        let far = sum.min(size - 1);
        grid[if sum % 2 == 0 { (far, sum - far) } else { (sum - far, far) }] = SPOT;
    }
    with_farthest_door(grid, (0, 1))
}
