//! `init`: a small working problem to edit.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use include_dir::{Dir, File, include_dir};

use crate::files;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/commands/init/templates");

/// A kind of problem. Its files are in the folder of its name, with `PROBLEM` for the problem's.
#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ProblemKind {
    /// Input and output, with a generator and a validator
    #[default]
    Contest,
    /// A program that asks and answers, in its own words
    Prompts,
    /// A command with arguments, files and exit codes
    Cli,
    /// A C library that your Makefile links with your driver, with points for memory
    Library,
    /// Python functions, marked by your pytest tests
    Pytest,
    /// A Java class, marked by your JUnit 5 tests
    Junit,
}

impl ProblemKind {
    /// The template's files, each with its path in the new problem.
    fn files(self) -> Vec<(&'static Path, &'static [u8])> {
        let folder = self.to_possible_value().and_then(|name| TEMPLATES.get_dir(name.get_name()));
        let folder = folder.expect("each template has a folder");
        let inside = |file: &'static File<'static>| {
            Some((file.path().strip_prefix(folder.path()).ok()?, file.contents()))
        };
        files_in(folder).into_iter().filter_map(inside).collect()
    }

    /// A wrong solution of the template's, on which a new user can see a failure.
    pub fn wrong_solution(self) -> Option<PathBuf> {
        let paths = self.files().into_iter().map(|(path, _)| path);
        let first = paths.filter(|path| path.starts_with("solutions/wrong_answer")).min()?;
        Some(first.iter().take(3).collect())
    }
}

/// Writes all of the files, or none if one of them is there already. Returns the problem's name.
pub fn write(folder: &Path, template: ProblemKind) -> Result<String> {
    let template = template.files();
    for (path, _) in &template {
        let path = folder.join(path);
        let is_free = fs::symlink_metadata(&path).is_err();
        ensure!(is_free, "{} exists already; give init a new folder", path.display());
    }
    let cannot_make = || format!("cannot make the folder {}", folder.display());
    fs::create_dir_all(folder).with_context(cannot_make)?;
    let problem = name_for(&folder.canonicalize().with_context(cannot_make)?);
    let key = if problem.is_ascii() { problem.clone() } else { format!("\"{problem}\"") };

    for (done, (path, contents)) in template.iter().enumerate() {
        let text = String::from_utf8_lossy(contents).replace("PROBLEM", &key);
        let written =
            files::write_whole(&folder.join(path), |out| Ok(out.write_all(text.as_bytes())?));
        if written.is_err() {
            for (earlier, _) in &template[..done] {
                let _ = fs::remove_file(folder.join(earlier));
            }
        }
        written?;
    }
    Ok(problem)
}

fn files_in<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    let is_wanted =
        |path: &Path| !path.iter().any(|part| files::is_clutter(&part.to_string_lossy()));
    let all = folder.files().chain(folder.dirs().flat_map(files_in));
    all.filter(|file| is_wanted(file.path())).collect()
}

/// The folder's name, as one word that `-p` takes and no built-in problem has.
fn name_for(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match name.as_str() {
        "" => "my-problem".to_owned(),
        taken if crate::builtin::find(taken).is_some() => format!("my-{name}"),
        _ => name,
    }
}
