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
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use shape::{Piece, shape};
use syntax::Syntax;

use crate::digest::Digest;
use crate::model::{Report, SourceShape, Submission};
use crate::source::SourceFile;

/// Below this size, strangers write alike. Adding two numbers takes about 20 in C and 55 in Java.
const SMALLEST_TELLING_SIZE: usize = 70;
/// A group of this many students that is also a third of the class has likely followed the lecture.
const SMALLEST_CROWD: usize = 6;
/// So many pieces in a row that are also in a teacher's file are taken for the teacher's.
const GIVEN_RUN: usize = 12;
/// A larger source is a table or a library, and is passed over.
const LARGEST_SOURCE: usize = 1 << 20;

pub struct SimilarGroup<'a> {
    pub problem: &'a str,
    /// Two or more places among the report's submissions, in rising order.
    pub students: Vec<usize>,
    /// The words, literals and operators that they share, less those that the teacher gave them.
    pub size: usize,
    /// Whether the program is so short or so common that honest students may well write it alike.
    pub may_be_chance: bool,
}

/// The groups in a class, the most telling first. `None` if it is only a part of a class, or has
/// no sources to compare.
pub fn groups(report: &Report) -> Option<Vec<SimilarGroup<'_>>> {
    let mut by_problem = BTreeMap::<&str, HashMap<&SourceShape, Vec<usize>>>::new();
    for (place, student) in report.submissions.iter().enumerate() {
        for program in student.programs() {
            let Some(shape) = &program.shape else { continue };
            let problem = if student.problems.is_empty() { &report.problem } else { &program.name };
            by_problem.entry(problem).or_default().entry(shape).or_default().push(place);
        }
    }
    if by_problem.is_empty() || report.shard.is_some() {
        return None;
    }
    let mut groups = Vec::new();
    for (problem, alike) in by_problem {
        let in_all: usize = alike.values().map(|all| handed_in(&report.submissions, all)).sum();
        for (&SourceShape { size, .. }, students) in alike {
            let copies = handed_in(&report.submissions, &students);
            let is_crowd = copies >= SMALLEST_CROWD.max(in_all.div_ceil(3));
            let may_be_chance = size < SMALLEST_TELLING_SIZE || is_crowd;
            groups.extend((copies > 1).then_some(SimilarGroup {
                problem,
                students,
                size,
                may_be_chance,
            }));
        }
    }
    groups.sort_by_key(|it| (it.may_be_chance, Reverse(it.size), it.students[0], it.problem));
    Some(groups)
}

/// How many submissions these students made: a team's members share one.
fn handed_in(class: &[Submission], places: &[usize]) -> usize {
    HashSet::<_>::from_iter(places.iter().map(|&place| &class[place].path)).len()
}

/// The teacher's code: whole files, and runs of pieces, which outlast a student's edits.
pub struct GivenCode {
    files: HashSet<String>,
    runs: HashSet<u64>,
}

impl GivenCode {
    pub fn new<'a>(files: impl Iterator<Item = &'a SourceFile>) -> Self {
        let shapes = Vec::from_iter(files.filter_map(hash_and_shape));
        Self {
            runs: shapes.iter().flat_map(|(_, pieces)| runs(pieces)).collect(),
            files: shapes.into_iter().map(|(hash, _)| hash).collect(),
        }
    }

    /// The shape of those of a student's files that are not the teacher's, if there are any.
    pub fn shape_of_rest<'a>(
        &self,
        files: impl Iterator<Item = &'a SourceFile>,
    ) -> Option<SourceShape> {
        let own = files.filter_map(hash_and_shape).filter(|(hash, _)| !self.files.contains(hash));
        let sizes =
            BTreeMap::from_iter(own.map(|(hash, pieces)| (hash, self.size_of_rest(&pieces))));
        let hash = sizes.keys().fold(Digest::default(), Digest::part).finish();
        (!sizes.is_empty()).then(|| SourceShape { hash, size: sizes.values().sum() })
    }

    fn size_of_rest(&self, pieces: &[Piece<'_>]) -> usize {
        let mut counts = Vec::from_iter(pieces.iter().map(|piece| !piece.is_punctuation()));
        let runs = if self.runs.is_empty() { Vec::new() } else { runs(pieces) };
        for (start, _) in runs.iter().enumerate().filter(|(_, run)| self.runs.contains(run)) {
            counts[start..start + GIVEN_RUN].fill(false);
        }
        counts.into_iter().filter(|&counts| counts).count()
    }
}

/// `None` for a file in no known language, or with no code, such as an empty `__init__.py`.
/// The hash is the same on every machine, since shards are compared by it.
fn hash_and_shape(file: &SourceFile) -> Option<(String, Vec<Piece<'_>>)> {
    let syntax =
        Syntax::of(Path::new(&file.path)).filter(|_| file.bytes.len() <= LARGEST_SOURCE)?;
    let pieces = shape(&file.bytes, syntax);
    (!pieces.is_empty()).then(|| (Digest::default().settings(&(syntax, &pieces)).finish(), pieces))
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
