//! The reports: a file a format. `explain` and `checks` hold what the formats share.

pub mod beam;
mod checks;
pub mod class;
pub mod counterexample;
pub mod csv;
pub mod doctor;
pub mod explain;
pub mod feedback;
pub mod feedback_zip;
pub mod github;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod live;
pub mod mark;
pub mod matrix;
pub mod problems;
pub mod regrade;
pub mod screen;
pub mod sheet;
pub mod similar;
pub mod style;
pub mod terminal;
