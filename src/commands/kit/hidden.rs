//! The files that serve only a problem's hidden cases and tests.

use crate::problem::{Case, Problem};
use crate::source::SourceFile;

/// Those of the provided files that the kit must not have.
/// `needed` are more texts that say which files the visible cases need, such as the build's line.
pub fn files(problem: &Problem, mut needed: Vec<String>) -> Vec<SourceFile> {
    let (hidden, shown): (Vec<&Case>, Vec<&Case>) =
        problem.cases.iter().partition(|case| case.rules.hidden);
    let provided = problem.build.provided(None);
    let mut out = Vec::<SourceFile>::new();
    needed.extend(shown.iter().map(|case| command(case)));

    let commands = Vec::from_iter(hidden.iter().map(|case| command(case)));
    let visible_runs = shown
        .iter()
        .map(|case| command(case))
        .chain(problem.build.run.iter().map(|it| it.0.clone()));
    let visible_runs = Vec::from_iter(visible_runs);
    // The source of a program that only hidden cases start is a hidden test, though a Makefile names it.
    out.extend(
        provided
            .iter()
            .filter(|file| {
                let starts_it = |text: &String| mentions(text, &format!("./{}", file.stem()));
                commands.iter().any(starts_it) && !visible_runs.iter().any(starts_it)
            })
            .cloned(),
    );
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
        };
        let Some(next) = provided.iter().find(is_hidden) else { return out };
        out.push(next.clone());
    }
}

/// Whether code names such a file without its extension.
fn is_module(file: &SourceFile) -> bool {
    ["py", "java", "class", "kt", "js", "mjs", "ts", "rs"].contains(&file.extension())
}

fn command(case: &Case) -> String {
    let run = &case.rules.run;
    let words = run.line.iter().flat_map(|line| [line.text.clone()]);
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
