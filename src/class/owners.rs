//! Which files of a download belong to which student.

use std::collections::BTreeMap;

use super::platform::{self, Label};
use super::{Student, is_zip, split_extension};
use crate::config::Config;
use crate::source::{self, Destination, EntryKind, FileTree, ProgramEntry, SourceFile, TreeEntry};
use crate::table::letters;
use crate::text;

/// With more in it, a lone folder is a class in which someone left their file named `Main.java`.
const MOST_IN_A_LONE_PROGRAM: usize = 6;
/// How many sources are read to see whether they use one another.
const MOST_READ: usize = 20;

/// A file or a folder directly among the submissions, with all that is in it.
struct TopEntry<'a> {
    name: &'a str,
    is_folder: bool,
    /// The entries inside, whose paths start below this one.
    items: Vec<ProgramEntry>,
}

impl TopEntry<'_> {
    fn student_name(&self) -> &str {
        // Only an entry that starts outside the zip has a path for a name.
        let last = self.name.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(self.name);
        if self.is_folder { last } else { split_extension(last).0 }
    }

    fn is_program(&self, config: &Config) -> bool {
        self.is_folder || is_zip(self.name) || config.is_source(self.name.as_ref())
    }

    /// The entries, under `name` unless that is empty.
    fn items_under(mut self, name: &str) -> Vec<ProgramEntry> {
        for item in self.items.iter_mut().filter(|_| !name.is_empty()) {
            item.parts.insert(0, name.to_owned());
        }
        self.items
    }
}

/// The students, and a warning on the files that are nobody's.
pub fn students(
    tree: &FileTree,
    is_known_id: &dyn Fn(&str) -> bool,
    problems: &[Destination<'_>],
    config: &Config,
) -> (Vec<Student>, Vec<String>) {
    let why_one_students = |depth| match holds_one_program(tree, depth, config) {
        true => Some("use one another"),
        false => {
            holds_homework(tree, depth, problems, config).then_some("have the problems' names")
        }
    };
    if let Some(why) = why_one_students(0) {
        let name = split_extension(&tree.name).0;
        let name = if name.is_empty() { "submission" } else { name }.to_owned();
        let warning =
            format!("the files {why}, so they are one student's: {}", text::visible(&name));
        let (path, items) = (Some(tree.name.clone()), ProgramEntry::all_of(tree, &[]));
        return (vec![Student { name, path, items, ..Student::default() }], vec![warning]);
    }
    let tops = tops(tree, wrapping_depth(tree, |depth| why_one_students(depth).is_some()));
    let names: Vec<&str> = tops.iter().map(|top| top.name).collect();
    let mut labelled = BTreeMap::<(String, String), Vec<(Label, TopEntry<'_>)>>::new();
    let mut plain = BTreeMap::<String, Vec<TopEntry<'_>>>::new();
    for (label, top) in platform::labels(&names, is_known_id).into_iter().zip(tops) {
        // Canvas makes no folders, but a teacher may have unpacked a student's zip in its place.
        match label.filter(|_| !top.name.contains(['/', '\\'])) {
            Some(label) => {
                let key = (label.id.clone(), label.student.clone());
                labelled.entry(key).or_default().push((label, top));
            }
            None => plain.entry(top.student_name().to_owned()).or_default().push(top),
        }
    }
    let mut strays = Vec::new();
    plain.retain(|_, tops| {
        let is_stray = |top: &TopEntry<'_>| {
            !top.is_program(config) && (is_about_the_class(top.name) || !labelled.is_empty())
        };
        let is_nobodys = tops.iter().all(is_stray);
        strays.extend(tops.iter().filter(|_| is_nobodys).map(|top| text::visible(top.name)));
        !is_nobodys
    });
    let warning = format!("left out, as no student's program: {}", text::some_of(&strays, 10));
    let labelled = labelled.into_iter().map(|((id, name), tops)| of_platform(name, id, tops));
    let plain = plain.into_iter().flat_map(|(name, tops)| namesakes(name, tops, config));
    (labelled.chain(plain).collect(), Vec::from_iter((!strays.is_empty()).then_some(warning)))
}

/// Whether a file is one that a platform or a teacher leaves among the submissions.
fn is_about_the_class(name: &str) -> bool {
    let name = name.to_lowercase();
    let (stem, extension) = split_extension(&name);
    ["index", "readme", "manifest", "grades", "roster", "notes", "rubric", "license"]
        .contains(&stem)
        || [".html", ".htm", ".csv", ".xlsx", ".xls", ".json", ".xml", ".yml", ".log"]
            .contains(&extension)
}

/// Whether the sources at this depth are a few that make up one program, with no others below.
fn holds_one_program(tree: &FileTree, depth: usize, config: &Config) -> bool {
    let name = |entry: &TreeEntry| entry.parts.last().cloned().unwrap_or_default();
    let is_code =
        |entry: &&TreeEntry| config.is_source(name(entry).as_ref()) || is_zip(&name(entry));
    let sources = Vec::from_iter(tree.entries.iter().filter(is_code).take(MOST_READ + 1));
    let read = |entry: &&TreeEntry| {
        let is_plain = entry.parts.len() == depth + 1 && entry.kind == EntryKind::File;
        let path = name(entry);
        let may_be_a_part =
            is_plain && entry.size < 1 << 20 && !is_zip(&path) && !platform::is_labelled(&path);
        Some(SourceFile { bytes: may_be_a_part.then(|| tree.read(entry).ok())??, path })
    };
    let files =
        (sources.len() <= MOST_READ).then(|| sources.iter().map(read).collect::<Option<Vec<_>>>());
    files.flatten().is_some_and(|files| source::is_one_program(&files, config))
}

/// Whether the programs at this depth are named as the problems of a homework, and not as students.
fn holds_homework(
    tree: &FileTree,
    depth: usize,
    problems: &[Destination<'_>],
    config: &Config,
) -> bool {
    let is_problem = |top: &&TopEntry<'_>| {
        problems.iter().any(|problem| letters(problem.name) == letters(top.student_name()))
    };
    problems.len() > 1 && {
        let mut programs = tops(tree, depth);
        programs.retain(|top| top.is_program(config));
        programs.iter().filter(is_problem).count() * 2 > programs.len()
    }
}

fn tops(tree: &FileTree, depth: usize) -> Vec<TopEntry<'_>> {
    let mut tops: Vec<TopEntry<'_>> = Vec::new();
    for (index, entry) in tree.entries.iter().enumerate() {
        let depth = if is_stray(entry) { 0 } else { depth };
        let Some((name, below)) = entry.parts.get(depth..).and_then(<[_]>::split_first) else {
            continue;
        };
        let is_folder = entry.kind == EntryKind::Folder || !below.is_empty();
        let item = ProgramEntry { entry: index, parts: below.to_vec() };
        let is_inside = is_folder || entry.kind != EntryKind::File;
        match tops.last_mut() {
            Some(top) if top.name == name && top.is_folder && is_inside => top.items.push(item),
            _ => tops.push(TopEntry { name, is_folder, items: vec![item] }),
        }
    }
    tops
}

fn is_stray(entry: &TreeEntry) -> bool {
    matches!(entry.kind, EntryKind::Escape(_)) && entry.parts.len() == 1
}

/// How many folders, one inside the other, wrap the whole class.
fn wrapping_depth(tree: &FileTree, is_one_students: impl Fn(usize) -> bool) -> usize {
    let names_at = |depth: usize| {
        let entries = tree.entries.iter().filter(|entry| !is_stray(entry));
        let mut names: Vec<(&str, bool)> = entries
            .filter_map(|entry| {
                let is_folder = entry.kind == EntryKind::Folder || entry.parts.len() > depth + 1;
                Some((entry.parts.get(depth)?.as_str(), is_folder))
            })
            .collect();
        names.dedup();
        names
    };
    let wraps = |depth: &usize| match (names_at(*depth).as_slice(), names_at(depth + 1)) {
        ([(name, true)], inside) if !inside.is_empty() && !platform::is_labelled(name) => {
            let is_named_as_a_class = *name == split_extension(&tree.name).0;
            (is_named_as_a_class || !is_one_program(&inside)) && !is_one_students(depth + 1)
        }
        _ => false,
    };
    (0..8).take_while(wraps).count()
}

/// Whether a lone folder's content, as (name, is a folder), is one student's and not a class's.
fn is_one_program(inside: &[(&str, bool)]) -> bool {
    let is_part_of_a_program = |&(name, _): &(&str, bool)| {
        let (stem, extension) = split_extension(name);
        ["main", "solution", "src", "makefile"].contains(&stem.to_lowercase().as_str())
            || [".h", ".hpp"].contains(&extension)
    };
    let has_label = inside.iter().any(|(name, _)| platform::is_labelled(name));
    let has_a_programs_parts =
        inside.len() <= MOST_IN_A_LONE_PROGRAM && inside.iter().any(is_part_of_a_program);
    !has_label && (matches!(inside, [(_, false)]) || has_a_programs_parts)
}

fn of_platform(name: String, id: String, mut tops: Vec<(Label, TopEntry<'_>)>) -> Student {
    let late = tops.iter().any(|(label, _)| label.late);
    let path = tops.first().map(|(_, top)| top.name.to_owned());
    tops.sort_by_key(|(label, _)| label.upload);
    let last = tops.last().filter(|(label, _)| label.upload.is_some());
    let latest_upload =
        last.map(|(_, top)| top.name.to_owned()).filter(|it| Some(it) != path.as_ref());
    // Two files cannot have one name, so the later one counts.
    let latest = BTreeMap::from_iter(tops.iter().map(|(it, _)| (it.file.clone(), it.upload)));
    tops.retain(|(label, _)| latest[&label.file] == label.upload);
    let through_canvas = tops.iter().filter(|(label, _)| label.upload.is_some());
    let uploads = through_canvas.map(|(label, _)| label.file.clone()).collect();
    let items = tops.into_iter().flat_map(|(label, top)| top.items_under(&label.file)).collect();
    Student {
        name,
        id: Some(id),
        is_from_platform: true,
        late,
        path,
        latest_upload,
        items,
        uploads,
        ..Student::default()
    }
}

/// With no id to go by, each program is a student. A PDF of the same name goes with its program.
fn namesakes(name: String, tops: Vec<TopEntry<'_>>, config: &Config) -> Vec<Student> {
    let (programs, extras): (Vec<_>, Vec<_>) =
        tops.into_iter().partition(|it| it.is_program(config));
    let student = |top: TopEntry<'_>| Student {
        name: name.clone(),
        path: Some(top.name.to_owned()),
        items: own_items(top),
        ..Student::default()
    };
    let mut students: Vec<Student> = programs.into_iter().map(student).collect();
    for extra in extras {
        match students.as_mut_slice() {
            [only] if !extra.name.contains(['/', '\\']) => only.items.extend(own_items(extra)),
            _ => students.push(student(extra)),
        }
    }
    students
}

fn own_items(top: TopEntry<'_>) -> Vec<ProgramEntry> {
    let name = if top.is_folder { "" } else { top.name };
    top.items_under(name)
}
