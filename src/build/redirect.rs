//! Spotting a leftover `freopen("input.txt", ...)` and its kin in other languages.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::files;
use crate::model::Bytes;
use crate::text::holds;

static OPENS_FILE: LazyLock<Regex> = LazyLock::new(|| {
    let opener = r"open|fstream|File|FileReader|FileInputStream|readFileSync|read_to_string";
    let pattern =
        format!(r#"(?:{opener})\b[\w ]*\(\s*["']([^"'\n]{{1,80}}\.(?:txt|in|inp|out))["']"#);
    Regex::new(&pattern).expect("the pattern is fixed")
});

/// The names of the files that the source or the executable at `path` opens.
pub fn find(path: &Path) -> Vec<String> {
    let bytes = files::read_at_most(path, Bytes::mib(16)).unwrap_or_default();
    if bytes.contains(&0) {
        let held = ["input.txt", "output.txt"].into_iter().filter(|name| holds(&bytes, name));
        return held.map(str::to_owned).collect();
    }
    let source = String::from_utf8_lossy(&bytes);
    let mut conditions: usize = 0;
    let code = source.lines().map(str::trim).filter_map(|line| {
        // Under `#ifndef ONLINE_JUDGE` or the like, it is most likely switched off.
        conditions += usize::from(line.starts_with("#if"));
        conditions = conditions.saturating_sub(usize::from(line.starts_with("#endif")));
        line.split("//").next().filter(|code| conditions == 0 && !code.starts_with('#'))
    });
    code.flat_map(|code| OPENS_FILE.captures_iter(code)).map(|found| found[1].to_owned()).collect()
}
