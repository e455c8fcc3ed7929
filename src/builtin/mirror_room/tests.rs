use std::collections::HashSet;

use super::room::{BACKSLASH, EMPTY, SLASH};
use super::*;
use crate::builtin::square::all_cells;

/// Follows no beam: joins the sides of each cell that light passes between, and counts the mirrors
/// beside the part that holds the entrance.
fn by_joining_sides(room: &Square) -> usize {
    fn root(parents: &mut [usize], mut side: usize) -> usize {
        while parents[side] != side {
            parents[side] = parents[parents[side]];
            side = parents[side];
        }
        side
    }
    let side = |row: usize, column: usize, upright| (row * (room.size + 1) + column) * 2 + upright;
    let sides = |(row, column): (usize, usize)| {
        [
            side(row, column, 0),
            side(row + 1, column, 0),
            side(row, column, 1),
            side(row, column + 1, 1),
        ]
    };
    let mut parents: Vec<usize> = (0..side(room.size + 1, 0, 0)).collect();
    for cell in all_cells(room.size) {
        let [top, bottom, left, right] = sides(cell);
        let pairs = match room[cell] {
            SLASH => [(top, left), (bottom, right)],
            BACKSLASH => [(top, right), (bottom, left)],
            _ => [(top, bottom), (left, right)],
        };
        for (one, other) in pairs {
            let one = root(&mut parents, one);
            parents[one] = root(&mut parents, other);
        }
    }
    let entrance = root(&mut parents, side(0, 0, 1));
    let mirrors = all_cells(room.size).filter(|&cell| room[cell] != EMPTY);
    mirrors.filter(|&cell| sides(cell).iter().any(|&at| root(&mut parents, at) == entrance)).count()
}

fn only_room(shape: &str, size: u32) -> Square {
    room::parse(&MirrorRoom.generate(Some(shape), size, 1)).unwrap().remove(0)
}

#[test]
fn the_solver_and_its_picture_agree_with_joining_sides() {
    for seed in 0..600 {
        let input = MirrorRoom.generate(None, 1 + seed as u32 % 15, seed);
        let beams = MirrorRoom.beams(&input).unwrap();
        for (room, beam) in room::parse(&input).unwrap().into_iter().zip(beams) {
            let turns: HashSet<_> = beam.path[1..beam.path.len() - 1].iter().collect();
            assert_eq!(turns.len(), by_joining_sides(&room), "seed {seed}");
            assert_eq!(turns.len(), room::mirrors_touched(room), "seed {seed}");
        }
    }
}

#[test]
fn built_beams_are_long() {
    assert!(room::mirrors_touched(only_room("maze", 1000)) > 999_990);
    for size in [20, 21] {
        let touched = |shape| room::mirrors_touched(only_room(shape, size)) as u32;
        assert!(touched("zigzag") >= (size - 2) * (size - 2), "{size}");
        assert_eq!(touched("snake"), 2 * size - 1);
        assert_eq!(touched("spiral"), 2 * size - 2);
        assert!(touched("weave") >= 4 * (size - 3), "{size}");
    }
}

#[test]
fn an_error_names_the_line_and_the_rule() {
    for (input, error) in [
        ("21\n", "line 1: T must be a number from 1 to 20, not `21`"),
        ("1\n1001\n", "line 2: N must be a number from 1 to 1000, not `1001`"),
        ("1\n99999999999\n", "line 2: N must be a number from 1 to 1000, not `99999999999`"),
        ("2\n1\n0\n", "line 4: the input ends where N should be"),
        ("1\n2\n03\n00\n", "line 3: column 2 holds `3`, but a cell is one of `0`, `1`, `2`"),
        ("1\n1\n0\n1\n0\n", "line 4: `1` follows the 1 room that T announces"),
    ] {
        assert_eq!(MirrorRoom.solve(input.as_bytes()).unwrap_err().to_string(), error);
    }
}
