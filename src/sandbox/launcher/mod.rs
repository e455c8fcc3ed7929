//! The launcher's own process.
//!
//! It forks once. The outer half keeps the user's identity: it maps the ids of the new namespaces,
//! waits, and removes the scratch folder. The inner half confines itself and serves the harness.
//! With namespaces it is PID 1, so the kernel kills whatever is left when it ends.

mod exit_notice;
mod identity;
mod interpreter;
mod landlock_rules;
mod metadata;
mod new_root;
mod own_memory;
mod processes;
mod read_only;
mod reap;
mod spawn;
mod syscalls;
mod temporary;
mod trees;
mod watch;

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::process::{Pid, WaitOptions, waitpid};

pub use new_root::was_run_from_inside;

use super::backend::{make_scratch, new_session, receive_run, receive_setup};
use super::protocol::{Channel, LauncherReply, Opening};
use super::scratch::{self, Scratch};
use crate::model::SandboxLevel;
use spawn::Spawner;

pub fn fork_and_serve(channel: &mut Channel, opening: &Opening) -> Result<()> {
    spawn::reset_signals();
    spawn::seal_inherited_descriptors();

    let isolated = opening.level == SandboxLevel::Full;
    adopt_orphans(isolated)?;
    let folder =
        if isolated { PathBuf::from(new_root::SCRATCH) } else { make_scratch(&opening.temporary)? };
    let (mut mapped, mut signal_mapped) = io::pipe()?;
    let user = identity::SandboxUser::choose();
    let Some(inner) = fork(isolated).context("cannot make user namespaces")? else {
        drop(signal_mapped);
        if mapped.read(&mut [0])? == 0 {
            return Ok(());
        }
        return serve(channel, isolated, &folder, user);
    };
    let ready = if isolated { identity::map_ids(inner) } else { Ok(()) };
    let ready = ready.and_then(|()| Ok(signal_mapped.write_all(&[1])?));
    drop(signal_mapped);
    while matches!(waitpid(Some(inner), WaitOptions::empty()), Err(rustix::io::Errno::INTR)) {}
    if !isolated {
        // Anything is left only if the inner half was killed.
        reap::Reaped::default().end_all();
        scratch::empty(scratch::open_folder(rustix::fs::CWD, &folder)?.as_fd(), &[])?;
        std::fs::remove_dir(&folder)?;
    }
    ready
}

/// The first process of a PID namespace gets them without asking.
fn adopt_orphans(isolated: bool) -> Result<()> {
    if !isolated {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
            .context("the kernel does not hand orphans to the launcher")?;
    }
    Ok(())
}

/// Forks, into new namespaces if `isolated`. Returns the child's id, or `None` in the child.
fn fork(isolated: bool) -> io::Result<Option<Pid>> {
    let namespaces = libc::CLONE_NEWUSER
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC;
    let flags = libc::SIGCHLD | if isolated { namespaces } else { 0 };
    // SAFETY: with no stack and no shared memory this is a fork, and the process has one thread,
    // so the child inherits no held lock.
    match unsafe {
        libc::syscall(libc::SYS_clone, flags as libc::c_ulong, 0usize, 0usize, 0usize, 0usize)
    } {
        ..0 => Err(io::Error::last_os_error()),
        pid => Ok(Pid::from_raw(pid as i32)),
    }
}

fn serve(
    channel: &mut Channel,
    isolated: bool,
    folder: &Path,
    user: identity::SandboxUser,
) -> Result<()> {
    new_session()?;
    adopt_orphans(isolated)?;
    let own_memory = own_memory::OwnMemory::open();
    let setup = &receive_setup(channel)?;
    if isolated {
        new_root::enter(setup, &user.accounts(folder)).context("cannot mount the sandbox")?;
    }
    rustix::process::chdir(folder)?;
    let open_writable = || -> io::Result<Vec<OwnedFd>> {
        temporary::writable(folder, isolated).map(|path| Ok(File::open(path)?.into())).collect()
    };
    let scratch = Scratch::new(open_writable()?, setup.purpose.scratch(), isolated)?;
    let mut spawner = Spawner::new(setup, folder, user)?;
    channel.send(
        &LauncherReply::Ready,
        &open_writable()?.iter().map(AsFd::as_fd).collect::<Vec<_>>(),
    )?;
    own_memory.shrink();
    let mut interpreter = interpreter::InterpreterSlot::default();
    while let Some((command, start, descriptors)) = receive_run(channel)? {
        let child = interpreter.spawn(&mut spawner, &command, start, descriptors)?;
        let proxy = spawner.metadata_proxy.as_ref();
        let (run, dirty) = watch::to_the_end(child, &command, &scratch, proxy, channel)?;
        // Sampling maps more of our code, which only a cold start inherits as its peak.
        let has_grown = run.wall >= watch::TICK && !run.was_warm;
        channel.send(&LauncherReply::Ended { run, dirty }, &[])?;
        if has_grown {
            own_memory.shrink();
        }
    }
    Ok(())
}
