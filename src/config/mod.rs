//! `config.toml`: the built-in one, with the user's over it.

mod homework;
mod language;
mod limits;
mod parse;
mod problem;
mod shell_line;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub use homework::HomeworkTable;
pub use language::*;
pub use limits::*;
pub use parse::parse_toml;
pub use problem::*;
pub use shell_line::ShellLine;

use crate::compare::Mode;
use crate::files;
use crate::model::Bytes;
use crate::text::Encoding;

const BUILT_IN: &str = include_str!("../../config.toml");
pub const CONFIG_FILE: &str = "config.toml";
const MAX_SIZE: Bytes = Bytes::mib(4);

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub defaults: Defaults,
    pub build: BuildLimits,
    pub sandbox: SandboxTable,
    pub languages: BTreeMap<String, Language>,
    pub problems: BTreeMap<String, ProblemTable>,
    pub homework: BTreeMap<String, HomeworkTable>,
    /// What the paths in the settings are relative to: the file's folder, or empty for the current one.
    #[serde(skip)]
    pub base: PathBuf,
    /// The user's file, if there is one.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Defaults {
    time: Option<Seconds>,
    wall_time: Option<Seconds>,
    memory: Option<Megabytes>,
    output_limit: Option<Megabytes>,
    pub max_timeouts: Option<NonZeroUsize>,
    pub compare: Mode,
    pub epsilon: Option<Epsilon>,
    pub problem: Option<String>,
    pub encoding: Option<Encoding>,
}

impl Defaults {
    pub fn limits(&self) -> LimitSettings {
        LimitSettings::new(self.time, self.wall_time, self.memory, self.output_limit)
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BuildLimits {
    pub time: Seconds,
    pub memory: Megabytes,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SandboxTable {
    pub readable: Vec<PathBuf>,
}

impl Config {
    /// `named` is `--config`. Without it, `config.toml` in the current folder counts unless that
    /// folder lies in `submission`, whose author must not set their own limits.
    pub fn load(named: Option<&Path>, submission: Option<&Path>) -> Result<Self> {
        let here = Path::new(CONFIG_FILE);
        let is_submitted = || {
            let folder = std::env::current_dir().unwrap_or_default();
            submission
                .is_some_and(|one| one.canonicalize().is_ok_and(|one| folder.starts_with(one)))
        };
        let Some(path) = named.or_else(|| (here.exists() && !is_submitted()).then_some(here))
        else {
            return Ok(toml::from_str(BUILT_IN)?);
        };
        let bytes = files::read_at_most(path, MAX_SIZE)?;
        // Alone first, so that an error has its line.
        let place = path.display().to_string();
        let own = parse_toml::<Self>(&bytes, &place)?;
        let mut table: toml::Table = toml::from_str(BUILT_IN)?;
        overlay(&mut table, parse_toml(&bytes, &place)?);
        // A homework keeps the places of its names, which only the text itself has.
        table.remove("homework");
        let mut config: Self = table.try_into().with_context(|| place.clone())?;
        for (key, stated) in &own.languages {
            stated
                .check_patterns()
                .map_err(|why| anyhow::anyhow!("{place}: [languages.{key}] {why}"))?;
            let mark = |it: &mut Language| it.has_stated_extensions = !stated.extensions.is_empty();
            config.languages.get_mut(key).map(mark);
        }
        for (key, language) in &config.languages {
            let is_complete = !language.run.0.is_empty();
            ensure!(
                is_complete,
                "{place}: [languages.{key}] needs `run`, the command that starts a program"
            );
        }
        config.homework = own.homework;
        for homework in config.homework.values_mut() {
            homework.source = crate::text::decode_file(&bytes, None);
        }
        let base = path.parent().unwrap_or(Path::new("")).to_owned();
        Ok(Self { base, path: Some(path.to_owned()), ..config })
    }

    pub fn language(&self, key: &str) -> Result<(&str, &Language), String> {
        let found = self.languages.get_key_value(key).map(|(key, table)| (key.as_str(), table));
        found.ok_or_else(|| format!("config.toml has no [languages.{key}]"))
    }

    /// The language that has this extension, and its key. `.CPP` is `.cpp`, but `.C` is not `.c`.
    pub fn language_of(&self, extension: &str) -> Result<Option<(&str, &Language)>, String> {
        let claiming = |extension: &str| {
            let all = self.languages.iter().map(|(key, table)| (key.as_str(), table));
            Vec::from_iter(all.filter(|(_, it)| it.extensions.iter().any(|one| one == extension)))
        };
        let mut found = claiming(extension);
        if found.is_empty() {
            found = claiming(&extension.to_ascii_lowercase());
        }
        if found.iter().any(|(_, table)| table.has_stated_extensions) {
            found.retain(|(_, table)| table.has_stated_extensions);
        }
        match found[..] {
            [(first, _), (second, _), ..] => Err(format!(
                "[languages.{first}] and [languages.{second}] both claim .{extension}; \
                 take it out of the `extensions` of one"
            )),
            _ => Ok(found.pop()),
        }
    }

    /// Whether a file of this name is a source in some language.
    pub fn is_source(&self, name: &Path) -> bool {
        self.languages.values().any(|language| ends_in(name, &language.extensions))
    }

    /// Whether a file of this name is a source, or one that a source may include or import.
    pub fn is_code(&self, name: &Path) -> bool {
        self.is_source(name)
            || self.languages.values().any(|language| ends_in(name, &language.modules))
    }
}

fn ends_in(name: &Path, extensions: &[String]) -> bool {
    name.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

fn overlay(under: &mut toml::Table, over: toml::Table) {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(toml::Value::Table(inner)), toml::Value::Table(table)) => overlay(inner, table),
            (_, value) => drop(under.insert(key, value)),
        }
    }
}
