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

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

pub use cases::{Probe, ProbeKind};

use crate::config::LimitSettings;
use crate::model::Bytes;
use crate::problem::expectation::Solution;
use crate::problem::timing::Timing;
use crate::problem::{Case, Convention, Problem};
use crate::{files, text};
use dir::PackageDir;
use metadata::Metadata;

/// How many of its files a remark names.
const MOST_NAMED: usize = 3;

/// What a package has that other problems lack.
#[derive(Debug)]
pub struct Package {
    pub timing: Timing,
    pub solutions: Vec<Solution>,
    /// Every case, even where `--case` selects only some.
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
    /// Whether an output validator finds the submitted files in its working folder.
    pub shows_submitted_files: bool,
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
    let (dir, name) = match &unpacked {
        Some(folder) => {
            (PackageDir::new(&archive::root_in(folder.path())?, path)?, real.file_stem())
        }
        None => (PackageDir::new(&real, path)?, real.file_name()),
    };
    let mut problem = read(dir, unpacked)?;
    problem.name = name.unwrap_or_default().to_string_lossy().into_owned();
    problem.secrets.push(real);
    Ok(problem)
}

fn read(dir: PackageDir, unpacked: Option<TempDir>) -> Result<Problem> {
    ensure_is_package(&dir)?;
    let mut remarks = Remarks::default();
    let metadata = Metadata::read(&dir, &mut remarks)?;
    let mut checkers = programs::output_validators(&dir, &metadata, &mut remarks)?;
    let has_checker = !checkers.is_empty();
    let interactor = metadata.interactive.then(|| checkers.remove(0));
    ensure!(
        interactor.is_none() || checkers.is_empty(),
        "{} is interactive, so it needs one output validator, not several",
        dir.show("")
    );
    let data = cases::read(&dir, &metadata, has_checker, &mut remarks)?;
    let (validators, grammars) = programs::input_validators(&dir, &metadata, &mut remarks)?;
    let solutions = submissions::read(&dir, &metadata, &data, &mut remarks)?;

    Ok(Problem {
        statement: statement(&dir, &metadata)?,
        limits: metadata.limits,
        same_limits_for_all: true,
        comparison: data.comparison,
        checkers,
        checker_limits: metadata.checker_limits,
        interactor,
        conventions: Convention::Icpc.into(),
        reference: submissions::model(&solutions).filter(|_| !metadata.interactive),
        validators,
        include: programs::included(&dir, &metadata)?,
        secrets: vec![dir.path("")],
        warnings: [&remarks.flaws[..], &remarks.warnings].concat(),
        package: Some(Package {
            timing: metadata.timing,
            solutions,
            grammars,
            probes: data.probes,
            cases: data.cases.clone(),
            languages: metadata.languages,
            shows_submitted_files: metadata.version != metadata::FormatVersion::Legacy,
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
    let mut found = dir.list("statement")?;
    found.extend(dir.list("problem_statement")?);
    let is_text = |name: &str| name.ends_with(".md") || name.ends_with(".tex");
    found.retain(|entry| {
        entry.is_file() && entry.name.starts_with("problem.") && is_text(&entry.name)
    });
    let rank =
        |entry: &&dir::PackageEntry| (!entry.name.contains(".en."), !entry.name.ends_with(".md"));
    let Some(best) = found.iter().min_by_key(rank) else { return Ok(None) };
    let raw = metadata.constants.fill(dir.read(&best.path, Bytes::mib(16))?);
    Ok(Some(text::decode(&raw, None).into_owned()))
}
