//! Houses that have an answer by construction. Left to chance, most large ones have none.
//!
//! Any change to what is drawn at random, or in which order, changes every user's seeds.

use super::cells::{DOOR, FLOOR, SPOT, WALL};
use super::house::text;
use super::pieces::{
    clear_route, fill_chamber, scatter, two_of, with_doors, with_far_door, with_farthest_door,
};
use crate::builtin::square::{Position, Square, all_cells};
use crate::builtin::{SeededRandom, Shape};

pub const SHAPES: &[Shape] = &[
    Shape {
        name: "random",
        about: "scattered walls and mirror places, an open border, doors anywhere",
        weight: 12,
        build: |size, rng| finish(random(size, rng), rng),
    },
    Shape {
        name: "border",
        about: "both doors on an open border",
        weight: 3,
        build: |size, rng| finish(border(size, rng), rng),
    },
    Shape {
        name: "walled",
        about: "a wall all round, with both doors in it",
        weight: 1,
        build: |size, rng| finish(walled(size, rng), rng),
    },
    Shape {
        name: "inside",
        about: "both doors away from the border",
        weight: 2,
        build: |size, rng| finish(inside(size, rng), rng),
    },
    Shape {
        name: "touching",
        about: "doors side by side, so the answer is 0",
        weight: 1,
        build: |size, rng| finish(touching(size, rng), rng),
    },
    Shape {
        name: "detour",
        about: "a short way with many turns, and a long way with few",
        weight: 2,
        build: |size, rng| finish(detour(size, rng), rng),
    },
    Shape {
        name: "crossings",
        about: "a lattice of corridors, where few crossings can take a mirror",
        weight: 2,
        build: |size, rng| finish(crossings(size, rng), rng),
    },
    Shape {
        name: "chambers",
        about: "a chain of small random houses, so that a slip in any one shows",
        weight: 3,
        build: |size, rng| finish(chambers(size, rng), rng),
    },
    Shape {
        name: "band",
        about: "a diagonal band of mirror places, with exponentially many best beams",
        weight: 2,
        build: |size, rng| finish(band(size, rng), rng),
    },
    Shape {
        name: "open",
        about: "mirror places nearly everywhere, which fill a queue",
        weight: 1,
        build: |size, rng| finish(open(size, rng), rng),
    },
    Shape {
        name: "staircase",
        about: "one winding stair through the house: over 1,500 mirrors at full size",
        weight: 2,
        build: |size, rng| finish(staircase(size), rng),
    },
];

/// Writes the grid in one of its eight symmetries, since a mistake often hides in the others.
fn finish(mut grid: Square, rng: &mut SeededRandom) -> Vec<u8> {
    if rng.chance(50) {
        grid = grid.transposed();
    }
    if rng.chance(50) {
        grid.cells.chunks_mut(grid.size).for_each(<[u8]>::reverse);
    }
    if rng.chance(50) {
        grid.cells.reverse();
    }
    text(&grid)
}

fn random(size: usize, rng: &mut SeededRandom) -> Square {
    let grid = scatter(size, rng);
    let first = grid.random_cell(rng);
    with_far_door(grid, first, rng)
}

fn border(size: usize, rng: &mut SeededRandom) -> Square {
    let last = size - 1;
    let on_border = |&(row, column): &Position| row.min(column) == 0 || row.max(column) == last;
    let doors = two_of(all_cells(size).filter(on_border).collect(), rng);
    with_doors(scatter(size, rng), doors, rng)
}

fn walled(size: usize, rng: &mut SeededRandom) -> Square {
    let mut grid = Square::filled(size, WALL);
    let last = size - 1;
    if size == 2 {
        return with_doors(grid, [(0, 0), (0, 1)], rng);
    }
    let sides = (1..last).flat_map(|at| [(0, at), (last, at), (at, 0), (at, last)]);
    let doors = two_of(sides.collect(), rng);
    fill_chamber(&mut grid, (1, 1), size - 2, doors, rng);
    doors.into_iter().for_each(|door| grid[door] = DOOR);
    grid
}

fn inside(size: usize, rng: &mut SeededRandom) -> Square {
    let margin = usize::from(size >= 4);
    let inner = all_cells(size - 2 * margin).map(|(row, column)| (row + margin, column + margin));
    let doors = two_of(inner.collect(), rng);
    with_doors(scatter(size, rng), doors, rng)
}

fn touching(size: usize, rng: &mut SeededRandom) -> Square {
    let (row, column) = (rng.below(size), rng.below(size - 1));
    with_doors(scatter(size, rng), [(row, column), (row, column + 1)], rng)
}

fn detour(size: usize, rng: &mut SeededRandom) -> Square {
    if size < 4 {
        return random(size, rng);
    }
    let mut grid = Square::filled(size, WALL);
    let last = size - 1;
    let start = rng.within(1..=size / 3);
    let end = rng.within(start + 2..=(start + size / 2).min(last));
    let stairs = (2 * start..=2 * end).map(|step| (step.div_ceil(2), step / 2));
    stairs.for_each(|cell| grid[cell] = SPOT);
    let (first, second) = ((start, start), (end, end));
    if rng.chance(50) && end + 1 < last {
        clear_route(&mut grid, &[first, (0, start), (0, last), (last, last), (last, end), second]);
    } else {
        clear_route(&mut grid, &[first, (0, start), (0, end), second]);
    }
    with_doors(grid, [first, second], rng)
}

fn crossings(size: usize, rng: &mut SeededRandom) -> Square {
    let (spots, blocked) = (rng.pick(&[30, 45, 60]), rng.pick(&[0, 10, 20]));
    let grid = Square::from_fn(size, |(row, column)| match row % 2 + column % 2 {
        0 if rng.chance(spots) => SPOT,
        1 if rng.chance(blocked) => WALL,
        2 => WALL,
        _ => FLOOR,
    });
    let (row, column) = grid.random_cell(rng);
    with_far_door(grid, (row / 2 * 2, column / 2 * 2), rng)
}

fn chambers(size: usize, rng: &mut SeededRandom) -> Square {
    let width = rng.within(3..=6);
    let across = (size - 1) / (width + 1);
    if across < 2 {
        return random(size, rng);
    }
    let corner = |index: usize| {
        let (row, along) = (index / across, index % across);
        let column = if row % 2 == 0 { along } else { across - 1 - along };
        (1 + row * (width + 1), 1 + column * (width + 1))
    };
    let mut grid = Square::filled(size, WALL);
    let first = (0, rng.within(1..=width));
    let mut gap = first;
    for index in 0..across * across {
        let (here, next, offset) = (corner(index), corner(index + 1), rng.below(width));
        let exit = if here.0 == next.0 {
            (here.0 + offset, here.1.max(next.1) - 1)
        } else {
            (next.0 - 1, here.1 + offset)
        };
        fill_chamber(&mut grid, here, width, [gap, exit], rng);
        grid[exit] = FLOOR;
        gap = exit;
    }
    with_doors(grid, [first, gap], rng)
}

fn band(size: usize, rng: &mut SeededRandom) -> Square {
    let [below, above] = [(); 2].map(|()| rng.within(1..=1 + size / 8));
    let in_band = |(row, column): Position| row <= column + below && column <= row + above;
    let grid = Square::from_fn(size, |cell| if in_band(cell) { SPOT } else { WALL });
    with_doors(grid, [(0, 0), (size - 1, size - 1)], rng)
}

fn open(size: usize, rng: &mut SeededRandom) -> Square {
    let walls = rng.pick(&[0, 3, 8]);
    let grid = Square::from_fn(size, |_| if rng.chance(walls) { WALL } else { SPOT });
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
