//! Which entries are whose.

use std::collections::BTreeMap;

use super::platform::{self, Label};
use super::tree::{Entry, Kind, Tree};
use super::{IsSource, Item, Student, is_zip, split_extension};

/// With more in it, a lone folder is a class in which someone left their file named `Main.java`.
const MOST_IN_A_LONE_PROGRAM: usize = 6;

/// A file or a folder directly among the submissions, with all that is in it.
struct Top<'a> {
    name: &'a str,
    is_folder: bool,
    /// Their parts start below the top.
    items: Vec<Item>,
}

impl Top<'_> {
    fn student_name(&self) -> &str {
        // Only an entry that starts outside the zip has a path for a name.
        let last = self.name.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(self.name);
        if self.is_folder { last } else { split_extension(last).0 }
    }

    fn items_under(self, name: &str) -> impl Iterator<Item = Item> {
        self.items.into_iter().map(move |mut item| {
            if !name.is_empty() {
                item.parts.insert(0, name.to_owned());
            }
            item
        })
    }
}

pub fn students(
    tree: &Tree,
    is_known_id: &dyn Fn(&str) -> bool,
    is_source: IsSource<'_>,
) -> Vec<Student> {
    let tops = tops(tree, wrapping_depth(tree));
    let names: Vec<&str> = tops.iter().map(|top| top.name).collect();
    let mut labelled = BTreeMap::<(String, String), Vec<(Label, Top<'_>)>>::new();
    let mut plain = BTreeMap::<String, Vec<Top<'_>>>::new();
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
    let labelled = labelled.into_iter().map(|((id, name), tops)| of_platform(name, id, tops));
    labelled
        .chain(plain.into_iter().flat_map(|(name, tops)| namesakes(name, tops, is_source)))
        .collect()
}

fn tops(tree: &Tree, depth: usize) -> Vec<Top<'_>> {
    let mut tops: Vec<Top<'_>> = Vec::new();
    for (index, entry) in tree.entries.iter().enumerate() {
        let depth = if is_stray(entry) { 0 } else { depth };
        let Some((name, below)) = entry.parts.get(depth..).and_then(<[_]>::split_first) else {
            continue;
        };
        let is_folder = entry.kind == Kind::Folder || !below.is_empty();
        let item = Item { entry: index, parts: below.to_vec() };
        match tops.last_mut() {
            Some(top) if top.name == name && top.is_folder && entry.kind != Kind::File => {
                top.items.push(item);
            }
            Some(top) if top.name == name && top.is_folder && is_folder => top.items.push(item),
            _ => tops.push(Top { name, is_folder, items: vec![item] }),
        }
    }
    tops
}

fn is_stray(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Escape(_)) && entry.parts.len() == 1
}

/// How many folders, one inside the other, wrap the whole class.
fn wrapping_depth(tree: &Tree) -> usize {
    let names_at = |depth: usize| {
        let entries = tree.entries.iter().filter(|entry| !is_stray(entry));
        let mut names: Vec<(&str, bool)> = entries
            .filter_map(|entry| {
                let is_folder = entry.kind == Kind::Folder || entry.parts.len() > depth + 1;
                Some((entry.parts.get(depth)?.as_str(), is_folder))
            })
            .collect();
        names.dedup();
        names
    };
    let wraps = |depth: &usize| match (names_at(*depth).as_slice(), names_at(depth + 1)) {
        ([(name, true)], inside) if !inside.is_empty() && !platform::is_labelled(name) => {
            *name == split_extension(&tree.name).0 || !is_one_program(&inside)
        }
        _ => false,
    };
    (0..8).take_while(wraps).count()
}

/// Whether a lone folder's content, as (name, is a folder), is one student's and not a class's.
fn is_one_program(inside: &[(&str, bool)]) -> bool {
    let is_part_of_a_program = |&(name, _): &(&str, bool)| {
        let (stem, extension) = split_extension(name);
        ["main", "src", "makefile"].contains(&stem.to_lowercase().as_str())
            || [".h", ".hpp"].contains(&extension)
    };
    let has_label = inside.iter().any(|(name, _)| platform::is_labelled(name));
    let has_a_programs_parts =
        inside.len() <= MOST_IN_A_LONE_PROGRAM && inside.iter().any(is_part_of_a_program);
    !has_label && (matches!(inside, [(_, false)]) || has_a_programs_parts)
}

fn of_platform(name: String, id: String, tops: Vec<(Label, Top<'_>)>) -> Student {
    let late = tops.iter().any(|(label, _)| label.late);
    let path = tops.first().map(|(_, top)| top.name.to_owned());
    let mut versions = BTreeMap::<String, Vec<(Label, Top<'_>)>>::new();
    for (label, top) in tops {
        let is_canvas = label.upload.is_some();
        let file =
            if is_canvas { platform::before_renaming(&label.file) } else { label.file.clone() };
        versions.entry(file).or_default().push((label, top));
    }
    let mut items = Vec::new();
    for (file, mut versions) in versions {
        // `a.c` and `a-1.c` are one file sent twice. `part-1.c` and `part-2.c` are two files.
        let is_one_file = versions.len() == 1
            || versions.iter().any(|(label, _)| label.upload.is_some() && label.file == file);
        if is_one_file {
            versions.sort_by_key(|(label, _)| label.upload);
            versions.drain(..versions.len() - 1);
        }
        for (label, top) in versions {
            items.extend(top.items_under(if is_one_file { &file } else { &label.file }));
        }
    }
    Student { name, id: Some(id), is_from_platform: true, late, path, items }
}

/// With no id to go by, each program is a student. A PDF of the same name goes with its program.
fn namesakes(name: String, tops: Vec<Top<'_>>, is_source: IsSource<'_>) -> Vec<Student> {
    let is_program = |top: &Top<'_>| top.is_folder || is_zip(top.name) || is_source(top.name);
    let (programs, extras): (Vec<_>, Vec<_>) = tops.into_iter().partition(is_program);
    let student = |top: Top<'_>| Student {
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

fn own_items(top: Top<'_>) -> Vec<Item> {
    let name = if top.is_folder { "" } else { top.name };
    top.items_under(name).collect()
}
