//! Mirror in the Room: how many different mirrors a beam touches on its way through a room.

mod room;
mod shapes;
mod shrink;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::square::{Square, point};
use super::{Builtin, BuiltinInfo, InvalidInput, SeededRandom};
use crate::model::{Beam, Bytes};
use crate::shrink::Step;
use crate::text::count;

/// The side of the largest room that is drawn.
const LARGEST_DRAWN: usize = 100;

pub struct MirrorRoom;

static ABOUT: BuiltinInfo = BuiltinInfo {
    name: "mirror-room",
    aliases: &[],
    title: "Mirror in the Room",
    statement: include_str!("../../../reference/mirror-room/statement.md"),
    time: Duration::from_secs(2),
    memory: Bytes::mib(256),
    sizes: room::SIZES,
    shapes: shapes::SHAPES,
};

impl Builtin for MirrorRoom {
    fn about(&self) -> &'static BuiltinInfo {
        &ABOUT
    }

    fn solve(&self, input: &[u8]) -> Result<String, InvalidInput> {
        let answer = |number, room| format!("Case #{number}\n{}\n", room::mirrors_touched(room));
        Ok(room::parse_each(input, answer)?.concat())
    }

    fn beams(&self, input: &[u8]) -> Result<Vec<Beam>, InvalidInput> {
        room::parse_each(input, beam)
    }

    fn size_of(&self, input: &[u8]) -> u32 {
        let sizes = room::parse_each(input, |_, room| room.size as u32);
        sizes.into_iter().flatten().max().unwrap_or(0)
    }

    fn steps(&self, input: &[u8]) -> Vec<Step> {
        room::parse(input).map(shrink::steps).unwrap_or_default()
    }

    fn mutate(&self, input: &[u8], rng: &mut SeededRandom) -> Option<Vec<u8>> {
        shrink::mutate(room::parse(input).ok()?, rng)
    }
}

fn beam(number: u32, room: Square) -> Beam {
    let touched = count(room::mirrors_touched(room.clone()), "mirror");
    let caption = format!("room {number}: the beam touches {touched}");
    if room.size > LARGEST_DRAWN {
        let caption = format!("{caption} (not drawn, as N is over {LARGEST_DRAWN})");
        return Beam { caption, rows: Vec::new(), path: Vec::new() };
    }
    let mut path = vec![[0, -1]];
    let exit = room::follow(&mut room.clone(), |cell| path.push(point(cell)));
    path.push(exit);
    let drawn = |&cell: &u8| match cell {
        room::SLASH => '/',
        room::BACKSLASH => '\\',
        _ => '.',
    };
    Beam { caption, rows: room.rows().map(|row| row.iter().map(drawn).collect()).collect(), path }
}
