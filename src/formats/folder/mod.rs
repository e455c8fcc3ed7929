//! Giving a problem the cases of a folder.

mod discover;
mod draft;
pub mod foreign;
mod guess;
mod keys;
mod listing;
mod naming;
mod save;
mod scripted;
mod stated;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::choice::{ProblemChoice, Use};
use crate::problem::{Case, CasePattern, Problem};
use crate::text;
use discover::{Discovery, discover};
use guess::LooseFile;
pub use naming::{ANSWER_FILE, CASE_FILE, INPUT_FILE, name_of};
pub use save::{save_case, save_generated, save_unanswered};

/// A message names at most this many files.
const MOST_NAMED: usize = 20;

/// The cases under `folder` join the problem's, and replace any of the same name.
pub fn add_cases(problem: &mut Problem, folder: &Path, choice: &ProblemChoice) -> Result<()> {
    problem.secrets.push(folder.to_owned());
    if choice.purpose == Use::PartsOnly {
        return Ok(());
    }
    let Discovery { mut cases, orphans, unsupported, unused, sources } =
        discover(folder, problem, choice)?;
    problem.warnings.extend(foreign_format(folder, &unused));
    let is_wanted = |name: &str| choice.purpose != Use::Grading || !name.starts_with("found/");
    cases.retain(|case| is_wanted(&case.name));
    let globs = Vec::from_iter(choice.globs.iter().map(|glob| CasePattern::of_flag(glob, &cases)));
    let is_chosen = |name: &str| globs.is_empty() || globs.iter().any(|it| it.selects_name(name));
    let unsupported = unsupported.iter().filter(|(name, _)| is_chosen(name));
    let unsupported = Vec::from_iter(unsupported.map(|(_, path)| path.display().to_string()));
    if !unsupported.is_empty() {
        bail!(
            "cannot judge by {}: a command (.run), standard error (.err) or exit code (.rc) goes with \
             files named as in 1.in, 1.out and 1.rc; rename the case's files, or move these away",
            text::some_of(&unsupported, MOST_NAMED)
        );
    }
    problem.warnings.extend(left_out(&unused));
    if let Some((_, answer)) = orphans.iter().find(|(name, _)| is_wanted(name) && is_chosen(name)) {
        let lone_inputs =
            cases.iter().filter(|case| case.answer.is_none()).take(3).map(Case::place);
        let others = orphans.iter().skip(1).take(3).map(|(_, path)| path.display().to_string());
        let others: Vec<String> = others.chain(lone_inputs).collect();
        let also = (!others.is_empty()).then(|| format!(" (also unpaired: {})", others.join(", ")));
        let (answer, also) = (answer.display(), also.unwrap_or_default());
        bail!(
            "{answer} is an answer with no input beside it; add the input or remove the answer{also}{}",
            notes(problem)
        );
    }
    // Where the user works in the folder, the candidate is in it too, so each file is named.
    let here = std::env::current_dir().unwrap_or_default();
    if folder.canonicalize().is_ok_and(|real| here.starts_with(real)) {
        problem.secrets.extend(cases.iter().flat_map(Case::paths).map(Path::to_owned));
        problem.secrets.extend(sources);
    }
    if problem.cases.is_empty() {
        problem.cases = cases;
    } else {
        let local: HashSet<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        problem.cases.retain(|case| !local.contains(case.name.as_str()));
        problem.cases.append(&mut cases);
        discover::sort(&mut problem.cases);
    }
    ensure!(
        !problem.cases.is_empty(),
        "no cases in {}; expected pairs such as 1.in and 1.out, or a folder a case with input.txt and expected.txt{}",
        folder.display(),
        notes(problem)
    );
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
fn notes(problem: &Problem) -> String {
    problem.warnings.iter().map(|warning| format!("\nnote: {}", text::visible(warning))).collect()
}

pub fn check_answers(problem: &Problem) -> Result<()> {
    let lacks_answer = |case: &&Case| problem.lacks_answer(case);
    let lone = Vec::from_iter(problem.cases.iter().filter(lacks_answer).take(5).map(Case::place));
    ensure!(
        lone.is_empty(),
        "no answer for {}; add an answer file, or name a problem that has a reference solution with -p{}",
        lone.join(", "),
        notes(problem)
    );
    Ok(())
}
