//! Mirror Installation: the fewest mirrors with which one door of a house sees the other.

mod cells;
mod house;
mod light;
mod pieces;
mod shapes;
mod shrink;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::square::{heading, point};
use super::{Builtin, BuiltinInfo, InvalidInput, SeededRandom};
use crate::model::{Beam, Bytes};
use crate::shrink::Step;
use crate::text::count;
use house::House;

pub struct MirrorInstall;

static ABOUT: BuiltinInfo = BuiltinInfo {
    name: "mirror-install",
    aliases: &["2151"],
    title: "Mirror Installation",
    statement: include_str!("../../../reference/mirror-install/statement.md"),
    time: Duration::from_secs(2),
    memory: Bytes::mib(128),
    sizes: house::SIZES,
    shapes: shapes::SHAPES,
};

impl Builtin for MirrorInstall {
    fn about(&self) -> &'static BuiltinInfo {
        &ABOUT
    }

    fn solve(&self, input: &[u8]) -> Result<String, InvalidInput> {
        Ok(format!("{}\n", House::parse(input)?.mirrors()))
    }

    fn beams(&self, input: &[u8]) -> Result<Vec<Beam>, InvalidInput> {
        let house = House::parse(input)?;
        let caption = format!("the doors see each other with {}", count(house.mirrors(), "mirror"));
        let House { mut grid, route } = house;
        for turn in route.windows(3) {
            let (before, after) = (heading(turn[0], turn[1]), heading(turn[1], turn[2]));
            grid[turn[1]] = if after == (before.1, before.0) { b'\\' } else { b'/' };
        }
        let rows = grid.rows().map(|row| String::from_utf8_lossy(row).into_owned()).collect();
        Ok(vec![Beam { caption, rows, path: route.into_iter().map(point).collect() }])
    }

    fn size_of(&self, input: &[u8]) -> u32 {
        House::parse(input).map_or(0, |house| house.grid.size as u32)
    }

    fn steps(&self, input: &[u8]) -> Vec<Step> {
        House::parse(input).map(|house| shrink::steps(house.grid)).unwrap_or_default()
    }

    fn mutate(&self, input: &[u8], rng: &mut SeededRandom) -> Option<Vec<u8>> {
        shrink::mutate(&House::parse(input).ok()?.grid, rng)
    }
}
