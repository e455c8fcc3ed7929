//! Finding the cases under a folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::guess::{self, LooseFile};
use super::listing::{Found, Listing, walk};
use super::naming::{self, CasePart, Naming, name_of, relative};
use super::scripted;
use super::stated::{self, CaseFileReader};
use crate::formats::ProblemChoice;
use crate::problem::{Case, Data, Problem};

/// The files that give a case its command, its standard error and its exit code.
const UNSUPPORTED_EXTENSIONS: [&str; 3] = ["run", "err", "rc"];

#[derive(Default)]
pub struct Discovery {
    pub cases: Vec<Case>,
    /// Answers with no input, by the name that their case would have.
    pub orphans: Vec<(String, PathBuf)>,
    /// Files such as `x.rc` beside a pair that is not named `x.in` and `x.out`, by the case's name.
    pub unsupported: Vec<(String, PathBuf)>,
    /// The files that are in no case, in order.
    pub unused: Vec<LooseFile>,
    /// The files and folders that state cases, beside their inputs and answers.
    pub sources: Vec<PathBuf>,
}

pub fn discover(root: &Path, problem: &Problem, choice: &ProblemChoice) -> Result<Discovery> {
    ensure!(root.is_dir(), "there is no folder {} to find cases in", root.display());
    let mut listing = walk(root)?;
    let mut found = take_stated(root, &mut listing, problem, choice)?;
    let (Listing { mut pairs, mut loose, .. }, rules) = (listing, &problem.rules);
    let lacks_input = pairs.extract_if(|_, pair| pair.input.is_none());
    let mut orphans: HashMap<String, Vec<(String, Found)>> = HashMap::new();
    for (name, answer) in lacks_input.filter_map(|(name, pair)| Some((name, pair.answer?))) {
        orphans.entry(naming::loosely(&name)).or_default().push((name, answer));
    }
    let case = |name: String, input: Data, answer: Option<PathBuf>| {
        let name = if name.is_empty() { name_of(root) } else { name };
        Case { name, input, answer: answer.map(Data::file), rules: Arc::clone(rules) }
    };
    let loosen = |(case, Found { path, part, doubtful }): (String, Found)| LooseFile {
        relative: relative(root, &path),
        path,
        naming: Some(Naming { case, part, doubtful }),
    };
    let mut cases = std::mem::take(&mut found.cases);
    for (name, pair) in pairs {
        let adopt = || orphans.get_mut(&naming::loosely(&name)).filter(|all| all.len() == 1)?.pop();
        let answer = pair.answer.or_else(|| Some({ adopt }()?.1)).map(|answer| answer.path);
        match pair.input {
            Some(input) if answer.is_some() => {
                cases.push(case(name, Data::file(input.path), answer));
            }
            lone => loose.extend(lone.map(|input| loosen((name, input)))),
        }
    }
    loose.extend(orphans.into_values().flatten().map(loosen));
    loose.sort_by(|a, b| a.relative.cmp(&b.relative));

    let guessed = guess::take_pairs(&mut loose);
    loose.sort_by(|a, b| alphanumeric_sort::compare_str(&a.relative, &b.relative));
    for file in loose {
        match file.naming {
            Some(Naming { case: name, part: CasePart::Input, doubtful: false }) => {
                cases.push(case(name, Data::file(file.path), None));
            }
            Some(Naming { case, doubtful: false, .. }) => found.orphans.push((case, file.path)),
            _ => found.unused.push(file),
        }
    }
    let mut taken = HashSet::new();
    if !guessed.is_empty() {
        taken.extend(cases.iter().map(|case| case.name.clone()));
    }
    for (name, input, answer) in guessed {
        let name = if taken.insert(name.clone()) { name } else { input.relative };
        cases.push(case(name, Data::file(input.path), Some(answer.path)));
    }
    sort(&mut cases);
    found.cases = cases;
    found.unsupported = unsupported(&found);
    Ok(found)
}

/// Takes the cases that say more than an input and an answer out of `listing`.
fn take_stated(
    root: &Path,
    listing: &mut Listing,
    problem: &Problem,
    choice: &ProblemChoice,
) -> Result<Discovery> {
    let (mut found, mut reader) = (Discovery::default(), CaseFileReader::default());
    listing.tomls.sort();
    let mut drafts = stated::drafts(root, listing, &mut reader)?;
    found.sources.extend(listing.tomls.iter().chain(&listing.file_folders).cloned());
    drafts.extend(scripted::take_drafts(root, listing, problem, &mut reader, &mut found.sources)?);
    for mut draft in drafts {
        if draft.name.is_empty() {
            draft.name = name_of(root);
        }
        let place = std::mem::take(&mut draft.place);
        found.cases.push(draft.resolve(problem, choice).context(place)?);
    }
    Ok(found)
}

fn unsupported(found: &Discovery) -> Vec<(String, PathBuf)> {
    let names = std::cell::LazyCell::new(|| {
        let cases = found.cases.iter().map(|case| &case.name);
        let all = cases.chain(found.orphans.iter().map(|(name, _)| name));
        all.map(|name| (guess::key(name, false), name)).collect::<HashMap<_, _>>()
    });
    let of_a_case = |file: &LooseFile| {
        let (stem, extension) = file.relative.rsplit_once('.')?;
        UNSUPPORTED_EXTENSIONS.iter().find(|known| known.eq_ignore_ascii_case(extension))?;
        Some((names.get(&guess::key(stem, false))?.to_string(), file.path.clone()))
    };
    found.unused.iter().filter_map(of_a_case).collect()
}

pub fn sort(cases: &mut [Case]) {
    cases.sort_unstable_by(|a, b| {
        alphanumeric_sort::compare_str(&a.name, &b.name).then_with(|| a.name.cmp(&b.name))
    });
}
