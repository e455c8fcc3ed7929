//! BAPCtools' `generators/generators.yaml`, read only to notice cases that were never generated.

use serde_json::Value;

use super::data::{CaseOrFolder, DataFolder};
use super::dir::PackageDir;
use super::yaml::{self, Constants, Yaml};
use crate::text::count;

const FILE: &str = "generators/generators.yaml";
/// The keys that give a case its input.
const INPUT_KEYS: [&str; 4] = ["generate", "copy", "in", "input"];

/// A warning, if the file lists cases that `data` lacks, or cannot be read.
pub fn warning(dir: &PackageDir, constants: &Constants, data: &DataFolder) -> Option<String> {
    let yaml = match Yaml::read(dir, FILE, constants) {
        Ok(yaml) => yaml,
        Err(error) => return Some(format!("cannot tell whether cases are missing: {error:#}")),
    };
    let mut judged = entries(yaml.value("data")?);
    judged.retain(|(name, ..)| ["sample", "secret"].contains(name));
    let missing = count_missing(judged, Some(data));
    (missing > 0).then(|| {
        let (file, cases) = (dir.show(FILE), count(missing, "case"));
        format!("{file} lists {cases} that data/ lacks; BAPCtools' `bt generate` makes them")
    })
}

/// Each name under a `data` key, its rule, and whether it gets a number, as those in a list do.
fn entries(data: &Value) -> Vec<(&str, &Value, bool)> {
    let maps = data.as_array().map_or(std::slice::from_ref(data), Vec::as_slice);
    let pairs = maps.iter().filter_map(Value::as_object).flatten();
    pairs.map(|(name, rule)| (name.trim_end_matches(".in"), rule, data.is_array())).collect()
}

fn count_missing(listed: Vec<(&str, &Value, bool)>, folder: Option<&DataFolder>) -> usize {
    let mut unclaimed: Vec<&CaseOrFolder> =
        folder.iter().flat_map(|folder| &folder.items).collect();
    let mut missing = 0usize;
    for (name, rule, is_numbered) in listed {
        let is_repeated = rule.get("count").is_some();
        let mut claim = |is_folder: bool| {
            let place = unclaimed.iter().position(|item| {
                let (path, is_same_kind) = match item {
                    CaseOrFolder::Case(files) => (&files.name, !is_folder),
                    CaseOrFolder::Folder(folder) => (&folder.name, is_folder),
                };
                let found = path.rsplit('/').next().unwrap_or(path);
                is_same_kind && is_named(found, name, is_numbered, is_repeated)
            });
            place.map(|place| unclaimed.remove(place))
        };
        let lacking = if let Some(data) = rule.get("data") {
            match claim(true) {
                Some(CaseOrFolder::Folder(inner)) => count_missing(entries(data), Some(inner)),
                _ => count_missing(entries(data), None),
            }
        } else if !rule.is_object() || INPUT_KEYS.iter().any(|key| rule.get(key).is_some()) {
            let wanted = rule.get("count").and_then(repeats).unwrap_or(1);
            wanted - (0..wanted).map_while(|_| claim(false)).count()
        } else {
            0
        };
        missing = missing.saturating_add(lacking);
    }
    missing
}

/// Whether `found` is `name`, but for the numbers that BAPCtools puts before and after it.
fn is_named(found: &str, name: &str, is_numbered: bool, is_repeated: bool) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let (number, rest) = found.split_once('-').unwrap_or((found, ""));
    let bare = if is_numbered && number.ends_with(is_digit) { rest } else { found };
    let is_count = |end: &str| end.chars().all(|letter| is_digit(letter) || letter == '-');
    bare.strip_prefix(name).is_some_and(|end| end.is_empty() || (is_repeated && is_count(end)))
}

/// How many cases a `count` makes. It is a number, a list, or a range such as `1..=5`.
fn repeats(count: &Value) -> Option<usize> {
    if let Some(list) = count.as_array() {
        return Some(list.len());
    }
    let text = yaml::scalar(count)?;
    let (first, last) = text.split_once("..=").unwrap_or(("1", &text));
    let [first, last] = [first, last].map(|end| end.trim().parse::<i32>().map(i64::from).ok());
    (last? - first? + 1).try_into().ok()
}
