//! What each source holds, by the patterns in its language's table, and which sources it uses.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use regex_lite::{Captures, Regex};

use super::java::Outline;
use super::{SourceFile, code, names};
use crate::config::Language;

pub struct Evidence<'a> {
    /// The source's place among the program's files.
    pub place: usize,
    pub file: &'a SourceFile,
    pub key: &'a str,
    pub language: &'a Language,
    pub has_entry: bool,
    /// Whether the source has what only some versions of its language take for an entry point.
    pub has_weak_entry: bool,
    pub reads_input: bool,
    /// Whether the source is written for a test framework.
    pub is_test: bool,
    /// How much marks the source as a test, a copy or a helper script.
    pub aside: usize,
    pub defines: BTreeSet<String>,
    code: String,
}

/// The sources of one submission.
pub struct Survey<'a> {
    pub sources: Vec<Evidence<'a>>,
    /// For each source, the names that it takes from others, each with the sources that offer it.
    needs: Vec<Vec<Vec<usize>>>,
}

/// Compiles each pattern once. `Config::load` has checked them.
#[derive(Default)]
pub struct PatternCache<'a>(HashMap<&'a str, Option<Regex>>);

impl<'a> PatternCache<'a> {
    fn get(&mut self, pattern: &'a Option<String>) -> Option<&Regex> {
        let pattern = pattern.as_deref()?;
        self.0.entry(pattern).or_insert_with(|| Regex::new(&format!("(?m){pattern}")).ok()).as_ref()
    }

    /// Whether `code` matches `pattern`, or `None` where the language has no such pattern.
    pub fn finds(&mut self, pattern: &'a Option<String>, code: &str) -> Option<bool> {
        Some(self.get(pattern)?.is_match(code))
    }
}

impl<'a> Evidence<'a> {
    pub fn of(
        (place, file): (usize, &'a SourceFile),
        (key, language): (&'a str, &'a Language),
        patterns: &mut PatternCache<'a>,
    ) -> Self {
        let code = code::without_comments(&file.text(), language.comment.as_deref());
        let reads_input = patterns.finds(&language.reads_input, &code).unwrap_or_default();
        let is_test = !reads_input && patterns.finds(&language.test, &code).unwrap_or_default();
        let outline = (language.starts_by_class() && language.entry.is_none())
            .then(|| Outline::of(code.as_bytes()));
        let has_weak_entry = outline.as_ref().is_some_and(|it| !it.bare_mains.is_empty());
        let has_entry = match outline {
            Some(outline) => !outline.mains.is_empty(),
            None => (patterns.finds(&language.entry, &code::unconditional(&code)))
                .unwrap_or(!code.trim().is_empty()),
        };
        let defined = patterns.get(&language.defines).into_iter().flat_map(|regex| {
            let name =
                |found: Captures<'_>| Some(found.iter().flatten().nth(1)?.as_str().to_owned());
            regex.captures_iter(&code).filter_map(name)
        });
        Self {
            place,
            file,
            key,
            language,
            has_entry,
            has_weak_entry,
            reads_input,
            is_test,
            aside: names::marks_aside(file),
            defines: defined.collect(),
            code,
        }
    }

    /// Whether one build can take both sources.
    pub fn goes_with(&self, other: &Self) -> bool {
        let links = |a: &Self, b: &Self| a.language.links.iter().any(|key| key == b.key);
        self.key == other.key || links(self, other) || links(other, self)
    }

    /// Whether the source finds classes by reflection, so that its words do not tell what it needs.
    pub fn loads_by_name(&self) -> bool {
        self.code.contains(".forName(")
    }

    fn includes(&self, other: &Self) -> bool {
        code::includes(&self.code)
            .any(|(path, _)| path.rsplit('/').next() == Some(other.file.name()))
    }

    /// The names by which other sources can reach this one.
    fn offers(&self) -> Vec<&str> {
        let is_package = ["__init__", "mod", "index"].contains(&self.file.stem());
        let folder = self.file.folder().rsplit('/').next().filter(|_| is_package);
        self.defines.iter().map(String::as_str).chain([self.file.stem()]).chain(folder).collect()
    }
}

impl<'a> Survey<'a> {
    pub fn new(sources: Vec<Evidence<'a>>) -> Self {
        let mut offered = BTreeMap::<&str, BTreeSet<usize>>::new();
        for (at, source) in sources.iter().enumerate() {
            for name in source.offers() {
                offered.entry(name).or_default().insert(at);
            }
        }
        let needs_of = |(at, user): (usize, &Evidence<'_>)| {
            let imported = code::imported(&user.code);
            let words: HashSet<&str> = code::words(&user.code).collect();
            let reaches = |name: &str, other: &Evidence<'_>| match other.defines.contains(name) {
                _ if !user.goes_with(other) => false,
                // A linker takes one entry point, so another is used only as text.
                _ if other.has_entry && other.language.links_all() => user.includes(other),
                true => !user.defines.contains(name),
                false => imported.contains(name),
            };
            let names: BTreeSet<&str> = words.union(&imported).copied().collect();
            let offering = names.into_iter().filter_map(|name| {
                let others = offered.get(name)?.iter().copied();
                Some(Vec::from_iter(others.filter(|&it| it != at && reaches(name, &sources[it]))))
            });
            offering.filter(|others| !others.is_empty()).collect()
        };
        let needs = sources.iter().enumerate().map(needs_of).collect();
        Self { sources, needs }
    }

    /// `start`, and the sources that it needs. Of several that offer a name, the likeliest is taken.
    pub fn with_needs(&self, start: &[usize]) -> BTreeSet<usize> {
        let mut taken = BTreeSet::from_iter(start.iter().copied());
        let mut waiting = start.to_vec();
        while let Some(user) = waiting.pop() {
            let unlikeliness = |&at: &usize| {
                let Evidence { is_test, aside, file, has_entry, .. } = self.sources[at];
                let distance = usize::MAX - names::nearness(self.sources[user].file, file);
                (is_test, aside, distance, has_entry)
            };
            for offering in &self.needs[user] {
                if !offering.iter().any(|at| taken.contains(at)) {
                    let best = offering.iter().copied().min_by_key(unlikeliness);
                    taken.extend(best);
                    waiting.extend(best);
                }
            }
        }
        taken
    }
}
