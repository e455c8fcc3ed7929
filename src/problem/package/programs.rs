//! The programs in a package, and which language each is in.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex_lite::Regex;

use super::Remarks;
use super::metadata::{Metadata, Version};
use super::tree::{Entry, Kind, Tree};
use crate::program::{ProgramSpec, Source, SourceFile};
use crate::text;

/// The format's language codes with their extensions. Between equals, the earlier one wins.
const LANGUAGES: &str = "cpp:cc,cpp,cxx,c++,C c:c rust:rs java:java python3:py,py3 python2:py2 \
    kotlin:kt javascript:js go:go csharp:cs haskell:hs ocaml:ml ruby:rb php:php scala:scala \
    prolog:pl perl:pm lisp:lisp,cl lua:lua pascal:pas ada:adb,ads algol68:a68 apl:apl cobol:cob \
    crystal:cr d:d dart:dart elixir:ex erlang:erl forth:fth,4th,forth,frt fortran:f90 fsharp:fs \
    gerbil:ss julia:jl modula2:mod nim:nim objectivec:m odin:odin racket:rkt simula:sim \
    smalltalk:st snobol:sno swift:swift typescript:ts visualbasic:vb zig:zig bash:sh";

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

/// The language that most of the files are in.
fn language_of(files: &[SourceFile], version: Version) -> Option<&'static str> {
    let known = LANGUAGES.split(' ').filter_map(|language| language.split_once(':'));
    let counted = known.rev().map(|(code, extensions)| {
        let is_in = |file: &&SourceFile| {
            let extension = file.path.rsplit_once('.').map(|(_, extension)| extension);
            extensions.split(',').any(|known| Some(known) == extension)
        };
        (code, files.iter().filter(is_in).collect::<Vec<_>>())
    });
    let (code, sources) = counted.max_by_key(|(_, sources)| sources.len())?;
    let texts = || sources.iter().map(|file| String::from_utf8_lossy(&file.bytes));
    let is_run_by = |program| texts().any(|text| shebang(&text).contains(program));
    match code {
        _ if sources.is_empty() => None,
        "prolog" if is_run_by("perl") => Some("perl"),
        "python3" if is_run_by("python2") => Some("python2"),
        "python3" if version != Version::Legacy || is_run_by("python3") => Some(code),
        "python3" if texts().any(|text| is_python2(&text)) => Some("python2"),
        _ => Some(code),
    }
}

fn shebang(text: &str) -> &str {
    text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or("")
}

/// A bare `.py` meant Python 2 in older legacy packages and means 3 in newer ones, so the code
/// has to tell: by a print statement, or by a function that Python 3 lacks.
fn is_python2(text: &str) -> bool {
    static OLD: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r#"(?m)^([^#"'\n]*[:;])?[ \t]*print([ \t]+[\w\["'>]|["'])"#,
            r"(?m)^[^#\n]*\b(raw_input|xrange)\b",
            r"\b(raw_input|xrange)\s*=|(def|try:\s*\w+\s*=)\s*(raw_input|xrange)\b|sys\.version",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [statement, function, portable] = &*OLD;
    // Every other piece lies between triple quotes, and so is prose.
    let pieces = text.split("\"\"\"").step_by(2).flat_map(|piece| piece.split("'''").step_by(2));
    let code: String = pieces.collect::<Vec<_>>().join("''");
    statement.is_match(&code) || (function.is_match(&code) && !portable.is_match(&code))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_python_file_of_a_legacy_package_is_known_by_its_code() {
        for (code, language) in [
            ("print 1 + 2", "python2"),
            ("if x: print \"yes\"", "python2"),
            ("read = raw_input", "python2"),
            ("try: input = raw_input\nexcept NameError: pass", "python3"),
            ("print(int(raw_input()))", "python2"),
            ("#!/usr/bin/env python2\nprint(1)", "python2"),
            ("#!/usr/bin/python3\nprint(xrange(1))", "python3"),
            ("print (1)\n# print x\nprint = 3", "python3"),
            ("\"\"\"\nprint the sum\n\"\"\"\nprint(\"so: print it\")", "python3"),
            ("xrange = range\nprint(xrange(3))", "python3"),
        ] {
            let files = [SourceFile { path: "a.py".to_owned(), bytes: code.into() }];
            assert_eq!(language_of(&files, Version::Legacy), Some(language), "{code}");
        }
    }
}
