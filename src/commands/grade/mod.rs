//! `grade`: a whole class, or one shard of it, doing only the work that no earlier run has done.

mod fingerprints;
mod kept;
mod retry;
mod shard;
mod stress;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};

use super::shelf::Shelf;
use super::{Entry, Session};
use crate::build::{BuildError, BuildPlan};
use crate::class::{Class, Student};
use crate::model::{
    Bytes, CaseInfo, CommandName, Event, Report, SandboxLevel, Sheet, Submission, Verdict,
};
use crate::sandbox::interrupt;
use crate::sync::lock;
use fingerprints::Fingerprints;
use kept::{Keys, Record, Store};
pub use shard::ShardChoice;

pub const REPORT_FILE: &str = "report.json";
/// Under `-o`, for the inputs that a stress test found.
pub const NEW_CASES: &str = "new-cases";

/// What the diffs of a whole class may take of memory and of a report.
const ALL_DETAILS: Bytes = Bytes::mib(24);
/// Whatever their size, these stay: they are the student's feedback.
const FIRST_DETAILS: usize = 3;

pub struct Gradebook {
    pub report: Report,
    pub sheet: Option<Sheet>,
}

pub struct Request<'a> {
    pub class: &'a Class<'a>,
    pub state: &'a Path,
    pub shard: Option<ShardChoice>,
    pub stress_runs: Option<u64>,
    /// Whether to do all the work again, the builds too.
    pub fresh: bool,
}

pub struct Graded {
    pub gradebook: Gradebook,
    /// How many students' results were all there from an earlier run.
    pub unchanged: usize,
}

struct Grader<'a> {
    session: &'a Session<'a>,
    class: &'a Class<'a>,
    /// Those of this shard.
    students: Vec<&'a Student>,
    fingerprints: Fingerprints,
    store: Store,
    /// For each submission that is being judged, what was known of it before.
    pending: Mutex<BTreeMap<usize, (Keys, Record)>>,
    finished: Mutex<BTreeMap<usize, Submission>>,
    unchanged: AtomicUsize,
}

pub fn run(session: &Session<'_>, request: &Request<'_>) -> Result<Graded> {
    let is_unconfined = session.judge.sandbox.level()? == SandboxLevel::Off;
    ensure!(
        !is_unconfined || session.options.sandbox == Some(SandboxLevel::Off),
        "no sandbox works here, so a submission could read the answers and change your files; \
         see `gradelight doctor`, or accept that with --sandbox off"
    );
    let (class, sandbox) = (request.class, session.sandbox_level()?);
    let store = Store::new(request.state);
    if request.fresh {
        store.forget_all()?;
        session.judge.builder.distrust_earlier_builds();
    }
    session.judge.prepare()?;
    session.derive_time_limit(request.fresh)?;
    if request.stress_runs.is_some() {
        super::stress::prepare(session).context("--stress")?;
    }
    let fingerprints = Fingerprints::of(session, sandbox)?;
    let shard = request.shard.map(|choice| choice.describe(session, request, &fingerprints));
    let shard = shard.transpose()?;
    let grader = Grader {
        session,
        class,
        students: match &shard {
            Some(shard) => shard.places.iter().map(|&place| &class.students[place]).collect(),
            None => class.students.iter().collect(),
        },
        fingerprints,
        store,
        pending: Mutex::default(),
        finished: Mutex::default(),
        unchanged: AtomicUsize::new(0),
    };
    let close = |index, submission| grader.close(index, submission);
    let mut cases =
        session.judge_all(grader.students.len(), &|index| grader.open(index), &close)?;
    let mut submissions =
        Vec::from_iter(std::mem::take(&mut *lock(&grader.finished)).into_values());
    grader.show_inputs(&mut cases, &submissions)?;
    let stress = |runs| grader.stress(runs, request.state, &mut submissions);
    let findings = request.stress_runs.map(stress).transpose()?.unwrap_or_default();
    grader.store.forget_all_but(&class.students);

    // A part of a sheet would blank the other students' grades when it is imported.
    let sheet = class.sheet.clone().filter(|_| shard.is_none());
    let blank = Report::new(CommandName::Grade, &session.problem.name, sandbox);
    let report = Report { shard, cases, submissions, findings, ..blank };
    Ok(Graded { gradebook: Gradebook { report, sheet }, unchanged: grader.unchanged.into_inner() })
}

impl Grader<'_> {
    fn plan(&self, student: &Student) -> Result<BuildPlan, BuildError> {
        self.session.plan(&self.class.program(student)?)
    }

    fn open(&self, index: usize) -> Result<Entry> {
        let student = self.students[index];
        let mut entry = Entry::new(&student.name, self.plan(student));
        entry.submission = Submission {
            id: student.id.clone(),
            late: student.late,
            missing: student.path.is_none(),
            path: student.path.clone(),
            ..entry.submission
        };
        let Ok(plan) = &entry.plan else { return Ok(entry) };

        let keys = self.fingerprints.keys(plan, self.session.limits(plan));
        let mut record = self.store.read(student, &keys);
        let results = record.results(&self.session.problem.cases, &self.fingerprints, &keys);
        if !self.fails_as_before(plan, record.rejection(), &results) {
            interrupt::check()?;
            record = Record::empty(&keys);
            self.store.write(student, &record)?;
        } else if let Some(rejection) = record.rejection() {
            entry.plan = Err(rejection);
        } else {
            entry.kept = results;
        }
        lock(&self.pending).insert(index, (keys, record));
        Ok(entry)
    }

    fn close(&self, index: usize, mut submission: Submission) -> Result<()> {
        let pending = lock(&self.pending).remove(&index);
        if let Some((keys, mut record)) = pending {
            if record.learn(&submission, &self.fingerprints, &keys) {
                self.store.write(self.students[index], &record)?;
            } else if submission.verdict != Verdict::JudgeError {
                self.unchanged.fetch_add(1, Relaxed);
            }
        }
        if submission.verdict == Verdict::CompileError {
            (submission.time_limit_ms, submission.memory_limit_kb) = (None, None);
        }
        trim_details(&mut submission, ALL_DETAILS.0 as usize / self.class.students.len());
        let mut finished = lock(&self.finished);
        finished.insert(index, submission);
        let status = format!("({} of {} students)", finished.len(), self.students.len());
        (self.session.observer)(Event::Status(&status));
        Ok(())
    }

    /// A failure that was kept did not run, so the scheduler has not looked its input up.
    fn show_inputs(&self, cases: &mut [CaseInfo], submissions: &[Submission]) -> Result<()> {
        let shelf = Shelf::new(&self.session.judge, 1);
        // Generating and solving a large case again, only to find it too large to show, is slow.
        let earlier = self.store.read_unshown();
        let mut unshown = Vec::new();
        for (index, case) in cases.iter_mut().enumerate() {
            let fails = |one: &Submission| {
                let verdict = one.cases[index].verdict;
                verdict.is_failure() && verdict != Verdict::JudgeError
            };
            if case.input.is_some() || !submissions.iter().any(fails) {
                continue;
            }
            let fingerprint = self.fingerprints.case(index);
            if !earlier.contains(fingerprint) {
                let test = shelf.test(index);
                interrupt::check()?;
                test.iter().for_each(|test| shelf.show(index, test));
                *case = shelf.info(index);
            }
            unshown.extend(case.input.is_none().then_some(fingerprint));
        }
        self.store.write_unshown(&unshown)
    }
}

fn trim_details(submission: &mut Submission, mut allowance: usize) {
    let mut shown_to_student = 0;
    for result in &mut submission.cases {
        let Some(detail) = &result.detail else { continue };
        let size = serde_json::to_vec(detail).map_or(0, |text| text.len());
        shown_to_student += usize::from(!result.hidden);
        if size <= allowance || (!result.hidden && shown_to_student <= FIRST_DETAILS) {
            allowance = allowance.saturating_sub(size);
        } else {
            result.detail = None;
        }
    }
}
