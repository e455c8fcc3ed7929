//! Finding the cases under a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::naming::{self, Naming, Part};
use super::{Case, Input, Recipe, Text};
use crate::model::Bytes;
use crate::{config, files, text};

const MAX_FILES: usize = 4_000_000;
const MAX_DEPTH: usize = 64;
const MAX_RECIPE: Bytes = Bytes::kib(64);

struct Found {
    path: PathBuf,
    part: Part,
    doubtful: bool,
}

#[derive(Default)]
struct Pair {
    input: Option<Found>,
    answer: Option<Found>,
}

#[derive(Default)]
pub struct Discovery {
    pub cases: Vec<Case>,
    /// Answers with no input, by the name that their case would have.
    pub orphans: Vec<(String, PathBuf)>,
}

pub fn discover(root: &Path) -> Result<Discovery> {
    ensure!(root.is_dir(), "there is no folder {} to find cases in", root.display());
    let mut pairs = walk(root)?;
    let lacks_input = pairs.extract_if(|_, pair| pair.input.is_none());
    let mut orphans: HashMap<String, Vec<(String, Found)>> = HashMap::new();
    for (name, answer) in lacks_input.filter_map(|(name, pair)| Some((name, pair.answer?))) {
        orphans.entry(naming::loosely(&name)).or_default().push((name, answer));
    }
    let mut cases = Vec::with_capacity(pairs.len());
    for (name, pair) in pairs {
        let adopt = || orphans.get_mut(&naming::loosely(&name)).filter(|all| all.len() == 1)?.pop();
        let answer = pair.answer.or_else(|| Some({ adopt }()?.1));
        let Some(input) = pair.input.filter(|input| answer.is_some() || !input.doubtful) else {
            continue;
        };
        let input = match input.part {
            Part::Recipe => {
                Input::Recipe(recipe(&files::read_at_most(&input.path, MAX_RECIPE)?, &input.path)?)
            }
            _ => Input::Text(Text::File(input.path)),
        };
        let name = if name.is_empty() { folder_name(root) } else { name };
        cases.push(Case::new(name, input, answer.map(|answer| Text::File(answer.path))));
    }
    sort(&mut cases);
    let orphans = orphans.into_values().flatten().filter(|(_, answer)| !answer.doubtful);
    let mut orphans: Vec<(String, PathBuf)> =
        orphans.map(|(name, answer)| (name, answer.path)).collect();
    orphans.sort();
    Ok(Discovery { cases, orphans })
}

fn walk(root: &Path) -> Result<HashMap<String, Pair>> {
    let mut pairs: HashMap<String, Pair> = HashMap::new();
    let naming_of = |path: &Path| {
        naming::read(&text::decode(
            path.strip_prefix(root).ok()?.as_os_str().as_encoded_bytes(),
            None,
        ))
    };
    let entries = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    let entries =
        entries.filter_entry(|entry| !files::is_clutter(&entry.file_name().to_string_lossy()));
    for (count, entry) in entries.enumerate() {
        ensure!(
            count < MAX_FILES,
            "{} holds more than {MAX_FILES} files, the limit",
            root.display()
        );
        let entry = match entry {
            Ok(entry) => entry,
            // A link that leads nowhere, or in a circle, matters only if it is named as a case.
            Err(error)
                if error
                    .path()
                    .is_some_and(|path| path.is_symlink() && naming_of(path).is_none()) =>
            {
                continue;
            }
            Err(error) => bail!("cannot read the cases in {}: {error}", root.display()),
        };
        ensure!(
            entry.depth() <= MAX_DEPTH,
            "{} is more than {MAX_DEPTH} folders deep, the limit",
            entry.path().display()
        );
        let Some(Naming { case, part, doubtful }) =
            naming_of(entry.path()).filter(|_| !entry.file_type().is_dir())
        else {
            continue;
        };
        ensure!(entry.file_type().is_file(), "{} is not a regular file", entry.path().display());
        let pair = pairs.entry(case).or_default();
        let place = if matches!(part, Part::Input | Part::Recipe) {
            &mut pair.input
        } else {
            &mut pair.answer
        };
        let found = Found { path: entry.into_path(), part, doubtful };
        match place.as_ref().map(|other| (other, other.part, part)) {
            None | Some((_, Part::Output, Part::Answer)) => *place = Some(found),
            Some((_, Part::Answer, Part::Output)) => {}
            Some((other, ..)) => {
                let (first, second) = (other.path.display(), found.path.display());
                bail!("{first} and {second} are the same part of one case; remove or rename one")
            }
        }
    }
    Ok(pairs)
}

pub fn recipe(bytes: &[u8], path: &Path) -> Result<Recipe> {
    config::parse_toml(bytes, &path.display().to_string())
}

pub fn sort(cases: &mut [Case]) {
    cases.sort_unstable_by(|a, b| {
        alphanumeric_sort::compare_str(&a.name, &b.name).then_with(|| a.name.cmp(&b.name))
    });
}

pub fn folder_name(folder: &Path) -> String {
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    real.file_name().unwrap_or(real.as_os_str()).to_string_lossy().into_owned()
}
