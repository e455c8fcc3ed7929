//! Pairing the files that follow no judge's convention, by the words in their names:
//! `test5_input.txt` goes with `test5_output.txt`, and `8.input` with `8.output`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::naming::{CasePart, NOT_CASES, Naming};

const INPUT_WORDS: &str = "in inp input inputs stdin";
const ANSWER_WORDS: &str = "ans answer answers expect expected";
const OUTPUT_WORDS: &str = "out output outputs stdout";
/// These words often mean something else, so they count only in a path that has a number.
const WEAK_ANSWER_WORDS: &str = "sol solution solutions exp correct ok gold golden ref cmp";
const WEAK_OUTPUT_WORDS: &str = "res result results";
const DATA_EXTENSIONS: &str = "txt text dat data csv tsv json bin test";
/// Programs, documents, settings and backups are no part of a case, whatever their names.
const OTHER_EXTENSIONS: &str = "c h cc cpp cxx hpp py pyc java class jar js mjs ts rs go kt cs rb \
    hs pas sh bat o d so exe md rst tex pdf html css png jpg jpeg gif svg desc hint yaml yml toml \
    xml log bak orig old tmp swp";

/// A file under the folder of cases that is in no pair yet.
pub struct LooseFile {
    pub path: PathBuf,
    /// The path from the folder of cases.
    pub relative: String,
    /// What a judge's convention makes of the name, if one fits.
    pub naming: Option<Naming>,
}

/// What the words in a file's path say about the file.
struct NameReading {
    part: Option<CasePart>,
    /// The path without the word that gave the part, and without an extension such as `.txt`.
    case: String,
    /// Whether the extension is one that a case's file may have.
    is_data: bool,
}

/// Takes the pairs out of `files`, each as its case's name, its input and its answer.
pub fn take_pairs(files: &mut Vec<LooseFile>) -> Vec<(String, LooseFile, LooseFile)> {
    let mut pairs = Vec::new();
    // The exact round keeps `zoom_in.input` apart from `zoom_out.input`.
    for is_exact in [true, false] {
        let mut groups: BTreeMap<String, Vec<(NameReading, LooseFile)>> = BTreeMap::new();
        for file in std::mem::take(files) {
            match read(&file).filter(|reading| reading.is_data) {
                Some(one) => groups.entry(key(&one.case, is_exact)).or_default().push((one, file)),
                None => files.push(file),
            }
        }
        for mut group in groups.into_values() {
            let answer = only_one(&group, [Some(CasePart::Answer), Some(CasePart::Output)]);
            // A file that does not say what it is, as `1.txt` beside `1.ans`, is the last resort.
            let may_be_unmarked = !is_exact && answer.is_some_and(|at| !group[at].1.is_doubtful());
            let fallback = if may_be_unmarked { None } else { Some(CasePart::Input) };
            let input = only_one(&group, [Some(CasePart::Input), fallback]);
            // In `1.in`, `1.output` and `1.expected_output`, only the second round sees the answer.
            let waits =
                is_exact && answer.is_some_and(|at| group[at].0.part == Some(CasePart::Output));
            if let Some((input, answer)) = input.zip(answer).filter(|_| !waits || is_shared(&group))
            {
                let (reading, input_file) = group.remove(input);
                let (_, answer_file) = group.remove(answer - usize::from(answer > input));
                let name = input_file.naming.as_ref().map_or(reading.case, |one| one.case.clone());
                pairs.push((name, input_file, answer_file));
            }
            files.extend(group.into_iter().map(|(_, file)| file));
        }
    }
    pairs
}

/// Whether the group's name holds a word such as `in`, so that the second round could mix it up.
fn is_shared(group: &[(NameReading, LooseFile)]) -> bool {
    key(&group[0].0.case, true) != key(&group[0].0.case, false)
}

/// The place of the file that has the first of `parts` that any has, unless several have it.
fn only_one(group: &[(NameReading, LooseFile)], parts: [Option<CasePart>; 2]) -> Option<usize> {
    let having = |part| Vec::from_iter((0..group.len()).filter(|&at| group[at].0.part == part));
    let found = parts.into_iter().map(having).find(|found| !found.is_empty())?;
    (found.len() == 1).then(|| found[0])
}

impl LooseFile {
    fn is_doubtful(&self) -> bool {
        self.naming.as_ref().is_some_and(|naming| naming.doubtful)
    }

    pub fn is_named_as_answer(&self) -> bool {
        let mut parts = pieces(&self.relative).into_iter().filter_map(|word| part_of(word, false));
        parts.any(|part| part != CasePart::Input) && read(self).is_some()
    }

    /// Whether the name says input or answer, or is numbered as cases are.
    pub fn looks_like_half_a_case(&self) -> bool {
        let name = self.relative.rsplit('/').next().unwrap_or_default().to_lowercase();
        let is_numbered = |reading: &NameReading| match reading.is_data {
            true => has_number(&self.relative),
            false => has_number(name.split('.').next().unwrap_or_default()),
        };
        !NOT_CASES.contains(&name.as_str())
            && read(self).is_some_and(|reading| reading.part.is_some() || is_numbered(&reading))
    }
}

/// Gives nothing for a file that is plainly no part of a case.
fn read(file: &LooseFile) -> Option<NameReading> {
    let is_numbered = has_number(&file.relative);
    let mut levels: Vec<Vec<&str>> = file.relative.split('/').map(pieces).collect();
    let name = levels.last_mut()?;
    let extension = file.relative.rsplit('/').next()?.rsplit_once('.').map_or("", |(_, end)| end);
    if is_among(extension, OTHER_EXTENSIONS) || is_among(name.first()?, "readme makefile license") {
        return None;
    }
    let by_extension = part_of(extension, is_numbered)
        .or((extension == "a" && is_numbered).then_some(CasePart::Answer));
    let is_dropped = by_extension.is_some() || is_among(extension, DATA_EXTENSIONS);
    let is_data = is_dropped
        || extension.is_empty()
        || has_number(extension)
        || pieces(extension).iter().any(|word| part_of(word, false).is_some());
    let says_answer = name.iter().any(|word| part_of(word, false) == Some(CasePart::Answer));
    if is_dropped {
        name.truncate(name.iter().rposition(|&piece| piece == ".")?);
    }
    let part = match by_extension
        .or_else(|| levels.iter_mut().rev().find_map(|level| remove_part_word(level, is_numbered)))
    {
        Some(CasePart::Output) if says_answer => Some(CasePart::Answer),
        part => part,
    };
    let levels = levels.iter().map(|level| level.concat()).filter(|level| !level.is_empty());
    Some(NameReading { part, case: Vec::from_iter(levels).join("/"), is_data })
}

/// Takes the word that tells the part out of a name, with a separator beside it. A long word
/// counts before a short one, as in `input_zoom_out`, and then a later before an earlier.
fn remove_part_word(name: &mut Vec<&str>, is_numbered: bool) -> Option<CasePart> {
    let words = (0..name.len()).filter_map(|at| Some((at, part_of(name[at], is_numbered)?)));
    let (at, part) =
        words.max_by_key(|&(at, _)| (part_of(name[at], false).is_some(), name[at].len() > 3))?;
    name.remove(at);
    let beside = at.saturating_sub(1);
    if name.get(beside).is_some_and(|piece| is_separator(piece)) {
        name.remove(beside);
    }
    Some(part)
}

fn part_of(word: &str, is_numbered: bool) -> Option<CasePart> {
    let is = |sure, weak| is_among(word, sure) || (is_numbered && is_among(word, weak));
    let parts = [
        (is(INPUT_WORDS, ""), CasePart::Input),
        (is(ANSWER_WORDS, WEAK_ANSWER_WORDS), CasePart::Answer),
        (is(OUTPUT_WORDS, WEAK_OUTPUT_WORDS), CasePart::Output),
    ];
    parts.into_iter().find_map(|(fits, part)| fits.then_some(part))
}

/// The key is the same for names that differ only in capitals, separators and leading zeros, and,
/// unless `is_exact`, in words such as `input` and `txt`.
pub fn key(case: &str, is_exact: bool) -> String {
    let is_filler = |word: &str| part_of(word, true).is_some() || is_among(word, "txt");
    let words = case.split('/').flat_map(pieces).filter(|piece| !is_separator(piece));
    let words = words.filter(|word| is_exact || !is_filler(word));
    words.map(|word| word.trim_start_matches('0').to_lowercase() + "/").collect()
}

/// Cuts a name into its words, numbers and separators: `myInput_07` is `my`, `Input`, `_`, `07`.
fn pieces(name: &str) -> Vec<&str> {
    static PIECE: LazyLock<Regex> = LazyLock::new(|| {
        let glued = "(?i:test|sample|case|expected)";
        Regex::new(&format!("{glued}|[A-Z]?[a-z]+|[A-Z]+|[0-9]+|[-_. ]|[^-_. A-Za-z0-9]+"))
            .expect("the pattern is fixed")
    });
    PIECE.find_iter(name).map(|piece| piece.as_str()).collect()
}

fn is_separator(piece: &str) -> bool {
    matches!(piece, "-" | "_" | "." | " ")
}

fn has_number(text: &str) -> bool {
    text.contains(|character: char| character.is_ascii_digit())
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known.eq_ignore_ascii_case(word))
}
