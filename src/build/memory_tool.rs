//! Putting what a build made under valgrind or LeakSanitizer, whatever line then starts it.
//!
//! Each new executable gives its name to a script, which starts it under the tool. The tool writes
//! a log for each process to the working folder, so nothing that the program prints is believed.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Serialize, Serializer};
use walkdir::WalkDir;

use super::Builder;
use super::copy::{made_programs, write_files};
use super::line_tools::quoted;
use super::toolchain::Toolchain;
use crate::source::SourceFile;
use crate::text::holds;

/// The starts of the names of a log, and of the mark that a script leaves. A process id ends both.
pub const MEMORY_LOG: &str = ".memory-log.";
pub const MEMORY_MARK: &str = ".memory-mark.";
pub(super) const WRAPPED: &str = ".checked";

#[derive(Clone, Debug)]
pub enum MemoryTool {
    Valgrind(Toolchain),
    Sanitizer,
}

/// A tool goes into fingerprints, with the script that a build keeps.
impl Serialize for MemoryTool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.toolchain(), self.script()).serialize(serializer)
    }
}

impl Builder<'_> {
    /// Valgrind is preferred: it also sees values that were never set, and outlives an `_exit`.
    pub fn memory_tool(&self) -> MemoryTool {
        self.toolchain("valgrind").map_or(MemoryTool::Sanitizer, MemoryTool::Valgrind)
    }
}

impl MemoryTool {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Valgrind(_) => "valgrind",
            Self::Sanitizer => "LeakSanitizer",
        }
    }

    /// An optimiser would remove a leak, and an older valgrind cannot read clang's newer DWARF.
    pub(super) fn flags(&self) -> &'static str {
        match self {
            Self::Valgrind(_) => "-g -gdwarf-4 -O0 -fno-sanitize=all",
            Self::Sanitizer => "-g -O0 -fsanitize=address",
        }
    }

    pub(super) fn toolchain(&self) -> Option<&Toolchain> {
        if let Self::Valgrind(valgrind) = self { Some(valgrind) } else { None }
    }

    fn script(&self) -> String {
        let start = match self {
            Self::Valgrind(valgrind) => format!(
                "exec {} --command-line-only=yes --vgdb=no --leak-check=full --show-leak-kinds=all \
                 --errors-for-leak-kinds=none \
                 --num-callers=30 --main-stacksize=268435456 --log-file='%q{{HOME}}/{MEMORY_LOG}%p'",
                quoted(&valgrind.executable.to_string_lossy())
            ),
            // It logs the threads that it searches, which shows that it did search.
            Self::Sanitizer => format!(
                "LSAN_OPTIONS=log_threads=1 ASAN_OPTIONS=\"detect_leaks=1:quarantine_size_mb=64:\
                 log_path='$HOME/{}'\" exec",
                MEMORY_LOG.trim_end_matches('.')
            ),
        };
        format!("#!/bin/sh\n: >\"$HOME/{MEMORY_MARK}$$\"\n{start} \"$0{WRAPPED}\" \"$@\"\n")
    }

    /// Wraps each executable in `folder` that is not among `given`, the files before the build.
    pub(super) fn wrap(&self, folder: &Path, given: &[SourceFile]) -> Result<()> {
        for SourceFile { path, bytes } in made_programs(folder, given) {
            let is_seen = match self {
                Self::Valgrind(_) => holds(&bytes, "/ld-") && !holds(&bytes, "__asan_init"),
                Self::Sanitizer => holds(&bytes, "__asan_init"),
            };
            ensure!(
                is_seen,
                "{} cannot see the allocations of {path}; let the build call its compiler by a bare name, such as cc",
                self.name()
            );
            fs::rename(folder.join(&path), folder.join(format!("{path}{WRAPPED}")))?;
            write_files(&[SourceFile { path, bytes: self.script().into_bytes() }], folder)?;
        }
        Ok(())
    }

    pub(super) fn has_wrapped(folder: &Path) -> bool {
        WalkDir::new(folder)
            .into_iter()
            .flatten()
            .any(|it| it.file_name().to_string_lossy().ends_with(WRAPPED))
    }
}
