//! Finding the student whom a teacher names, by an id or by any spelling of their name.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail, ensure};

use super::spelling::{before_at, key, name_keys};
use crate::text::{self, shorten};

/// What a student may be called.
pub struct Addressee<'a> {
    pub name: &'a str,
    pub id: Option<&'a str>,
    /// The roster's name for the student, and their numbers, logins and addresses.
    pub aliases: &'a [String],
}

/// The students by what they may be called. An id counts before a name.
pub struct Directory<'a> {
    students: &'a [Addressee<'a>],
    by_id: HashMap<&'a str, BTreeSet<usize>>,
    by_name: HashMap<String, BTreeSet<usize>>,
}

impl<'a> Directory<'a> {
    pub fn new(students: &'a [Addressee<'a>]) -> Self {
        let mut directory = Self { students, by_id: HashMap::new(), by_name: HashMap::new() };
        for (index, student) in students.iter().enumerate() {
            let names = student.aliases.iter().map(String::as_str).chain([student.name]);
            // Reports print a student as `name (id)`.
            let printed = student.id.map(|id| format!("{} {id}", student.name));
            let spellings =
                names.flat_map(|name| [name, before_at(name)]).chain(printed.as_deref());
            for spelling in spellings.map(key).filter(|spelling| !spelling.is_empty()) {
                directory.by_name.entry(spelling).or_default().insert(index);
            }
            if let Some(id) = student.id {
                directory.by_id.entry(id).or_default().insert(index);
            }
        }
        directory
    }

    pub fn matches(&self, cell: &str) -> BTreeSet<usize> {
        // A script that took the ids for numbers saves them as `2401.0`.
        let cell = cell.strip_suffix(".0").unwrap_or(cell);
        let named = |key: &String| self.by_name.get(key).cloned();
        // A family name may come first or last, but `1_2` is not `2_1`.
        let in_any_order = || {
            let keys = name_keys(cell).into_iter().filter(|_| cell.contains(char::is_alphabetic));
            keys.filter_map(|key| named(&key)).flatten().collect()
        };
        self.by_id.get(cell).cloned().or_else(|| named(&key(cell))).unwrap_or_else(in_any_order)
    }

    /// The one student whom a row's name and id stand for. Either may be empty.
    pub fn find(&self, name: &str, id: &str) -> Result<usize> {
        let cell = if id.is_empty() { name } else { id };
        ensure!(!cell.is_empty(), "the row names no student");
        let (mut found, named) = (self.matches(cell), self.matches(name));
        if !found.is_empty() && found.is_disjoint(&named) {
            found.extend(named);
        }
        let cell = shorten(cell, 80);
        match Vec::from_iter(found)[..] {
            [only] => Ok(only),
            [] => {
                let near = text::nearest(&cell, self.students.iter().map(|student| student.name));
                let near = near.map(|near| format!(", such as `{near}`")).unwrap_or_default();
                bail!("`{cell}` matches no student; use a name or an id from grades.csv{near}")
            }
            [first, second, ..] => {
                let (first, second) = (self.show(first), self.show(second));
                bail!("`{cell}` could be {first} or {second}; give the one student's id")
            }
        }
    }

    pub fn show(&self, student: usize) -> String {
        let Addressee { name, id, .. } = self.students[student];
        id.map_or(name.to_owned(), |id| format!("{name} ({id})"))
    }
}
