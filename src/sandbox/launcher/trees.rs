//! Showing the view's files and folders in the new root, without their named pipes.
//!
//! A read-only mount does not keep a program from writing to a named pipe. Landlock does, except
//! below the private `/tmp` and `/dev/shm`. Any other folder is shown through an overlay, in which a
//! pipe is the overlay's own and reaches nobody outside, even if it is made later.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FileType, Mode, OFlags, mknodat, open};
use rustix::io::Errno;
use rustix::mount::{MountFlags, UnmountFlags, mount, mount_bind, mount_bind_recursive, unmount};
use walkdir::WalkDir;

use super::temporary;
use crate::sandbox::is_system_path;

/// A folder of ours in the new root, which is the working folder here.
const ASIDE: &str = "gradelight-view";
/// An overlay that cannot be written to needs two layers, so this is the second.
const EMPTY: &str = "gradelight-view/.empty";

pub struct TreeMounter {
    has_landlock: bool,
    may_overlay: bool,
    /// Where the machine's `/tmp` and `/dev/shm` really are.
    temporary: Vec<PathBuf>,
}

impl TreeMounter {
    pub fn new(has_landlock: bool) -> Self {
        let temporary = temporary::PRIVATE.iter().flat_map(fs::canonicalize).collect();
        let may_overlay = has_landlock || overlay_has_own_pipes().unwrap_or(false);
        Self { has_landlock, may_overlay, temporary }
    }

    pub fn show(&self, tree: &Path) -> io::Result<()> {
        // An entry of a partly hidden folder may have gone since it was listed.
        let Ok(found) = fs::symlink_metadata(tree) else { return Ok(()) };
        let place = inside(tree);
        let is_in_temporary = self.temporary.iter().any(|folder| tree.starts_with(folder));
        let holds_temporary = self.temporary.iter().any(|folder| folder.starts_with(tree));
        let is_guarded = self.has_landlock && !is_in_temporary && !holds_temporary;
        if found.is_symlink() {
            make_parent(place)?;
            symlink(fs::read_link(tree)?, place)
        } else if is_guarded || found.is_file() || (!is_in_temporary && is_system_path(tree)) {
            bind(tree, place, found.is_dir())
        } else if !found.is_dir() {
            Ok(())
        } else if is_in_temporary && holds_temporary {
            fs::create_dir_all(place)?;
            fs::read_dir(tree)?.try_for_each(|entry| self.show(&entry?.path()))
        } else if self.may_overlay && overlay(tree, place).is_ok() {
            Ok(())
        } else if self.has_landlock && is_in_temporary {
            // Landlock judges a file by where it is mounted, not by the link that leads there.
            let aside = Path::new(ASIDE).join(place);
            bind(tree, &aside, true)?;
            let _ = fs::remove_dir(place);
            symlink(Path::new("/").join(aside), place)
        } else {
            bind(tree, place, true)?;
            hide_pipes_and_devices(place)
        }
    }
}

/// Where a path of the machine's is in the new root, while that is the working folder.
pub fn inside(path: &Path) -> &Path {
    path.strip_prefix("/").unwrap_or(path)
}

pub fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

pub fn bind(tree: &Path, place: &Path, is_folder: bool) -> io::Result<()> {
    if is_folder {
        fs::create_dir_all(place)?;
    } else {
        make_parent(place)?;
        File::create(place)?;
    }
    Ok(mount_bind_recursive(tree, place)?)
}

/// Fails before Linux 5.11, on a few file systems, and if another is mounted inside `folder`.
fn overlay(folder: &Path, place: &Path) -> io::Result<()> {
    fs::create_dir_all(place)?;
    fs::create_dir_all(EMPTY)?;
    // By descriptor, since a name may hold the commas and colons that separate the options.
    let layer = open(folder, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let options = CString::new(format!("lowerdir=/proc/self/fd/{}:{EMPTY}", layer.as_raw_fd()))?;
    let flags = MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount("overlay", place, "overlay", flags, options.as_c_str())?)
}

/// Tries it, since the overlay of a kernel other than Linux may pass a pipe through.
fn overlay_has_own_pipes() -> io::Result<bool> {
    let [below, above] = [".below", ".above"].map(|name| Path::new(ASIDE).join(name));
    fs::create_dir_all(&below)?;
    overlay(&below, &above)?;
    mknodat(CWD, below.join("pipe"), FileType::Fifo, Mode::RWXU, 0)?;
    let open_end = |folder: &Path, end| {
        open(folder.join("pipe"), end | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())
    };
    let _reader = open_end(&below, OFlags::RDONLY)?;
    let finds_no_reader = open_end(&above, OFlags::WRONLY).err() == Some(Errno::NXIO);
    unmount(&above, UnmountFlags::DETACH)?;
    fs::remove_file(below.join("pipe"))?;
    Ok(finds_no_reader)
}

fn hide_pipes_and_devices(folder: &Path) -> io::Result<()> {
    for entry in WalkDir::new(folder).into_iter().flatten() {
        let kind = entry.file_type();
        if !(kind.is_file() || kind.is_dir() || kind.is_symlink()) {
            match mount_bind("/dev/null", entry.path()) {
                Err(Errno::NOENT) => {}
                hidden => hidden?,
            }
        }
    }
    Ok(())
}
