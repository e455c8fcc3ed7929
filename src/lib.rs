//! The `gradelight` command. What users rely on is its command line and its file formats, so
//! [`main`] is the only public item.

mod blob;
mod cli;
mod compare;
mod config;
mod digest;
mod files;
mod judge;
mod model;
mod problem;
mod program;
mod reference;
mod report;
mod sandbox;
mod session;
mod shrink;
mod source;
mod submission;
mod sync;
mod table;
mod text;

pub use cli::main;
