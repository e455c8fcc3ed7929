//! ICPC and Kattis problem packages.

use std::path::Path;

use anyhow::{Result, bail};

use super::Problem;

pub fn load(path: &Path) -> Result<Problem> {
    bail!("{} is not a problem that this version reads", path.display())
}
