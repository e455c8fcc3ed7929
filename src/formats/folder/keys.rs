//! The keys of a `case.toml`, and of each `[[case]]` in a `cases.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use toml::{Spanned, Value};

use crate::compare::Mode;
use crate::config::{self, Epsilon, Megabytes, Seconds};
use crate::model::Bytes;
use crate::problem::{ExitRule, Recipe, TextRule};
use crate::{files, text};

const MAX_TOML: Bytes = Bytes::mib(16);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CaseKeys {
    pub name: Option<String>,
    pub input: Option<String>,
    pub expected: Option<String>,
    pub args: Arguments,
    pub run: Option<Words>,
    pub exit: Option<Exit>,
    pub stdout: Option<StreamKeys>,
    pub stderr: Option<StreamKeys>,
    pub files: BTreeMap<InnerPath, String>,
    pub expected_files: BTreeMap<InnerPath, String>,
    pub compare: Option<Mode>,
    pub epsilon: Option<Epsilon>,
    pub ignore_case: Option<bool>,
    pub time: Option<Seconds>,
    pub memory: Option<Megabytes>,
    pub hint: Option<String>,
    pub description: Option<String>,
    pub shape: Option<String>,
    pub size: Option<u32>,
    pub seed: Option<u64>,
}

impl CaseKeys {
    pub fn recipe(&self) -> Result<Option<Recipe>> {
        let description = self.description.clone();
        match (self.shape.clone(), self.size, self.seed) {
            (None, None, None) if description.is_none() => Ok(None),
            (shape, Some(size), Some(seed)) => Ok(Some(Recipe { description, shape, size, seed })),
            _ => bail!("a generated input needs both `size` and `seed`"),
        }
    }
}

/// The keys of a `case.toml`, with the place that an error names.
pub fn read_one(path: &Path) -> Result<(String, CaseKeys)> {
    let keys: CaseKeys =
        config::parse_toml(&files::read_at_most(path, MAX_TOML)?, &path.display().to_string())?;
    let place = format!("{}, line 1", path.display());
    ensure!(keys.name.is_none(), "{place}: its folder names this case; `name` is for cases.toml");
    Ok((place, keys))
}

/// The keys of each case in a `cases.toml`, with the place that an error names.
pub fn read_many(path: &Path) -> Result<Vec<(String, CaseKeys)>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct CaseList {
        #[serde(default)]
        case: Vec<Spanned<CaseKeys>>,
    }
    let (bytes, file) = (files::read_at_most(path, MAX_TOML)?, path.display().to_string());
    let CaseList { case: cases } = config::parse_toml(&bytes, &file)?;
    ensure!(!cases.is_empty(), "{file}, line 1: there is no case; start each with [[case]]");
    let ends = Vec::from_iter(text::decode_file(&bytes, None).match_indices('\n').map(|end| end.0));
    let placed = |keys: Spanned<CaseKeys>| {
        let line = ends.partition_point(|&end| end < keys.span().start) + 1;
        (format!("{file}, line {line}"), keys.into_inner())
    };
    Ok(cases.into_iter().map(placed).collect())
}

/// A text that is not blank.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Words(pub String);

impl TryFrom<String> for Words {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_usable = !text.trim().is_empty() && !text.contains('\0');
        is_usable.then_some(Self(text)).ok_or("expected a text that is not blank and has no NUL")
    }
}

/// A path that cannot lead out of the working folder.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct InnerPath(pub String);

impl TryFrom<String> for InnerPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        let inner = path.trim_start_matches("./");
        match !inner.is_empty() && !inner.ends_with('/') && files::stays_inside(inner) {
            true => Ok(Self(inner.to_owned())),
            false => {
                Err(format!("\"{}\" is no file inside the working folder", text::visible(path)))
            }
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Arguments(pub Vec<String>);

impl TryFrom<Value> for Arguments {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let word = |value: &Value| match value {
            Value::String(word) if !word.contains('\0') => Some(word.clone()),
            Value::Integer(number) => Some(number.to_string()),
            _ => None,
        };
        let words = value.as_array().and_then(|list| list.iter().map(word).collect());
        words.map(Self).ok_or("expected a list of texts in quotes, such as [\"-n\", \"2.5\"]")
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Exit(pub ExitRule);

impl TryFrom<Value> for Exit {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let rule = match value.as_str() {
            Some("nonzero") => Some(ExitRule::Nonzero),
            Some("any") => Some(ExitRule::Any),
            Some("waits") => Some(ExitRule::Waits),
            _ => value.try_into().ok().map(ExitRule::Code),
        };
        rule.map(Self).ok_or("expected a number from 0 to 255, \"nonzero\", \"any\" or \"waits\"")
    }
}

/// What must hold of standard output or error.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub enum StreamKeys {
    Equals(String),
    Rules(Vec<TextRule>),
}

impl TryFrom<Value> for StreamKeys {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Parts {
            contains: Option<Value>,
            lacks: Option<Value>,
            regex: Option<Value>,
        }
        let message = |error: toml::de::Error| error.message().to_owned();
        let parts: Parts = match value {
            Value::String(text) => return Ok(Self::Equals(text)),
            Value::Table(_) => value.try_into().map_err(message)?,
            _ => return Err("expected a text, or a table of contains, lacks and regex".into()),
        };
        let texts = |value: Option<Value>| {
            let list = value.map(|one| if one.is_array() { one } else { vec![one].into() });
            let list: Option<Vec<Words>> =
                list.map(Value::try_into).transpose().map_err(message)?;
            Ok::<_, String>(list.into_iter().flatten().map(|words| words.0))
        };
        let mut rules = Vec::from_iter(texts(parts.contains)?.map(TextRule::Contains));
        rules.extend(texts(parts.lacks)?.map(TextRule::Lacks));
        for pattern in texts(parts.regex)? {
            regex_lite::Regex::new(&pattern).map_err(|error| format!("bad regex: {error}"))?;
            rules.push(TextRule::Regex(pattern));
        }
        Ok(Self::Rules(rules))
    }
}
