//! Measuring and emptying a folder that a hostile program has written to.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{
    AtFlags, Dir, FileType, Mode, OFlags, chmodat, fstat, fstatvfs, openat, renameat, statat,
    unlinkat,
};
use rustix::io::Errno;

use super::MAX_FILES;
use crate::model::Bytes;

const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, Default)]
struct Usage {
    bytes: u64,
    files: u64,
}

/// The folders that a program may write in, as the launcher watches them.
pub struct Scratch {
    /// The working folder comes first. All are on one file system.
    folders: Vec<OwnedFd>,
    device: u64,
    most: Bytes,
    /// Where the file system is the program's own: what it holds before any run.
    baseline: Option<Usage>,
}

impl Scratch {
    pub fn new(folders: Vec<OwnedFd>, most: Bytes, mounted: bool) -> io::Result<Self> {
        let baseline = mounted.then(|| file_system_usage(&folders)).transpose()?;
        Ok(Self { device: fstat(&folders[0])?.st_dev as _, folders, most, baseline })
    }

    /// Whether the folders have a file system to themselves, which makes measuring them cheap.
    #[cfg(target_os = "linux")]
    pub fn is_mounted(&self) -> bool {
        self.baseline.is_some()
    }

    /// Whether a limit is passed. `unlinked` gives a device's bytes that are open but in no folder.
    pub fn is_overfull(&self, unlinked: impl FnOnce(u64) -> u64) -> bool {
        let usage = match self.baseline.map(|base| (base, file_system_usage(&self.folders))) {
            Some((base, Ok(now))) => Usage { files: now.files.saturating_sub(base.files), ..now },
            _ => {
                let unlinked = unlinked(self.device);
                let usage = measure(self.folders[0].as_fd());
                Usage { bytes: usage.bytes + unlinked, ..usage }
            }
        };
        usage.bytes > self.most.0 || usage.files > MAX_FILES
    }

    /// Whether the next case could tell that a program has been here.
    pub fn is_dirty(&self) -> io::Result<bool> {
        for folder in &self.folders {
            if Mode::from_raw_mode(fstat(folder)?.st_mode) != Mode::RWXU {
                return Ok(true);
            }
        }
        let working = &self.folders[0];
        if let Some(baseline) = self.baseline {
            return Ok(file_system_usage(&self.folders)?.files != baseline.files);
        }
        Ok(names(working.as_fd())?.next().is_some())
    }
}

fn file_system_usage(folders: &[OwnedFd]) -> io::Result<Usage> {
    let space = fstatvfs(&folders[0])?;
    let bytes = (space.f_blocks - space.f_bfree) * space.f_frsize;
    let files = match space.f_files {
        // Older gVisor does not count them.
        0 => folders
            .iter()
            .filter(|one| fstat(one).is_ok_and(|status| can_hold_files(&status)))
            .fold(0, |sum: u64, one| sum.saturating_add(measure(one.as_fd()).files)),
        most => most - space.f_ffree,
    };
    Ok(Usage { bytes, files })
}

/// A folder that is emptied between cases.
pub struct WritableFolder {
    folder: OwnedFd,
    /// The entries that it began with: mount points, as for a toolchain that lives under `/tmp`.
    permanent: Vec<CString>,
}

impl WritableFolder {
    /// Takes the folder before any program has run in it.
    pub fn new(folder: OwnedFd) -> io::Result<Self> {
        let permanent = names(folder.as_fd())?.collect();
        Ok(Self { folder, permanent })
    }

    pub fn reset(&self) -> io::Result<()> {
        empty(self.folder.as_fd(), &self.permanent)
    }
}

impl AsFd for WritableFolder {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }
}

pub fn open_folder(parent: impl AsFd, name: impl rustix::path::Arg) -> io::Result<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(openat(parent, name, flags, Mode::empty())?)
}

fn names(folder: BorrowedFd<'_>) -> io::Result<impl Iterator<Item = CString>> {
    let names = Dir::read_from(folder)?.map_while(Result::ok).map(|one| one.file_name().to_owned());
    Ok(names.filter(|name| ![c".", c".."].contains(&name.as_c_str())))
}

/// Adds up a folder, even while the program runs. An unreadable part counts as too many files.
fn measure(folder: BorrowedFd<'_>) -> Usage {
    let mut usage = Usage::default();
    if add_usage(folder, 0, &mut usage).is_err() {
        usage.files = u64::MAX;
    }
    usage
}

fn can_hold_files(folder: &rustix::fs::Stat) -> bool {
    Mode::from_raw_mode(folder.st_mode).contains(Mode::WUSR | Mode::XUSR)
}

fn add_usage(folder: BorrowedFd<'_>, depth: usize, usage: &mut Usage) -> io::Result<()> {
    for name in names(folder)? {
        usage.files += 1;
        if usage.files > MAX_FILES || depth > MAX_DEPTH {
            return Err(Errno::NOSPC.into());
        }
        let Ok(status) = statat(folder, &name, AtFlags::SYMLINK_NOFOLLOW) else { continue };
        usage.bytes += status.st_blocks as u64 * 512;
        let is_folder = FileType::from_raw_mode(status.st_mode).is_dir();
        // What is mounted here is not the program's.
        if is_folder && can_hold_files(&status) && status.st_dev == fstat(folder)?.st_dev {
            let inner = open_folder(folder, &name);
            match inner.and_then(|inner| add_usage(inner.as_fd(), depth + 1, usage)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) if error.kind() == io::ErrorKind::NotADirectory => {}
                added => added?,
            }
        }
    }
    Ok(())
}

/// Removes all but `kept` from `root`, once the program is dead. Folders are moved up rather than
/// walked down, so no depth can exhaust the stack or the descriptors.
pub fn empty(root: BorrowedFd<'_>, kept: &[CString]) -> io::Result<()> {
    // A program can lock us out of the root only where it is a mount of ours, which goes whole.
    let _ = rustix::fs::fchmod(root, Mode::RWXU);
    let mut moved: u64 = 0;
    let mut remaining: Vec<CString> = names(root)?.filter(|name| !kept.contains(name)).collect();
    while let Some(name) = remaining.pop() {
        if unlink(root, &name)? {
            continue;
        }
        let folder = open_folder(root, &name)?;
        for inner in names(folder.as_fd())?.collect::<Vec<CString>>() {
            if unlink(folder.as_fd(), &inner)? {
                continue;
            }
            let vacant = loop {
                moved += 1;
                let candidate = CString::new(format!(".{moved}"))?;
                if statat(root, &candidate, AtFlags::SYMLINK_NOFOLLOW).is_err() {
                    break candidate;
                }
            };
            renameat(&folder, &inner, root, &vacant)?;
            remaining.push(vacant);
        }
        unlinkat(root, &name, AtFlags::REMOVEDIR)?;
    }
    Ok(())
}

/// Removes a file, or opens up a folder and says that it is still there.
fn unlink(folder: BorrowedFd<'_>, name: &CStr) -> io::Result<bool> {
    let is_folder = || {
        let status = statat(folder, name, AtFlags::SYMLINK_NOFOLLOW);
        status.is_ok_and(|status| FileType::from_raw_mode(status.st_mode).is_dir())
    };
    match unlinkat(folder, name, AtFlags::empty()) {
        Ok(()) => Ok(true),
        // For a folder, Linux gives the first of these and POSIX the second.
        Err(Errno::ISDIR | Errno::PERM) if is_folder() => {
            Ok(chmodat(folder, name, Mode::RWXU, AtFlags::empty()).map(|()| false)?)
        }
        Err(error) => Err(error.into()),
    }
}
