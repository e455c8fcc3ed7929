//! The programs in a package.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Remarks;
use super::dir::{PackageDir, PackageEntry, PathKind};
use super::language::language_of;
use super::metadata::{FormatVersion, Metadata};
use crate::build::on_path;
use crate::config::Convention;
use crate::formats::programs::validator;
use crate::problem::Validator;
use crate::source::{ProgramSpec, Source, SourceFile};
use crate::text;

/// The program at `path`, or `None` for a README, a header or a compiled file.
pub fn program(dir: &PackageDir, metadata: &Metadata, path: &str) -> Result<Option<ProgramSpec>> {
    let stored = dir.read_all(path)?;
    let filled = with_constants(stored.clone(), metadata);
    let is_script = |file: &SourceFile| ["build", "run"].contains(&file.path.as_str());
    let has_scripts = dir.path(path).is_dir() && filled.iter().any(is_script);
    let language = match language_of(&filled, metadata.version) {
        _ if has_scripts && !path.starts_with("submissions/") => None,
        None => return Ok(None),
        // A script needs no table of its language.
        Some("bash" | "perl") if matches!(&filled[..], [only] if only.bytes.starts_with(b"#!")) => {
            None
        }
        Some(language) => Some(language.to_owned()),
    };
    let mut spec = ProgramSpec { language, ..ProgramSpec::at(dir.path(path)) };
    if filled != stored {
        spec.source = Source::Files(filled);
    }
    Ok(Some(spec))
}

fn with_constants(files: Vec<SourceFile>, metadata: &Metadata) -> Vec<SourceFile> {
    let fill = |file: SourceFile| SourceFile { bytes: metadata.constants.fill(file.bytes), ..file };
    files.into_iter().map(fill).collect()
}

/// The programs among these entries. One that cannot be read is a flaw, and the rest still count.
pub fn readable(
    dir: &PackageDir,
    metadata: &Metadata,
    entries: Vec<PackageEntry>,
    remarks: &mut Remarks,
) -> Vec<(PackageEntry, ProgramSpec)> {
    let mut programs = Vec::new();
    for entry in entries {
        let is_header = [".h", ".hpp", ".hh"].iter().any(|ending| entry.name.ends_with(ending));
        let shown = text::visible(&entry.path);
        match entry.kind {
            _ if is_header => {}
            PathKind::Broken => remarks.flaws.push(format!("{shown} is a broken link")),
            _ => match program(dir, metadata, &entry.path) {
                Ok(Some(spec)) => programs.push((entry, spec)),
                Ok(None) => {
                    remarks.notes.push(format!("{shown} is not source code, so it is not run"))
                }
                Err(error) => remarks.flaws.push(format!("{error:#}")),
            },
        }
    }
    programs
}

/// The package's output validators. There are none where the default one decides.
pub fn output_validators(
    dir: &PackageDir,
    metadata: &Metadata,
    remarks: &mut Remarks,
) -> Result<Vec<ProgramSpec>> {
    let mut paths: Vec<String> = match &dir.list("output_validator")?[..] {
        [] => dir.list("output_validators")?.into_iter().map(|entry| entry.path).collect(),
        [only] if only.is_folder() => vec![only.path.clone()],
        _ => vec!["output_validator".to_owned()],
    };
    let is_needed = metadata.custom_validation || metadata.interactive;
    if metadata.version == FormatVersion::Legacy && !is_needed && !paths.is_empty() {
        let why = "problem.yaml does not say `validation: custom`";
        remarks.flaws.push(format!("{} is not used, since {why}", dir.show(&paths[0])));
        paths.clear();
    }
    let mut validators = Vec::new();
    for path in &paths {
        validators.extend(program(dir, metadata, path)?);
    }
    ensure!(
        !validators.is_empty() || (!is_needed && paths.is_empty()),
        "{} needs an output validator, and has the source of none",
        dir.show("")
    );
    Ok(validators)
}

/// The input validators. Those that are grammars are slow, and are run only `with_grammars`.
pub fn input_validators(
    dir: &PackageDir,
    metadata: &Metadata,
    with_grammars: bool,
    remarks: &mut Remarks,
) -> Result<Vec<Arc<dyn Validator>>> {
    let mut entries = dir.list("input_validators")?;
    entries.extend(dir.list("input_format_validators")?);
    let is_grammar = |entry: &PackageEntry| {
        entry.is_file() && (entry.name.ends_with(".ctd") || entry.name.ends_with(".viva"))
    };
    let (grammars, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_grammar);
    let mut validators = Vec::new();
    for entry in grammars.iter().filter(|_| with_grammars) {
        match interpreted(&entry.name, &dir.path(&entry.path)) {
            Ok(spec) => validators.push(validator(spec, Convention::Testlib)),
            Err(why) => {
                remarks.notes.push(format!("the validator {} was not run: {why}", entry.name))
            }
        }
    }
    let programs = readable(dir, metadata, others, remarks).into_iter();
    validators.extend(programs.map(|(_, spec)| validator(spec, Convention::Icpc)));
    Ok(validators)
}

/// A program that checks its input against a grammar, or why there is none.
fn interpreted(name: &str, grammar: &Path) -> Result<ProgramSpec, &'static str> {
    if !name.ends_with(".ctd") {
        return Err("VIVA is not supported");
    }
    // By its whole path, so that the sandbox also lets in what a script's `#!` line names.
    let found = ["checktestdata", "pyctd"].into_iter().find_map(on_path);
    let found = found.ok_or("neither checktestdata nor pyctd is on PATH")?;
    let words = [&found, grammar].map(|path| path.to_string_lossy().into_owned()).to_vec();
    Ok(ProgramSpec::new(name, Source::Command { words, base: "/".into() }))
}

pub fn included(
    dir: &PackageDir,
    metadata: &Metadata,
) -> Result<BTreeMap<String, Vec<SourceFile>>> {
    let folders = dir.list("include")?.into_iter().filter(|entry| !entry.is_file());
    let read = |entry: PackageEntry| {
        Ok((entry.name, with_constants(dir.read_all(&entry.path)?, metadata)))
    };
    folders.map(read).collect()
}
