//! What a file's name says about its part in a case, in each judge's convention.

use std::path::Path;

use crate::text;

/// The files in the folder of a case in our own naming.
pub const INPUT_FILE: &str = "input.txt";
pub const ANSWER_FILE: &str = "expected.txt";
pub const CASE_FILE: &str = "case.toml";
pub const CASES_FILE: &str = "cases.toml";
pub const GIVEN: &str = "files";
pub const EXPECTED: &str = "expected";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CasePart {
    Input,
    Answer,
    /// An answer only where there is no other: beside `x.ans`, `x.out` is just an example.
    Output,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Naming {
    pub case: String,
    pub part: CasePart,
    /// Whether a file of this name may well be something else, so that alone it is no mistake.
    pub doubtful: bool,
}

const SUFFIXES: [(&str, CasePart); 8] = [
    (".in", CasePart::Input),
    (".inp", CasePart::Input),
    (".in.txt", CasePart::Input),
    (".ans", CasePart::Answer),
    (".expected", CasePart::Answer),
    (".ans.txt", CasePart::Answer),
    (".out", CasePart::Output),
    (".out.txt", CasePart::Output),
];
const PREFIXES: [(&str, CasePart); 5] = [
    ("input", CasePart::Input),
    ("output", CasePart::Output),
    ("expected", CasePart::Answer),
    ("in", CasePart::Input),
    ("out", CasePart::Output),
];
pub const NOT_CASES: [&str; 6] =
    ["a.out", "makefile.in", "manifest.in", "requirements.in", "readme.in", "nohup.out"];

/// The text of `path` from `root` on.
pub fn relative(root: &Path, path: &Path) -> String {
    text::decode(path.strip_prefix(root).unwrap_or(path).as_os_str().as_encoded_bytes(), None)
        .into_owned()
}

pub fn name_of(folder: &Path) -> String {
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    real.file_name().unwrap_or(real.as_os_str()).to_string_lossy().into_owned()
}

/// Reads a file's case and part from its `path`, which is relative, with `/` between its parts.
pub fn read(path: &str) -> Option<Naming> {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let lower = file.to_ascii_lowercase();
    let native =
        |part: CasePart, doubtful: bool| Some(Naming { case: folder.to_owned(), part, doubtful });
    match lower.as_str() {
        INPUT_FILE => return native(CasePart::Input, false),
        ANSWER_FILE => return native(CasePart::Answer, false),
        "output.txt" | "answer.txt" => return native(CasePart::Output, true),
        _ => {}
    }
    // `in/x.in` goes with `out/x.out`.
    let (above, last) = folder.rsplit_once('/').unwrap_or(("", folder));
    let last = last.strip_suffix('s').unwrap_or(last);
    let sorted_as =
        PREFIXES.iter().find(|(name, _)| name.eq_ignore_ascii_case(last)).map(|&(_, part)| part);
    let folder = if sorted_as.is_some() { above } else { folder };
    let paired = |stem: &str, part: CasePart, doubtful: bool| {
        let case = if folder.is_empty() { stem.to_owned() } else { format!("{folder}/{stem}") };
        Some(Naming { case, part, doubtful })
    };
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(&(suffix, part)) = SUFFIXES.iter().find(|(suffix, _)| lower.ends_with(suffix)) {
        return paired(
            &file[..file.len() - suffix.len()],
            part,
            NOT_CASES.contains(&lower.as_str()),
        );
    }
    for (prefix, part) in PREFIXES {
        let rest = lower.strip_prefix(prefix).and_then(|rest| rest.strip_suffix(".txt"));
        if let Some(number) =
            rest.filter(|rest| is_number(rest.trim_start_matches(['_', '-', '.'])))
        {
            return paired(&format!("input{number}"), part, false);
        }
    }
    match (lower.split_once('.'), sorted_as) {
        (Some(("i", number)), _) if is_number(number) => paired(number, CasePart::Input, false),
        (Some(("o", number)), _) if is_number(number) => paired(number, CasePart::Answer, false),
        (Some((number, "a")), _) if is_number(number) => paired(number, CasePart::Answer, false),
        (Some((stem, "txt")), Some(part)) if stem != "readme" => {
            paired(&file[..stem.len()], part, false)
        }
        (None, part) if is_number(file) => {
            paired(file, part.unwrap_or(CasePart::Input), file.len() < 2)
        }
        _ => None,
    }
}

/// Gives a key that is the same for names that differ only in capitals and leading zeros.
pub fn loosely(case: &str) -> String {
    let lower = case.to_lowercase();
    let stem = lower.trim_end_matches(|character: char| character.is_ascii_digit());
    format!("{stem}#{}", lower[stem.len()..].trim_start_matches('0'))
}
