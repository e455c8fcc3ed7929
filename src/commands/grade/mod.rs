//! `grade`: a whole class, or one shard of it, doing only the work that no earlier run has done.

mod fingerprints;
mod records;
mod retry;
mod shard;
mod stress;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};

use crate::class::{Class, Student};
use crate::model::{Bytes, CommandName, Event, Report, SandboxLevel, Sheet, Submission, Verdict};
use crate::problem::Problem;
use crate::run::{Attempt, Runner};
use crate::sandbox::interrupt;
use crate::schedule::{Job, Scheduler, time_limit};
use crate::similar::GivenCode;
use fingerprints::Fingerprints;
use records::{Record, RecordStore};
pub use shard::ShardChoice;
pub use stress::NEW_CASES;

pub const REPORT_FILE: &str = "report.json";

/// What the diffs of a whole class may take of memory and of a report.
const ALL_DETAILS: Bytes = Bytes::mib(24);
/// So many diffs stay whatever their size, since they are the student's feedback.
const FIRST_DETAILS: usize = 3;

pub struct Gradebook {
    pub report: Report,
    pub sheet: Option<Sheet>,
}

pub struct GradeOptions<'a> {
    /// The folder that holds what earlier runs found.
    pub state: &'a Path,
    pub shard: Option<ShardChoice>,
    pub stress_runs: Option<u64>,
    /// Whether to do all the work again, the builds too.
    pub fresh: bool,
}

/// Gives the gradebook, and how many students' results were all there from an earlier run.
pub fn run(
    problem: &Problem,
    class: &Class<'_>,
    options: &GradeOptions<'_>,
    runner: &Runner<'_>,
) -> Result<(Gradebook, usize)> {
    ensure!(
        runner.sandbox.level()? != SandboxLevel::Off || runner.options.sandbox.is_some(),
        "no sandbox works here, so a submission could read the answers and change your files; \
         see `gradelight doctor`, or accept that with --sandbox off"
    );
    let (sandbox, store) = (runner.level()?, RecordStore::new(options.state));
    if options.fresh {
        store.forget_all()?;
        runner.builder.distrust_earlier_builds();
    }
    problem.prepare(runner)?;
    time_limit::derive(problem, options.fresh, runner)?;
    if options.stress_runs.is_some() {
        super::stress::prepare(problem, runner).context("--stress")?;
    }
    let fingerprints = Fingerprints::of(problem, runner)?;
    let describe = |choice: ShardChoice| {
        let common = fingerprints.content().settings(&options.stress_runs);
        choice.describe(problem, class, common, runner)
    };
    let shard = options.shard.map(describe).transpose()?;
    let students: Vec<&Student> = match &shard {
        Some(shard) => shard.places.iter().map(|&place| &class.students[place]).collect(),
        None => class.students.iter().collect(),
    };

    let scheduler = Scheduler::new(runner, problem, students.len());
    let given = GivenCode::new(problem.build.include.values().flatten());
    let grader = Grader { runner, problem, class, scheduler, given, fingerprints, store };
    let (done, unchanged) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let mut submissions = runner.workers.map(&students, |student| {
        let (submission, is_unchanged) = grader.grade(student)?;
        unchanged.fetch_add(usize::from(is_unchanged), Relaxed);
        let done = done.fetch_add(1, Relaxed) + 1;
        runner.tell(Event::Status(&format!("({done} of {} students)", students.len())));
        Ok(submission)
    })?;
    grader.show_inputs(&submissions)?;
    let stress = |runs| stress::run(&grader, runs, options.state, &students, &mut submissions);
    let findings = options.stress_runs.map(stress).transpose()?.unwrap_or_default();
    grader.store.forget_all_but(&class.students);

    // A part of a sheet would blank the other students' grades when it is imported.
    let sheet = class.sheet.clone().filter(|_| shard.is_none());
    let (blank, cases) =
        (Report::new(CommandName::Grade, &problem.name, sandbox), grader.scheduler.cases.infos());
    let report = Report { shard, cases, submissions, findings, ..blank };
    Ok((Gradebook { report, sheet }, unchanged.into_inner()))
}

/// Grades students on one problem.
struct Grader<'a> {
    runner: &'a Runner<'a>,
    problem: &'a Problem,
    class: &'a Class<'a>,
    scheduler: Scheduler<'a>,
    given: GivenCode,
    fingerprints: Fingerprints,
    store: RecordStore,
}

impl Grader<'_> {
    fn job(&self, student: &Student) -> Job {
        let program = self.class.program(student).map_err(Into::into);
        let plan = program.and_then(|program| self.problem.plan(&program, self.runner));
        let mut job = Job::new(&student.name, plan);
        let submission = &mut job.submission;
        (submission.id, submission.late) = (student.id.clone(), student.late);
        (submission.missing, submission.path) = (student.path.is_none(), student.path.clone());
        submission.latest_upload.clone_from(&student.latest_upload);
        let plans = job.plan.iter();
        let own = plans.flat_map(|plan| plan.own_sources(&self.problem.build, self.runner.config));
        submission.shape = self.given.shape_of_rest(own);
        job
    }

    /// Gives the student's results, and whether all of them were there from an earlier run.
    fn grade(&self, student: &Student) -> Result<(Submission, bool)> {
        let mut job = self.job(student);
        let Ok(plan) = &job.plan else { return Ok((self.scheduler.judge(job)?, false)) };
        let keys = self.fingerprints.keys(plan, self.problem.limits.of(plan));
        let mut record = self.store.read(student, &keys);
        let known = record.results(&self.problem.cases, &self.fingerprints, &keys);
        let holds = self.runner.workers.in_turn(Attempt::First, || {
            retry::fails_as_before(self.problem, plan, record.rejection(), &known, self.runner)
        });
        interrupt::check()?;
        match record.rejection() {
            _ if !holds => {
                record = Record::empty(&keys);
                self.store.write(student, &record)?;
            }
            Some(rejection) => job.plan = Err(rejection),
            None => job.known = known,
        }

        let mut submission = self.scheduler.judge(job)?;
        let is_new = record.learn(&submission, &self.fingerprints, &keys);
        if is_new {
            self.store.write(student, &record)?;
        }
        if submission.verdict == Verdict::CompileError {
            (submission.time_limit_ms, submission.memory_limit_kb) = (None, None);
        }
        trim_details(&mut submission, ALL_DETAILS.0 as usize / self.class.students.len());
        let is_unchanged = !is_new && submission.verdict != Verdict::JudgeError;
        Ok((submission, is_unchanged))
    }

    /// A failure that was kept did not run, so the scheduler has not looked its input up.
    fn show_inputs(&self, submissions: &[Submission]) -> Result<()> {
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
            if is_wanted() && !earlier.contains(fingerprint) {
                cases.load(index).iter().for_each(|case| cases.show(index, case));
                interrupt::check()?;
            }
            unshown.extend(is_wanted().then_some(fingerprint));
        }
        self.store.write_unshown(&unshown)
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
