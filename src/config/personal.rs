//! The user's own `config.toml`, which holds in every folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use toml::{Table, Value};

use super::{CONFIG_FILE, Config};
use crate::files;

const COMMANDS: [&str; 4] = ["build", "debug_build", "run", "locate"];

/// Where the file would be, whether or not there is one.
pub fn personal_file() -> Option<PathBuf> {
    Some(files::own_folder("XDG_CONFIG_HOME", ".config")?.join(CONFIG_FILE))
}

/// A problem in this file would be the one that every folder implies.
pub(super) fn refuse_problems(stated: &Config, place: &str) -> Result<()> {
    let problems = stated.problems.keys().map(|name| format!("[problems.{name}]"));
    let homework = stated.homework.keys().map(|name| format!("[homework.{name}]"));
    let default = stated.defaults.problem.iter().map(|_| "[defaults] problem".to_owned());
    match problems.chain(homework).chain(default).next() {
        Some(what) => bail!(
            "{place}: {what} would hold in every folder; move it to the config.toml beside its cases"
        ),
        None => Ok(()),
    }
}

/// Writes out `~/` in the paths, commands and environments of `settings`. With a `base`, relative
/// paths are made to start there too, as is a command's program.
pub(super) fn expand_paths(settings: &mut Table, base: Option<&Path>) {
    let expand_all = |list: Option<&mut Value>| {
        for path in list.and_then(Value::as_array_mut).into_iter().flatten() {
            rewrite(path, |path| expand(path, base));
        }
    };
    expand_all(settings.get_mut("sandbox").and_then(|table| table.get_mut("readable")));
    let languages = settings.get_mut("languages").and_then(Value::as_table_mut);
    for (_, language) in languages.into_iter().flatten() {
        expand_all(language.get_mut("include"));
        for key in COMMANDS {
            language.get_mut(key).into_iter().for_each(|it| rewrite(it, |it| in_command(it, base)));
        }
        let env = language.get_mut("env").and_then(Value::as_table_mut);
        env.into_iter().flatten().for_each(|(_, value)| rewrite(value, |it| expand(it, None)));
    }
}

fn rewrite(value: &mut Value, change: impl Fn(&str) -> Option<String>) {
    if let Some(changed) = value.as_str().and_then(change) {
        *value = changed.into();
    }
}

fn expand(path: &str, base: Option<&Path>) -> Option<String> {
    let full = files::from_home(path).or_else(|| Some(base?.join(path)))?;
    full.into_os_string().into_string().ok()
}

/// Any relative path but the program's is in the folder that the command runs in.
fn in_command(command: &str, base: Option<&Path>) -> Option<String> {
    let stated = shlex::split(command)?;
    let words = Vec::from_iter(stated.iter().enumerate().map(|(index, word)| {
        let is_program = index == 0 && word.contains('/') && !word.contains('{');
        expand(word, base.filter(|_| is_program)).unwrap_or_else(|| word.clone())
    }));
    shlex::try_join(words.iter().map(String::as_str)).ok().filter(|_| words != stated)
}
