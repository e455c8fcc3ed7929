//! How strongly a file's path says that it is for a problem.

use super::Destination;
use crate::source::SourceFile;
use crate::table::letters;

/// The shortest name that is still recognised inside a longer word, and with a letter wrong.
const SHORTEST_INSIDE: usize = 4;
const SHORTEST_MISSPELT: usize = 5;

/// How a file's or a folder's name resembles a problem's, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    None,
    /// As `stiars`, `stair` and `kimstairs` resemble `stairs`.
    Near,
    /// As `hw1_Stairs (2)` does.
    AmongWords,
    Same,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ground {
    NearName,
    /// The file has the problem's name, but is not one that its `submit` asks for.
    NameAlone,
    Submit,
    Name,
}

/// The greater of two claims on a file wins.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    pub ground: Ground,
    /// The likeness of each name along the path, so that `stats/list.py` is for `stats`.
    along_path: Vec<Likeness>,
    /// Whether one of the file's own folders has the problem's name.
    pub is_by_folder: bool,
    /// Whether the file itself has.
    pub is_by_stem: bool,
}

/// Each problem's claim on `file`. `wrapper` has the folders that held all of the student's files,
/// which say less than the file's own path.
pub fn claims(
    file: &SourceFile,
    wrapper: &str,
    problems: &[Destination<'_>],
) -> Vec<Option<Claim>> {
    let folders = Vec::from_iter(file.folder().split('/').filter(|name| !name.is_empty()));
    let path = folders.iter().copied().chain([file.stem()]).chain(wrapper.rsplit('/'));
    let by_name = Vec::from_iter(path.map(|name| likenesses(name, problems)));
    let claim = |(index, problem): (usize, &Destination<'_>)| {
        let along_path = Vec::from_iter(by_name.iter().map(|likenesses| likenesses[index]));
        let is_named = |names: &[Likeness]| names.iter().any(|it| *it >= Likeness::AmongWords);
        let is_asked = problem.submit.matches(&file.path);
        let ground = match is_named(&along_path) {
            true if is_asked || problem.submit.is_empty() => Ground::Name,
            _ if is_asked && !problem.submit.is_empty() => Ground::Submit,
            true => Ground::NameAlone,
            false => along_path.contains(&Likeness::Near).then_some(Ground::NearName)?,
        };
        let is_by_folder = is_named(&along_path[..folders.len()]);
        let is_by_stem = along_path[folders.len()] >= Likeness::AmongWords;
        Some(Claim { ground, along_path, is_by_folder, is_by_stem })
    };
    problems.iter().enumerate().map(claim).collect()
}

/// The likeness of `name` to each problem's. `my_sum_pairs` is for `sum-pairs`, and not for `sum`.
fn likenesses(name: &str, problems: &[Destination<'_>]) -> Vec<Likeness> {
    let runs = runs_of_words(name);
    let of = |problem: &Destination<'_>| {
        let wanted = letters(problem.name);
        (likeness(&letters(name), &runs, &wanted), wanted)
    };
    let all = Vec::from_iter(problems.iter().map(of));
    let unless_outdone = |(own, wanted): &(Likeness, String)| {
        let outdoes = |(other, longer): &(Likeness, String)| {
            other >= own && longer != wanted && longer.contains(wanted)
        };
        if all.iter().any(outdoes) { Likeness::None } else { *own }
    };
    all.iter().map(unless_outdone).collect()
}

fn likeness(whole: &str, runs: &[String], wanted: &str) -> Likeness {
    let (length, has_digits) = (wanted.chars().count(), wanted.contains(char::is_numeric));
    let digits = |text: &str| String::from_iter(text.matches(char::is_numeric));
    let is_near = |run: &String| {
        // `part1` is no misspelling of `part2`, nor a part of `part12`.
        (length >= SHORTEST_INSIDE && !has_digits && run.contains(wanted))
            || (length >= SHORTEST_MISSPELT
                && run.len().abs_diff(wanted.len()) <= 4
                && digits(run) == digits(wanted)
                && strsim::osa_distance(run, wanted) == 1)
    };
    match () {
        () if wanted.is_empty() => Likeness::None,
        () if runs.iter().any(|run| run == wanted) && whole == wanted => Likeness::Same,
        () if runs.iter().any(|run| run == wanted) => Likeness::AmongWords,
        () if runs.iter().any(is_near) => Likeness::Near,
        () => Likeness::None,
    }
}

/// Every run of neighbouring words, joined: `myList2` has `my`, `mylist`, `list2` and three more.
fn runs_of_words(name: &str) -> Vec<String> {
    const LONGEST_RUN: usize = 12;
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in name.chars() {
        let starts_word = (last.is_lowercase() && letter.is_uppercase())
            || last.is_numeric() != letter.is_numeric()
            || (last.is_ascii() != letter.is_ascii() && !letter.is_lowercase());
        spaced.extend(starts_word.then_some(' '));
        spaced.extend(letter.to_lowercase());
        last = letter;
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words = Vec::from_iter(words);
    let lengths = 1..=words.len().min(LONGEST_RUN);
    lengths.flat_map(|length| words.windows(length).map(<[&str]>::concat)).collect()
}
