//! The working folder, `/tmp` and `/dev/shm` inside the mount namespace.
//!
//! They are three folders of one small file system in memory, so one limit covers them and one call
//! measures them. What the view names under `/tmp` is mounted into the private one, read-only.

use std::ffi::CString;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use anyhow::{Context, Result};
use rustix::fs::CWD;
use rustix::io::Errno;
use rustix::mount::{
    MountFlags, MoveMountFlags, OpenTreeFlags, mount, mount_bind, mount_bind_recursive, move_mount,
    open_tree,
};
use walkdir::WalkDir;

use crate::model::Bytes;
use crate::sandbox::MAX_FILES;

const PRIVATE: [&str; 2] = ["/tmp", "/dev/shm"];

/// The folders that a program may write in, with its working folder first.
pub fn writable(working: &Path, isolated: bool) -> impl Iterator<Item = &Path> {
    [working].into_iter().chain(PRIVATE.into_iter().filter(move |_| isolated).map(Path::new))
}

/// Makes the mount points, in the new root and while that is still writable.
pub fn prepare() -> Result<()> {
    for folder in PRIVATE {
        fs::create_dir_all(folder).context(folder)?;
        // Landlock allows writing anywhere below, and a read-only mount does not guard a named pipe
        // or a device.
        for entry in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
            let kind = entry.file_type();
            if !(kind.is_file() || kind.is_dir() || kind.is_symlink()) {
                unless_gone(mount_bind("/dev/null", entry.path()))?;
            }
        }
    }
    Ok(())
}

/// Mounts the three folders, which may hold `most` between them.
pub fn mount_all(working: &Path, most: Bytes) -> Result<()> {
    // A little over the limits, so that passing them is seen and named.
    let (size, files) = (most.0 + Bytes::mib(16).0, 2 * MAX_FILES);
    let options = CString::new(format!("mode=700,size={size},nr_inodes={files}"))?;
    mount("tmpfs", working, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, options.as_c_str())?;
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
    // Unlike `mount`, these two calls can mount a symbolic link itself.
    let flags = OpenTreeFlags::OPEN_TREE_CLONE
        | OpenTreeFlags::OPEN_TREE_CLOEXEC
        | OpenTreeFlags::AT_RECURSIVE
        | OpenTreeFlags::AT_SYMLINK_NOFOLLOW;
    let moved = open_tree(CWD, entry.path(), flags).and_then(|tree| {
        move_mount(tree, "", CWD, &place, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)
    });
    // An entry that has gone must not leave a writable one, which would last from case to case.
    if moved == Err(Errno::NOENT) {
        return fs::remove_dir(&place).or_else(|_| fs::remove_file(&place));
    }
    Ok(moved?)
}

/// The machine's own `/tmp` changes while we look at it.
fn unless_gone(result: Result<(), Errno>) -> Result<(), Errno> {
    if result == Err(Errno::NOENT) { Ok(()) } else { result }
}
