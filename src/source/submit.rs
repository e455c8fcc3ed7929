//! A problem's `submit`: which files of a submission count, and where each of them goes.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};
use serde::{Serialize, Serializer};

use super::{SourceFile, left_out, names};
use crate::files::stays_inside;
use crate::text;

/// With no pattern, every file counts.
#[derive(Clone, Debug, Default)]
pub struct Submit(Vec<SubmitPattern>);

#[derive(Clone, Debug)]
struct SubmitPattern {
    text: String,
    /// These ignore letter case, as the file systems of most students do.
    whole: GlobMatcher,
    name: GlobMatcher,
}

impl Serialize for Submit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(self.patterns()).serialize(serializer)
    }
}

impl Submit {
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        patterns.iter().map(|text| SubmitPattern::new(text)).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|pattern| pattern.text.as_str())
    }

    /// Whether a pattern names the file at `path` in a submission.
    pub fn matches(&self, path: &str) -> bool {
        self.0.iter().any(|pattern| {
            pattern.by_path(path).is_some()
                || (!pattern.text.ends_with("**") && pattern.by_name(path).is_some())
        })
    }

    /// The files that count, each at the path that its pattern gives it. The error says which is
    /// missing, or is there twice.
    pub fn pick(
        &self,
        files: Vec<SourceFile>,
        sent_again: &[String],
        notes: &mut Vec<String>,
    ) -> Result<Vec<SourceFile>, String> {
        if self.is_empty() {
            return Ok(files);
        }
        let (mut rivals, mut missing) = (BTreeMap::<String, Vec<&SourceFile>>::new(), Vec::new());
        for pattern in &self.0 {
            let placed = |place: fn(&SubmitPattern, &str) -> Option<String>| {
                Vec::from_iter(files.iter().filter_map(|it| Some((place(pattern, &it.path)?, it))))
            };
            let mut found = placed(SubmitPattern::by_path);
            if found.is_empty() {
                found = placed(SubmitPattern::by_name);
            }
            missing.extend(found.is_empty().then_some(pattern.text.as_str()));
            found.into_iter().for_each(|(path, file)| rivals.entry(path).or_default().push(file));
        }
        if !missing.is_empty() {
            let found = text::some_of(&Vec::from_iter(files.iter().map(|it| &*it.path)), 8);
            let verb = if missing.len() == 1 { "is" } else { "are" };
            let found = text::shorten(&found, 300);
            return Err(format!("{} {verb} missing; found {found}", missing.join(", ")));
        }
        let (mut picked, mut used) = (Vec::new(), Vec::new());
        for (path, rivals) in rivals {
            let distance = |file: &&SourceFile| {
                let aside = names::marks_aside(file) + usize::from(sent_again.contains(&file.path));
                (aside, !file.path.ends_with(&path), file.path.matches('/').count())
            };
            let Some(best) = rivals.iter().copied().min_by_key(distance) else { continue };
            let is_as_good = |it: &&&SourceFile| distance(it) == distance(&best);
            if let Some(other) = rivals.iter().filter(is_as_good).find(|it| it.bytes != best.bytes)
            {
                let (one, other) = (&best.path, &other.path);
                return Err(format!("both {one} and {other} could be {path}; hand in only one"));
            }
            notes.extend((best.path != path).then(|| format!("{} was taken as {path}", best.path)));
            used.push(&best.path);
            picked.push(SourceFile { path, bytes: best.bytes.clone() });
        }
        let unused = files.iter().map(|file| &file.path).filter(|path| !used.contains(path));
        notes.extend(left_out(&Vec::from_iter(unused.cloned()), "as it was not asked for"));
        Ok(picked)
    }
}

impl SubmitPattern {
    fn new(stated: &str) -> Result<Self, String> {
        let mut text = stated.trim_start_matches("./").to_owned();
        if text.ends_with('/') {
            text += "**";
        }
        if text.is_empty() || !stays_inside(&text) {
            return Err(format!("\"{stated}\" is no path inside a submission"));
        }
        let compile = |text: &str| {
            let glob =
                GlobBuilder::new(text).literal_separator(true).case_insensitive(true).build();
            glob.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
        };
        let name = compile(SourceFile::named(&text).name()).or_else(|_| compile(&text))?;
        Ok(Self { whole: compile(&text)?, name, text })
    }

    /// Where a file goes if the end of its path fits the whole pattern.
    fn by_path(&self, path: &str) -> Option<String> {
        let starts = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
        let end = starts.map(|start| &path[start..]).find(|end| self.whole.is_match(end))?;
        Some(if is_literal(&self.text) { self.text.clone() } else { end.to_owned() })
    }

    /// Where a file goes if only its name fits, as when a platform has dropped its folders.
    fn by_name(&self, path: &str) -> Option<String> {
        let name = path.rsplit('/').next().filter(|name| self.name.is_match(name))?;
        if is_literal(&self.text) {
            return Some(self.text.clone());
        }
        let folders = self.text.split('/').take_while(|part| is_literal(part));
        let rest = if self.text.contains("**") { path } else { name };
        Some(Vec::from_iter(folders.chain([rest])).join("/"))
    }
}

fn is_literal(pattern: &str) -> bool {
    !pattern.contains(['*', '?', '[', '{'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick(patterns: &str, paths: &str) -> Result<String, String> {
        let submit = Submit::new(&Vec::from_iter(patterns.split(' ').map(str::to_owned)))?;
        let file = |path: &str| SourceFile { path: path.into(), bytes: path.into() };
        let picked = submit.pick(paths.split(' ').map(file).collect(), &[], &mut Vec::new())?;
        let shown = picked.iter().map(|file| format!("{}={}", file.path, file.text().trim_end()));
        Ok(Vec::from_iter(shown).join(" "))
    }

    #[test]
    fn files_are_found_wherever_they_lie() {
        for (patterns, paths, picked) in [
            ("list.c", "hw/src/list.c main.c", "list.c=hw/src/list.c"),
            ("list.c", "old/list.c src/list.c", "list.c=src/list.c"),
            ("list.c", "List.C", "list.c=List.C"),
            ("src/list.c", "list.c", "src/list.c=list.c"),
            ("src/list.c", "list.c a/src/list.c", "src/list.c=a/src/list.c"),
            ("*.c", "a/x.c y.c z.h", "x.c=a/x.c y.c=y.c"),
            ("shop/", "a/shop/b/c.py d.py", "shop/b/c.py=a/shop/b/c.py"),
            ("shop/", "b/c.py", "shop/b/c.py=b/c.py"),
        ] {
            assert_eq!(pick(patterns, paths).as_deref(), Ok(picked));
        }
        assert_eq!(pick("a.c b.h", "a.c c.h").unwrap_err(), "b.h is missing; found a.c, c.h");
        assert!(pick("a.c", "x/a.c y/a.c").unwrap_err().starts_with("both x/a.c and y/a.c"));
        assert!(pick("../a.c", "a.c").unwrap_err().contains("no path inside"));
    }
}
