//! What each command does, from a loaded problem to a report. Nothing here prints.

mod distinct;
pub mod doctor;
pub mod generate;
pub mod grade;
pub mod init;
pub mod kit;
pub mod merge;
pub mod stress;
pub mod test;
pub mod verify;
pub mod watch;
