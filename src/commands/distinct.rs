//! Counting a generator's distinct inputs, since one that ignores its seed tests next to nothing.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::sync::Mutex;

use crate::blob::Blob;
use crate::sync::lock;
use crate::text::count;

/// The count stops here, which bounds its memory.
const MOST_COUNTED: usize = 1_000_000;

#[derive(Default)]
pub struct DistinctInputs(Mutex<HashSet<u64>>);

impl DistinctInputs {
    pub fn add(&self, input: &Blob) -> io::Result<()> {
        let mut hasher = DefaultHasher::new();
        input.pieces(|piece| {
            hasher.write(piece);
            Ok(())
        })?;
        let mut hashes = lock(&self.0);
        if hashes.len() < MOST_COUNTED {
            hashes.insert(hasher.finish());
        }
        Ok(())
    }

    /// Gives nothing if there were too many to count.
    pub fn count(&self) -> Option<u64> {
        Some(lock(&self.0).len()).filter(|&count| count < MOST_COUNTED).map(|count| count as u64)
    }
}

/// Gives a warning if the inputs of so many runs were few. Small inputs repeat by chance, so a
/// hundred are always enough.
pub fn warn_if_few(distinct: Option<u64>, runs: u64) -> Option<String> {
    let few = distinct.filter(|&distinct| runs > 1 && distinct <= (runs / 8).clamp(1, 100))?;
    Some(format!(
        "the generator made only {} in {runs} runs; check that it uses its seed",
        count(few as usize, "distinct input")
    ))
}
