//! The programs in a package.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Remarks;
use super::language::language_of;
use super::metadata::{Metadata, Version};
use super::tree::{Entry, Kind, Tree};
use crate::program::{ProgramSpec, Source, SourceFile};
use crate::text;

/// `None` for what is no program, such as a README, a header or a compiled file.
pub fn program(tree: &Tree, metadata: &Metadata, path: &str) -> Result<Option<ProgramSpec>> {
    let stored = tree.read_all(path)?;
    let filled = with_constants(stored.clone(), metadata);
    let is_script = |file: &SourceFile| ["build", "run"].contains(&file.path.as_str());
    let has_scripts = tree.path(path).is_dir() && filled.iter().any(is_script);
    let language = match language_of(&filled, metadata.version) {
        _ if has_scripts && !path.starts_with("submissions/") => None,
        None => return Ok(None),
        // A script needs no table of its language.
        Some("bash" | "perl") if matches!(&filled[..], [only] if only.bytes.starts_with(b"#!")) => {
            None
        }
        Some(language) => Some(language.to_owned()),
    };
    let mut spec = ProgramSpec { language, ..ProgramSpec::at(tree.path(path)) };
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
    tree: &Tree,
    metadata: &Metadata,
    entries: Vec<Entry>,
    remarks: &mut Remarks,
) -> Vec<(Entry, ProgramSpec)> {
    let mut programs = Vec::new();
    for entry in entries {
        let is_header = [".h", ".hpp", ".hh"].iter().any(|ending| entry.name.ends_with(ending));
        let shown = text::visible(&entry.path);
        match entry.kind {
            _ if is_header => {}
            Kind::Broken => remarks.flaws.push(format!("{shown} is a broken link")),
            _ => match program(tree, metadata, &entry.path) {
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

/// Empty where the default validator decides.
pub fn output_validators(
    tree: &Tree,
    metadata: &Metadata,
    remarks: &mut Remarks,
) -> Result<Vec<ProgramSpec>> {
    let mut paths: Vec<String> = match &tree.list("output_validator")?[..] {
        [] => tree.list("output_validators")?.into_iter().map(|entry| entry.path).collect(),
        [only] if only.is_folder() => vec![only.path.clone()],
        _ => vec!["output_validator".to_owned()],
    };
    let is_needed = metadata.custom_validation || metadata.interactive;
    if metadata.version == Version::Legacy && !is_needed && !paths.is_empty() {
        let why = "problem.yaml does not say `validation: custom`";
        remarks.flaws.push(format!("{} is not used, since {why}", tree.show(&paths[0])));
        paths.clear();
    }
    let mut validators = Vec::new();
    for path in &paths {
        validators.extend(program(tree, metadata, path)?);
    }
    ensure!(
        !validators.is_empty() || (!is_needed && paths.is_empty()),
        "{} needs an output validator, and has the source of none",
        tree.show("")
    );
    Ok(validators)
}

/// Those that are programs, and those that are grammars.
pub fn input_validators(
    tree: &Tree,
    metadata: &Metadata,
    remarks: &mut Remarks,
) -> Result<(Vec<ProgramSpec>, Vec<PathBuf>)> {
    let mut entries = tree.list("input_validators")?;
    entries.extend(tree.list("input_format_validators")?);
    let is_grammar = |entry: &Entry| {
        entry.is_file() && (entry.name.ends_with(".ctd") || entry.name.ends_with(".viva"))
    };
    let (grammars, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_grammar);
    let programs = readable(tree, metadata, others, remarks).into_iter().map(|(_, spec)| spec);
    Ok((programs.collect(), grammars.iter().map(|entry| tree.path(&entry.path)).collect()))
}

pub fn included(tree: &Tree, metadata: &Metadata) -> Result<BTreeMap<String, Vec<SourceFile>>> {
    let folders = tree.list("include")?.into_iter().filter(|entry| !entry.is_file());
    let read =
        |entry: Entry| Ok((entry.name, with_constants(tree.read_all(&entry.path)?, metadata)));
    folders.map(read).collect()
}
