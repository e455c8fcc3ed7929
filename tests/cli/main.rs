//! Every test here drives the real binary. They share one executable, which links once.

mod builtins;
mod class_input;
mod grade;
mod merge;
mod own_problem;
mod packages;
mod reports;
mod stress;
mod verify;
