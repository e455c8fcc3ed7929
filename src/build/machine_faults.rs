//! Telling when a build or a run failed because of the machine, which must not be anyone's zero.
//!
//! A program can print what it likes, so its words count only where the machine's state agrees.

use anyhow::{Result, bail};

use crate::model::{Bytes, Limits, SandboxLevel};
use crate::sandbox::{self, End, Execution, Limit, Purpose, Sandbox};
use crate::source::SourceFile;
use crate::text::holds;

/// With less room than this, a program's own small files may not have fitted.
const FULL_DISK: Bytes = Bytes::kib(64);

/// What runtimes and compilers say when they cannot reserve address space for themselves.
#[rustfmt::skip]
const NO_ADDRESS_SPACE: [&str; 14] = [
    "Error occurred during initialization of VM", "insufficient memory for the Java Runtime",
    "unable to create native thread", "Failed to reserve", "Fatal process", "pthread_create",
    "uv_thread_create", "can't start new thread", "failed to spawn", "failed to map segment",
    "Cannot allocate memory", "ReserveShadowMemoryRange", "out of memory allocating",
    "LLVM ERROR: out of memory",
];
/// What a program says when it is refused memory, which may well be more than it is allowed.
const NO_MEMORY: [&str; 4] =
    ["std::bad_alloc", "MemoryError", "memory allocation of", "memory exhausted"];

/// Fails if a shortage on this machine explains why `run` went wrong.
pub fn rule_out_shortage(
    sandbox: &Sandbox,
    purpose: Purpose,
    limits: &Limits,
    run: &Execution,
    stdout: &[u8],
) -> Result<()> {
    if matches!(run.end, End::Stopped(_)) {
        return Ok(());
    }
    let says = |mark: &&str| run.stderr.contains(mark) || holds(stdout, mark);
    if let Some(most) = sandbox::address_space_limit().filter(|_| run.end != End::Exit(0)) {
        // The stack alone may reserve as much as the memory limit.
        let is_tight = most.0 / 2 < limits.memory.0;
        if let Some(mark) = NO_ADDRESS_SPACE
            .into_iter()
            .chain(NO_MEMORY.into_iter().filter(|_| is_tight))
            .find(says)
        {
            bail!(
                "`ulimit -v` or `-d` allows only {most} of address space here ({mark}); lift it, and run again"
            );
        }
    }
    // In the full sandbox the scratch folder is in memory, and only its program can fill it.
    if sandbox.level()? != SandboxLevel::Full
        && let Some(free) = sandbox::temporary_space()
        && (free < FULL_DISK
            || (free < purpose.scratch() && says(&"No space left on device"))
            || (run.end != End::Exit(0) && says(&"Disk quota exceeded")))
    {
        bail!(
            "{} is full; make room, or set TMPDIR to another folder",
            std::env::temp_dir().display()
        );
    }
    Ok(())
}

/// What a compiler says when one of its own processes was killed.
#[rustfmt::skip]
const PART_KILLED: [&str; 8] = [
    "Killed signal terminated program", "Terminated signal terminated program",
    "terminated with signal 9 ", "terminated with signal 15 ", "signal: 9, SIGKILL",
    "signal: 15, SIGTERM", "unable to execute command: Killed", "unable to execute command: Terminated",
];

/// Fails if the compiler `name` was ended by something else, or never had its turn.
pub(super) fn rule_out_interference(
    name: &str,
    limits: &Limits,
    run: &Execution,
    sources: &[SourceFile],
) -> Result<()> {
    // A compiler quotes its sources, so their words prove nothing.
    let is_quoted = |mark: &str| sources.iter().any(|file| holds(&file.bytes, mark));
    let says_so = || PART_KILLED.iter().any(|mark| run.stderr.contains(mark) && !is_quoted(mark));
    if run.end.may_be_from_outside() || (matches!(run.end, End::Exit(1..)) && says_so()) {
        bail!(
            "{name} was killed from outside, perhaps as the machine ran out of memory; try again"
        );
    }
    let was_starved = run.cpu < limits.cpu && run.starved > limits.wall / 2;
    if run.end == End::Stopped(Limit::Wall) && was_starved {
        bail!("the machine is too busy to give {name} a CPU; try again later");
    }
    Ok(())
}
