//! `config.toml`.

mod limits;
mod problem;

pub use limits::*;
pub use problem::*;
