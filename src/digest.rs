//! Names for contents, to tell whether something has changed.

use std::fmt::{Debug, Write};

use sha2::{Digest as _, Sha256};

/// Each part goes in with its length, so that no two lists of parts read the same.
#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn part(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.0.update((bytes.as_ref().len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// Settings, as this release prints them. Only for what may be worked out again.
    pub fn settings(self, value: &impl Debug) -> Self {
        self.part(format!("{value:?}"))
    }

    /// More of a part that comes in pieces.
    pub fn extend(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    /// 128 bits, in hexadecimal.
    pub fn finish(self) -> String {
        self.0.finalize()[..16].iter().fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
    }
}
