//! The library behind the `gradelight` command.

mod blob;
mod compare;
mod config;
mod digest;
mod files;
mod model;
mod problem;
mod program;
mod reference;
mod report;
mod sandbox;
mod shrink;
mod submission;
mod text;
