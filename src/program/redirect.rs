//! Spotting a leftover `freopen("input.txt", ...)` and its kin in other languages.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::files;
use crate::model::Bytes;

static OPENS_FILE: LazyLock<Regex> = LazyLock::new(|| {
    let opener = r"open|fstream|File|FileReader|FileInputStream|readFileSync|read_to_string";
    let pattern =
        format!(r#"(?:{opener})\b[\w ]*\(\s*["']([^"'\n]{{1,80}}\.(?:txt|in|inp|out))["']"#);
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// The name of the file that the program opens.
pub fn find(path: &Path) -> Option<String> {
    let bytes = files::read_at_most(path, Bytes::mib(16)).ok()?;
    if bytes.contains(&0) {
        let holds = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
        return ["input.txt", "output.txt"].into_iter().find(|name| holds(name)).map(str::to_owned);
    }
    let source = String::from_utf8_lossy(&bytes);
    let mut conditions: usize = 0;
    source.lines().map(str::trim).find_map(|line| {
        // Under `#ifndef ONLINE_JUDGE` or the like, it is most likely switched off.
        conditions += usize::from(line.starts_with("#if"));
        conditions = conditions.saturating_sub(usize::from(line.starts_with("#endif")));
        let code =
            line.split("//").next().filter(|code| conditions == 0 && !code.starts_with('#'))?;
        Some(OPENS_FILE.captures(code)?[1].to_owned())
    })
}
