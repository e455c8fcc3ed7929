//! The steps that make rooms smaller.

use std::sync::Arc;

use super::room::{BACKSLASH, CELLS, EMPTY, SLASH, text};
use crate::builtin::simplify::{GridEdit, cut_and_mutate, cuts, replacements};
use crate::builtin::square::Square;
use crate::random::SeededRandom;
use crate::shrink::{Step, halvings};

/// Lists the ways to simplify an input: fewer rooms, then smaller rooms, then fewer mirrors.
pub fn steps(rooms: Vec<Square>) -> Vec<Step> {
    let rooms = Arc::new(rooms);
    let mut steps: Vec<Step> = Vec::new();
    for width in halvings(rooms.len() / 2) {
        for start in (0..rooms.len()).step_by(width) {
            let rooms = Arc::clone(&rooms);
            steps.push(Box::new(move || {
                Some(text(rooms[..start].iter().chain(rooms.iter().skip(start + width))))
            }));
        }
    }
    let kinds: [fn(usize) -> Vec<GridEdit>; 3] = [
        |size| {
            Vec::from_iter((size > 2).then_some(GridEdit::Cut { corner: (1, 1), width: size - 1 }))
        },
        |size| cuts(size, 1),
        |size| replacements(size, &[SLASH, BACKSLASH], EMPTY),
    ];
    for edits in kinds {
        for (index, room) in rooms.iter().enumerate() {
            steps.extend(edits(room.size).into_iter().map(|edit| in_room(&rooms, index, edit)));
        }
    }
    steps
}

fn in_room(rooms: &Arc<Vec<Square>>, index: usize, edit: GridEdit) -> Step {
    let rooms = Arc::clone(rooms);
    Box::new(move || {
        let simpler = edit.apply(&rooms[index])?;
        Some(text(rooms[..index].iter().chain([&simpler]).chain(&rooms[index + 1..])))
    })
}

/// Changes rooms at random, maybe several at once, since a mistake can depend on their being alike.
pub fn mutate(mut rooms: Vec<Square>, rng: &mut SeededRandom) -> Option<Vec<u8>> {
    let largest = rooms.iter().map(|room| room.size).max().filter(|&size| size > 1)?;
    for room in &mut rooms {
        if room.size == largest || (room.size > 1 && rng.chance(50)) {
            *room = cut_and_mutate(room, &CELLS, rng);
        }
    }
    Some(text(&rooms))
}
