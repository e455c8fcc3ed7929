//! Plain data that every layer shares.

mod beam;
mod case;
mod diff;
mod event;
mod limits;
mod mark;
mod report;
mod sheet;
mod stress;
mod submission;
mod verdict;

pub use beam::*;
pub use case::*;
pub use diff::*;
pub use event::*;
pub use limits::*;
pub use mark::*;
pub use report::*;
pub use sheet::*;
pub use stress::*;
pub use submission::*;
pub use verdict::*;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
