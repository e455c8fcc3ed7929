//! The library behind the `gradelight` command.

mod files;
mod model;
mod program;
mod reference;
mod report;
mod shrink;
mod submission;
mod text;
