//! Finds students whose sources are the same but for comments, spacing and names.
//!
//! Each student's sources become one hash, and equal hashes make a group, so no two students are
//! ever compared and the time is linear in the class. A copy with one statement moved is not found.

mod shape;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use shape::{Piece, shape};
use syntax::Syntax;

/// Below this size, strangers write alike. Adding two numbers takes about 20 in C and 55 in Java.
const SMALLEST_TELLING_SIZE: usize = 70;
/// A group of this many students that is also a third of the class has likely followed the lecture.
const SMALLEST_CROWD: usize = 6;
/// So many pieces in a row that are also in a teacher's file are taken for the teacher's.
const GIVEN_RUN: usize = 12;

/// The path only tells the language. A file in no known language is passed over.
#[derive(Clone, Copy)]
pub struct SourceText<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
}

#[derive(Debug, PartialEq, Eq)]
pub struct SimilarGroup {
    /// Two or more places in the class, in rising order.
    pub students: Vec<usize>,
    /// The words, literals and operators that they share, less those that the teacher gave them.
    pub size: usize,
    /// Whether the program is so short or so common that honest students may well write it alike.
    pub may_be_chance: bool,
}

/// The groups in a class, the most telling first. `given` is what the teacher handed out.
pub fn groups(class: &[Vec<SourceText<'_>>], given: &[SourceText<'_>]) -> Vec<SimilarGroup> {
    let given = Given::new(given);
    let mut alike = HashMap::<BTreeSet<u64>, Vec<usize>>::new();
    for (student, files) in class.iter().enumerate() {
        let own = BTreeSet::from_iter(given.others_among(files).map(|(hash, _)| hash));
        if !own.is_empty() {
            alike.entry(own).or_default().push(student);
        }
    }
    let with_sources: usize = alike.values().map(Vec::len).sum();
    let group = |students: Vec<usize>| {
        let own: HashMap<u64, Vec<Piece<'_>>> = given.others_among(&class[students[0]]).collect();
        let size = own.values().map(|pieces| given.size_of_rest(pieces)).sum();
        let is_crowd = students.len() >= SMALLEST_CROWD.max(with_sources.div_ceil(3));
        SimilarGroup { students, size, may_be_chance: size < SMALLEST_TELLING_SIZE || is_crowd }
    };
    let mut groups = Vec::from_iter(alike.into_values().filter(|all| all.len() > 1).map(group));
    groups.sort_by_key(|group| (group.may_be_chance, Reverse(group.size), group.students[0]));
    groups
}

/// The teacher's code: whole files, and runs of pieces, which outlast a student's edits.
struct Given {
    files: HashSet<u64>,
    runs: HashSet<u64>,
}

impl Given {
    fn new(files: &[SourceText<'_>]) -> Self {
        let shapes = Vec::from_iter(files.iter().filter_map(hash_and_shape));
        Self {
            files: shapes.iter().map(|(hash, _)| *hash).collect(),
            runs: shapes.iter().flat_map(|(_, pieces)| runs(pieces)).collect(),
        }
    }

    /// The hash and shape of each of a student's files that is not the teacher's.
    fn others_among<'a>(
        &self,
        files: &[SourceText<'a>],
    ) -> impl Iterator<Item = (u64, Vec<Piece<'a>>)> {
        files.iter().filter_map(hash_and_shape).filter(|(hash, _)| !self.files.contains(hash))
    }

    fn size_of_rest(&self, pieces: &[Piece<'_>]) -> usize {
        let mut counts = Vec::from_iter(pieces.iter().map(|piece| !piece.is_punctuation()));
        for (start, _) in runs(pieces).iter().enumerate().filter(|(_, run)| self.runs.contains(run))
        {
            counts[start..start + GIVEN_RUN].fill(false);
        }
        counts.into_iter().filter(|&counts| counts).count()
    }
}

/// `None` for a file with no code, such as an empty `__init__.py`.
fn hash_and_shape<'a>(file: &SourceText<'a>) -> Option<(u64, Vec<Piece<'a>>)> {
    let syntax = Syntax::of(file.path)?;
    let pieces = shape(file.bytes, syntax);
    (!pieces.is_empty()).then(|| (hash((syntax, &pieces)), pieces))
}

/// A hash for each run of pieces. It ignores the names' numbers, which added code would shift.
fn runs(pieces: &[Piece<'_>]) -> Vec<u64> {
    let unnamed = |piece: &Piece<'_>| match piece {
        Piece::Name(_) => 0,
        Piece::Other(token) => hash(token),
    };
    Vec::from_iter(pieces.iter().map(unnamed)).windows(GIVEN_RUN).map(hash).collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
