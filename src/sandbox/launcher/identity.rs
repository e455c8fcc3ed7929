//! Who the candidate runs as.
//!
//! The kernel lets root fork without limit and signal anything, so a root launcher becomes an
//! unused user. It keeps one capability, to pass file permissions: toolchains often live in root's
//! home, and Landlock decides what may be opened anyway.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use rustix::process::{Gid, Pid, Uid, getegid, geteuid, getpid};
use rustix::thread::{
    CapabilitiesSecureBits, CapabilitySet, CapabilitySets, capabilities,
    configure_capability_in_ambient_set, set_capabilities, set_capabilities_secure_bits,
    set_thread_groups, set_thread_res_gid, set_thread_res_uid,
};

use crate::sandbox::USER_NAME;

/// Far above the ids that systems hand out, and below those that signed code misreads.
const FIRST_UNUSED_ID: u32 = 2_000_000_000;
const NOBODY: u32 = 65_534;

#[derive(Clone, Copy)]
pub struct SandboxUser {
    id: u32,
}

impl SandboxUser {
    /// Derives an unused id from the launcher's outer process, whose id no other launcher has.
    pub fn choose() -> Self {
        Self { id: FIRST_UNUSED_ID + getpid().as_raw_pid() as u32 }
    }

    /// An `/etc/passwd` and an `/etc/group` that name each id that the program may get, and no other.
    pub fn accounts(self, home: &Path) -> [(&'static str, String); 2] {
        let (user, group, home) = (geteuid().as_raw(), getegid().as_raw(), home.display());
        let ids = [(self.id, self.id), (NOBODY, NOBODY), (user, group)];
        let ids = &ids[if user == 0 { 0 } else { 2 }..];
        let users =
            ids.iter().map(|(id, group)| format!("{USER_NAME}:x:{id}:{group}::{home}:/bin/sh\n"));
        let groups = ids.iter().map(|(_, id)| format!("{USER_NAME}:x:{id}:\n"));
        [("/etc/passwd", users.collect()), ("/etc/group", groups.collect())]
    }

    /// Gives up every privilege. Says whether this process now has its user id to itself.
    pub fn switch_to(self) -> Result<bool> {
        let held = capabilities(None)?.permitted;
        let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::DAC_OVERRIDE;
        // With this bit the capabilities survive the change of user, for `access` as well.
        let can_change = geteuid().is_root()
            && held.contains(needed)
            && set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP).is_ok();
        let taken =
            can_change.then(|| [self.id, NOBODY].into_iter().find(|&id| take(id))).flatten();
        let kept =
            if taken.is_some() { CapabilitySet::DAC_OVERRIDE } else { CapabilitySet::empty() };
        let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: kept };
        set_capabilities(None, sets).context("cannot drop capabilities")?;
        if taken.is_some() {
            configure_capability_in_ambient_set(kept, true)?;
        }
        Ok(taken == Some(self.id))
    }
}

/// Switches user and group to `id`, which fails in a container that does not map it.
fn take(id: u32) -> bool {
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    let _ = set_thread_groups(&[]);
    set_thread_res_gid(group, group, group).is_ok() && set_thread_res_uid(user, user, user).is_ok()
}

/// Every id keeps its number in the new user namespace: all of them for root, else only our own.
pub fn map_ids(inner: Pid) -> Result<()> {
    let write = |file: &str, text: &str| {
        fs::write(format!("/proc/{inner}/{file}"), text)
            .with_context(|| format!("cannot write {file}"))
    };
    let map_all = |file: &str| -> Result<()> {
        let ours = fs::read_to_string(format!("/proc/self/{file}"))?;
        let ranges = ours.lines().filter_map(|line| {
            let mut numbers = line.split_whitespace();
            let (first, count) = (numbers.next()?, numbers.nth(1)?);
            Some(format!("{first} {first} {count}\n"))
        });
        write(file, &ranges.collect::<String>())
    };
    let (user, group) = (geteuid(), getegid().as_raw());
    if !user.is_root() || map_all("gid_map").is_err() {
        write("setgroups", "deny")?;
        write("gid_map", &format!("{group} {group} 1"))?;
    }
    if !user.is_root() || map_all("uid_map").is_err() {
        write("uid_map", &format!("{0} {0} 1", user.as_raw()))?;
    }
    Ok(())
}
