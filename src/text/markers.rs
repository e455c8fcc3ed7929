//! Text that a CI system would obey if it stood in a job's log.

/// The kind of text that a marker stands in, which decides how the marker is broken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// A backslash goes into the marker, and shows.
    Log,
    /// In XML, HTML and JSON, one character gets another spelling, which a parser reads as the same.
    Xml,
    Html,
    Json,
}

/// Travis CI and GitLab fold a log at these words and a colon.
const FOLDS: [&str; 4] = ["travis_fold", "travis_time", "section_start", "section_end"];
/// Buildkite and LUCI obey these at the very start of a line.
const LINE_STARTS: [&str; 5] = ["--- ", "+++ ", "~~~ ", "^^^ ", "@@@"];

/// Breaks every CI marker in `text`. Applying it twice changes nothing more.
pub fn break_markers(text: &str, medium: Medium) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        // In a page or in JSON, a line starts with our own markup or styles.
        let start = marker_at_start(line).filter(|_| matches!(medium, Medium::Log | Medium::Xml));
        let inside = memchr::memchr2_iter(b'[', b':', line.as_bytes());
        let mut done = 0;
        for at in start.into_iter().chain(inside.filter(|&at| is_in_marker(line, at))) {
            let byte = line.as_bytes()[at];
            safe += &line[done..at];
            safe += &match medium {
                Medium::Log => format!("\\{}", char::from(byte)),
                Medium::Xml | Medium::Html => format!("&#{byte};"),
                Medium::Json => format!("\\u{byte:04x}"),
            };
            done = at + 1;
        }
        safe += &line[done..];
    }
    safe
}

/// Gives the place of the marker's second character. GitHub Actions obeys `::` after an indent too.
fn marker_at_start(line: &str) -> Option<usize> {
    let unindented = line.trim_start();
    if unindented.starts_with("::") {
        return Some(line.len() - unindented.len() + 1);
    }
    LINE_STARTS.iter().any(|start| line.starts_with(start)).then_some(1)
}

/// Whether the bracket or the colon at this place belongs to a marker that works anywhere in a line.
fn is_in_marker(line: &str, at: usize) -> bool {
    let (before, rest) = line.split_at(at);
    if rest.starts_with(':') {
        return FOLDS.iter().any(|word| before.ends_with(word));
    }
    // `##[` is GitHub's; `##vso[`, `##teamcity[` and `##octopus[` follow it. Jenkins and GitLab
    // publish the file that an `[[ATTACHMENT|path]]` names.
    before.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()).ends_with("##")
        || (before.ends_with('[') && rest.starts_with("[ATTACHMENT|"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_broken_and_other_text_is_left() {
        for (raw, logged) in [
            ("a ##[error]b ##vso[x] ###teamCity[y]", r"a ##\[error]b ##vso\[x] ###teamCity\[y]"),
            ("x\n  ::error::x ##[a]", "x\n  :\\:error::x ##\\[a]"),
            ("é travis_fold:start:x", r"é travis_fold\:start:x"),
            ("--- group\n^^^ +++", "-\\-- group\n^\\^^ +++"),
            ("[[ATTACHMENT|a]]", r"[\[ATTACHMENT|a]]"),
            ("std::map a[1] ##.# [[1]] --- x", "std::map a[1] ##.# [[1]] --- x"),
        ] {
            assert_eq!(break_markers(raw, Medium::Log), logged);
            assert_eq!(break_markers(logged, Medium::Log), logged);
            let json = break_markers(&serde_json::to_string(raw).unwrap(), Medium::Json);
            assert_eq!(serde_json::from_str::<String>(&json).unwrap(), raw);
        }
    }
}
