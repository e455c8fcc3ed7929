//! Rooms whose beam is built. Left to chance, a beam leaves after two or three mirrors.
//!
//! Any change to what is drawn at random, or in which order, changes every user's seeds.

use super::room::{BACKSLASH, CELLS, EMPTY, MOST_ROOMS, SLASH, reflect, text};
use crate::builtin::square::{DOWN, Heading, LEFT, Position, RIGHT, Square, UP};
use crate::builtin::{SeededRandom, Shape};

pub const SHAPES: &[Shape] = &[
    Shape {
        name: "random",
        about: "scattered mirrors, so the beam soon leaves",
        weight: 2,
        build: |size, rng| text([&random(size, rng)]),
    },
    Shape {
        name: "wander",
        about: "a random beam that is steered away from the exits, and crosses itself",
        weight: 6,
        build: |size, rng| text([&wander(size, rng)]),
    },
    Shape {
        name: "snake",
        about: "the beam runs along every row",
        weight: 1,
        build: |size, _| text([&snake(size)]),
    },
    Shape {
        name: "spiral",
        about: "the beam winds to the middle, then leaves across its own track",
        weight: 1,
        build: |size, _| text([&spiral(size)]),
    },
    Shape {
        name: "weave",
        about: "along the rows, then along the columns: nearly 2 x N x N steps, few mirrors",
        weight: 1,
        build: |size, _| text([&weave(size)]),
    },
    Shape {
        name: "zigzag",
        about: "a mirror in nearly every cell, each touched once",
        weight: 1,
        build: |size, rng| text([&zigzag(size, rng.chance(50))]),
    },
    Shape {
        name: "maze",
        about: "a mirror in every cell, nearly all touched from both sides",
        weight: 3,
        build: |size, rng| text([&maze(size, rng)]),
    },
    Shape {
        name: "mixed",
        about: "two to five rooms of any kind and size",
        weight: 6,
        build: mixed,
    },
    Shape {
        name: "falling",
        about: "20 rooms of falling size, each within what the last one left behind",
        weight: 2,
        build: |size, rng| text(&falling(size, rng)),
    },
    Shape {
        name: "rising",
        about: "20 rooms of rising size",
        weight: 1,
        build: |size, rng| text(falling(size, rng).iter().rev()),
    },
    Shape {
        name: "heavy",
        about: "20 rooms, twelve of them zigzags of the full size: the most work",
        weight: 1,
        build: heavy,
    },
];

/// A cell that the beam has not come to yet.
const UNDECIDED: u8 = b'?';

fn mixed(size: usize, rng: &mut SeededRandom) -> Vec<u8> {
    let count = rng.pick(&[2, 2, 2, 3, 3, 5]);
    let full = rng.below(count);
    let room = |index| {
        let side = if index == full || rng.chance(30) { size } else { rng.within(1..=size) };
        any_kind(side, rng)
    };
    text(&(0..count).map(room).collect::<Vec<Square>>())
}

fn falling(size: usize, rng: &mut SeededRandom) -> Vec<Square> {
    let sides = std::iter::successors(Some(size), |side| Some((side * 3 / 4).max(1)));
    let room = |side| if rng.chance(50) { maze(side, rng) } else { wander(side, rng) };
    sides.take(MOST_ROOMS).map(room).collect()
}

/// Makes enough rooms to stop a tree set of mirrors in C++, but so few that plain Python passes.
/// Most go by columns, which costs a tree ordered by rows the most.
fn heavy(size: usize, rng: &mut SeededRandom) -> Vec<u8> {
    let room = |index| match index % 5 {
        1 | 2 | 4 => zigzag(size, index % 10 != 2),
        _ => wander(size.min(30), rng),
    };
    text(&(0..MOST_ROOMS).map(room).collect::<Vec<Square>>())
}

fn any_kind(size: usize, rng: &mut SeededRandom) -> Square {
    match rng.below(10) {
        0..2 => random(size, rng),
        2..6 => wander(size, rng),
        6..8 => maze(size, rng),
        8 => weave(size),
        _ => spiral(size),
    }
}

fn random(size: usize, rng: &mut SeededRandom) -> Square {
    let mirrors = rng.pick(&[10, 40, 70, 100]);
    Square::from_fn(size, |_| random_cell(mirrors, rng))
}

fn random_cell(mirrors: usize, rng: &mut SeededRandom) -> u8 {
    match rng.below(200) {
        roll if roll < mirrors => SLASH,
        roll if roll < 2 * mirrors => BACKSLASH,
        _ => EMPTY,
    }
}

/// Each cell is decided when the beam first comes to it, if possible so that it stays inside.
fn wander(size: usize, rng: &mut SeededRandom) -> Square {
    let mirrors = rng.pick(&[30, 60, 90]);
    let mut room = Square::filled(size, UNDECIDED);
    let mut beam = Some(((0, 0), RIGHT));
    while let Some((cell, heading)) = beam {
        let first = random_cell(mirrors, rng);
        let spare = rng.below(CELLS.len());
        let mut choices = (0..3).map(|turn| CELLS[(spare + turn) % 3]);
        let mut attempt = |content| {
            room[cell] = content;
            next_undecided(&room, cell, heading)
        };
        beam = attempt(first).or_else(|| choices.find_map(attempt));
    }
    for cell in room.cells.iter_mut().filter(|cell| **cell == UNDECIDED) {
        *cell = random_cell(mirrors, rng);
    }
    room
}

fn next_undecided(
    room: &Square,
    mut cell: Position,
    mut heading: Heading,
) -> Option<(Position, Heading)> {
    while room[cell] != UNDECIDED {
        heading = reflect(room[cell], heading);
        cell = room.step(cell, heading)?;
    }
    Some((cell, heading))
}

/// Mirrors are the edges of a random tree on every second corner of the cells, and of the gaps
/// between its branches. The beam walks right round the tree, as a hand on the wall of a maze does.
fn maze(size: usize, rng: &mut SeededRandom) -> Square {
    let gaps = [[SLASH, BACKSLASH], [BACKSLASH, SLASH]].map(|pair| pair.repeat(size));
    let cells = (0..size).map(|row| &gaps[row % 2][..size]).collect::<Vec<&[u8]>>().concat();
    let mut room = Square { size, cells };
    room[(0, 0)] = BACKSLASH;
    for row in 1..size.saturating_sub(1) {
        // Each corner under this row hangs from one above it. The first row takes both, which
        // joins the branches into one tree.
        for corner in (1 + row % 2..size).step_by(2) {
            let (can_left, can_right) = (corner > 1, corner + 1 < size);
            let left = can_left && (row == 1 || !can_right || rng.chance(50));
            if left {
                room[(row, corner - 1)] = BACKSLASH;
            }
            if can_right && (row == 1 || !left) {
                room[(row, corner)] = SLASH;
            }
        }
    }
    room
}

fn snake(size: usize) -> Square {
    let mut beam = BeamBuilder::new(size);
    for across in [RIGHT, LEFT].into_iter().cycle().take(size) {
        beam.go(across, size - 1).go(DOWN, 1);
    }
    beam.room
}

fn spiral(size: usize) -> Square {
    let mut beam = BeamBuilder::new(size);
    beam.go(RIGHT, size - 1);
    let lengths = (1..size).rev().flat_map(|length| [length; 2]);
    for (heading, length) in [DOWN, LEFT, UP, RIGHT].into_iter().cycle().zip(lengths) {
        beam.go(heading, length);
    }
    beam.room
}

/// The first and last columns turn the beam between rows; the first and last rows, between columns.
fn weave(size: usize) -> Square {
    if size < 4 {
        return spiral(size);
    }
    let mut beam = BeamBuilder::new(size);
    let rows = (size - 2) / 2 * 2;
    beam.go(DOWN, 1);
    for across in [RIGHT, LEFT].into_iter().cycle().take(rows) {
        beam.go(across, size - 1).go(DOWN, 1);
    }
    beam.go(DOWN, size - 2 - rows);
    for along in [UP, DOWN].into_iter().cycle().take(size - 2) {
        beam.go(RIGHT, 1).go(along, size - 1);
    }
    beam.room
}

/// The beam goes up and down within each pair of rows, or the same by columns.
fn zigzag(size: usize, by_columns: bool) -> Square {
    let [forth, back, near, far] =
        if by_columns { [DOWN, UP, LEFT, RIGHT] } else { [RIGHT, LEFT, UP, DOWN] };
    let mut beam = BeamBuilder::new(size);
    // An odd number of teeth ends on the far side of the pair, next to the following pair.
    let teeth = (size - 1) / 2 * 2 + 1;
    for along in [forth, back].into_iter().cycle().take(size / 2) {
        for tooth in 1..teeth {
            beam.go(if tooth % 2 == 1 { far } else { near }, 1).go(along, 1);
        }
        beam.go(far, 2);
    }
    beam.room
}

/// Leads the beam through an empty room, and leaves a mirror wherever it turns.
struct BeamBuilder {
    room: Square,
    /// The cell that the beam is in, or `None` once it has left the room.
    at: Option<Position>,
    heading: Heading,
}

impl BeamBuilder {
    fn new(size: usize) -> Self {
        Self { room: Square::filled(size, EMPTY), at: Some((0, 0)), heading: RIGHT }
    }

    fn go(&mut self, heading: Heading, steps: usize) -> &mut Self {
        if let Some(at) = self.at.filter(|_| steps > 0) {
            if heading != self.heading {
                let is_slash = reflect(SLASH, self.heading) == heading;
                self.room[at] = if is_slash { SLASH } else { BACKSLASH };
            }
            self.heading = heading;
            self.at = self.room.step(at, (heading.0 * steps as isize, heading.1 * steps as isize));
        }
        self
    }
}
