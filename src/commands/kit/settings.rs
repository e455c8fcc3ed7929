//! A kit's `config.toml`: the teacher's, less its comments and all that leads to a secret.

use std::path::Path;

use anyhow::{Result, anyhow};
use toml::{Table, Value};

use crate::config::{self, Config, ShellLine};
use crate::files;
use crate::model::Bytes;
use crate::problem::Problem;
use crate::source::{self, Access, SourceFile, Unusable};

/// The keys of a problem that stay with the teacher.
const TEACHERS_KEYS: [&str; 6] =
    ["solutions", "reference", "generator", "validator", "hidden", "input"];

pub fn teachers(config: &Config) -> Result<Table> {
    let Some(path) = &config.path else { return Ok(Table::new()) };
    config::parse_toml(&files::read_at_most(path, Bytes::mib(4))?, &path.display().to_string())
}

/// The table under `key`, which is made if need be.
pub fn inner<'a>(table: &'a mut Table, key: &str) -> &'a mut Table {
    let value = table.entry(key).or_insert_with(|| Table::new().into());
    value.as_table_mut().expect("the configuration was read with a table here")
}

/// What holds for every problem.
pub fn common(mut table: Table, warn: &dyn Fn(&str)) -> Table {
    table.retain(|key, _| ["defaults", "build", "languages", "sandbox"].contains(&key));
    inner(&mut table, "defaults").remove("problem");
    if let Some(Value::Array(paths)) =
        table.get_mut("sandbox").and_then(|it| it.get_mut("readable"))
        && !paths.is_empty()
    {
        warn(
            "the files under [sandbox] readable are not in the kit, so students must install them",
        );
        paths.retain(|path| path.as_str().is_some_and(|path| Path::new(path).is_absolute()));
    }
    let languages = table.get_mut("languages").and_then(Value::as_table_mut);
    for (key, language) in languages.into_iter().flatten() {
        // A folder that is missing would stop a student's every build.
        if language.as_table_mut().and_then(|it| it.remove("include")).is_some() {
            warn(&format!(
                "the headers of [languages.{key}] include are not in the kit, so students must add -I; `provide` hands files out"
            ));
        }
    }
    table
}

/// Cuts a problem's `table` down to the cases that `problem` still has.
pub fn cut_down(table: &mut Table, problem: &Problem, config: &Config, warn: &dyn Fn(&str)) {
    table.retain(|key, _| !TEACHERS_KEYS.contains(&key));
    localise(table, config, warn);
    let Some(Value::Array(groups)) = table.get_mut("groups") else { return };
    groups.retain_mut(|group| {
        let Value::Table(group) = group else { return false };
        let name = group.get("name").and_then(Value::as_str);
        let cases = problem.cases.iter().filter(|case| case.rules.group.as_deref() == name);
        let cases =
            Vec::from_iter(cases.map(|case| globset::escape(&case.name.replace('\\', r"\\"))));
        group.insert("cases".into(), cases.clone().into());
        localise(group, config, warn);
        !cases.is_empty()
    });
    let is_worthless =
        |group: &Value| group["points"].clone().try_into::<f64>().is_ok_and(|it| it == 0.0);
    // Some group must have points, and the groups may say how their cases run.
    if groups.iter().all(is_worthless) {
        groups.iter_mut().for_each(|group| group["points"] = 1.into());
    }
}

/// A tool in the teacher's own folder, such as `.venv/bin/python`, is looked for on PATH instead.
fn localise(table: &mut Table, config: &Config, warn: &dyn Fn(&str)) {
    for (key, value) in
        table.iter_mut().filter(|(key, _)| ["build", "run", "run_one"].contains(&key.as_str()))
    {
        let Value::String(line) = value else { continue };
        for word in ShellLine(line.clone()).words().into_iter().rev().filter(|word| word.is_program)
        {
            let Some((folder, name)) = word.text.rsplit_once('/') else { continue };
            if folder != "."
                && config.base.join(&word.text).is_file()
                && !folder.starts_with("/usr")
                && !folder.starts_with("/bin")
            {
                warn(&format!(
                    "{key} names {}, which students lack, so the kit has `{name}`",
                    word.text
                ));
                line.replace_range(word.place, name);
            }
        }
    }
}

/// The Ubuntu packages that these settings need.
pub fn packages(settings: &str) -> String {
    let known =
        [("pytest", "python3-pytest"), ("junit-platform", "junit5"), ("leaks = ", "valgrind")];
    let needed = known.into_iter().filter(|(sign, _)| settings.contains(sign));
    Vec::from_iter(needed.map(|(_, package)| package)).join(" ")
}

/// A folder's files, or a file and those beside it that it names.
pub fn read_program(path: &Path, config: &Config) -> Result<Vec<SourceFile>> {
    let files = source::read_path(path, config, None, Access::Trusted);
    let files = files.map_err(|(Unusable::Refused(why) | Unusable::Unread(why))| {
        anyhow!("{}: {why}", path.display())
    })?;
    Ok([files.own, files.neighbours].concat())
}
