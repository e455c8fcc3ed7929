//! `config.toml`: the built-in one, with the user's own over it, and the folder's over both.

mod homework;
mod language;
mod limits;
mod parse;
mod personal;
mod problem;
mod shell_line;
mod tables;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

pub use homework::HomeworkTable;
pub use language::*;
pub use limits::*;
pub use parse::parse_toml;
pub use personal::personal_file;
pub use problem::*;
pub use shell_line::ShellLine;
pub use tables::{language_codes, table_to_add};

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
    /// The folder's file or the one that `--config` names, if there is one.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// The user's own file, if it was read.
    #[serde(skip)]
    pub personal: Option<PathBuf>,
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
        Self::load_over(None, named, submission)
    }

    /// The same, with the `personal` file under that one, if it exists.
    pub fn load_over(
        personal: Option<PathBuf>,
        named: Option<&Path>,
        submission: Option<&Path>,
    ) -> Result<Self> {
        let here = Path::new(CONFIG_FILE);
        let submission = submission.and_then(|one| one.canonicalize().ok());
        let counts = |file: &Path| {
            let folder = files::folder_of(file).canonicalize().unwrap_or_default();
            file.exists() && !submission.as_ref().is_some_and(|one| folder.starts_with(one))
        };
        let path = named.or_else(|| counts(here).then_some(here));
        let personal =
            personal.filter(|it| counts(it) && !path.is_some_and(|path| files::is_same(path, it)));

        let mut table: toml::Table = toml::from_str(BUILT_IN)?;
        let mut layers = Vec::new();
        if let Some(file) = &personal {
            let stated = Self::lay_over(&mut table, file, file.parent())?;
            personal::refuse_problems(&stated, &file.display().to_string())?;
            layers.push((file.display(), stated));
        }
        if let Some(file) = path {
            layers.push((file.display(), Self::lay_over(&mut table, file, None)?));
        }
        tables::inherit(&mut table).map_err(|why| anyhow!("{CONFIG_FILE}: {why}"))?;
        // A homework keeps the places of its names, which only the text itself has.
        table.remove("homework");
        let mut config: Self = table.try_into()?;
        for (rank, (place, stated)) in (1..).zip(layers) {
            for (key, language) in &mut config.languages {
                let Some(own) = stated.languages.get(key) else { continue };
                let checked = own.check_patterns().and_then(|()| language.check_complete(own));
                checked.map_err(|why| anyhow!("{place}: [languages.{key}] {why}"))?;
                if !own.extensions.is_empty() {
                    language.extensions_rank = rank;
                }
            }
            config.homework = stated.homework;
        }
        let base = path.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        Ok(Self { base, path: path.map(Path::to_owned), personal, ..config })
    }

    /// Lays the file at `path` over `table`, and gives what that file alone states.
    fn lay_over(table: &mut toml::Table, path: &Path, base: Option<&Path>) -> Result<Self> {
        let (bytes, place) = (files::read_at_most(path, MAX_SIZE)?, path.display().to_string());
        // Alone first, so that an error has its line.
        let mut stated = parse_toml::<Self>(&bytes, &place)?;
        for homework in stated.homework.values_mut() {
            homework.source = crate::text::decode_file(&bytes, None);
        }
        let mut settings = parse_toml(&bytes, &place)?;
        personal::expand_paths(&mut settings, base);
        tables::make_way(table, &settings);
        overlay(table, settings);
        Ok(stated)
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
        let highest = found.iter().map(|(_, table)| table.extensions_rank).max();
        found.retain(|(_, table)| Some(table.extensions_rank) == highest);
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
