//! What a source's text says, read the same way in every language.

use std::collections::HashSet;

/// The starts of the lines that bring in other code.
const IMPORTS: [&str; 7] = ["include", "import", "require", "from", "mod", "use", "path"];
/// A line with one of these and a file's name puts the file in place of a standard stream.
const REDIRECTS: [&str; 5] = ["freopen", "sys.stdin =", "sys.stdin=", "sys.stdout =", "setIn("];

/// The interpreter and its arguments.
pub fn shebang(bytes: &[u8]) -> Option<Vec<String>> {
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let line = bytes.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
    let words = str::from_utf8(line).ok()?.split_whitespace();
    let words: Vec<String> = words
        .skip_while(|word| word.ends_with("/env") || *word == "-S")
        .map(str::to_owned)
        .collect();
    (!words.is_empty()).then_some(words)
}

/// Whether a `# coding: NAME` line says that the source is not UTF-8. Python and Ruby obey it.
pub fn declares_encoding(bytes: &[u8]) -> bool {
    bytes.split(|&byte| byte == b'\n').take(2).any(|line| {
        let line = String::from_utf8_lossy(line).to_lowercase();
        let declared = line.split_once("coding:").or_else(|| line.split_once("coding="));
        line.trim_start().starts_with('#')
            && declared.is_some_and(|(_, name)| !name.trim_start().starts_with("utf"))
    })
}

/// The source without its comments and its strings of several lines.
pub fn without_comments(source: &str, comment: Option<&str>) -> String {
    let Some(comment) = comment.filter(|mark| !mark.is_empty()) else { return source.to_owned() };
    let mut dropped = vec![(comment, "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''")];
    dropped.extend((comment == "//").then_some(("/*", "*/")));
    let (mut code, mut rest) = (String::with_capacity(source.len()), source);
    while let Some(first) = rest.chars().next() {
        if let Some((start, end)) = dropped.iter().find(|(start, _)| rest.starts_with(start)) {
            rest = rest[start.len()..].split_once(end).map_or("", |(_, after)| after);
            code.push(if *end == "\n" { '\n' } else { ' ' });
        } else {
            let length = if "\"'".contains(first) { quoted_length(rest) } else { first.len_utf8() };
            code.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    code
}

/// The length of the string that `text` starts with. One that is not closed ends with its line.
fn quoted_length(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while at < bytes.len() && bytes[at] != bytes[0] && bytes[at] != b'\n' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

/// The code outside `#if` blocks. A `main` inside one is a self-test that is usually off.
pub fn unconditional(code: &str) -> String {
    let mut depth = 0_usize;
    let is_outside = |line: &&str| {
        let directive = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
        depth += usize::from(directive.starts_with("if"));
        depth = depth.saturating_sub(usize::from(directive.starts_with("endif")));
        depth == 0
    };
    code.split_inclusive('\n').filter(is_outside).collect()
}

pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The names in the statements that bring in other code, with and without their hyphens.
pub fn imported(code: &str) -> HashSet<&str> {
    let imports =
        code.split(['\n', ';']).filter(|line| words(line).any(|word| is_import(word, line)));
    let hyphenated = |c: char| !c.is_alphanumeric() && !"_-".contains(c);
    imports.flat_map(|line| words(line).chain(line.split(hyphenated))).collect()
}

fn is_import(word: &str, line: &str) -> bool {
    // `from`, `use` and `mod` are also plain words, as in a prompt.
    IMPORTS.iter().any(|start| word.starts_with(start))
        && (word.len() > 4 || !line.split(word).next().unwrap_or_default().contains(['"', '\'']))
}

/// The paths after `#include`, each with whether it is in quotes.
pub fn includes(code: &str) -> impl Iterator<Item = (&str, bool)> {
    code.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        Some((rest.split(['"', '<', '>']).nth(1)?, rest.trim_start().starts_with('"')))
    })
}

/// The text between quotes, which may be the names of files.
pub fn strings(code: &str) -> impl Iterator<Item = &str> {
    code.lines().flat_map(|line| line.split(['"', '\'', '`']).skip(1)).filter(|s| !s.is_empty())
}

/// The names of files that would stand in for standard input or output. A program that finds its
/// author's sample input there would never read a case.
pub fn redirected(code: &str) -> HashSet<&str> {
    let lines = code.lines().filter(|line| REDIRECTS.iter().any(|mark| line.contains(mark)));
    lines.flat_map(strings).filter_map(|path| path.rsplit('/').next()).collect()
}
