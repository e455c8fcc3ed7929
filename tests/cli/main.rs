//! Every test here drives the real binary. They share one executable, which links once.

mod assignments;
mod builtins;
mod candidates;
mod cases;
mod causes;
mod class_input;
mod config;
mod encodings;
mod entry_point;
mod grade;
mod gradebook;
mod judging;
mod leaks;
mod merge;
mod namings;
mod own_problem;
mod packages;
mod readme;
mod reports;
mod returning;
mod sandbox;
mod stored;
mod stress;
mod support;
mod telling;
mod verify;
