//! Keeping the launcher small: a child starts with its parent's peak of resident memory as its own.

use std::fs::{self, File};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use rustix::mm::{Advice, madvise};

pub struct Footprint {
    code: Vec<Range<usize>>,
    peak_reset: Option<File>,
}

impl Footprint {
    /// While `/proc` is still ours to write.
    pub fn open() -> Self {
        let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
        let code = maps.lines().filter(|line| line.contains(" r-xp ") && line.contains('/'));
        let range = |line: &str| {
            let mut bounds = line.split(['-', ' ']).map(|hex| usize::from_str_radix(hex, 16).ok());
            Some(bounds.next()??..bounds.next()??)
        };
        Self {
            code: code.filter_map(range).collect(),
            peak_reset: File::options().write(true).open("/proc/self/clear_refs").ok(),
        }
    }

    /// Unmaps the code that has run so far, and forgets the peak.
    pub fn shrink(&self) {
        for range in &self.code {
            // SAFETY: these are unmodified pages of files, which come back when they are next run.
            let _ = unsafe { madvise(range.start as *mut _, range.len(), Advice::LinuxDontNeed) };
        }
        if let Some(file) = &self.peak_reset {
            let _ = file.write_at(b"5", 0);
        }
    }
}
