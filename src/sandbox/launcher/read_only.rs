//! Making every mount of the new root read-only.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::io::Errno;
use rustix::mount::{MountFlags, mount_remount};

use super::landlock_rules::DEVICES;

/// In one call, which every kernel with Landlock has. It leaves devices for Landlock to guard.
pub fn all_at_once() -> io::Result<()> {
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

/// A mount at a time, as any kernel can. It also shuts all devices but the harmless ones.
pub fn one_by_one() -> Result<()> {
    let table = fs::read("/proc/self/mountinfo").context("/proc/self/mountinfo")?;
    let lines = table.split(|&byte| byte == b'\n');
    let points = lines.filter_map(|line| line.split(|&byte| byte == b' ').nth(4)).map(unescape);
    // A mount that lies under another cannot be changed, nor reached: its path leads to the other.
    let failed = Vec::from_iter(points.filter_map(|point| Some((remount(&point).err()?, point))));
    let shut = StatVfsMountFlags::RDONLY | StatVfsMountFlags::NODEV;
    for (error, point) in failed {
        match statvfs(&point) {
            Ok(found) if found.f_flag.contains(shut) => {}
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) => {}
            _ => {
                Err(error).with_context(|| format!("cannot make {} read-only", point.display()))?
            }
        }
    }
    Ok(())
}

fn remount(point: &Path) -> Result<(), Errno> {
    // The kernel refuses to lift what the machine's own mount forbids.
    let had = statvfs(point)?.f_flag;
    let is_harmless = DEVICES.iter().any(|device| point == Path::new(device));
    let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
    flags.set(MountFlags::NOEXEC, had.contains(StatVfsMountFlags::NOEXEC));
    flags.set(MountFlags::NODEV, had.contains(StatVfsMountFlags::NODEV) || !is_harmless);
    mount_remount(point, flags, "")
}

/// The table writes a space, a tab, a line's end and a backslash as `\` and three octal digits.
fn unescape(field: &[u8]) -> PathBuf {
    let mut parts = field.split(|&byte| byte == b'\\');
    let mut path = parts.next().unwrap_or_default().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        path.push(digits.iter().fold(0, |byte, digit| (byte << 3) | (digit & 7)));
        path.extend(rest);
    }
    OsString::from_vec(path).into()
}
