//! A root folder that holds only what the view allows, read-only, and a scratch folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Context, Result};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_change, unmount,
};

use super::landlock_rules::DEVICES;
use super::trees::{TreeMounter, bind, inside, make_parent};
use super::{read_only, temporary};
use crate::sandbox::protocol::Setup;

pub const SCRATCH: &str = "/gradelight-scratch";

/// The new root is built over this folder, which every machine has and no view names.
const BUILD_SITE: &str = "/sys";

/// Moves this process into the new root. `own_files` are made there, with their contents.
pub fn enter(setup: &Setup, own_files: &[(&str, String)]) -> Result<()> {
    let (layout, has_landlock) = (&setup.layout, setup.landlock_abi > 0);
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
        .context("cannot make the mounts private")?;
    mount("tmpfs", BUILD_SITE, "tmpfs", plain, c"mode=755").context("tmpfs")?;
    rustix::process::chdir(BUILD_SITE)?;

    // Before any mount, so that this cannot write through one, and so that the view's files win.
    for (path, contents) in own_files.iter().map(|(path, contents)| (Path::new(path), contents)) {
        if !layout.links.iter().any(|(link, _)| path.starts_with(link)) {
            make_parent(inside(path))?;
            fs::write(inside(path), contents)?;
        }
    }
    let mounter = TreeMounter::new(has_landlock);
    for tree in layout.trees.iter().filter(|tree| !is_ours(tree)) {
        mounter.show(tree).with_context(|| tree.display().to_string())?;
    }
    for device in DEVICES.map(Path::new).into_iter().filter(|device| device.exists()) {
        bind(device, inside(device), false).with_context(|| device.display().to_string())?;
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

    rustix::process::pivot_root(".", ".").context("pivot_root")?;
    unmount(".", UnmountFlags::DETACH)?;
    rustix::process::chdir("/")?;
    temporary::prepare()?;
    if has_landlock {
        read_only::all_at_once().context("mount_setattr")?;
    } else {
        read_only::one_by_one()?;
    }
    temporary::mount_all(Path::new(SCRATCH), setup.purpose.scratch())
}

/// Whether this process is a program whose first line is `#!/proc/self/exe`. That names the
/// launcher's own file on its writable mount outside, which only Landlock refuses to execute.
pub fn was_run_from_inside() -> bool {
    let is_read_only =
        || statvfs("/proc/self/exe").is_ok_and(|at| at.f_flag.contains(StatVfsMountFlags::RDONLY));
    Path::new(SCRATCH).exists() && !is_read_only()
}

/// Whether the new root has its own version of this path.
fn is_ours(path: &Path) -> bool {
    let is_device = path.starts_with("/dev") && !path.starts_with("/dev/shm");
    is_device || path == Path::new("/") || path.starts_with("/proc") || path.starts_with(BUILD_SITE)
}
