//! Results kept from run to run: a file a student, written as soon as they are finished.
//!
//! A file that is missing or damaged only means that the work is done again.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::fingerprints::ProgramKeys;
use crate::build::BuildError;
use crate::class::Student;
use crate::digest::Digest;
use crate::files::{entries, read_json, write_json};
use crate::model::{Bytes, CaseResult, Counterexample, Search, Submission, Verdict};
use crate::problem::Case;

const LARGEST_FILE: Bytes = Bytes::mib(256);

/// What is known of one student's program.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    program: String,
    /// Why it did not build, and what the compiler said.
    rejection: Option<(String, Option<String>)>,
    /// By the case's name, so that a run on some of the cases forgets none of the others.
    cases: BTreeMap<String, Kept<CaseResult>>,
    pub search: Option<Kept<(Search, Option<Counterexample>)>>,
}

#[derive(Serialize, Deserialize)]
pub struct Kept<T> {
    pub fingerprint: String,
    pub value: T,
}

impl Record {
    pub fn empty(keys: &ProgramKeys<'_>) -> Self {
        Self { program: keys.program.clone(), ..Self::default() }
    }

    pub fn rejection(&self) -> Option<BuildError> {
        self.rejection.clone().map(|(reason, output)| BuildError::Rejected { reason, output })
    }

    /// For each case, its result if that still holds.
    pub fn results(&self, cases: &[Case], keys: &ProgramKeys<'_>) -> Vec<Option<CaseResult>> {
        let result = |(index, case): (usize, &Case)| {
            let kept = self.cases.get(&case.name)?;
            (kept.fingerprint == keys.of_result(index)).then(|| kept.value.clone())
        };
        cases.iter().enumerate().map(result).collect()
    }

    /// Whether any of it was new. `JE` is never kept, so that the next run tries again.
    pub fn learn(&mut self, submission: &Submission, keys: &ProgramKeys<'_>) -> bool {
        if submission.verdict == Verdict::CompileError {
            let reason = submission.message.clone().unwrap_or_default();
            return self.rejection.replace((reason, submission.compiler_message.clone())).is_none();
        }
        let mut is_new = false;
        for (index, result) in submission.cases.iter().enumerate() {
            let fingerprint = keys.of_result(index);
            let is_known =
                self.cases.get(&result.name).is_some_and(|kept| kept.fingerprint == fingerprint);
            if !is_known && !matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped) {
                self.cases.insert(result.name.clone(), Kept { fingerprint, value: result.clone() });
                is_new = true;
            }
        }
        is_new
    }
}

pub struct RecordStore {
    students: PathBuf,
    unshown: PathBuf,
}

impl RecordStore {
    /// `problem` tells the problems of a homework apart, and is empty for one on its own.
    pub fn new(state: &Path, problem: &str) -> Self {
        let own = Digest::default().part(problem).finish();
        let state =
            if problem.is_empty() { state.into() } else { state.join("problems").join(own) };
        Self { students: state.join("students"), unshown: state.join("large-inputs.json") }
    }

    fn path(&self, student: &Student) -> PathBuf {
        self.students.join(identity(student) + ".json")
    }

    /// An empty record, unless there is one of this very program.
    pub fn read(&self, student: &Student, keys: &ProgramKeys<'_>) -> Record {
        let record = read_json::<Record>(&self.path(student), LARGEST_FILE);
        record.filter(|one| one.program == keys.program).unwrap_or_else(|| Record::empty(keys))
    }

    pub fn write(&self, student: &Student, record: &Record) -> Result<()> {
        write_json(&self.path(student), record)
    }

    /// The fingerprints of the cases whose input is too large for a report.
    pub fn read_unshown(&self) -> HashSet<String> {
        read_json(&self.unshown, LARGEST_FILE).unwrap_or_default()
    }

    pub fn write_unshown(&self, fingerprints: &[&str]) -> Result<()> {
        write_json(&self.unshown, &fingerprints)
    }

    /// All at once, so that a run that goes on after an interrupt finds none of them either.
    pub fn forget_all(&self) -> Result<()> {
        if !self.students.exists() {
            return Ok(());
        }
        fs::remove_dir_all(&self.students)
            .with_context(|| format!("cannot remove {}", self.students.display()))
    }

    /// Also clears away the drafts of a run that was killed.
    pub fn forget_all_but(&self, students: &[Student]) {
        let wanted: HashSet<PathBuf> = students.iter().map(|student| self.path(student)).collect();
        for stale in entries(&self.students).filter(|path| !wanted.contains(path)) {
            let _ = fs::remove_file(stale);
        }
    }
}

/// The same for a student in every download, whoever else is in it.
pub fn identity(student: &Student) -> String {
    let platform_id = student.id.as_ref().filter(|_| student.is_from_platform);
    let which = platform_id.or(student.path.as_ref()).or(student.id.as_ref());
    Digest::default().part(&student.name).part(which.map_or("", String::as_str)).finish()
}
