//! The verdict folders of a problem that is not a package.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::builtin;
use crate::model::Finding;
use crate::problem::expectation::{Expectation, Solution, folders};
use crate::problem::{Problem, SelfTest};
use crate::source::ProgramSpec;
use crate::{files, text};

/// Reads the solutions in `folder`, the accepted ones first. `reference` is the problem's own.
pub fn add(problem: &mut Problem, folder: &Path, reference: Option<ProgramSpec>) -> Result<()> {
    let (mut found, own_programs) = (SelfTest::default(), problem.program_files());
    for (label, expectation) in folders() {
        let specs = match folder.is_dir() {
            true => on_disk(&folder.join(label))?,
            false => builtin::solutions(&problem.name, label),
        };
        for spec in specs {
            let spec = ProgramSpec { name: format!("{label}/{}", spec.name), ..spec };
            match spec.path().is_none_or(Path::exists) {
                true => found.solutions.push(Solution { spec, expectation: expectation.clone() }),
                false => {
                    found.unjudged.push(format!("{} is a broken link", text::visible(&spec.name)))
                }
            }
        }
    }
    let labels = folders().map(|(label, _)| label);
    for other in entries(folder)?.into_iter().filter(|path| path.is_dir()) {
        let name = other.file_name().unwrap_or_default().to_string_lossy();
        if labels.contains(&&*name) || own_programs.iter().any(|own| own.starts_with(&other)) {
            continue;
        }
        let is_near = |label: &&str| strsim::jaro_winkler(&name.to_lowercase(), label) > 0.85;
        if let Some(meant) = text::nearest(&name.to_lowercase(), labels).filter(is_near) {
            bail!("{} is not a verdict folder; did you mean {meant}?", other.display());
        }
        let note = format!("{} is not a verdict folder, so it is not run", other.display());
        found.findings.push(Finding::warning(note));
    }
    let is_plain = problem.lists_tests.is_none()
        && problem.cases.iter().all(|case| case.rules.checks_only_output());
    found.asks_solver = reference.is_some() && problem.rules.needs_answer() && is_plain;
    // Where more than an output is checked, only judging the reference shows that it is right.
    if let Some(spec) = reference.filter(|_| !found.asks_solver)
        && found.solutions.iter().all(|one| one.spec.source != spec.source)
    {
        found.solutions.insert(0, Solution { spec, expectation: Expectation::Accepted });
    }
    if found.solutions.is_empty() {
        let folder = folder.display();
        found.findings.push(Finding::warning(format!(
            "there is no solution to try in {folder}/accepted or {folder}/wrong_answer"
        )));
    }
    problem.self_test = found;
    Ok(())
}

fn on_disk(folder: &Path) -> Result<Vec<ProgramSpec>> {
    let is_program = |path: &PathBuf| {
        let extension = path.extension().and_then(|extension| extension.to_str());
        !matches!(extension, Some("h" | "hpp" | "hh" | "md" | "txt" | "class" | "o"))
    };
    Ok(entries(folder)?.into_iter().filter(is_program).map(ProgramSpec::at).collect())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = listed.with_context(|| format!("cannot read {}", folder.display()))?;
    entries.retain(|entry| !files::is_clutter(&entry.file_name().to_string_lossy()));
    let mut paths: Vec<PathBuf> = entries.iter().map(fs::DirEntry::path).collect();
    alphanumeric_sort::sort_path_slice(&mut paths);
    Ok(paths)
}
