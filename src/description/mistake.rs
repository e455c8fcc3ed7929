//! What is wrong with a description, and where.

/// A fault at a byte of the description's text.
#[derive(Debug, Clone)]
pub struct Flaw {
    pub at: usize,
    pub cause: String,
}

impl Flaw {
    pub fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into() }
    }
}

/// Why a description was refused. It shows as the cause, and then the line with a caret under it.
#[derive(Debug, Clone, thiserror::Error)]
#[error("line {line}, column {column}: {cause}\n  {excerpt}\n  {:>caret$}", "^")]
pub struct DescriptionError {
    pub line: usize,
    pub column: usize,
    pub cause: String,
    excerpt: String,
    caret: usize,
}

/// The characters shown on each side of the caret.
const CONTEXT: usize = 60;

impl DescriptionError {
    pub(super) fn new(text: &str, flaw: Flaw) -> Self {
        let before = String::from_utf8_lossy(&text.as_bytes()[..flaw.at]);
        let line = before.split('\n').count();
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let skipped = column.saturating_sub(CONTEXT);
        // One printable column a character keeps the caret in its place.
        let plain = |character: char| match character {
            '!'..='~' => character,
            _ if character.is_whitespace() => ' ',
            _ => '?',
        };
        let shown = text.lines().nth(line - 1).unwrap_or_default().chars();
        let excerpt = shown.skip(skipped).take(2 * CONTEXT).map(plain).collect();
        Self { line, column, cause: flaw.cause, excerpt, caret: column - skipped }
    }
}
