//! The files that serve only a problem's hidden cases and tests.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use crate::problem::{Case, Problem, TestId};
use crate::source::SourceFile;
use crate::text::visible;

/// Those of the provided files and of the visible cases' files that the kit must not have.
/// `needed` are more texts that say which files the visible cases need, such as the build's line.
pub fn files(problem: &Problem, mut needed: Vec<String>) -> Result<Vec<SourceFile>> {
    let (hidden, shown): (Vec<&Case>, Vec<&Case>) =
        problem.cases.iter().partition(|case| case.rules.hidden);
    let provided = problem.build.provided(None);
    let mut out = test_files(&hidden, &shown, provided)?;
    let mut visible_runs = Vec::from_iter(shown.iter().map(|case| command(case)));
    needed.extend_from_slice(&visible_runs);
    visible_runs.extend(problem.build.run.iter().map(|line| line.0.clone()));

    for case in &hidden {
        let (words, own) =
            (command(case), format!("{}.", case.name.rsplit('/').next().unwrap_or_default()));
        for file in case.rules.run.files.iter().filter(|file| mentions(&words, file.name())) {
            let Some(other) = shown.iter().find(|other| other.rules.run.files.contains(file))
            else {
                continue;
            };
            let is_needed = needed.iter().any(|text| mentions(text, file.name()));
            ensure!(
                !is_needed || !file.name().starts_with(&own),
                "the visible case {} uses {}, which is the hidden case {}'s; give each its own file",
                visible(&other.name),
                visible(&file.path),
                visible(&case.name)
            );
            out.extend((!is_needed && !out.contains(file)).then(|| file.clone()));
        }
    }

    let commands = Vec::from_iter(hidden.iter().map(|case| command(case)));
    // The source of a program that only hidden cases start is a hidden test, though a Makefile names it.
    let is_hidden_test = |file: &&SourceFile| {
        let starts_it = |text: &String| mentions(text, &format!("./{}", file.stem()));
        commands.iter().any(starts_it) && !visible_runs.iter().any(starts_it)
    };
    out.extend(provided.iter().filter(is_hidden_test).cloned());
    // A file that only hidden things name is hidden too, and may name others.
    loop {
        let is_hidden = |file: &&SourceFile| {
            let names_it = |text: &String| {
                mentions(text, file.name()) || (is_module(file) && mentions(text, file.stem()))
            };
            let others = provided.iter().filter(|other| other != file && !out.contains(other));
            !out.contains(file)
                && (commands.iter().any(names_it) || out.iter().any(|it| names_it(&it.text())))
                && !needed.iter().any(names_it)
                && !others.map(SourceFile::text).any(|text| names_it(&text))
                && !shown.iter().filter_map(test).any(|id| is_named_by_class(file, id))
        };
        let Some(next) = provided.iter().find(is_hidden) else { return Ok(out) };
        out.push(next.clone());
    }
}

/// The files that hold hidden tests. Fails if one holds a visible test too.
fn test_files(
    hidden: &[&Case],
    shown: &[&Case],
    provided: &[SourceFile],
) -> Result<Vec<SourceFile>> {
    let homes = |id: &TestId| {
        let by_class = Vec::from_iter(provided.iter().filter(|file| is_named_by_class(file, id)));
        let by_name = || provided.iter().filter(|file| mentions(&file.text(), id.function()));
        if by_class.is_empty() { by_name().collect() } else { by_class }
    };
    let shown = Vec::from_iter(shown.iter().filter_map(test).map(|id| (id, homes(id))));
    let mut out = Vec::new();
    for id in hidden.iter().filter_map(test) {
        let (name, found) = (id.case_name(), homes(id));
        ensure!(!found.is_empty(), "no provided file can be told to hold the hidden test {name}");
        for file in found.into_iter().filter(|file| !out.contains(*file)).collect::<Vec<_>>() {
            if let Some((other, _)) = shown.iter().find(|(_, homes)| homes.contains(&file)) {
                bail!(
                    "{} holds both the hidden test {name} and the visible {}; \
                     move the hidden tests to a file of their own",
                    visible(&file.path),
                    other.case_name()
                );
            }
            out.push(file.clone());
        }
    }
    // A test may be inherited from a class in another file.
    let open = HashSet::<&str>::from_iter(shown.iter().map(|(id, _)| id.function()));
    let kept =
        Vec::from_iter(provided.iter().filter(|it| !out.contains(it)).map(|it| (it, it.text())));
    for id in hidden.iter().filter_map(test).filter(|id| !open.contains(id.function())) {
        let definition = format!("{}(", id.function());
        if let Some((file, _)) = kept
            .iter()
            .find(|(_, text)| mentions(text, id.function()) && text.contains(&definition))
        {
            bail!(
                "{} seems to hold the hidden test {} too; move that to the hidden tests' file, or rename the test",
                visible(&file.path),
                id.case_name()
            );
        }
    }
    Ok(out)
}

fn test<'a>(case: &&'a Case) -> Option<&'a TestId> {
    Some(&case.rules.test.as_ref()?.id)
}

/// Whether a test's class leads to this file, as `sub.test_a.TestB` does to `sub/test_a.py`.
fn is_named_by_class(file: &SourceFile, id: &TestId) -> bool {
    let parts = Vec::from_iter(id.class.split(['.', '$', '/', ':']));
    let folder = file.folder().rsplit('/').next().unwrap_or_default();
    let at = parts.iter().position(|part| *part == file.stem());
    let is_here =
        |at: usize| file.extension() != "py" || parts[..at].last().is_none_or(|it| *it == folder);
    is_module(file) && at.is_some_and(is_here)
}

/// Whether code names such a file without its extension.
fn is_module(file: &SourceFile) -> bool {
    ["py", "java", "class", "kt", "js", "mjs", "ts", "rs"].contains(&file.extension())
}

fn command(case: &Case) -> String {
    let run = &case.rules.run;
    let words = run.line.iter().flat_map(|line| line.words());
    Vec::from_iter(words.chain(run.args.iter().cloned())).join(" ")
}

/// Whether `name` is in `text`, and not as part of a longer word.
fn mentions(text: &str, name: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    !name.is_empty()
        && text.match_indices(name).any(|(at, _)| {
            !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
        })
}
