//! ICPC and Kattis problem packages: the legacy format, 2025-09, and the drafts between them.

mod archive;
mod cases;
mod data;
mod dir;
mod flags;
mod generators;
mod groups;
mod language;
mod legacy;
mod metadata;
mod programs;
mod submissions;
mod yaml;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::choice::{ProblemChoice, Use};
use super::folder::{self, foreign};
use super::programs::{adopt, validator};
use crate::build::BuildRule;
use crate::config::{Config, Convention};
use crate::model::{Bytes, Finding};
use crate::problem::{CaseRules, Checker, LimitRule, Problem, SelfTest};
use crate::run::Helper;
use crate::source::ProgramSpec;
use crate::{files, text};
use dir::PackageDir;
use metadata::{FormatVersion, Metadata};

/// How many of its files a remark names.
const MOST_NAMED: usize = 3;

/// What is amiss in a package that can be judged all the same.
#[derive(Debug, Default)]
pub struct Remarks {
    /// Every command warns of these, and `verify` fails.
    pub flaws: Vec<String>,
    /// Every command warns of these, and `verify` still passes.
    pub warnings: Vec<String>,
    /// Only `verify` mentions these.
    pub notes: Vec<String>,
}

/// Reads a folder, its `problem.yaml`, or a zip of one.
pub fn load(path: &Path, choice: &ProblemChoice, config: &Config) -> Result<Problem> {
    let format = foreign::describe(path).or_else(|| foreign::describe_folder(path));
    let is_icpc = ["problem.yaml", "data/secret"].iter().any(|part| path.join(part).exists());
    if let Some(format) = format.filter(|_| !is_icpc) {
        bail!("-p takes a package in the ICPC format, but {format}");
    }
    let is_yaml = path.file_name().is_some_and(|name| name == "problem.yaml");
    let path = if is_yaml { files::folder_of(path) } else { path };
    let real = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    let unpacked = (!real.is_dir()).then(|| archive::unpack(path)).transpose()?;
    let (dir, name) = match &unpacked {
        Some(folder) => {
            (PackageDir::new(&archive::root_in(folder.path())?, path)?, real.file_stem())
        }
        None => (PackageDir::new(&real, path)?, real.file_name()),
    };
    let mut problem = Problem {
        name: name.unwrap_or_default().to_string_lossy().into_owned(),
        encoding: choice.encoding.or(config.defaults.encoding),
        secrets: vec![dir.path(""), real],
        _unpacked: unpacked,
        ..read(&dir, choice)?
    };
    // The time limit comes from these, so they run by the table that a candidate would.
    for key in problem.self_test.solutions.iter_mut().filter_map(|it| it.spec.language.as_mut()) {
        *key = config.preferred_like(key).unwrap_or(key).to_owned();
    }
    if let Some(folder) = &choice.folder {
        (problem.cases, problem.scoring) = Default::default();
        folder::add_cases(&mut problem, folder, choice)?;
    }
    Ok(problem)
}

fn read(dir: &PackageDir, choice: &ProblemChoice) -> Result<Problem> {
    ensure_is_package(dir)?;
    let mut remarks = Remarks::default();
    let metadata = Metadata::read(dir, &mut remarks)?;
    let own = programs::output_validators(dir, &metadata, &mut remarks)?;
    if metadata.interactive {
        let name = dir.show("");
        ensure!(
            own.len() == 1,
            "{name} is interactive, so it needs one output validator, not several"
        );
        ensure!(
            choice.checker.is_none() || choice.interactor.is_some(),
            "{name} is interactive, so --checker has no output to judge; use --interactor"
        );
    }
    // A program that a flag names is not the package's, so it is called the usual way.
    let helpers = |job: &str, flag: &Option<ProgramSpec>, is_own: bool| {
        let own =
            own.iter().filter(|_| is_own && flag.is_none()).map(|one| (one, Convention::Icpc));
        let all = flag.iter().map(|spec| (spec, Convention::Testlib)).chain(own);
        Vec::from_iter(all.map(|(spec, convention)| (Helper::new(job, spec.clone()), convention)))
    };
    let checkers = helpers("checker", &choice.checker, !metadata.interactive);
    let interactor = helpers("interactor", &choice.interactor, metadata.interactive).pop();
    let judging = |comparison, args: &[String], score| {
        let checker = |(helper, convention): &(Arc<Helper>, Convention)| Checker {
            helper: Arc::clone(helper),
            convention: *convention,
            args: args.to_vec(),
            score,
            scale: None,
            limits: metadata.checker_limits,
            sees_submission: metadata.version != FormatVersion::Legacy,
        };
        let checkers = checkers.iter().map(checker).collect();
        CaseRules::new(choice.comparison(comparison), checkers, interactor.as_ref().map(checker))
    };
    let data = cases::read(dir, &metadata, !own.is_empty(), &judging, &mut remarks)?;
    let is_verified = choice.purpose == Use::Verifying;
    let mut validators = programs::input_validators(dir, &metadata, is_verified, &mut remarks)?;
    if let Some(spec) = choice.validator.clone() {
        validators = vec![validator(spec, Convention::Testlib)];
    }
    let solutions = submissions::read(dir, &metadata, &data, &mut remarks)?;
    let model = submissions::model(&solutions);

    let Remarks { flaws, warnings, notes } = remarks;
    let unconfirmed =
        "there is no program in submissions/accepted, so nothing confirms the answers";
    let faults = flaws.iter().map(String::as_str).chain(model.is_none().then_some(unconfirmed));
    let findings =
        faults.map(Finding::fault).chain(warnings.iter().chain(&notes).map(Finding::warning));
    let mut problem = Problem {
        statement: statement(dir, &metadata)?,
        self_test: SelfTest {
            solutions,
            probes: data.probes,
            findings: findings.collect(),
            is_partial: choice.folder.is_some() || !choice.globs.is_empty(),
            ..SelfTest::default()
        },
        // `verify` reports them as findings.
        warnings: if is_verified { Vec::new() } else { [flaws, warnings].concat() },
        limits: LimitRule {
            stated: metadata.limits,
            timing: metadata.timing,
            timed_cases: metadata.limits.time.map_or_else(|| data.cases.clone(), |_| Vec::new()),
            ..LimitRule::default()
        },
        build: BuildRule {
            include: programs::included(dir, &metadata)?,
            languages: metadata.languages,
            code_limit: metadata.code_limit,
            limits: metadata.build_limits,
            ..BuildRule::default()
        },
        cases: data.cases,
        rules: Arc::new(data.rules),
        scoring: data.scoring,
        validators,
        shows_hidden: true,
        ..Problem::default()
    };
    adopt(&mut problem, None, model.filter(|_| !metadata.interactive));
    Ok(problem)
}

fn ensure_is_package(dir: &PackageDir) -> Result<()> {
    if dir.has("problem.yaml") || dir.has("data/secret") {
        return Ok(());
    }
    ensure!(
        !dir.has("config.toml"),
        "{} is not a problem package; for its problems, use --config {}",
        dir.show(""),
        dir.show("config.toml")
    );
    let found = walkdir::WalkDir::new(dir.path("")).max_depth(3).sort_by_file_name().into_iter();
    let inner = found.flatten().take(10_000).find(|entry| entry.file_name() == "problem.yaml");
    let Some(inner) = inner else {
        bail!(
            "{} is not a problem package: it has no problem.yaml. For a folder of cases, use -d",
            dir.show("")
        );
    };
    let folder = files::folder_of(inner.path()).strip_prefix(dir.path(""))?;
    let example = dir.show(&folder.to_string_lossy());
    bail!("{} is not one problem package; name one, such as {example}", dir.show(""))
}

/// The statement, in English if there is one, and in Markdown before LaTeX.
fn statement(dir: &PackageDir, metadata: &Metadata) -> Result<Option<String>> {
    let found = dir.list("statement")?.into_iter().chain(dir.list("problem_statement")?);
    let is_text = |name: &str| name.ends_with(".md") || name.ends_with(".tex");
    let found =
        found.filter(|it| it.is_file() && it.name.starts_with("problem.") && is_text(&it.name));
    let best = found.min_by_key(|it| (!it.name.contains(".en."), !it.name.ends_with(".md")));
    let Some(best) = best else { return Ok(None) };
    let raw = metadata.constants.fill(dir.read(&best.path, Bytes::mib(16))?);
    Ok(Some(text::decode(&raw, None).into_owned()))
}
