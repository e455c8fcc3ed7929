//! Grading students on one problem, with what earlier runs have kept.

use anyhow::Result;

use super::fingerprints::Fingerprints;
use super::records::{Record, RecordStore};
use super::{GradeOptions, retry};
use crate::class::{Class, Student};
use crate::digest::Digest;
use crate::model::{Bytes, CaseInfo, Submission, Verdict};
use crate::problem::{Homework, Problem};
use crate::run::{Attempt, Runner};
use crate::sandbox::interrupt;
use crate::schedule::{Job, Scheduler, time_limit};
use crate::similar::GivenCode;
use crate::source::{Share, Source};

/// What the diffs of a whole class may take of memory and of a report.
const ALL_DETAILS: Bytes = Bytes::mib(24);
/// So many diffs stay whatever their size, since they are the student's feedback.
const FIRST_DETAILS: usize = 3;

pub struct Grader<'a> {
    pub runner: &'a Runner<'a>,
    pub problem: &'a Problem,
    /// What stands before the names of the problem's cases.
    pub prefix: String,
    pub fingerprints: Fingerprints,
    pub store: RecordStore,
    scheduler: Scheduler<'a>,
    given: GivenCode,
    /// The bytes of diffs that each student's result may keep.
    room_for_details: usize,
}

impl<'a> Grader<'a> {
    /// Also builds the problem's own programs, so that a fault in one stops the run at its start.
    pub fn new(
        homework: &Homework,
        problem: &'a Problem,
        class: &Class<'_>,
        scheduler: Scheduler<'a>,
        options: &GradeOptions<'_>,
        runner: &'a Runner<'a>,
    ) -> Result<Self> {
        let prefix = homework.prefix(problem);
        let store = RecordStore::new(options.state, &prefix);
        if options.fresh {
            store.forget_all()?;
        }
        let prepared = problem.prepare(runner);
        let prepared = prepared.and_then(|()| time_limit::derive(problem, options.fresh, runner));
        let fingerprints = prepared.and_then(|_| Fingerprints::of(problem, runner));
        let fingerprints = homework.blame(problem, fingerprints)?;
        let results = class.students.len() * homework.problems.len();
        let room_for_details = ALL_DETAILS.0 as usize / results;
        let given = GivenCode::new(problem.build.include.values().flatten());
        Ok(Self {
            runner,
            problem,
            prefix,
            fingerprints,
            store,
            scheduler,
            given,
            room_for_details,
        })
    }

    pub fn job(&self, student: &Student, share: &Share) -> Job {
        let mut job = Job::of_share(&student.name, share, self.problem, self.runner);
        if let Ok(Source::Files(files)) = share.program.as_ref().map(|spec| &spec.source) {
            let hash =
                files.iter().fold(Digest::default(), |all, it| all.part(&it.path).part(&it.bytes));
            job.submission.files_hash = Some(hash.finish());
        }
        let plans = job.plan.iter();
        let own = plans.flat_map(|plan| plan.own_sources(&self.problem.build, self.runner.config));
        job.submission.shape = self.given.shape_of_rest(own);
        job
    }

    /// Gives the student's results, and whether all of them were there from an earlier run.
    pub fn grade(&self, student: &Student, share: &Share) -> Result<(Submission, bool)> {
        let mut job = self.job(student, share);
        let Ok(plan) = &job.plan else { return Ok((self.judge(job)?, false)) };
        let keys = self.fingerprints.keys(plan, self.problem.limits.of(plan));
        let mut record = self.store.read(student, &keys);
        let known = record.results(&self.problem.cases, &keys);
        let holds = self.runner.workers.in_turn(Attempt::First, || {
            retry::fails_as_before(self.problem, plan, record.rejection(), &known, self.runner)
        });
        interrupt::check_signal()?;
        match record.rejection() {
            // Past the deadline nothing can happen again, and what is known stands.
            _ if !holds && !interrupt::is_past_deadline() => {
                record = Record::empty(&keys);
                self.store.write(student, &record)?;
            }
            Some(rejection) => job.plan = Err(rejection),
            None => job.known = known,
        }

        let mut submission = self.judge(job)?;
        let is_new = record.learn(&submission, &keys);
        if is_new {
            self.store.write(student, &record)?;
        }
        if submission.verdict == Verdict::CompileError {
            (submission.time_limit_ms, submission.memory_limit_kb) = (None, None);
        }
        trim_details(&mut submission, self.room_for_details);
        let is_unchanged = !is_new && submission.verdict != Verdict::JudgeError;
        Ok((submission, is_unchanged))
    }

    /// The deadline is the whole class's, so a student whom it cuts short gets no mark yet.
    fn judge(&self, job: Job) -> Result<Submission> {
        let mut submission = self.scheduler.judge(job)?;
        if submission.missed_deadline > 0 {
            submission.leave_unjudged();
            let why = "the deadline passed first; run the same command again to go on";
            submission.message = Some(why.to_owned());
        }
        Ok(submission)
    }

    /// The problem's cases for the report. A failure that was kept did not run, so the scheduler
    /// has not looked its input up.
    pub fn case_infos(&self, submissions: &[Submission]) -> Result<Vec<CaseInfo>> {
        // Generating and solving a large case again, only to find it too large to show, is slow.
        let (earlier, mut unshown) = (self.store.read_unshown(), Vec::new());
        let cases = &self.scheduler.cases;
        for index in 0..self.problem.cases.len() {
            let fails = |one: &Submission| {
                let verdict = one.cases[index].verdict;
                verdict.is_failure() && verdict != Verdict::JudgeError
            };
            let is_wanted = || cases.info(index).input.is_none() && submissions.iter().any(fails);
            let fingerprint = self.fingerprints.case(index);
            if is_wanted() && !earlier.contains(fingerprint) && !interrupt::is_past_deadline() {
                cases.load(index).iter().for_each(|case| cases.show(index, case));
                interrupt::check_signal()?;
            }
            unshown.extend(is_wanted().then_some(fingerprint));
        }
        if !interrupt::is_past_deadline() {
            self.store.write_unshown(&unshown)?;
        }
        let hashed = |(index, info)| CaseInfo {
            hash: Some(self.fingerprints.anywhere(index).into()),
            ..info
        };
        Ok(cases.infos().into_iter().enumerate().map(hashed).collect())
    }
}

fn trim_details(submission: &mut Submission, mut room: usize) {
    let mut shown_to_student = 0;
    for result in &mut submission.cases {
        let Some(detail) = &result.detail else { continue };
        let size = serde_json::to_vec(detail).map_or(0, |text| text.len());
        shown_to_student += usize::from(!result.hidden);
        if size <= room || (!result.hidden && shown_to_student <= FIRST_DETAILS) {
            room = room.saturating_sub(size);
        } else {
            result.detail = None;
        }
    }
}
