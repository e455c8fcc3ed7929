//! The `gradelight` command. What users rely on is its command line and its file formats, so
//! [`main`] is the only public item.

mod blob;
mod build;
mod builtin;
mod class;
mod cli;
mod commands;
mod compare;
mod config;
mod description;
mod digest;
mod files;
mod formats;
mod judge;
mod model;
mod problem;
mod random;
mod report;
mod run;
mod sandbox;
mod schedule;
mod shrink;
mod similar;
mod source;
mod sync;
mod table;
mod text;

pub use cli::main;
