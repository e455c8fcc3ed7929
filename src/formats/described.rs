//! Giving a problem the description that `--input` or its key `input` holds.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::ProblemChoice;
use crate::description::Description;
use crate::model::Bytes;
use crate::problem::Problem;
use crate::{files, text};

/// Well above what a description may hold, so that its own limit is the one reported.
const MAX_FILE: Bytes = Bytes::mib(1);

/// The key gives way to a generator of the problem's, and the flag only to `--gen`.
pub fn adopt(
    problem: &mut Problem,
    key: Option<&str>,
    base: &Path,
    choice: &ProblemChoice,
) -> Result<()> {
    if let Some(key) = key {
        let description =
            read(key, base).with_context(|| format!("[problems.{}] input", problem.name))?;
        problem.generator.get_or_insert(description.clone());
        problem.description = Some(description);
    }
    if let Some(flag) = &choice.input {
        let description = read(flag, Path::new("")).context("--input")?;
        if choice.generator.is_none() {
            problem.case_generator = problem.generator.replace(description.clone());
        }
        problem.description = Some(description);
    }
    if let Some(description) = &problem.description {
        // One object is both parts, so that what it generates is not validated again.
        problem.validators.insert(0, description.clone());
    }
    Ok(())
}

/// `value` is a description, or the path of a file that holds one.
fn read(value: &str, base: &Path) -> Result<Arc<Description>> {
    let path = base.join(value);
    if path.is_file() {
        let text = text::decode_file(&files::read_at_most(&path, MAX_FILE)?, None);
        return Description::parse(&text).map(Arc::new).with_context(|| path.display().to_string());
    }
    let looks_like_a_path = value.contains(['.', '/']) && !value.contains([':', ' ', '"', '[']);
    let parsed = Description::parse(value);
    ensure!(parsed.is_ok() || !looks_like_a_path, "there is no file {}", path.display());
    Ok(Arc::new(parsed?))
}
