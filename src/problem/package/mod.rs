//! ICPC and Kattis problem packages: the legacy format, 2025-09, and the drafts between them.

mod archive;
mod cases;
mod data;
mod flags;
mod generators;
mod groups;
mod language;
mod legacy;
mod metadata;
mod programs;
mod submissions;
mod tree;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

pub use cases::{Probe, ProbeKind};

use super::expectation::Solution;
use super::timing::Timing;
use super::{Case, Convention, Problem};
use crate::config::LimitSettings;
use crate::model::Bytes;
use crate::{files, text};
use metadata::Metadata;
use tree::Tree;

/// Of the files that a remark is about.
const MOST_NAMED: usize = 3;

/// What a package has that other problems lack.
#[derive(Debug)]
pub struct Package {
    pub timing: Timing,
    pub solutions: Vec<Solution>,
    /// All of them, whichever ones a command is given.
    pub cases: Vec<Case>,
    /// Input validators in a language of their own: Checktestdata or VIVA.
    pub grammars: Vec<PathBuf>,
    /// Tests of the validators.
    pub probes: Vec<Probe>,
    /// The only languages that a submission may use.
    pub languages: Option<Vec<String>>,
    pub code_limit: Option<Bytes>,
    /// The limits on building a submission.
    pub build_limits: LimitSettings,
    pub remarks: Remarks,
    _unpacked: Option<TempDir>,
}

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
pub fn load(path: &Path) -> Result<Problem> {
    let is_yaml = path.file_name().is_some_and(|name| name == "problem.yaml");
    let path = if is_yaml { files::folder_of(path) } else { path };
    let real = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
    let unpacked = (!real.is_dir()).then(|| archive::unpack(path)).transpose()?;
    let (tree, name) = match &unpacked {
        Some(folder) => (Tree::new(&archive::root_in(folder.path())?, path)?, real.file_stem()),
        None => (Tree::new(&real, path)?, real.file_name()),
    };
    let mut problem = read(tree, unpacked)?;
    problem.name = name.unwrap_or_default().to_string_lossy().into_owned();
    problem.secrets.push(real);
    Ok(problem)
}

fn read(tree: Tree, unpacked: Option<TempDir>) -> Result<Problem> {
    ensure_is_package(&tree)?;
    let mut remarks = Remarks::default();
    let metadata = Metadata::read(&tree, &mut remarks)?;
    let mut checkers = programs::output_validators(&tree, &metadata, &mut remarks)?;
    let has_checker = !checkers.is_empty();
    let interactor = metadata.interactive.then(|| checkers.remove(0));
    ensure!(
        interactor.is_none() || checkers.is_empty(),
        "{} is interactive, so it needs one output validator, not several",
        tree.show("")
    );
    let data = cases::read(&tree, &metadata, has_checker, &mut remarks)?;
    let (validators, grammars) = programs::input_validators(&tree, &metadata, &mut remarks)?;
    let solutions = submissions::read(&tree, &metadata, &data, &mut remarks)?;

    Ok(Problem {
        statement: statement(&tree, &metadata)?,
        limits: metadata.limits,
        same_limits_for_all: true,
        comparison: data.comparison,
        checkers,
        checker_limits: metadata.checker_limits,
        interactor,
        conventions: Convention::Icpc.into(),
        reference: submissions::model(&solutions).filter(|_| !metadata.interactive),
        validators,
        include: programs::included(&tree, &metadata)?,
        secrets: vec![tree.path("")],
        warnings: [&remarks.flaws[..], &remarks.warnings].concat(),
        package: Some(Package {
            timing: metadata.timing,
            solutions,
            grammars,
            probes: data.probes,
            cases: data.cases.clone(),
            languages: metadata.languages,
            code_limit: metadata.code_limit,
            build_limits: metadata.build_limits,
            remarks,
            _unpacked: unpacked,
        }),
        cases: data.cases,
        scoring: data.scoring,
        ..Problem::default()
    })
}

fn ensure_is_package(tree: &Tree) -> Result<()> {
    if tree.has("problem.yaml") || tree.has("data/secret") {
        return Ok(());
    }
    ensure!(
        !tree.has("config.toml"),
        "{} is not a problem package; for its problems, use --config {}",
        tree.show(""),
        tree.show("config.toml")
    );
    let found = walkdir::WalkDir::new(tree.path("")).max_depth(3).sort_by_file_name().into_iter();
    let inner = found.flatten().take(10_000).find(|entry| entry.file_name() == "problem.yaml");
    let Some(inner) = inner else {
        bail!(
            "{} is not a problem package: it has no problem.yaml. For a folder of cases, use -d",
            tree.show("")
        );
    };
    let folder = files::folder_of(inner.path()).strip_prefix(tree.path(""))?;
    let example = tree.show(&folder.to_string_lossy());
    bail!("{} is not one problem package; name one, such as {example}", tree.show(""))
}

/// In English if there is one, and in Markdown before LaTeX.
fn statement(tree: &Tree, metadata: &Metadata) -> Result<Option<String>> {
    let mut found = tree.list("statement")?;
    found.extend(tree.list("problem_statement")?);
    let is_text = |name: &str| name.ends_with(".md") || name.ends_with(".tex");
    found.retain(|entry| {
        entry.is_file() && entry.name.starts_with("problem.") && is_text(&entry.name)
    });
    let rank = |entry: &&tree::Entry| (!entry.name.contains(".en."), !entry.name.ends_with(".md"));
    let Some(best) = found.iter().min_by_key(rank) else { return Ok(None) };
    let raw = metadata.constants.fill(tree.read(&best.path, Bytes::mib(16))?);
    Ok(Some(text::decode(&raw, None).into_owned()))
}
