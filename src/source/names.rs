//! What the name of a source suggests. Names count only after what the files hold.

use super::SourceFile;
use crate::table::letters;

pub const MAIN: &[&str] = &["main", "__main__"];
pub const LIKELY: &[&str] =
    &["solution", "sol", "solve", "index", "app", "application", "program", "launcher"];

/// A word of a file's or a folder's name that marks a test, a copy or a helper script.
#[rustfmt::skip]
const ASIDE: &[&str] = &[
    "test", "tests", "testing", "tester", "unittest", "unittests", "conftest", "spec", "bench",
    "benchmark", "benchmarks", "stress", "brute", "check", "checker", "gen", "generator", "plot",
    "setup", "config", "demo", "example", "examples", "doc", "docs", "javadoc", "scripts", "tools",
    "old", "backup", "backups", "bak", "copy", "orig", "draft", "tmp", "temp", "scratch",
    "kopie", "copia", "copie", "복사본", "副本",
];

pub fn is_one_of(file: &SourceFile, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(file.stem()))
}

/// How many parts of a file's path mark it as beside the program, as `old/main (1).c` has two.
pub fn marks_aside(file: &SourceFile) -> usize {
    let is_marked = |name: &&str| {
        let is_numbered_copy = name
            .strip_suffix(')')
            .is_some_and(|rest| rest.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('('));
        is_numbered_copy || words(name).iter().any(|word| ASIDE.contains(&word.as_str()))
    };
    // Build tools put new projects in the packages `org.example` and `com.example.demo`.
    let folders = file.folder().split('/').take_while(|name| !["org", "com"].contains(name));
    folders.chain([file.stem()]).filter(is_marked).count()
}

/// Whether a file or one of its folders is named as the problem is.
pub fn is_named_after(file: &SourceFile, problem: &str) -> bool {
    let (problem, mut names) = (letters(problem), file.folder().split('/').chain([file.stem()]));
    !problem.is_empty() && names.any(|name| letters(name) == problem)
}

/// `AddTest_v2` is `add`, `test` and `v`.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((was_lower && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
        was_lower = letter.is_lowercase();
    }
    spaced.split(|c: char| !c.is_alphabetic()).map(str::to_owned).collect()
}

/// How many folders two files share.
pub fn nearness(a: &SourceFile, b: &SourceFile) -> usize {
    let shared = a.folder().split('/').zip(b.folder().split('/'));
    shared.take_while(|(a, b)| a == b && !a.is_empty()).count()
}
