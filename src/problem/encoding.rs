//! Notices cases that are saved in an encoding which nobody stated.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{Input, Problem, Text};
use crate::text::{Encoding, some_of};

/// How much of each file is looked at.
const START: u64 = 1 << 20;

/// Programs read and print UTF-8, so on such a case a right program fails.
pub fn warning(problem: &Problem) -> Option<String> {
    if problem.encoding.is_some() {
        return None;
    }
    let (mut files, mut sample, mut start) = (Vec::new(), Vec::new(), Vec::new());
    for case in &problem.cases {
        let input = if let Input::Text(text) = &case.input { Some(text) } else { None };
        for text in case.answer.iter().chain(input) {
            if let Text::File(path) = text
                && is_foreign(path, &mut start)
            {
                files.push(path.display().to_string());
                sample.extend(start.iter().take(START as usize - sample.len()));
            }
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

/// Leaves the file's first bytes in `start`. One that cannot be read is reported when it runs.
fn is_foreign(path: &Path, start: &mut Vec<u8>) -> bool {
    start.clear();
    let read = |file: File| file.take(START).read_to_end(start);
    if !path.is_file() || File::open(path).and_then(read).is_err() {
        return false;
    }
    let is_cut = start.len() as u64 == START;
    let is_invalid = str::from_utf8(start).is_err_and(|at| !is_cut || at.error_len().is_some());
    encoding_rs::Encoding::for_bom(start).is_none() && (is_invalid || start.contains(&0))
}
