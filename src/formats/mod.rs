//! From the flags and the configuration to a [`Problem`].

mod builtin;
mod encoding;
mod folder;
mod groups;
pub mod icpc;
pub mod solutions;
mod table;

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use crate::build::{ProgramSpec, Source};
use crate::compare::{Comparison, Mode};
use crate::config::Config;
use crate::problem::scoring::Scoring;
use crate::problem::{Convention, Problem, patterns};
use crate::text;
use folder::{add_cases, check_answers, discover, foreign};

/// What the command line says about the problem. Each part beats the problem's own.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub problem: Option<String>,
    pub folder: Option<PathBuf>,
    pub globs: Vec<String>,
    pub cases: Cases,
    pub compare: Option<Mode>,
    pub epsilon: Option<f64>,
    pub encoding: Option<text::Encoding>,
    pub checker: Option<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub reference: Option<ProgramSpec>,
    pub generator: Option<ProgramSpec>,
    pub validator: Option<ProgramSpec>,
    /// Its place may tell the problem.
    pub candidate: Option<PathBuf>,
}

impl Request {
    fn adjust(&self, own: Comparison) -> Comparison {
        let (absolute, relative) = (own.absolute, own.relative);
        let named = |mode: Mode| Comparison { mode, absolute, relative, ..Comparison::default() };
        let comparison = self.compare.map_or(own, named);
        self.epsilon.map_or(comparison, |epsilon| comparison.with_epsilon(epsilon))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cases {
    /// Having none is an error.
    #[default]
    All,
    /// Without what `stress` saved under `found/`.
    Settled,
    /// The command has no use for them.
    Unneeded,
}

/// The built-in problems, then those of the configuration.
pub fn names(config: &Config) -> Vec<&str> {
    let own = config
        .problems
        .keys()
        .map(String::as_str)
        .filter(|name| crate::builtin::find(name).is_none());
    crate::builtin::BUILTINS.iter().map(|builtin| builtin.about().name).chain(own).collect()
}

pub fn load(request: &Request, config: &Config) -> Result<Problem> {
    let is_complete =
        request.folder.is_some() || request.generator.is_some() || request.reference.is_some();
    let name = request
        .problem
        .clone()
        .or_else(|| if is_complete { None } else { implied(request, config) });
    let mut problem = match name {
        Some(name) => named(&name, request, config)?,
        None => unnamed(request, config)?,
    };
    problem.encoding = request.encoding.or(problem.encoding).or(config.defaults.encoding);
    problem.comparison = request.adjust(problem.comparison);
    for case in &mut problem.cases {
        let adjusted = case.settings.comparison.map(|own| request.adjust(own));
        if adjusted != case.settings.comparison {
            Arc::make_mut(&mut case.settings).comparison = adjusted;
        }
    }
    if let Some(checker) = &request.checker {
        problem.checkers = vec![checker.clone()];
    }
    if let Some(validator) = &request.validator {
        problem.validators = vec![validator.clone()];
    }
    problem.interactor = request.interactor.clone().or(problem.interactor.take());
    problem.reference = request.reference.clone().or(problem.reference.take());
    problem.generator = request.generator.clone().or(problem.generator.take());

    let programs = problem.own_programs().flat_map(|spec| match &spec.source {
        Source::Path(path) => vec![path.clone()],
        Source::Command { words, base } => {
            words[1..].iter().map(|word| base.join(word)).filter(|path| path.is_file()).collect()
        }
        Source::Files(_) => Vec::new(),
    });
    let secrets: Vec<PathBuf> =
        programs.chain(["cases", "reference"].map(|name| config.base.join(name))).collect();
    problem.secrets.extend(secrets);
    if request.cases != Cases::Unneeded {
        patterns::narrow(&mut problem.cases, &request.globs)?;
        check_answers(&problem)?;
        problem.warnings.extend(encoding::warning(&problem));
    }
    Ok(problem)
}

/// The problem that the user must mean, with no `-p`.
fn implied(request: &Request, config: &Config) -> Option<String> {
    let known = names(config);
    let folders: Vec<Component<'_>> =
        request.candidate.iter().flat_map(|path| path.components()).collect();
    let placed = folders.windows(2).find_map(|pair| {
        known
            .iter()
            .find(|&&name| pair[0].as_os_str() == "reference" && pair[1].as_os_str() == name)
    });
    let only = config.problems.keys().next().filter(|_| config.problems.len() == 1);
    let package = || Path::new("problem.yaml").is_file().then(|| ".".to_owned());
    placed
        .map(|&name| name.to_owned())
        .or_else(|| config.defaults.problem.clone())
        .or(only.cloned())
        .or_else(package)
}

fn default_comparison(config: &Config) -> Comparison {
    let strict = Comparison { mode: config.defaults.compare, ..Comparison::default() };
    config.defaults.epsilon.map_or(strict, |epsilon| strict.with_epsilon(epsilon.0))
}

fn unnamed(request: &Request, config: &Config) -> Result<Problem> {
    let mut problem = Problem {
        name: "custom".to_owned(),
        comparison: default_comparison(config),
        ..Problem::default()
    };
    let usual = || ["test", "tests"].into_iter().map(PathBuf::from).find(|folder| folder.is_dir());
    let has_programs = request.generator.is_some() || request.reference.is_some();
    match request
        .folder
        .clone()
        .or_else(|| if request.cases == Cases::Unneeded { None } else { usual() })
    {
        Some(folder) => {
            problem.name = discover::folder_name(&folder);
            add_cases(&mut problem, Some(&folder), request)?;
        }
        None if has_programs && request.cases == Cases::Unneeded => {}
        None => bail!(
            "which problem? Name one with -p ({}), or a folder of cases with -d",
            names(config).join(", ")
        ),
    }
    Ok(problem)
}

fn named(name: &str, request: &Request, config: &Config) -> Result<Problem> {
    let builtin = crate::builtin::find(name);
    let is_this = |key: &str| {
        key == name
            || crate::builtin::find(key)
                .zip(builtin)
                .is_some_and(|(a, b)| a.about().name == b.about().name)
    };
    let table = config.problems.iter().find(|(key, _)| is_this(key)).map(|(_, table)| table);
    if builtin.is_none() && table.is_none() {
        return packaged(name, request, config);
    }
    let mut problem = builtin
        .map_or_else(|| Problem { name: name.to_owned(), ..Problem::default() }, builtin::problem);
    problem.comparison = default_comparison(config);
    if let Some(table) = table {
        problem.encoding = request.encoding.or(table.encoding).or(config.defaults.encoding);
        table::apply(table, &config.base, &mut problem)?;
    }
    let stated =
        table.and_then(|table| table.cases.as_ref()).map(|folder| config.base.join(folder));
    let usual = if table.is_some() { config.base.as_path() } else { Path::new("") }
        .join("cases")
        .join(&problem.name);
    problem.secrets.push(usual.clone());
    problem.stated_cases = Some(stated.clone().unwrap_or_else(|| usual.clone()));
    if let Some(folder) = request.folder.as_ref().or(stated.as_ref()) {
        add_cases(&mut problem, Some(folder), request)?;
    } else {
        if builtin.is_some() && request.cases != Cases::Unneeded {
            problem.cases = builtin::cases(&problem.name)?;
        }
        add_cases(&mut problem, (builtin.is_none() || usual.exists()).then_some(&usual), request)?;
    }
    match table.map_or(Ok(()), |table| groups::apply(table, &mut problem)) {
        Err(misfit) if request.folder.is_some() => {
            problem.warnings.push(format!("the cases of -d are not grouped or hidden: {misfit:#}"));
        }
        grouped => grouped?,
    }
    Ok(problem)
}

fn packaged(name: &str, request: &Request, config: &Config) -> Result<Problem> {
    if !Path::new(name).exists() {
        let known = names(config);
        match text::nearest(name, known.iter().copied()).filter(|_| !name.contains('/')) {
            Some(meant) => bail!("there is no problem `{name}`; did you mean `{meant}`?"),
            None => bail!(
                "there is no problem `{name}`; use {}, or the path of a package",
                known.join(", ")
            ),
        }
    }
    let path = Path::new(name);
    let format = foreign::describe(path).or_else(|| foreign::describe_folder(path));
    let is_icpc = ["problem.yaml", "data/secret"].iter().any(|part| path.join(part).exists());
    if let Some(format) = format.filter(|_| !is_icpc) {
        bail!("-p takes a package in the ICPC format, but {format}");
    }
    let mut problem = icpc::load(path)?;
    if let Some(folder) = &request.folder {
        let settings = Arc::new(problem.new_case_settings());
        problem.cases.clear();
        problem.scoring = Scoring::default();
        add_cases(&mut problem, Some(folder), request)?;
        problem.cases.iter_mut().for_each(|case| case.settings = settings.clone());
    }
    if request.checker.is_some() && request.interactor.is_none() && problem.interactor.is_some() {
        bail!("{name} is interactive, so --checker has no output to judge; use --interactor");
    }
    // A program that a flag names is not the package's, so it is called the usual way.
    for (flag, convention) in [
        (&request.checker, &mut problem.conventions.checker),
        (&request.interactor, &mut problem.conventions.interactor),
        (&request.validator, &mut problem.conventions.validator),
    ] {
        if flag.is_some() {
            *convention = Convention::default();
        }
    }
    Ok(problem)
}
