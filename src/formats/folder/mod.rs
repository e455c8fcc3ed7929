//! Giving a problem the cases of a folder.

pub mod discover;
pub mod foreign;
mod guess;
mod naming;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};

use super::{Cases, Request};
use crate::problem::patterns::Selection;
use crate::problem::{Case, Input, Problem, Text};
use crate::text;
use discover::{Discovery, discover};
use guess::LooseFile;

/// A message names at most this many files.
const MOST_NAMED: usize = 20;

/// The cases under `folder` join the problem's, and replace any of the same name.
pub fn add_cases(problem: &mut Problem, folder: Option<&Path>, request: &Request) -> Result<()> {
    let wanted = folder.filter(|_| request.cases != Cases::Unneeded);
    let Discovery { mut cases, orphans, unsupported, unused } =
        wanted.map(discover).transpose()?.unwrap_or_default();
    problem.warnings.extend(wanted.and_then(|folder| foreign_format(folder, &unused)));
    let is_wanted = |name: &str| request.cases != Cases::Settled || !name.starts_with("found/");
    cases.retain(|case| is_wanted(&case.name));
    let selection = Selection::new(&request.globs, &cases);
    let unsupported = unsupported.iter().filter(|(name, _)| selection.holds(name));
    let unsupported = Vec::from_iter(unsupported.map(|(_, path)| path.display().to_string()));
    if !unsupported.is_empty() {
        bail!(
            "cannot judge by {}: a case's own command (.run), standard error (.err) and exit code (.rc) \
             are not supported; to judge by input and output alone, move these files away",
            text::some_of(&unsupported, MOST_NAMED)
        );
    }
    problem.warnings.extend(left_out(&unused));
    if let Some((_, answer)) =
        orphans.iter().find(|(name, _)| is_wanted(name) && selection.holds(name))
    {
        let lone_inputs =
            cases.iter().filter(|case| case.answer.is_none()).take(3).map(Case::place);
        let others = orphans.iter().skip(1).take(3).map(|(_, path)| path.display().to_string());
        let others: Vec<String> = others.chain(lone_inputs).collect();
        let also = if others.is_empty() {
            String::new()
        } else {
            format!(" (also unpaired: {})", others.join(", "))
        };
        return Err(refusal(
            problem,
            format!(
                "{} is an answer with no input beside it; add the input or remove the answer{also}",
                answer.display()
            ),
        ));
    }
    problem.secrets.extend(folder.into_iter().flat_map(|folder| secrets(folder, &cases)));
    if problem.cases.is_empty() {
        problem.cases = cases;
    } else {
        let local: HashSet<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        problem.cases.retain(|case| !local.contains(case.name.as_str()));
        problem.cases.append(&mut cases);
        discover::sort(&mut problem.cases);
    }
    if let Some(folder) = wanted.filter(|_| problem.cases.is_empty()) {
        return Err(refusal(
            problem,
            format!(
                "no cases in {}; expected pairs such as 1.in and 1.out, or a folder a case with input.txt and expected.txt",
                folder.display()
            ),
        ));
    }
    Ok(())
}

/// Looks above `folder` too, since a format may keep its cases in a folder of their own.
fn foreign_format(folder: &Path, unused: &[LooseFile]) -> Option<String> {
    let inside = unused.iter().find_map(|file| foreign::describe(&file.path));
    inside.or_else(|| foreign::describe_folder(folder.parent()?))
}

fn left_out(unused: &[LooseFile]) -> Option<String> {
    let halves = unused.iter().filter(|file| file.looks_like_half_a_case());
    let halves = Vec::from_iter(halves.map(|file| file.path.display().to_string()));
    (!halves.is_empty()).then(|| {
        format!(
            "left out, though named like part of a case: {}; a case is one input and one answer, as in 1.in and 1.out",
            text::some_of(&halves, MOST_NAMED)
        )
    })
}

/// An error ends the run before the warnings are shown, and they may hold its cause.
fn refusal(problem: &Problem, reason: String) -> Error {
    let notes =
        problem.warnings.iter().map(|warning| format!("\nnote: {}", text::visible(warning)));
    anyhow!(reason + &String::from_iter(notes))
}

/// The folder; or, where the user works in it and so keeps the candidate there too, its cases.
fn secrets(folder: &Path, cases: &[Case]) -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let mut secrets = vec![folder.to_owned()];
    if folder.canonicalize().is_ok_and(|real| here.starts_with(real)) {
        let inputs = cases.iter().filter_map(|case| match &case.input {
            Input::Text(text) => Some(text),
            Input::Recipe(_) => None,
        });
        let texts = inputs.chain(cases.iter().filter_map(|case| case.answer.as_ref()));
        secrets.extend(texts.filter_map(|text| match text {
            Text::File(path) => Some(path.clone()),
            Text::Memory(_) => None,
        }));
    }
    secrets
}

pub fn check_answers(problem: &Problem) -> Result<()> {
    let can_answer =
        problem.builtin.is_some() || problem.reference.is_some() || problem.interactor.is_some();
    let lone: Vec<String> = problem
        .cases
        .iter()
        .filter(|case| !can_answer && case.answer.is_none())
        .take(5)
        .map(Case::place)
        .collect();
    if lone.is_empty() {
        return Ok(());
    }
    Err(refusal(
        problem,
        format!(
            "no answer for {}; add an answer file, or name a problem that has a reference solution with -p",
            lone.join(", ")
        ),
    ))
}
