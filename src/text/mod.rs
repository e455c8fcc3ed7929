//! Text as people save it, and text from strangers made safe to show.

mod decode;
mod lines;
mod markers;
mod show;

pub use decode::{Encoding, decode, decode_file};
pub use lines::{LineEnds, clean};
pub use markers::{Medium, break_markers};
pub use show::{
    count, excerpt, first_line_and_rest, nearest, shorten, some_of, visible, visible_lines,
};

/// Whether `part` is in `bytes`, which need not be text.
pub fn holds(bytes: &[u8], part: &str) -> bool {
    memchr::memmem::find(bytes, part.as_bytes()).is_some()
}
