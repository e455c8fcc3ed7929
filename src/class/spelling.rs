//! One name as a roster, a platform's download and a student each spell it.

use std::cmp::Reverse;

use unicode_normalization::UnicodeNormalization;

pub fn words(name: &str) -> impl Iterator<Item = String> {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase)
}

/// Whether a word is long enough to be a student number, and not the `1` of `hw_1`.
pub fn is_number(word: &str) -> bool {
    word.bytes().filter(u8::is_ascii_digit).count() >= 4
}

pub fn before_at(login: &str) -> &str {
    login.split('@').next().unwrap_or(login)
}

/// A name without its case, spaces and punctuation, as Canvas writes it.
pub fn key(name: &str) -> String {
    words(&name.nfc().collect::<String>()).collect()
}

/// The keys of a name whose family name may come first or last.
pub fn name_keys(name: &str) -> Vec<String> {
    let words: Vec<String> = words(&name.nfc().collect::<String>()).take(8).collect();
    (0..words.len()).map(|first| words[first..].concat() + &words[..first].concat()).collect()
}

/// Whether a download's `label` is made of nothing but words of a person's `name`, whose accented
/// letters may have lost their accents or been dropped.
pub fn could_be_of(label: &str, name: &str) -> bool {
    let plain = |word: &str| String::from_iter(word.nfd().filter(|c| c.is_alphanumeric()));
    let spellings = |word: String| [plain(&word), word.replace(|c: char| !c.is_ascii(), "")];
    let mut parts: Vec<String> = words(name).flat_map(spellings).collect();
    parts.sort_by_key(|part| Reverse(part.len()));
    name_keys(name).contains(&key(label))
        || parts.iter().fold(plain(&key(label)), |left, part| left.replace(part, "")).is_empty()
}

/// A team's name without what Moodle changes in it for a download: it escapes the name for HTML,
/// and then drops some characters, so `Q&A` becomes `Qamp;A`. Other signs tell `C++` from `C#`.
pub fn team_key(name: &str) -> String {
    let name = name.nfc().collect::<String>().replace(|c| "&<>\"`|':\\/".contains(c), "");
    let name =
        ["amp;", "lt;", "gt;", "quot;"].iter().fold(name, |name, rest| name.replace(rest, ""));
    Vec::from_iter(name.replace('_', " ").split_whitespace()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_persons_label_is_told_from_a_groups() {
        for label in ["ruizángel", "ruizangel", "ruizngel", "Ángel Ruiz", "ruiz"] {
            assert!(could_be_of(label, "Ruiz, Ángel"), "{label}");
        }
        for label in ["teamruiz", "group1", "1조"] {
            assert!(!could_be_of(label, "Ruiz, Ángel"), "{label}");
        }
    }

    #[test]
    fn a_teams_name_survives_the_download() {
        for (name, label) in [("Q&A", "Qamp;A"), ("a_b: <3", "a b lt;3"), ("Kim's", "Kims")] {
            assert_eq!(team_key(name), team_key(label));
        }
        assert_ne!(team_key("Team 1.1"), team_key("Team 11"));
    }
}
