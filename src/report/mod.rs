//! The reports: a file a format.

pub mod beam;
pub mod class;
pub mod counterexample;
pub mod csv;
pub mod doctor;
pub mod feedback;
pub mod github;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod matrix;
pub mod screen;
pub mod sheet;
pub mod style;
pub mod terminal;
