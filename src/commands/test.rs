//! `test`: a class of one.

use anyhow::Result;

use crate::model::{CommandName, Report};
use crate::problem::Problem;
use crate::run::Runner;
use crate::schedule::{Job, Scheduler, time_limit};
use crate::source::ProgramSpec;

pub fn run(
    problem: &Problem,
    candidate: &ProgramSpec,
    fail_fast: bool,
    runner: &Runner<'_>,
) -> Result<Report> {
    problem.prepare(runner)?;
    time_limit::derive(problem, false, runner)?;
    let mut job = Job::new(&candidate.name, problem.plan(candidate, runner));
    job.submission.path = candidate.path().map(|path| path.display().to_string());
    let scheduler = Scheduler::new(runner, problem, 1);
    let submissions = vec![scheduler.judge(Job { live: true, fail_fast, ..job })?];
    let report = Report::new(CommandName::Test, &problem.name, runner.level()?);
    Ok(Report { cases: scheduler.cases.infos(), submissions, ..report })
}
