use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Epsilon, LimitSettings, Megabytes, Seconds};
use crate::compare::Mode;
use crate::text::Encoding;

/// A `[problems.NAME]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemTable {
    /// `cases/NAME` by default.
    pub cases: Option<PathBuf>,
    /// The folder of the verdict folders, `reference/NAME` by default.
    pub solutions: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    time: Option<Seconds>,
    wall_time: Option<Seconds>,
    memory: Option<Megabytes>,
    output_limit: Option<Megabytes>,
    pub compare: Option<Mode>,
    pub epsilon: Option<Epsilon>,
    pub ignore_case: Option<bool>,
    pub encoding: Option<Encoding>,
    pub reference: Option<String>,
    pub generator: Option<String>,
    pub validator: Option<String>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub convention: Option<Convention>,
    /// The score with which the checker gives a case full marks.
    pub checker_scale: Option<Points>,
    pub checker_time: Option<Seconds>,
    #[serde(default)]
    pub hidden: Globs,
    #[serde(default)]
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
}

/// How checkers, interactors and validators are called, and what their exit codes mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Convention {
    #[default]
    Testlib,
    Icpc,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(pub f64);

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        let valid = (0.0..=1e9).contains(&number).then_some(Self(number));
        valid.ok_or("expected points, from 0 to 1e9")
    }
}

/// One pattern for names of cases, or a list of them.
#[derive(Clone, Debug, Default)]
pub struct Globs(pub Vec<String>);

impl<'de> Deserialize<'de> for Globs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> de::Visitor<'de> for OneOrMany {
            type Value = Vec<String>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a pattern such as \"large-*\", or a list of them")
            }

            fn visit_str<E: de::Error>(self, one: &str) -> Result<Self::Value, E> {
                Ok(vec![one.to_owned()])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, many: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(many))
            }
        }

        deserializer.deserialize_any(OneOrMany).map(Self)
    }
}
