//! The checks on a text that a run left: its output, its standard error, or a file.

use std::fs::{self, File};
use std::path::Path;

use anyhow::Result;
use regex_lite::RegexBuilder;

use crate::blob::Blob;
use crate::compare::{self, Comparison, Mode, Output};
use crate::model::{CaseResult, Detail, Verdict};
use crate::problem::TextRule;
use crate::sandbox::HeadAndTail;
use crate::source::SourceFile;
use crate::text;

const QUOTE_WIDTH: usize = 100;

/// Fails `result` unless `output` is `answer`. `subject` names a text that is not standard output.
pub fn compare(
    subject: Option<&str>,
    comparison: &Comparison,
    answer: &Blob,
    output: &Output,
    result: &mut CaseResult,
) -> Result<()> {
    let Some(mismatch) = comparison.first_mismatch(answer, output)? else { return Ok(()) };
    let (place, diff) = compare::describe(comparison, answer, &output.blob, mismatch)?;
    let (message, hint) = match subject {
        Some(subject) => (format!("{subject}, {place}"), None),
        None => (place, compare::hint(comparison, answer, output, mismatch)?),
    };
    reject(message, result);
    result.detail = Some(Box::new(Detail { diff, hint, ..Detail::default() }));
    Ok(())
}

pub fn reject(message: String, result: &mut CaseResult) {
    (result.verdict, result.message) = (Verdict::WrongAnswer, Some(message));
    (result.credit, result.points, result.team_message) = (None, None, None);
}

pub fn check_stderr(
    rule: &TextRule,
    comparison: &Comparison,
    stderr: &HeadAndTail,
    result: &mut CaseResult,
) -> Result<()> {
    let Some(whole) = stderr.whole() else {
        reject("over the limit of 96 KiB on standard error, which this case checks".into(), result);
        result.verdict = Verdict::OutputLimit;
        return Ok(());
    };
    check_text("standard error", rule, comparison, &whole.into(), result)
}

pub fn check_text(
    subject: &str,
    rule: &TextRule,
    comparison: &Comparison,
    printed: &Blob,
    result: &mut CaseResult,
) -> Result<()> {
    let output = Output { blob: printed.clone(), common: 0 };
    let quote = |text: &str| format!("\"{}\"", text::shorten(&text::visible(text), QUOTE_WIDTH));
    let lines = || anyhow::Ok(String::from_utf8_lossy(&printed.bytes()?).replace("\r\n", "\n"));
    let fold = |text: &str| if comparison.ignore_case { text.to_lowercase() } else { text.into() };
    let holds = |part: &str| anyhow::Ok(fold(&lines()?).contains(&fold(part)));
    let fault = match rule {
        TextRule::Equals(answer) => {
            return compare(Some(subject), comparison, &answer[..].into(), &output, result);
        }
        TextRule::Contains(part) => {
            let contains = Comparison { mode: Mode::Contains, ..*comparison };
            if contains.first_mismatch(&part[..].into(), &output)?.is_none() {
                return Ok(());
            }
            match holds(part)? {
                true => format!("has {} only as part of something longer", quote(part)),
                false => format!("does not contain {}", quote(part)),
            }
        }
        TextRule::Lacks(part) if holds(part)? => format!("must not contain {}", quote(part)),
        TextRule::Lacks(_) => return Ok(()),
        TextRule::Regex(pattern) => {
            let mut regex = RegexBuilder::new(pattern);
            let regex = regex.multi_line(true).case_insensitive(comparison.ignore_case).build()?;
            if regex.is_match(&lines()?) {
                return Ok(());
            }
            format!("does not match the pattern {}", quote(pattern))
        }
    };
    reject(format!("{subject} {fault}"), result);
    Ok(())
}

/// Fails `result` unless the program left `expected` in `folder`.
pub fn check_file(
    expected: &SourceFile,
    comparison: &Comparison,
    folder: &Path,
    result: &mut CaseResult,
) -> Result<()> {
    let subject = format!("the file {}", text::visible(&expected.path));
    let file = match open_left(folder, &expected.path) {
        Ok(file) => file,
        Err(fault) => {
            reject(format!("{subject} {fault}"), result);
            return Ok(());
        }
    };
    let length = file.metadata()?.len();
    let output = Output { blob: Blob::File(file.into(), length), common: 0 };
    if !compare::is_binary(&expected.bytes) {
        return compare(Some(&subject), comparison, &expected.bytes[..].into(), &output, result);
    }
    let wanted = expected.bytes.len();
    let start = output.blob.slice(0, wanted + 1)?;
    let at = compare::common_prefix(&expected.bytes, &start);
    let fault = match (expected.bytes.get(at), start.get(at)) {
        (None, None) => return Ok(()),
        (Some(right), Some(got)) => format!(", offset {at}: expected {right:#04x}, got {got:#04x}"),
        _ => format!(": expected {}, got {length}", text::count(wanted, "byte")),
    };
    reject(subject + &fault, result);
    Ok(())
}

/// Opens a plain file that a program left, or says what is wrong with it. A link on the way could
/// lead us to any file of the user's.
pub fn open_left(folder: &Path, name: &str) -> Result<File, &'static str> {
    let (mut path, mut is_file) = (folder.to_owned(), false);
    for part in Path::new(name) {
        path.push(part);
        let found = fs::symlink_metadata(&path).or(Err("is missing"))?;
        if found.is_symlink() {
            return Err("is reached by a link, which is not followed");
        }
        is_file = found.is_file();
    }
    if is_file { File::open(path).or(Err("cannot be read")) } else { Err("is not a plain file") }
}
