//! The Landlock rules: what a candidate may open, and whom it may signal.

use std::os::fd::OwnedFd;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};

use super::temporary;
use crate::model::SandboxLevel;
use crate::sandbox::host::SIGNAL_SCOPE_ABI;
use crate::sandbox::protocol::Setup;

pub const DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"];

/// Builds the rules that each child applies to itself. That puts the launcher outside the child's
/// domain, where the child can neither trace nor signal it.
pub fn ruleset(setup: &Setup, scratch: &Path) -> Result<OwnedFd> {
    ensure!(setup.landlock_abi > 0, "the kernel does not offer Landlock");
    let abi = ABI::from(setup.landlock_abi.min(SIGNAL_SCOPE_ABI) as i32);
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    if setup.landlock_abi >= SIGNAL_SCOPE_ABI {
        ruleset = ruleset.handle_access(AccessNet::from_all(abi))?.scope(Scope::from_all(abi))?;
    }
    let read = AccessFs::from_read(abi);
    let own = AccessFs::from_all(abi) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
    let writable = temporary::writable(scratch, setup.level == SandboxLevel::Full);
    let mut rules = ruleset
        .create()?
        .add_rules(path_beneath_rules(["/proc"], read))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(writable, own))?;
    rules = if setup.level == SandboxLevel::Full {
        rules.add_rules(path_beneath_rules(["/"], read))?
    } else {
        rules
            .add_rules(path_beneath_rules(&setup.layout.trees, read))?
            .add_rules(path_beneath_rules(&setup.layout.partial, AccessFs::ReadDir))?
    };
    Option::from(rules).context("the kernel does not offer Landlock")
}
