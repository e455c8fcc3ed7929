//! Making text safe and short enough to show.

use std::borrow::Borrow;
use std::fmt::Write;

/// Makes one line with no control character and no invalid UTF-8. Applying it twice changes
/// nothing more.
pub fn visible(raw: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in raw.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\t' => shown.push_str("\\t"),
                '\n' => shown.push_str("\\n"),
                '\r' => shown.push_str("\\r"),
                _ if character.is_ascii_control() => {
                    let _ = write!(shown, "\\x{:02x}", character as u32);
                }
                _ if is_unseen(character) => shown.extend(character.escape_unicode()),
                _ => shown.push(character),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// Characters that hide, reorder the line around them, or spoil XML.
fn is_unseen(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// [`visible`] for prose such as a compiler's message, which keeps its lines and its indents.
pub fn visible_lines(raw: impl AsRef<[u8]>) -> String {
    let lines = raw.as_ref().split(|&byte| byte == b'\n').map(|line| {
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let columns: Vec<String> = line.split(|&byte| byte == b'\t').map(visible).collect();
        columns.join("    ")
    });
    lines.collect::<Vec<String>>().join("\n")
}

/// Cuts `text` to `most` characters, with an ellipsis where some were cut.
pub fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// The first lines of a long text, made visible.
pub fn excerpt(raw: &[u8], most_lines: usize, most_width: usize) -> String {
    let mut lines = raw.trim_ascii_end().split(|&byte| byte == b'\n');
    let shorten_line = |line: &[u8]| {
        let start = &line[..line.len().min(most_width * 4 + 4)];
        shorten(&visible_lines(start), most_width)
    };
    let mut kept: Vec<String> = lines.by_ref().take(most_lines).map(shorten_line).collect();
    if lines.next().is_some() {
        kept.push("…".to_owned());
    }
    kept.join("\n")
}

/// A message's first line, and the others if it has more.
pub fn first_line_and_rest(message: &str) -> (String, Option<String>) {
    let (first, rest) = message.split_once('\n').map_or((message, None), |(a, b)| (a, Some(b)));
    (first.to_owned(), rest.map(str::to_owned))
}

/// A number with its noun, as in "1 case" or "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `most` names, as in "a, b, c and 4 more".
pub fn some_of(names: &[impl Borrow<str>], most: usize) -> String {
    let (named, rest) = names.split_at(names.len().min(most));
    match rest.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

/// The known word that a misspelt one most likely meant.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|one| (strsim::jaro_winkler(word, one), one));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 > 0.6).then_some(best.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_text_stays_text() {
        for (raw, shown) in [
            (&b"\x1b[2J\0\xff"[..], "\\x1b[2J\\x00\\xff"),
            (b"##[error] std::map", "##[error] std::map"),
            ("김 [1] \u{202e}".as_bytes(), "김 [1] \\u{202e}"),
        ] {
            assert_eq!(visible(raw), shown);
            assert_eq!(visible(shown), shown);
        }
    }
}
