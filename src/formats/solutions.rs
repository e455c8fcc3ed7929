//! The verdict folders of a problem that is not a package.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};

use crate::build::{ProgramSpec, Source, SourceFile};
use crate::problem::Problem;
use crate::problem::expectation::{FOLDERS, Solution, of_folder};
use crate::{files, text};

static SHIPPED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/reference");

/// The problem's solutions, the accepted ones first, and notes on what was passed over.
pub fn labelled(problem: &Problem) -> Result<(Vec<Solution>, Vec<String>)> {
    if let Some(package) = &problem.package {
        return Ok((package.solutions.clone(), Vec::new()));
    }
    let folder = &problem.solutions();
    let (mut solutions, mut notes) = (Vec::new(), Vec::new());
    for label in FOLDERS {
        let specs = match folder.is_dir() {
            true => on_disk(&folder.join(label))?,
            false => shipped(problem, label),
        };
        solutions.extend(specs.into_iter().filter_map(|spec| {
            let spec = ProgramSpec { name: format!("{label}/{}", spec.name), ..spec };
            Some(Solution { spec, expectation: of_folder(label)? })
        }));
    }
    for other in entries(folder)?.into_iter().filter(|path| path.is_dir()) {
        let name = other.file_name().unwrap_or_default().to_string_lossy();
        if FOLDERS.contains(&&*name) || holds_own_program(problem, &other) {
            continue;
        }
        let is_near = |label: &&str| strsim::jaro_winkler(&name.to_lowercase(), label) > 0.85;
        if let Some(meant) = text::nearest(&name.to_lowercase(), FOLDERS).filter(is_near) {
            bail!("{} is not a verdict folder; did you mean {meant}?", other.display());
        }
        notes.push(format!("{} is not a verdict folder, so it is not run", other.display()));
    }
    Ok((solutions, notes))
}

fn holds_own_program(problem: &Problem, folder: &Path) -> bool {
    let is_in =
        |spec: &ProgramSpec| matches!(&spec.source, Source::Path(path) if path.starts_with(folder));
    problem.own_programs().any(is_in)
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

/// The copies compiled in, so that an installed binary can verify a built-in problem.
fn shipped(problem: &Problem, label: &str) -> Vec<ProgramSpec> {
    let path = problem.builtin.map(|builtin| format!("{}/{label}", builtin.about().name));
    let files = path.and_then(|path| SHIPPED.get_dir(path)).into_iter().flat_map(Dir::files);
    let spec_of = |file: &include_dir::File<'_>| {
        let name = file.path().file_name()?.to_str().filter(|name| !files::is_clutter(name))?;
        let source = SourceFile { path: name.to_owned(), bytes: file.contents().to_vec() };
        Some(ProgramSpec::new(name, Source::Files(vec![source])))
    };
    files.filter_map(spec_of).collect()
}
