//! `test`: a class of one.

use std::collections::HashSet;

use anyhow::{Context, Result};

use crate::formats;
use crate::model::{CommandName, Event, Report};
use crate::problem::Homework;
use crate::run::Runner;
use crate::sandbox::interrupt;
use crate::schedule::{Job, Scheduler, time_limit};
use crate::source::{self, Access, Division, ProgramSpec};

pub fn run(
    homework: &Homework,
    candidate: &ProgramSpec,
    fail_fast: bool,
    runner: &Runner<'_>,
) -> Result<Report> {
    let division = divide(homework, candidate, runner)?;
    for problem in &homework.problems {
        let prepared = problem.prepare(runner);
        homework
            .blame(problem, prepared.and_then(|()| time_limit::derive(problem, false, runner)))?;
    }
    let (mut results, mut cases) = (Vec::new(), Vec::new());
    for (problem, share) in homework.problems.iter().zip(&division.shares) {
        let job = Job::of_share(&candidate.name, share, problem, runner);
        let scheduler = Scheduler::new(runner, problem, 1);
        // This reads every case ahead of the workers, and no verdict waits for it.
        let (result, warning) = std::thread::scope(|scope| {
            let warning = scope.spawn(|| formats::encoding_warning(problem));
            (scheduler.judge(Job { live: true, fail_fast, ..job }), warning.join())
        });
        let result = result?;
        warning.into_iter().flatten().for_each(|warning| runner.warn(warning));
        runner.tell(Event::Judged { problem: &problem.name, result: &result });
        results.push(result);
        cases.push(scheduler.cases.infos());
    }
    let mut submission = homework.join(results, division.reading());
    if submission.missed_deadline == submission.cases.len() {
        interrupt::check().context("no case was judged")?;
    }
    submission.path = candidate.path().map(|path| path.display().to_string());
    let report = Report::new(CommandName::Test, &homework.name, runner.level()?);
    Ok(Report { cases: homework.join_cases(cases), submissions: vec![submission], ..report })
}

fn divide(homework: &Homework, candidate: &ProgramSpec, runner: &Runner<'_>) -> Result<Division> {
    let problems = homework.destinations();
    if problems.len() == 1 {
        return Ok(Division::same(Ok(candidate.clone()), 1));
    }
    let path = candidate.path().with_context(|| {
        let (name, first) = (&homework.name, problems[0].name);
        format!(
            "a command answers one problem, and {name} is a homework; name one, as in -p {first}"
        )
    })?;
    let secrets = HashSet::from_iter(runner.sandbox.secrets().cloned());
    let language = candidate.language.as_deref();
    Ok(match source::read_path(path, runner.config, language, Access::Without(&secrets)) {
        Ok(mut files) => {
            // The name of a folder or a zip may say which problem its files are for.
            let name = source::split_extension(&candidate.name).0;
            files.wrapper.insert_str(0, &format!("{name}/"));
            source::divide(candidate.clone(), files, &problems, runner.config)
        }
        Err(unusable) => Division::same(Err(unusable), problems.len()),
    })
}
