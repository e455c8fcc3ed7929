//! `chmod` and setting a file's times, where there is no mount namespace.
//!
//! Landlock cannot confine these calls, and copying a file makes them. So seccomp hands each to the
//! launcher, which opens the file, checks that it lies in the scratch folder, and changes it through
//! that descriptor. The program's own call never runs, so nothing can be swapped after the check.

use std::ffi::{CStr, CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::mem::zeroed;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use libc::{AT_FDCWD, c_long, seccomp_notif, seccomp_notif_resp};
use rustix::fs::{FileType, Mode, OFlags, fstat};
use rustix::io::Errno;

use super::syscalls;

pub struct MetadataProxy {
    listener: OwnedFd,
    /// The scratch folder, with no symbolic link in its path.
    scratch: PathBuf,
    password: u64,
}

enum Change {
    Mode(u64),
    /// The address of the two times in the caller's memory, or 0 for now.
    Times(u64),
}

impl MetadataProxy {
    /// Fails where a container's runtime already listens, since the kernel allows one listener.
    pub fn install(scratch: &Path, password: u64) -> Result<Self> {
        let scratch = scratch.canonicalize()?;
        let mut steps = syscalls::metadata_to_listener(password)?;
        let filter =
            libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr().cast() };
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER);
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: the filter outlives the call, and seccompiler's steps have the kernel's layout.
        let listener = check(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &filter) })?;
        // SAFETY: the call returned a new descriptor.
        Ok(Self { listener: unsafe { OwnedFd::from_raw_fd(listener as i32) }, scratch, password })
    }

    /// Answers one call, once the listener is readable. A caller that has died since is ignored.
    pub fn answer(&self) {
        let listener = self.listener.as_raw_fd();
        // SAFETY: the struct holds only numbers, and the kernel wants it zeroed.
        let mut call: seccomp_notif = unsafe { zeroed() };
        // SAFETY: the request writes one struct of this type.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } < 0 {
            return;
        }
        let errno = |error: io::Error| -error.raw_os_error().unwrap_or(libc::EINVAL);
        let error = self.perform(&call).map_or_else(errno, |()| 0);
        let reply = seccomp_notif_resp { id: call.id, val: 0, error, flags: 0 };
        // SAFETY: the request reads one struct of this type.
        unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const reply) };
    }

    fn perform(&self, call: &seccomp_notif) -> io::Result<()> {
        let [first, second, third, fourth, ..] = call.data.args;
        let (folder, name, change, flags) = match c_long::from(call.data.nr) {
            libc::SYS_fchmod => (first as i32, 0, Change::Mode(second), 0),
            libc::SYS_fchmodat => (first as i32, second, Change::Mode(third), 0),
            libc::SYS_utimensat => (first as i32, second, Change::Times(third), fourth as i32),
            // `chmod`, which not every architecture has a name for.
            _ => (AT_FDCWD, first, Change::Mode(second), 0),
        };
        let caller = PathBuf::from(format!("/proc/{}", call.pid));
        let memory = || File::open(caller.join("mem"));
        let mut path =
            caller.join(if folder == AT_FDCWD { "cwd".into() } else { format!("fd/{folder}") });
        if name != 0 {
            let mut bytes = vec![0; libc::PATH_MAX as usize];
            let length = memory()?.read_at(&mut bytes, name)?;
            let name = CStr::from_bytes_until_nul(&bytes[..length]).or(Err(Errno::NAMETOOLONG))?;
            let name = Path::new(OsStr::from_bytes(name.to_bytes()));
            // glibc's `lchmod` names a file through `/proc/self`.
            path = name.strip_prefix("/proc/self").map_or(path.join(name), |own| caller.join(own));
        }
        let mut how = OFlags::PATH | OFlags::CLOEXEC;
        how.set(OFlags::NOFOLLOW, name != 0 && flags & libc::AT_SYMLINK_NOFOLLOW != 0);
        let file = rustix::fs::open(path, how, Mode::empty())?;
        let held = format!("/proc/self/fd/{}", file.as_raw_fd());
        if !fs::read_link(&held)?.parent().is_some_and(|parent| parent.starts_with(&self.scratch)) {
            return Err(Errno::PERM.into());
        }
        let mut times = [0u8; size_of::<[libc::timespec; 2]>()];
        let (number, argument) = match change {
            Change::Mode(mode) => {
                // A folder stays open to its owner, or it could hide files from the watcher.
                let is_folder = FileType::from_raw_mode(fstat(&file)?.st_mode).is_dir();
                (libc::SYS_fchmodat, (mode as usize & 0o777) | if is_folder { 0o700 } else { 0 })
            }
            Change::Times(0) => (libc::SYS_utimensat, 0),
            Change::Times(address) => {
                memory()?.read_exact_at(&mut times, address)?;
                (libc::SYS_utimensat, times.as_ptr() as usize)
            }
        };
        let held = CString::new(held)?;
        // SAFETY: the path and the times outlive the call. The last argument is for the filter.
        check(unsafe {
            libc::syscall(number, AT_FDCWD, held.as_ptr(), argument, 0usize, 0usize, self.password)
        })
        .map(drop)
    }
}

impl AsFd for MetadataProxy {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

fn check(result: c_long) -> io::Result<c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
