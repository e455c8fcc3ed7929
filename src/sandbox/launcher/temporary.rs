//! The working folder, `/tmp` and `/dev/shm` inside the mount namespace.
//!
//! They are three folders of one small file system in memory, so one limit covers them and one call
//! measures them. What the view names under `/tmp` is mounted into the private one, read-only.

use std::ffi::CString;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use anyhow::{Context, Result};
use rustix::fs::{Mode, OFlags, open};
use rustix::io::Errno;
use rustix::mount::{MountFlags, mount, mount_bind, mount_bind_recursive};

use crate::model::Bytes;
use crate::sandbox::MAX_FILES;

pub const PRIVATE: [&str; 2] = ["/tmp", "/dev/shm"];

/// The folders that a program may write in, with its working folder first.
pub fn writable(working: &Path, isolated: bool) -> impl Iterator<Item = &Path> {
    [working].into_iter().chain(PRIVATE.into_iter().filter(move |_| isolated).map(Path::new))
}

/// Makes the mount points, in the new root and while that is still writable.
pub fn prepare() -> Result<()> {
    for folder in PRIVATE {
        fs::create_dir_all(folder).context(folder)?;
    }
    Ok(())
}

/// Mounts the three folders, which may hold `most` between them.
pub fn mount_all(working: &Path, most: Bytes) -> Result<()> {
    // A little over the limits, so that passing them is seen and named.
    let (size, files) = (most.0 + Bytes::mib(16).0, 2 * MAX_FILES);
    let mount_with = |options: String| -> Result<()> {
        let (flags, options) = (MountFlags::NOSUID | MountFlags::NODEV, CString::new(options)?);
        mount("tmpfs", working, "tmpfs", flags, options.as_c_str()).context("tmpfs with a size")
    };
    // Older gVisor knows no `nr_inodes`, and the watcher then counts the files itself.
    mount_with(format!("mode=700,size={size},nr_inodes={files}"))
        .or_else(|_| mount_with(format!("mode=700,size={size}")))?;
    let make = |name: &str| {
        let part = working.join(name);
        DirBuilder::new().mode(0o700).create(&part).map(|()| part)
    };
    for folder in PRIVATE {
        let part = make(&folder.replace('/', "-"))?;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            carry_over(&entry, &part).with_context(|| entry.path().display().to_string())?;
        }
        mount_bind_recursive(&part, folder)?;
    }
    // This one hides the top of the file system.
    Ok(mount_bind(make("work")?, working)?)
}

/// Shows `entry` in `folder` as a mount, which a program can neither remove nor rename.
fn carry_over(entry: &fs::DirEntry, folder: &Path) -> io::Result<()> {
    let place = folder.join(entry.file_name());
    if entry.file_type()?.is_dir() {
        fs::create_dir(&place)?;
    } else {
        File::create(&place)?;
    }
    // By its name, a symbolic link would be followed. Through a descriptor it is itself mounted.
    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let moved = open(entry.path(), flags, Mode::empty()).and_then(|held| {
        mount_bind_recursive(format!("/proc/self/fd/{}", held.as_raw_fd()), &place)
    });
    // An entry that has gone must not leave a writable one, which would last from case to case.
    if moved == Err(Errno::NOENT) {
        return fs::remove_dir(&place).or_else(|_| fs::remove_file(&place));
    }
    Ok(moved?)
}
