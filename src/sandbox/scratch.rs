//! Measuring and emptying a folder that a hostile program has written to.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::fs::{
    AtFlags, Dir, FileType, Mode, OFlags, chmodat, openat, renameat, statat, unlinkat,
};
use rustix::io::Errno;

use super::MAX_FILES;

const MAX_DEPTH: usize = 100;

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub bytes: u64,
    pub files: u64,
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
pub fn measure(folder: BorrowedFd<'_>) -> Usage {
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
