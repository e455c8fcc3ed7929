//! The characters that the cells of a house are spelt with.

pub const DOOR: u8 = b'#';
pub const FLOOR: u8 = b'.';
/// A spot is a place where a mirror may be put.
pub const SPOT: u8 = b'!';
pub const WALL: u8 = b'*';
