//! Choosing cases by name or by pattern, as `--case` does.

use anyhow::{Result, bail, ensure};
use globset::{Glob, GlobMatcher};

use super::case::Case;
use crate::text;

/// A pattern for the names of cases, as `--case`, `hidden` and a group's `cases` take.
pub struct CasePattern {
    text: String,
    /// A name need not be a valid glob.
    glob: Option<GlobMatcher>,
    /// In the name of a unit test, brackets may also stand for themselves.
    test_globs: Vec<GlobMatcher>,
}

impl CasePattern {
    pub fn new(text: &str) -> Self {
        let compile = |text: &str| Some(Glob::new(text).ok()?.compile_matcher());
        let literal = text.replace('[', r"\[").replace(']', r"\]");
        let test_globs = [text, &literal].into_iter().filter_map(compile).collect();
        Self { text: text.to_owned(), glob: compile(text.trim_end_matches('/')), test_globs }
    }

    /// In `--case`, a case's own name selects only that case, whatever characters it has.
    pub fn of_flag(text: &str, cases: &[Case]) -> Self {
        let mut pattern = Self::new(text);
        pattern.glob.take_if(|_| cases.iter().any(|case| case.name == text));
        pattern
    }

    /// Whether this matches the case's name, a folder above it, or any spelling of its unit test.
    pub fn covers(&self, case: &Case) -> bool {
        let fits = |name: &String| {
            *name == self.text || self.test_globs.iter().any(|glob| glob.is_match(name))
        };
        self.glob.as_ref().is_some_and(|glob| covers(glob, &case.name))
            || case.rules.test.as_ref().is_some_and(|test| test.id.spellings().iter().any(fits))
    }

    /// `--case` also takes the last part of a name.
    pub fn selects(&self, case: &Case) -> bool {
        self.selects_name(&case.name) || self.covers(case)
    }

    pub fn selects_name(&self, name: &str) -> bool {
        let Some(glob) = &self.glob else { return self.text == name };
        covers(glob, name) || name.rsplit_once('/').is_some_and(|(_, last)| glob.is_match(last))
    }
}

pub fn narrow(cases: &mut Vec<Case>, globs: &[String]) -> Result<()> {
    ensure!(!cases.is_empty(), "the problem has no cases");
    let patterns = Vec::from_iter(globs.iter().map(|glob| CasePattern::of_flag(glob, cases)));
    for (glob, pattern) in globs.iter().zip(&patterns) {
        if !cases.iter().any(|case| pattern.selects(case)) {
            let names = cases.iter().map(|case| case.name.as_str());
            let near = text::nearest(glob, names).unwrap_or(&cases[0].name);
            bail!("--case {glob} matches no case; one is named {near}");
        }
    }
    cases.retain(|case| globs.is_empty() || patterns.iter().any(|pattern| pattern.selects(case)));
    Ok(())
}

/// Whether the glob matches this path or a folder above it.
pub fn covers(glob: &GlobMatcher, path: &str) -> bool {
    glob.is_match(path) || path.match_indices('/').any(|(end, _)| glob.is_match(&path[..end]))
}
