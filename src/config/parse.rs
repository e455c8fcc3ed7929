//! Reading TOML, with errors that name the line.

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;

use crate::text;

/// Reads TOML however it was saved. An error names `place`, the line and the nearest right key.
pub fn parse_toml<T: DeserializeOwned>(bytes: &[u8], place: &str) -> Result<T> {
    let source = text::decode_file(bytes, None);
    toml::from_str(&source).map_err(|error| {
        let message = explain(error.message());
        let Some(before) = error.span().and_then(|span| source.get(..span.start)) else {
            return anyhow!("{place}: {message}");
        };
        let number = before.matches('\n').count();
        let line = text::shorten(source.lines().nth(number).unwrap_or_default().trim(), 100);
        anyhow!("{place}, line {}: {message}\n  | {}", number + 1, text::visible(line))
    })
}

/// serde words these as "unknown field `a`, expected one of `b`, `c`".
fn explain(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let kind = match message.split(' ').take(2).collect::<Vec<&str>>()[..] {
        ["unknown", "field"] => "key",
        ["unknown", "variant"] => "value",
        _ => return message.replace("expected f64", "expected a number, without quotes"),
    };
    let unknown = quoted.next().unwrap_or_default();
    let known: Vec<&str> = quoted.collect();
    match text::nearest(unknown, known.iter().copied()) {
        Some(meant) => format!("unknown {kind} `{unknown}`; did you mean `{meant}`?"),
        None => format!("unknown {kind} `{unknown}`; use one of: {}", known.join(", ")),
    }
}
