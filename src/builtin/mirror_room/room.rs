//! A room: one part of the input of Mirror in the Room.

use std::ops::RangeInclusive;

use crate::builtin::InvalidInput;
use crate::builtin::lines::LineReader;
use crate::builtin::square::{Heading, Position, RIGHT, Square};
use crate::text::count;

pub const SIZES: RangeInclusive<u32> = 1..=1000;
pub const MOST_ROOMS: usize = 20;

pub const EMPTY: u8 = b'0';
pub const SLASH: u8 = b'1';
pub const BACKSLASH: u8 = b'2';
pub const CELLS: [u8; 3] = [EMPTY, SLASH, BACKSLASH];

/// A bit that no digit has, set on a mirror once the beam has touched it.
const TOUCHED: u8 = 0x80;

/// Hands over each room with its number, so that only one is in memory at a time.
pub fn parse_each<T>(
    input: &[u8],
    mut take: impl FnMut(u32, Square) -> T,
) -> Result<Vec<T>, InvalidInput> {
    let mut lines = LineReader::new(input);
    let rooms = lines.number("T", 1..=MOST_ROOMS as u32)?;
    let taken = (1..=rooms).map(|number| Ok(take(number, lines.square(SIZES, &CELLS)?)));
    let taken = taken.collect::<Result<_, _>>()?;
    lines.end(&format!("the {} that T announces", count(rooms as usize, "room")))?;
    Ok(taken)
}

pub fn parse(input: &[u8]) -> Result<Vec<Square>, InvalidInput> {
    parse_each(input, |_, room| room)
}

pub fn text<'a>(rooms: impl IntoIterator<Item = &'a Square>) -> Vec<u8> {
    let rooms: Vec<&Square> = rooms.into_iter().collect();
    let mut text = format!("{}\n", rooms.len()).into_bytes();
    text.reserve(rooms.iter().map(|room| room.cells.len() + room.size + 8).sum());
    rooms.iter().for_each(|room| room.write(&mut text));
    text
}

pub fn mirrors_touched(mut room: Square) -> usize {
    follow(&mut room, |_| ());
    let marked = [SLASH, BACKSLASH].map(|mirror| room.find(mirror | TOUCHED).count());
    marked.iter().sum()
}

/// Follows the beam, marks the mirrors that it touches, and gives the point outside where it ends.
///
/// The beam ends: each step has one possible step before it, so a beam from outside joins no loop.
pub fn follow(room: &mut Square, mut on_touch: impl FnMut(Position)) -> [i32; 2] {
    let (size, cells) = (room.size as isize, room.cells.as_mut_slice());
    let (mut row, mut column, mut heading) = (0, 0, RIGHT);
    while row >= 0 && row < size && column >= 0 && column < size {
        let cell = &mut cells[(row * size + column) as usize];
        if *cell != EMPTY {
            heading = reflect(*cell & !TOUCHED, heading);
            *cell |= TOUCHED;
            on_touch((row as usize, column as usize));
        }
        row += heading.0;
        column += heading.1;
    }
    [row as i32, column as i32]
}

pub fn reflect(cell: u8, (down, right): Heading) -> Heading {
    match cell {
        SLASH => (-right, -down),
        BACKSLASH => (right, down),
        _ => (down, right),
    }
}
