//! `grade`: a whole class, or one shard of it, doing only the work that no earlier run has done.

mod fingerprints;
mod grader;
mod late;
mod records;
mod retry;
mod shard;
mod stress;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};

use crate::class::{Class, Student};
use crate::digest::Digest;
use crate::model::{
    Adjustment, Bytes, CommandName, Event, Reading, Report, SandboxLevel, Sheet, Submission,
};
use crate::problem::Homework;
use crate::run::Runner;
use crate::schedule::Scheduler;
use grader::Grader;
pub use shard::ShardChoice;
pub use stress::NEW_CASES;

pub const REPORT_FILE: &str = "report.json";
pub const LARGEST_REPORT: Bytes = Bytes::mib(1024);

pub struct Gradebook {
    pub report: Report,
    pub sheet: Option<Sheet>,
    /// How many students' results were all there from an earlier run.
    pub unchanged: usize,
}

pub struct GradeOptions<'a> {
    /// The folder that holds what earlier runs found.
    pub state: &'a Path,
    pub shard: Option<ShardChoice>,
    pub stress_runs: Option<u64>,
    /// Whether to do all the work again, the builds too.
    pub fresh: bool,
    /// The adjustment of each student of the class. There are none without `--adjust`.
    pub adjustments: &'a [Option<Adjustment>],
}

pub fn run(
    homework: &Homework,
    class: &Class<'_>,
    options: &GradeOptions<'_>,
    runner: &Runner<'_>,
) -> Result<Gradebook> {
    ensure!(
        runner.sandbox.level()? != SandboxLevel::Off || runner.options.sandbox.is_some(),
        "no sandbox works here, so a submission could read the answers and change your files; \
         see `gradelight doctor`, or accept that with --sandbox off"
    );
    let (sandbox, late_warning) = (runner.level()?, late::warning(homework.late, class));
    late_warning.iter().for_each(|warning| runner.warn(warning));
    if options.fresh {
        runner.builder.distrust_earlier_builds();
    }
    let is_held = |place: &usize| options.shard.is_none_or(|it| it.holds(&class.students[*place]));
    let places = Vec::from_iter((0..class.students.len()).filter(is_held));
    let students = Vec::from_iter(places.iter().map(|&place| &class.students[place]));
    let schedulers = Scheduler::for_each(runner, &homework.problems, students.len());
    let graders = homework.problems.iter().zip(schedulers).map(|(problem, scheduler)| {
        Grader::new(homework, problem, class, scheduler, options, runner)
    });
    let graders = graders.collect::<Result<Vec<Grader<'_>>>>()?;
    stress::prepare(&graders, options)?;
    let describe = |choice: ShardChoice| {
        let common = Digest::default().settings(&(options.stress_runs, homework.late));
        let common = common.part(serde_json::to_vec(options.adjustments)?);
        let mut shard = choice.describe(homework, &graders, class, common, places.clone())?;
        shard.warnings.extend(late_warning);
        anyhow::Ok(shard)
    };
    let shard = options.shard.map(describe).transpose()?;

    let (mut results, readings, unchanged) =
        grade_all(homework, class, &students, &graders, runner)?;
    let (mut findings, mut cases) = (Vec::new(), Vec::new());
    for (index, (grader, results)) in graders.iter().zip(&mut results).enumerate() {
        cases.push(grader.case_infos(results)?);
        let program = |student: &Student| class.divide(student, homework).shares.remove(index);
        findings.extend(stress::run(grader, options, &students, program, results)?);
        grader.store.forget_all_but(&class.students);
    }

    let mut results = Vec::from_iter(results.into_iter().map(Vec::into_iter));
    let submissions = places.iter().zip(readings).map(|(&place, reading)| {
        let student = &class.students[place];
        let mut whole =
            homework.join(results.iter_mut().flat_map(Iterator::next).collect(), reading);
        (whole.id, whole.late) = (student.id.clone(), student.late);
        (whole.missing, whole.path) = (student.path.is_none(), student.path.clone());
        whole.latest_upload.clone_from(&student.latest_upload);
        whole.late_penalty = homework.late.penalty(student.days_late).filter(|_| student.late);
        whole.adjust(options.adjustments.get(place).cloned().flatten());
        whole
    });
    // A part of a sheet would blank the other students' grades when it is imported.
    let sheet = class.sheet.clone().filter(|_| shard.is_none());
    let (cases, submissions) = (homework.join_cases(cases), submissions.collect());
    let blank = Report::new(CommandName::Grade, &homework.name, sandbox);
    let report = Report { shard, cases, submissions, findings, ..blank };
    Ok(Gradebook { report, sheet, unchanged })
}

/// Each problem's results, what we made of each student's files, and how many students needed no work.
type Graded = (Vec<Vec<Submission>>, Vec<Reading>, usize);

/// One queue holds every student's every problem, so that no worker waits for a problem to end.
fn grade_all(
    homework: &Homework,
    class: &Class<'_>,
    students: &[&Student],
    graders: &[Grader<'_>],
    runner: &Runner<'_>,
) -> Result<Graded> {
    let queue = students.iter().zip(1..).flat_map(|(&student, number)| {
        // The files are read once, and are in memory until the student's last problem is done.
        let division = Arc::new(OnceLock::new());
        (0..graders.len()).map(move |problem| (student, number, problem, Arc::clone(&division)))
    });
    let graded = runner.workers.map(queue, |(student, number, problem, division)| {
        runner.tell(Event::Status(&format!("({number} of {} students)", students.len())));
        let division = division.get_or_init(|| class.divide(student, homework));
        let (result, is_unchanged) = graders[problem].grade(student, &division.shares[problem])?;
        Ok((result, (problem == 0).then(|| division.reading()), is_unchanged))
    })?;
    let is_unchanged = |student: &[(Submission, _, bool)]| {
        let mut handed_in = student.iter().filter(|(result, ..)| !result.missing).peekable();
        handed_in.peek().is_some() && handed_in.all(|(.., is_unchanged)| *is_unchanged)
    };
    let unchanged = graded.chunks(graders.len()).filter(|student| is_unchanged(student)).count();
    let (mut results, mut readings) = (vec![Vec::new(); graders.len()], Vec::new());
    for ((result, reading, _), problem) in graded.into_iter().zip((0..graders.len()).cycle()) {
        results[problem].push(result);
        readings.extend(reading);
    }
    Ok((results, readings, unchanged))
}
