//! From the flags and the configuration to a [`Problem`], with everything resolved.

mod arguments;
mod build_rule;
mod builtin;
mod choice;
mod described;
mod encoding;
pub mod folder;
mod groups;
mod homework;
mod icpc;
pub mod programs;
mod solutions;
mod table;
mod unit_tests;

use std::path::{Component, Path};

use anyhow::{Result, bail};

pub use choice::{ProblemChoice, Use};
pub use encoding::warning as encoding_warning;
pub use homework::{add_homework_tests, load_homework, members};
pub use unit_tests::{add as add_unit_tests, test_list};

use crate::config::{Config, ProblemTable};
use crate::problem::{Problem, narrow};
use crate::text;

/// The names of the built-in problems, then those of the configuration.
pub fn names(config: &Config) -> Vec<&str> {
    let own = config.problems.keys().filter(|name| crate::builtin::find(name).is_none());
    let builtin = crate::builtin::BUILTINS.iter().map(|builtin| builtin.about().name);
    builtin.chain(own.map(String::as_str)).collect()
}

/// The table that makes or adjusts the problem of this name.
pub fn table_of<'a>(name: &str, config: &'a Config) -> Option<&'a ProblemTable> {
    let is_this = |key: &str| full_name(key) == full_name(name);
    config.problems.iter().find(|(key, _)| is_this(key)).map(|(_, table)| table)
}

/// A built-in problem may go by several names.
fn full_name(name: &str) -> &str {
    crate::builtin::find(name).map_or(name, |builtin| builtin.about().name)
}

pub fn load(choice: &ProblemChoice, config: &Config) -> Result<Problem> {
    let mut problem = resolve(choice, config)?;
    // A description is checked against whatever cases are at hand, and there need be none.
    if choice.purpose == Use::PartsOnly
        && problem.description.is_some()
        && problem._unpacked.is_none()
    {
        let with_cases = ProblemChoice { purpose: Use::Grading, ..choice.clone() };
        problem.cases = resolve(&with_cases, config).map(|one| one.cases).unwrap_or_default();
    }
    if choice.purpose != Use::PartsOnly {
        if problem.lists_tests.is_none() {
            narrow(&mut problem.cases, &choice.globs)?;
        }
        if choice.purpose != Use::Testing {
            folder::check_answers(&problem)?;
            problem.warnings.extend(encoding::warning(&problem));
        }
    }
    Ok(problem)
}

fn resolve(choice: &ProblemChoice, config: &Config) -> Result<Problem> {
    let mut own = None;
    let mut problem = match chosen_name(choice, config) {
        Some(name) if config.homework.contains_key(&name) => {
            let members = members(&name, &config.homework[&name], config)?;
            let members = Vec::from_iter(members.into_iter().map(|(member, _)| member)).join(", ");
            bail!("{name} is a homework, and this takes one problem; name one with -p: {members}")
        }
        Some(name) if names(config).contains(&full_name(&name)) => {
            own = table_of(&name, config);
            table::named(full_name(&name), own, choice, config)?
        }
        Some(name) if Path::new(&name).exists() => icpc::load(Path::new(&name), choice, config)?,
        Some(name) => {
            let mut known = names(config);
            known.extend(config.homework.keys().map(String::as_str));
            match text::nearest(&name, known.iter().copied()).filter(|_| !name.contains('/')) {
                Some(meant) => bail!("there is no problem `{name}`; did you mean `{meant}`?"),
                None => bail!(
                    "there is no problem `{name}`; use {}, or the path of a package",
                    known.join(", ")
                ),
            }
        }
        None => table::unnamed(choice, config)?,
    };
    programs::adopt(&mut problem, choice.generator.clone(), choice.reference.clone());
    described::adopt(&mut problem, own.and_then(|it| it.input.as_deref()), &config.base, choice)?;
    problem.build.likely_name.clone_from(&problem.name);
    problem.limits.fixed = choice.limits;
    problem.limits.stated = problem.limits.stated.or(config.defaults.limits());
    // What a problem's own solutions get on every case is what `verify` is there to check.
    if choice.purpose != Use::Verifying {
        let stated = own.and_then(|it| it.max_timeouts).or(config.defaults.max_timeouts);
        problem.limits.max_timeouts = choice.max_timeouts.or(stated);
    }
    let usual = ["cases", "reference"].map(|name| config.base.join(name));
    problem.secrets.extend(problem.program_files().into_iter().chain(usual));
    Ok(problem)
}

fn chosen_name(choice: &ProblemChoice, config: &Config) -> Option<String> {
    choice.name.clone().or_else(|| implied(choice, config).filter(|_| !choice.needs_no_name()))
}

/// The problem or the homework that the user must mean, with no `-p`.
fn implied(choice: &ProblemChoice, config: &Config) -> Option<String> {
    let known = names(config);
    let folders: Vec<Component<'_>> =
        choice.candidate.iter().flat_map(|path| path.components()).collect();
    let placed = folders.windows(2).find_map(|pair| {
        let is_here =
            |name: &&str| pair[0].as_os_str() == "reference" && pair[1].as_os_str() == *name;
        known.iter().copied().find(is_here)
    });
    let only = config.problems.keys().next().filter(|_| config.problems.len() == 1);
    let only = config.homework.keys().next().filter(|_| config.homework.len() == 1).or(only);
    let package = Path::new("problem.yaml").is_file().then_some(".");
    let named = placed.or(config.defaults.problem.as_deref()).or(only.map(String::as_str));
    named.or(package).map(str::to_owned)
}
