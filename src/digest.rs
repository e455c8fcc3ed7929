//! Names for contents, to tell whether something has changed.

use std::fmt::Write;
use std::hash::{BuildHasher, RandomState};

use serde::Serialize;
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

    /// Settings, as this release lays them out. Only for what may be worked out again.
    pub fn settings(self, value: &impl Serialize) -> Self {
        match postcard::to_stdvec(value) {
            Ok(bytes) => self.part(bytes),
            // As with a path that is not UTF-8. The work is then done again.
            Err(_) => self.unique(),
        }
    }

    /// Makes a digest that matches no other, for what cannot be told to be unchanged.
    pub fn unique(self) -> Self {
        self.part(RandomState::new().hash_one(()).to_le_bytes())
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
