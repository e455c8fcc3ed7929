//! The pieces that houses are made of. Drawing other random numbers would change users' seeds.

use super::cells::{DOOR, FLOOR, SPOT, WALL};
use super::light::Light;
use crate::builtin::square::{Position, Square, all_cells, heading};
use crate::random::SeededRandom;

/// Makes a grid without doors, with its own share of walls and of mirror places.
pub fn scatter(size: usize, rng: &mut SeededRandom) -> Square {
    let (walls, spots) = (rng.pick(&[0, 10, 20, 20, 30]), rng.pick(&[30, 50, 70, 85, 100]));
    Square::from_fn(size, |_| match (rng.chance(walls), rng.chance(spots)) {
        (true, _) => WALL,
        (false, true) => SPOT,
        (false, false) => FLOOR,
    })
}

/// Fills a walled chamber at random, so that light can pass between two gaps in its wall.
pub fn fill_chamber(
    grid: &mut Square,
    corner: Position,
    width: usize,
    gaps: [Position; 2],
    rng: &mut SeededRandom,
) {
    let gaps = gaps.map(|(row, column)| (row + 1 - corner.0, column + 1 - corner.1));
    let mut chamber = Square::filled(width + 2, WALL);
    let contents = scatter(width, rng);
    all_cells(width).for_each(|cell| chamber[(cell.0 + 1, cell.1 + 1)] = contents[cell]);
    gaps.into_iter().for_each(|gap| chamber[gap] = DOOR);
    if Light::spread(&chamber, gaps[0]).mirrors_to(gaps[1]).is_none() {
        let [from, to] = gaps.map(|(row, column)| (row.clamp(1, width), column.clamp(1, width)));
        clear_route(&mut chamber, &random_route(from, to, rng));
    }
    for (row, column) in all_cells(width) {
        grid[(corner.0 + row, corner.1 + column)] = chamber[(row + 1, column + 1)];
    }
}

/// Puts in the doors, and digs a way between them if there is none.
pub fn with_doors(mut grid: Square, doors: [Position; 2], rng: &mut SeededRandom) -> Square {
    doors.into_iter().for_each(|door| grid[door] = DOOR);
    if Light::spread(&grid, doors[0]).mirrors_to(doors[1]).is_none() {
        clear_route(&mut grid, &random_route(doors[0], doors[1], rng));
    }
    grid
}

/// Of a few cells that `first` can light, the one that takes most mirrors gets the second door.
pub fn with_far_door(mut grid: Square, first: Position, rng: &mut SeededRandom) -> Square {
    grid[first] = DOOR;
    let light = Light::spread(&grid, first);
    let others: Vec<Position> = all_cells(grid.size).filter(|&cell| cell != first).collect();
    let mut second = rng.pick(&others);
    for _ in 0..rng.within(0..=2 * grid.size) {
        let rival = rng.pick(&others);
        if light.mirrors_to(rival) > light.mirrors_to(second) {
            second = rival;
        }
    }
    with_doors(grid, [first, second], rng)
}

pub fn with_farthest_door(mut grid: Square, first: Position) -> Square {
    // With its neighbour open, the first door lights at least one cell.
    grid[(first.0 + 1, first.1)] = SPOT;
    grid[first] = DOOR;
    let light = Light::spread(&grid, first);
    let others = all_cells(grid.size).filter(|&cell| cell != first);
    if let Some(second) = others.max_by_key(|&cell| light.mirrors_to(cell)) {
        grid[second] = DOOR;
    }
    grid
}

pub fn two_of(mut cells: Vec<Position>, rng: &mut SeededRandom) -> [Position; 2] {
    [(); 2].map(|()| cells.swap_remove(rng.below(cells.len())))
}

/// Gives the corners of a random way that never leads away from `to`.
fn random_route(from: Position, to: Position, rng: &mut SeededRandom) -> Vec<Position> {
    let (mut corners, mut at) = (vec![from], from);
    let mut vertical = rng.chance(50);
    while at != to {
        let (moving, goal) = if vertical { (&mut at.0, to.0) } else { (&mut at.1, to.1) };
        if *moving != goal {
            let length = rng.within(1..=moving.abs_diff(goal));
            *moving = if *moving < goal { *moving + length } else { *moving - length };
            corners.push(at);
        }
        vertical = !vertical;
    }
    corners
}

/// Clears the walls between the corners, and lets a mirror stand at each that is not a door.
pub fn clear_route(grid: &mut Square, corners: &[Position]) {
    for leg in corners.windows(2) {
        let mut at = leg[0];
        while let Some(next) = grid.step(at, heading(at, leg[1])).filter(|_| at != leg[1]) {
            if grid[next] == WALL {
                grid[next] = FLOOR;
            }
            at = next;
        }
    }
    for &corner in corners {
        if grid[corner] != DOOR {
            grid[corner] = SPOT;
        }
    }
}
