//! Notices cases that are saved in an encoding which nobody stated.

use crate::problem::{Case, Data, Problem};
use crate::text::{Encoding, some_of};

/// How much of each file is looked at.
const START: usize = 1 << 20;

/// Programs read and print UTF-8, so on such a case a right program fails.
pub fn warning(problem: &Problem) -> Option<String> {
    if problem.encoding.is_some() {
        return None;
    }
    let (mut files, mut sample) = (Vec::new(), Vec::new());
    // A shell line's answer may well be binary, and is then compared as such.
    let texts = problem.cases.iter().filter(|case| case.rules.run.line.is_none());
    for text in texts.flat_map(Case::texts) {
        if let Some(path) = text.path()
            && let Some(start) = foreign_start(text)
        {
            files.push(path.display().to_string());
            sample.extend(start.iter().take(START - sample.len()));
        }
    }
    if files.is_empty() {
        return None;
    }
    let files = some_of(&files, 3);
    let likely =
        if sample.contains(&0) { "utf-16le".into() } else { Encoding::guess(&sample).to_string() };
    Some(format!(
        "not UTF-8, which programs read and print, so a right one may fail: {files}. \
         State the encoding, perhaps with --encoding {likely} or encoding = \"{likely}\"; \
         \"utf-8\" leaves binary cases as they are"
    ))
}

/// The file's first bytes, if they are not UTF-8. One that cannot be read is reported when it runs.
fn foreign_start(file: &Data) -> Option<Vec<u8>> {
    let text = file.open().ok()?;
    let start = text.slice(0, START).ok()?;
    let is_invalid =
        str::from_utf8(&start).is_err_and(|at| start.len() < START || at.error_len().is_some());
    let is_marked = encoding_rs::Encoding::for_bom(&start).is_some();
    (!is_marked && (is_invalid || memchr::memchr(0, &start).is_some())).then(|| start.into())
}
