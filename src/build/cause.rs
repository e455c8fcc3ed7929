//! The one line that says why a build or a run failed, out of all that it printed.

use crate::sandbox::HeadAndTail;
use crate::text;

const WIDTH: usize = 160;

/// A linker's complaints, which follow the names of temporary files.
#[rustfmt::skip]
const LINKER: [&str; 6] = [
    "multiple definition of", "undefined reference to", "cannot find -l", "undefined symbol:",
    "duplicate symbol:", "unable to find library",
];
/// What the C and C++ libraries and the sanitizers say as they end a program, and Rust's runtime.
#[rustfmt::skip]
const LAST_WORDS: [&str; 12] = [
    "AddressSanitizer: ", "runtime error: ", "Assertion `", "Assertion '", "stack smashing detected",
    "buffer overflow detected", "double free", "free(): ", "malloc(): ", "has overflowed its stack",
    "error while loading shared libraries: ", "symbol lookup error: ",
];

/// The first error that a compiler reports.
pub(super) fn of_build(stderr: &HeadAndTail, stdout: &HeadAndTail) -> Option<String> {
    let said = [whole(stderr), whole(stdout)].join("\n");
    let lines = Vec::from_iter(said.lines());
    // The source that a message quotes is indented.
    let own = || lines.iter().copied().filter(|line| !line.starts_with(char::is_whitespace));
    let is_summary = |line: &str| {
        ["collect2:", "error: linking with"].iter().any(|one| line.starts_with(one))
            || line.contains("linker command failed")
    };
    let is_error = |line: &&str| {
        !is_summary(line)
            && !line.contains("ld: ")
            && !line.contains("lld: ")
            && (line.contains(" error: ")
                || line.starts_with("error:")
                || line.starts_with("error["))
    };
    let from_linker = || {
        let complaint = lines.iter().find_map(|line| from_mark(line, &LINKER))?;
        complaint.split(';').next()
    };
    let cause = own()
        .map(|line| line.trim_start_matches("Sorry: "))
        .rfind(|line| is_exception(line) && line.contains("Error: "))
        .filter(|_| {
            said.contains("File \"") || said.contains("Sorry: ") || said.contains("\n    at ")
        })
        .or_else(|| own().find(is_error))
        .or_else(|| own().find(|line| line.contains(".go:")))
        .or_else(from_linker)
        .or_else(|| own().find(|line| line.to_lowercase().contains("error") && !is_summary(line)))
        .or_else(|| own().find(|line| !line.is_empty()));
    cause.map(one_line)
}

/// The exception, panic or failed check that ended a run.
pub fn of_run(stderr: &HeadAndTail) -> Option<String> {
    let said = whole(stderr);
    let after = |mark: &str| Some(said.rsplit_once(mark)?.1);
    let python = || {
        let mut rest = after("Traceback (most recent call last):")?.lines().skip(1);
        rest.find(|line| !line.starts_with(' '))
    };
    let java = || {
        let thrown = after("Exception in thread \"")?.split_once("\" ")?.1;
        thrown.rsplit("\nCaused by: ").next()?.lines().next()
    };
    let rust = || after(" panicked at ")?.lines().nth(1);
    let go = || {
        let before = said.split_once("\ngoroutine ")?.0;
        before.lines().find(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "))
    };
    let dotnet = || after("Unhandled exception. ")?.lines().next();
    let mono = || after("FATAL UNHANDLED EXCEPTION: ")?.lines().next();
    let cpp = || {
        let (kind, rest) =
            after("terminate called after throwing an instance of '")?.split_once("'\n")?;
        let what = rest.lines().next().and_then(|line| line.trim_start().strip_prefix("what():"));
        Some(what.map_or(kind.to_owned(), |what| format!("{kind}: {}", what.trim())))
    };
    let last_words = || {
        let line = said.lines().find_map(|line| from_mark(line, &LAST_WORDS))?;
        // Addresses differ from run to run.
        line.split(" on address").next()?.split(" on unknown address").next()
    };
    // Node.js quotes the line that threw, marks the place, and then prints what was thrown.
    let node = || {
        let rest = said.rsplit_once("\nNode.js v")?.0.rsplit_once("^\n")?.1;
        rest.lines().find(|line| !line.is_empty())
    };
    let cause = python()
        .or_else(java)
        .or_else(rust)
        .or_else(node)
        .or_else(go)
        .or_else(dotnet)
        .or_else(mono)
        .map(str::to_owned)
        .or_else(cpp);
    let cause = cause
        .as_deref()
        .or_else(last_words)
        .or_else(|| said.lines().rfind(|line| is_exception(line)));
    cause.map(one_line).filter(|line| !line.is_empty())
}

/// What a program said last, which is often why it chose to exit.
pub fn last_line(stderr: &HeadAndTail) -> Option<String> {
    let end = stderr.end().trim_ascii_end();
    let line = end.rsplit(|&byte| byte == b'\n').next().filter(|line| !line.is_empty())?;
    Some(one_line(&String::from_utf8_lossy(line)))
}

fn whole(stream: &HeadAndTail) -> String {
    let (start, end) = (stream.start(), stream.end());
    let parts = if start == end { &[start][..] } else { &[start, end] };
    String::from_utf8_lossy(&parts.join(&b'\n')).into_owned()
}

fn from_mark<'a>(line: &'a str, marks: &[&str]) -> Option<&'a str> {
    marks.iter().filter_map(|mark| line.find(mark)).min().map(|at| &line[at..])
}

/// As in `SyntaxError: …`, `Error [ERR_X]: …` or `java.io.IOException: …`.
fn is_exception(line: &str) -> bool {
    let Some((head, _)) = line.split_once(": ") else { return false };
    let name = head.split(" [").next().unwrap_or(head);
    (name.ends_with("Error") || name.ends_with("Exception"))
        && name.chars().all(|one| one.is_alphanumeric() || "._$".contains(one))
}

fn one_line(line: &str) -> String {
    text::excerpt(line.trim().as_bytes(), 1, WIDTH)
}
