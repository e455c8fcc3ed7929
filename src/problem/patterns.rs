//! Choosing cases by name or by pattern, as `--case` does.

use anyhow::{Result, bail, ensure};
use globset::{Glob, GlobMatcher};

use super::case::Case;
use super::suite::TestPattern;
use crate::text;

pub struct Selection<'a>(Vec<Pattern<'a>>);

enum Pattern<'a> {
    /// A case's own name selects only that case, whatever characters it has.
    Name(&'a str),
    Glob(GlobMatcher),
}

impl Pattern<'_> {
    fn selects(&self, name: &str) -> bool {
        match self {
            Self::Name(own) => *own == name,
            Self::Glob(glob) => {
                covers(glob, name)
                    || name.rsplit_once('/').is_some_and(|(_, last)| glob.is_match(last))
            }
        }
    }
}

impl<'a> Selection<'a> {
    pub fn new(globs: &'a [String], cases: &[Case]) -> Self {
        let pattern = |word: &'a String| match Glob::new(word.trim_end_matches('/')) {
            Ok(glob) if cases.iter().all(|case| case.name != *word) => {
                Pattern::Glob(glob.compile_matcher())
            }
            _ => Pattern::Name(word),
        };
        Self(globs.iter().map(pattern).collect())
    }

    pub fn holds(&self, name: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| pattern.selects(name))
    }
}

pub fn narrow(cases: &mut Vec<Case>, globs: &[String]) -> Result<()> {
    ensure!(!cases.is_empty(), "the problem has no cases");
    let selection = Selection::new(globs, cases);
    let tests = Vec::from_iter(globs.iter().map(|glob| TestPattern::new(glob)));
    let names = || cases.iter().map(|case| case.name.as_str());
    for ((glob, pattern), test) in globs.iter().zip(&selection.0).zip(&tests) {
        if !cases.iter().any(|case| pattern.selects(&case.name) || test.matches(case)) {
            let near = text::nearest(glob, names()).unwrap_or(&cases[0].name);
            bail!("--case {glob} matches no case; one is named {near}");
        }
    }
    cases.retain(|case| selection.holds(&case.name) || tests.iter().any(|it| it.matches(case)));
    Ok(())
}

/// Whether the glob matches this path or a folder above it.
pub fn covers(glob: &GlobMatcher, path: &str) -> bool {
    glob.is_match(path) || path.match_indices('/').any(|(end, _)| glob.is_match(&path[..end]))
}
