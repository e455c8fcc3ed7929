//! Keeping the launcher small: a child starts with its parent's peak of resident memory as its own.
//!
//! Nearly all of that is this binary's code, of which the loop that serves cases needs little.

use std::fs::{self, File};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use rustix::mm::{Advice, madvise};

/// One touch maps a whole block of the page cache, up to 2 MiB, unless the mapping ends sooner.
/// Each stripe costs a little at the start; unoptimised code is spread wider and needs finer ones.
const STRIPE: usize = if cfg!(debug_assertions) { 16 << 10 } else { 48 << 10 };

pub struct OwnMemory {
    /// Mappings of files that nothing has written to: code, and the constants at a file's start.
    unwritten: Vec<Range<usize>>,
    peak_reset: Option<File>,
}

impl OwnMemory {
    /// Finds the launcher's code in memory. It must be called while `/proc` is still writable.
    pub fn open() -> Self {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let is_unwritten = |line: &&str| {
            line.contains('/') && (line.contains(" r-xp ") || line.contains(" r--p 00000000 "))
        };
        let range = |line: &str| {
            let mut bounds = line.split(['-', ' ']).map(|hex| usize::from_str_radix(hex, 16).ok());
            Some(bounds.next()??..bounds.next()??)
        };
        let unwritten: Vec<Range<usize>> =
            maps.lines().filter(is_unwritten).filter_map(range).collect();
        for range in &unwritten {
            // Advice that differs from its neighbours' makes each stripe a mapping of its own.
            for start in range.clone().step_by(2 * STRIPE) {
                advise(start..range.end.min(start + STRIPE), Advice::Random);
            }
        }
        Self {
            unwritten,
            peak_reset: File::options().write(true).open("/proc/self/clear_refs").ok(),
        }
    }

    /// Unmaps the code that has run so far, and forgets the peak.
    pub fn shrink(&self) {
        for range in &self.unwritten {
            advise(range.clone(), Advice::LinuxDontNeed);
        }
        if let Some(file) = &self.peak_reset {
            let _ = file.write_at(b"5", 0);
        }
    }
}

fn advise(range: Range<usize>, advice: Advice) {
    // SAFETY: these are unmodified pages of files, which come back when they are next touched.
    let _ = unsafe { madvise(range.start as *mut _, range.len(), advice) };
}
