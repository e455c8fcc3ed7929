//! What the machine may run short of, whatever the limits of a run.

use rustix::process::{Resource, getrlimit};

use crate::model::Bytes;

/// The lower of `ulimit -v` and `ulimit -d`, which every program inherits from us.
pub fn address_space_limit() -> Option<Bytes> {
    [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|one| getrlimit(one).current)
        .min()
        .map(Bytes)
}

/// The room that is left in `TMPDIR`.
pub fn temporary_space() -> Option<Bytes> {
    // Some file systems report no sizes at all.
    let disk = rustix::fs::statvfs(std::env::temp_dir()).ok().filter(|disk| disk.f_blocks > 0)?;
    let has_no_inode = disk.f_files > 0 && disk.f_favail == 0;
    Some(Bytes(if has_no_inode { 0 } else { disk.f_bavail.saturating_mul(disk.f_frsize) }))
}
