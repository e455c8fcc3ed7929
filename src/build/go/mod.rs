//! What Go needs beyond its table: its module at the top, and the standard library compiled.

mod library;
mod module;
mod sources;

use std::path::PathBuf;

pub(super) use library::{GoLibrary, remove_leftovers};
pub(super) use module::fit_module;
pub(super) use sources::fit_sources;

use super::toolchain::Toolchain;

/// The folder with the standard library's `src` and the `VERSION`.
fn root(go: &Toolchain) -> Option<PathBuf> {
    Some(go.executable.canonicalize().ok()?.parent()?.parent()?.to_owned())
}
