//! Files and folders with Unix modes, and symbolic links, for the layers above.

use std::fs::{self, DirBuilder, File};
use std::io;
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Options to write a file that, if it is new, gets these permission bits.
pub fn with_mode(mode: u32) -> fs::OpenOptions {
    File::options().write(true).mode(mode).clone()
}

/// Makes a folder, and those above it, that only this user can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}
