//! Which of the format's languages a program is in.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::metadata::FormatVersion;
use crate::config::language_codes;
use crate::source::SourceFile;

/// The language that most of the files are in. Between equals, the format's earlier one wins.
pub fn language_of(files: &[SourceFile], version: FormatVersion) -> Option<&'static str> {
    let counted = language_codes().rev().map(|(code, extensions)| {
        let is_in = |file: &&SourceFile| {
            let extension = file.path.rsplit_once('.').map(|(_, extension)| extension);
            extensions.split(',').any(|known| Some(known) == extension)
        };
        (code, files.iter().filter(is_in).collect::<Vec<_>>())
    });
    let (code, sources) = counted.max_by_key(|(_, sources)| sources.len())?;
    let texts = || sources.iter().map(|file| String::from_utf8_lossy(&file.bytes));
    let is_run_by = |program| texts().any(|text| shebang(&text).contains(program));
    match code {
        _ if sources.is_empty() => None,
        "prolog" if is_run_by("perl") => Some("perl"),
        "python3" if is_run_by("python2") => Some("python2"),
        "python3" if version != FormatVersion::Legacy || is_run_by("python3") => Some(code),
        "python3" if texts().any(|text| is_python2(&text)) => Some("python2"),
        _ => Some(code),
    }
}

fn shebang(text: &str) -> &str {
    text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or("")
}

/// A bare `.py` meant Python 2 in older legacy packages and means 3 in newer ones, so the code
/// has to tell: by a print statement, or by a function that Python 3 lacks.
fn is_python2(text: &str) -> bool {
    static OLD: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r#"(?m)^([^#"'\n]*[:;])?[ \t]*print([ \t]+[\w\["'>]|["'])"#,
            r"(?m)^[^#\n]*\b(raw_input|xrange)\b",
            r"\b(raw_input|xrange)\s*=|(def|try:\s*\w+\s*=)\s*(raw_input|xrange)\b|sys\.version",
        ]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let [statement, function, portable] = &*OLD;
    // Every other piece lies between triple quotes, and so is prose.
    let pieces = text.split("\"\"\"").step_by(2).flat_map(|piece| piece.split("'''").step_by(2));
    let code: String = pieces.collect::<Vec<_>>().join("''");
    statement.is_match(&code) || (function.is_match(&code) && !portable.is_match(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_python_file_of_a_legacy_package_is_known_by_its_code() {
        for (code, language) in [
            ("print 1 + 2", "python2"),
            ("if x: print \"yes\"", "python2"),
            ("read = raw_input", "python2"),
            ("try: input = raw_input\nexcept NameError: pass", "python3"),
            ("print(int(raw_input()))", "python2"),
            ("#!/usr/bin/env python2\nprint(1)", "python2"),
            ("#!/usr/bin/python3\nprint(xrange(1))", "python3"),
            ("print (1)\n# print x\nprint = 3", "python3"),
            ("\"\"\"\nprint the sum\n\"\"\"\nprint(\"so: print it\")", "python3"),
            ("xrange = range\nprint(xrange(3))", "python3"),
        ] {
            let files = [SourceFile { path: "a.py".to_owned(), bytes: code.into() }];
            assert_eq!(language_of(&files, FormatVersion::Legacy), Some(language), "{code}");
        }
    }
}
