//! A root folder that holds only what the view allows, read-only, and a scratch folder.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};

use super::landlock_rules::DEVICES;
use super::temporary;
use crate::model::Bytes;
use crate::sandbox::view::ViewLayout;

pub const SCRATCH: &str = "/gradelight-scratch";

/// The new root is built over this folder, which every machine has and no view names.
const BUILD_SITE: &str = "/sys";

/// Moves this process into the new root. `own_files` are made there, with their contents.
pub fn enter(layout: &ViewLayout, scratch: Bytes, own_files: &[(&str, String)]) -> Result<()> {
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    mount("tmpfs", BUILD_SITE, "tmpfs", plain, c"mode=755")?;
    rustix::process::chdir(BUILD_SITE)?;

    // Before any mount, so that this cannot write through one, and so that the view's files win.
    for (path, contents) in own_files.iter().map(|(path, contents)| (Path::new(path), contents)) {
        if !layout.links.iter().any(|(link, _)| path.starts_with(link)) {
            make_parent(inside(path))?;
            fs::write(inside(path), contents)?;
        }
    }
    let devices = DEVICES.iter().map(Path::new);
    let trees = layout.trees.iter().map(PathBuf::as_path).filter(|tree| !is_ours(tree));
    for tree in trees.chain(devices) {
        bind(tree).with_context(|| tree.display().to_string())?;
    }
    for folder in layout.partial.iter().filter(|folder| !is_ours(folder)) {
        fs::create_dir_all(inside(folder))?;
    }
    for (link, target) in layout.links.iter().filter(|(link, _)| !is_ours(link)) {
        make_parent(inside(link))?;
        symlink(target, inside(link))?;
    }
    symlink("/proc/self/fd", "dev/fd")?;
    for (number, name) in ["stdin", "stdout", "stderr"].into_iter().enumerate() {
        symlink(format!("/proc/self/fd/{number}"), format!("dev/{name}"))?;
    }
    fs::create_dir("proc")?;
    mount("proc", "proc", "proc", plain | MountFlags::NOEXEC, None).context("/proc")?;
    fs::create_dir(inside(Path::new(SCRATCH)))?;

    rustix::process::pivot_root(".", ".")?;
    unmount(".", UnmountFlags::DETACH)?;
    rustix::process::chdir("/")?;
    temporary::prepare()?;
    make_all_read_only()?;
    temporary::mount_all(Path::new(SCRATCH), scratch)
}

/// Whether the new root has its own version of this path.
fn is_ours(path: &Path) -> bool {
    let is_device = path.starts_with("/dev") && !path.starts_with("/dev/shm");
    is_device || path == Path::new("/") || path.starts_with("/proc") || path.starts_with(BUILD_SITE)
}

fn inside(path: &Path) -> &Path {
    path.strip_prefix("/").unwrap_or(path)
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn bind(tree: &Path) -> io::Result<()> {
    // An entry of a partly hidden folder may have gone since it was listed.
    let Ok(found) = fs::metadata(tree) else { return Ok(()) };
    if found.is_dir() {
        fs::create_dir_all(inside(tree))?;
    } else {
        make_parent(inside(tree))?;
        File::create(inside(tree))?;
    }
    Ok(mount_bind_recursive(tree, inside(tree))?)
}

fn make_all_read_only() -> io::Result<()> {
    let attributes = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let (root, size) = (c"/".as_ptr(), size_of_val(&attributes));
    // SAFETY: the path and the attributes outlive the call, and the size is theirs.
    let done = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            root,
            libc::AT_RECURSIVE,
            &raw const attributes,
            size,
        )
    };
    if done == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
