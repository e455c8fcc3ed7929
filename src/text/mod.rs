//! Text as people save it, and text from strangers made safe to show.

mod decode;
mod show;

pub use decode::{clean, decode, decode_name, is_clean, is_marked, is_wide};
pub use show::{count, excerpt, nearest, shorten, some_of, visible, visible_lines};
