//! A homework's table.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::{Percentage, Worth};

/// A `[homework.NAME]` table.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HomeworkTable {
    /// Each problem's points. A name has its place in the file, for the order and for errors.
    problems: Spanned<BTreeMap<Spanned<String>, Worth>>,
    pub late_penalty: Option<Percentage>,
    pub late_penalty_per_day: Option<Percentage>,
    /// The text of the file.
    #[serde(skip)]
    pub(super) source: String,
}

/// One entry of a homework's `problems`.
pub struct ListedProblem<'a> {
    pub name: &'a str,
    pub points: f64,
    pub line: usize,
}

impl HomeworkTable {
    /// The problems, in the order that they were written.
    pub fn problems(&self) -> Vec<ListedProblem<'_>> {
        let mut all = Vec::from_iter(self.problems.get_ref());
        all.sort_by_key(|(name, _)| name.span().start);
        let listed = all.into_iter().map(|(name, points)| ListedProblem {
            name: name.get_ref(),
            points: points.0,
            line: self.line_at(name.span().start),
        });
        listed.collect()
    }

    /// The line of `problems`.
    pub fn line(&self) -> usize {
        self.line_at(self.problems.span().start)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.source.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }
}
