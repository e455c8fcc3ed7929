//! Measuring and emptying a folder that a hostile program has written to.

use std::ffi::{CStr, CString};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{
    AtFlags, Dir, FileType, Mode, OFlags, RawDir, SeekFrom, Stat, chmodat, fstat, fstatvfs, openat,
    renameat, seek, statat, unlinkat,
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

/// The launcher's hold on the folder.
pub struct Scratch {
    folder: OwnedFd,
    status: Stat,
    most: Bytes,
    /// Whether it is a file system of its own, which knows how full it is.
    pub mounted: bool,
}

impl Scratch {
    pub fn new(folder: OwnedFd, most: Bytes, mounted: bool) -> io::Result<Self> {
        Ok(Self { status: fstat(&folder)?, folder, most, mounted })
    }

    /// `unlinked` gives the bytes on a device that are open but in no folder.
    pub fn is_overfull(&self, unlinked: impl FnOnce(u64) -> u64) -> bool {
        let usage = match self.mounted.then(|| fstatvfs(&self.folder)) {
            Some(Ok(space)) => Usage {
                bytes: (space.f_blocks - space.f_bfree) * space.f_frsize,
                files: space.f_files - space.f_ffree - 1,
            },
            _ => {
                let unlinked = unlinked(self.status.st_dev);
                let usage = measure(self.folder.as_fd());
                Usage { bytes: usage.bytes + unlinked, ..usage }
            }
        };
        usage.bytes > self.most.0 || usage.files > MAX_FILES
    }

    pub fn is_dirty(&self) -> io::Result<bool> {
        if Mode::from_raw_mode(fstat(&self.folder)?.st_mode) != Mode::RWXU {
            return Ok(true);
        }
        seek(&self.folder, SeekFrom::Start(0))?;
        let mut buffer = [MaybeUninit::uninit(); 1024];
        let mut entries = RawDir::new(&self.folder, &mut buffer);
        // Past `.` and `..`.
        Ok((0..3).all(|_| entries.next().is_some()))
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

/// May run beside the program. What it cannot look into counts as too many files.
fn measure(folder: BorrowedFd<'_>) -> Usage {
    let mut usage = Usage::default();
    if add_usage(folder, 0, &mut usage).is_err() {
        usage.files = u64::MAX;
    }
    usage
}

fn add_usage(folder: BorrowedFd<'_>, depth: usize, usage: &mut Usage) -> io::Result<()> {
    for name in names(folder)? {
        usage.files += 1;
        if usage.files > MAX_FILES || depth > MAX_DEPTH {
            return Err(Errno::NOSPC.into());
        }
        let Ok(status) = statat(folder, &name, AtFlags::SYMLINK_NOFOLLOW) else { continue };
        usage.bytes += status.st_blocks as u64 * 512;
        let can_hold_files = Mode::from_raw_mode(status.st_mode).contains(Mode::WUSR | Mode::XUSR);
        if FileType::from_raw_mode(status.st_mode).is_dir() && can_hold_files {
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

/// Only once the program is dead. Folders are moved up rather than walked down, so no depth can
/// exhaust the stack or the descriptors.
pub fn empty(root: BorrowedFd<'_>) -> io::Result<()> {
    // A program can lock us out of the root only where it is a mount of ours, which goes whole.
    let _ = rustix::fs::fchmod(root, Mode::RWXU);
    let mut moved: u64 = 0;
    let mut remaining: Vec<CString> = names(root)?.collect();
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
    match unlinkat(folder, name, AtFlags::empty()) {
        Ok(()) => Ok(true),
        Err(Errno::ISDIR) => {
            Ok(chmodat(folder, name, Mode::RWXU, AtFlags::empty()).map(|()| false)?)
        }
        Err(error) => Err(error.into()),
    }
}
