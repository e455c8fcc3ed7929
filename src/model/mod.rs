//! Plain data that every layer shares.

mod beam;
mod diff;
mod event;
mod limits;
mod report;
mod stress;
mod verdict;

pub use beam::*;
pub use diff::*;
pub use event::*;
pub use limits::*;
pub use report::*;
pub use stress::*;
pub use verdict::*;
