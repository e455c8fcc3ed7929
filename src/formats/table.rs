//! A `[problems.NAME]` table, which makes a problem or adjusts a built-in one. A bare folder of
//! cases is a problem whose table is empty.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::choice::{ProblemChoice, Use};
use super::{build_rule, builtin, folder, groups, programs, solutions, unit_tests};
use crate::compare::Comparison;
use crate::config::{Config, LimitSettings, ProblemTable};
use crate::model::Bytes;
use crate::problem::{CaseRules, Checker, Problem, ScoreRule, TestSource};
use crate::run::Helper;
use crate::source::ProgramSpec;
use crate::{files, text};

const STATEMENT_LIMIT: Bytes = Bytes::mib(4);

pub fn unnamed(choice: &ProblemChoice, config: &Config) -> Result<Problem> {
    let mut problem = Problem { name: "custom".to_owned(), ..Problem::default() };
    apply(&ProblemTable::default(), choice, config, &mut problem)?;
    let needs_cases = choice.purpose != Use::PartsOnly;
    let usual = ["test", "tests"].into_iter().map(PathBuf::from).find(|folder| folder.is_dir());
    match choice.folder.clone().or(usual.filter(|_| needs_cases)) {
        Some(folder) => {
            problem.name = folder::name_of(&folder);
            folder::add_cases(&mut problem, &folder, choice)?;
        }
        None if (choice.needs_no_name() || choice.input.is_some()) && !needs_cases => {}
        None => bail!(
            "which problem? Name one with -p ({}), or a folder of cases with -d",
            super::names(config).join(", ")
        ),
    }
    Ok(problem)
}

pub fn named(
    name: &str,
    table: Option<&ProblemTable>,
    choice: &ProblemChoice,
    config: &Config,
) -> Result<Problem> {
    let own = || Problem { name: name.to_owned(), ..Problem::default() };
    let mut problem = crate::builtin::find(name).map_or_else(own, builtin::problem);
    let base = if table.is_some() { config.base.as_path() } else { Path::new("") };
    let (empty, place) = (ProblemTable::default(), format!("[problems.{name}]"));
    let table = table.unwrap_or(&empty);
    let reference = apply(table, choice, config, &mut problem)?;

    let usual = base.join("cases").join(name);
    let stated = table.cases.as_ref().map(|folder| base.join(folder));
    let folder = choice.folder.as_ref().or(stated.as_ref());
    if folder.is_none() {
        problem.cases = builtin::cases(&problem)?;
    }
    let has_tests = unit_tests::are_wanted(table, choice).context(place.clone())?;
    if (problem.cases.is_empty() && !has_tests) || folder.is_some() || usual.exists() {
        folder::add_cases(&mut problem, folder.unwrap_or(&usual), choice)?;
    }
    if has_tests {
        let listed = table.test_list.as_ref().map(|path| TestSource::List(base.join(path)));
        let lister = choice.reference.clone().or(reference.clone());
        problem.lists_tests = lister.map(TestSource::Reference).or(listed);
    }
    unit_tests::set_build(table, &mut problem);
    match groups::apply(table, &mut problem) {
        Err(misfit) if choice.folder.is_some() => {
            problem.warnings.push(format!("the cases of -d are not grouped or hidden: {misfit:#}"));
        }
        grouped => grouped?,
    }

    let labelled = base.join(table.solutions.clone().unwrap_or(Path::new("reference").join(name)));
    let is_there = table.solutions.is_none() || labelled.is_dir();
    ensure!(is_there, "{place} solutions: there is no folder {}", labelled.display());
    if choice.purpose == Use::Verifying {
        solutions::add(&mut problem, &labelled, reference)?;
    }
    problem.cases_folder = stated.or(Some(usual.clone()));
    problem.secrets.extend([usual, labelled]);
    Ok(problem)
}

/// Sets all but the cases and the solutions. Gives the table's reference solution.
fn apply(
    table: &ProblemTable,
    choice: &ProblemChoice,
    config: &Config,
    problem: &mut Problem,
) -> Result<Option<ProgramSpec>> {
    let (place, defaults) = (format!("[problems.{}]", problem.name), &config.defaults);
    problem.encoding = choice.encoding.or(table.encoding).or(defaults.encoding);
    problem.limits.stated = table.limits().or(problem.limits.stated);
    problem.limits.has_allowance = true;
    build_rule::apply(table, config, problem)?;
    if let Some(path) = &table.statement {
        let raw = files::read_at_most(&config.base.join(path), STATEMENT_LIMIT)
            .with_context(|| format!("{place} statement"))?;
        problem.statement = Some(text::decode_file(&raw, problem.encoding));
    }

    let named = |key: &str, value: &Option<String>, flag: &Option<ProgramSpec>| {
        let found = value.as_deref().map(|value| program(value, &config.base)).transpose();
        anyhow::Ok(flag.clone().or(found.with_context(|| format!("{place} {key}"))?))
    };
    let (convention, scale) =
        (table.convention.unwrap_or_default(), table.checker_scale.map(|scale| scale.0));
    ensure!(scale != Some(0.0), "{place} checker_scale must be above 0");
    let checker = |job: &str, value: &Option<String>, flag: &Option<ProgramSpec>| {
        anyhow::Ok(named(job, value, flag)?.map(|spec| Checker {
            helper: Helper::new(job, spec),
            convention,
            args: Vec::new(),
            score: ScoreRule::Scaled,
            scale,
            limits: LimitSettings::new(table.checker_time, None, None, None),
            sees_submission: false,
        }))
    };
    let mut comparison = Comparison {
        mode: table.compare.unwrap_or(defaults.compare),
        ignore_case: table.ignore_case.unwrap_or_default(),
        ..Comparison::default()
    };
    if let Some(epsilon) = table.epsilon.or(defaults.epsilon) {
        comparison = comparison.with_epsilon(epsilon.0);
    }
    problem.rules = Arc::new(CaseRules::new(
        choice.comparison(comparison),
        Vec::from_iter(checker("checker", &table.checker, &choice.checker)?),
        checker("interactor", &table.interactor, &choice.interactor)?,
    ));

    let reference = named("reference", &table.reference, &None)?;
    programs::adopt(problem, named("generator", &table.generator, &None)?, reference.clone());
    let validator = named("validator", &table.validator, &choice.validator)?;
    problem.validators.extend(validator.map(|spec| programs::validator(spec, convention)));
    Ok(reference)
}

/// A path, or else a command of several words.
fn program(value: &str, base: &Path) -> Result<ProgramSpec> {
    let path = base.join(value);
    let is_there = value.contains(' ') || (!value.is_empty() && path.exists());
    ensure!(
        is_there,
        "there is no program {}; a path starts from the config's folder",
        path.display()
    );
    ProgramSpec::parse(value, base)
}
