//! A problem's table, and its groups.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Epsilon, LimitSettings, Megabytes, Percentage, Points, Seconds, ShellLine};
use crate::compare::Mode;
use crate::text::Encoding;

/// A `[problems.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProblemTable {
    /// `cases/NAME` by default.
    pub cases: Option<PathBuf>,
    /// The folder of the verdict folders, `reference/NAME` by default.
    pub solutions: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    pub submit: Globs,
    pub provide: Option<PathBuf>,
    pub build: Option<ShellLine>,
    pub run: Option<ShellLine>,
    /// The JUnit XML that `run` writes, whose tests are cases.
    pub results: Option<String>,
    /// The line that runs only the test `{name}`.
    pub run_one: Option<ShellLine>,
    /// The list of the tests that `kit` writes, in place of a reference solution.
    pub test_list: Option<PathBuf>,
    pub languages: Option<Globs>,
    time: Option<Seconds>,
    wall_time: Option<Seconds>,
    memory: Option<Megabytes>,
    output_limit: Option<Megabytes>,
    pub max_timeouts: Option<NonZeroUsize>,
    pub compare: Option<Mode>,
    pub epsilon: Option<Epsilon>,
    pub ignore_case: Option<bool>,
    pub encoding: Option<Encoding>,
    pub reference: Option<String>,
    /// A description of the input, or the path of one.
    pub input: Option<String>,
    pub generator: Option<String>,
    pub validator: Option<String>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub convention: Option<Convention>,
    /// The score with which the checker gives a case full marks.
    pub checker_scale: Option<Points>,
    pub checker_time: Option<Seconds>,
    pub late_penalty: Option<Percentage>,
    pub late_penalty_per_day: Option<Percentage>,
    pub hidden: Globs,
    pub groups: Vec<GroupTable>,
}

impl ProblemTable {
    pub fn limits(&self) -> LimitSettings {
        LimitSettings::new(self.time, self.wall_time, self.memory, self.output_limit)
    }
}

/// A `[[problems.NAME.groups]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    pub name: String,
    pub cases: Globs,
    pub points: Points,
    #[serde(default)]
    pub all_or_nothing: bool,
    #[serde(default)]
    pub hidden: bool,
    pub run: Option<ShellLine>,
    #[serde(default)]
    pub debug: bool,
    #[serde(default)]
    pub leaks: Leaks,
}

/// Which memory a program must have freed by its end. A check finds bad accesses too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum Leaks {
    #[default]
    Allowed,
    /// That to which no pointer is left.
    Lost,
    All,
}

impl TryFrom<toml::Value> for Leaks {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::Boolean(is_on) => Ok(if is_on { Self::Lost } else { Self::Allowed }),
            _ if value.as_str() == Some("all") => Ok(Self::All),
            _ => Err("expected true, false or \"all\""),
        }
    }
}

/// How checkers, interactors and validators are called, and what their exit codes mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    #[default]
    Testlib,
    Icpc,
}

/// One pattern for names of cases, or a list of them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Globs(pub Vec<String>);

impl TryFrom<toml::Value> for Globs {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let list = if value.is_str() { vec![value].into() } else { value };
        list.try_into()
            .map(Self)
            .or(Err("expected a pattern such as \"large-*\", or a list of them"))
    }
}
