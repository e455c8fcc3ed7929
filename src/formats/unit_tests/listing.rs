//! The list of a problem's unit tests, from a run of its reference solution.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::build::{BuildPlan, Role, cache_folder};
use crate::digest::Digest;
use crate::judge::unit::{self, TestOutcome, TestRecord, TestResults, TestRun};
use crate::model::{CaseResult, Event, Limits, Verdict};
use crate::problem::{Problem, TestCommand, TestId, TestSelector};
use crate::run::{self, Attempt, Runner};
use crate::source::ProgramSpec;
use crate::{files, text};

/// A reference solution is taken to hang after this long, or after ten times a case's limit.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_NAMED: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct TestListing {
    /// Each test that passed, with the time that it took.
    pub tests: Vec<(TestId, Duration)>,
    /// The names of the tests that even the reference solution skips.
    pub skipped: Vec<String>,
    pub start_up: Duration,
    /// A way to run one test, which has been seen to work.
    pub selector: Option<TestSelector>,
}

pub struct Lister {
    pub reference: ProgramSpec,
    pub command: TestCommand,
}

impl Lister {
    /// The list from an earlier command, if nothing that it came from has changed.
    pub fn recall(&self, problem: &Problem, runner: &Runner<'_>) -> Option<TestListing> {
        let note = self.note(problem, &self.plan(problem, runner).ok()?, runner)?;
        serde_json::from_slice(&fs::read(note).ok()?).ok()
    }

    /// Fails unless the reference solution passes, since a class would otherwise get zeros.
    pub fn list(&self, problem: &Problem, runner: &Runner<'_>) -> Result<TestListing> {
        runner.tell(Event::Status("running the tests on the reference solution"));
        let plan = self.plan(problem, runner)?;
        let note = self.note(problem, &plan, runner);
        let _ = note.as_ref().map(fs::remove_file);
        let program = runner.builder.build(&plan).map_err(|error| error.of(&self.title()))?;
        let limits = problem.limits.of(&plan);
        let cpu = PATIENCE.max(limits.cpu * 10);
        let limits = Limits { cpu, wall: cpu * 2, ..limits };
        let listing =
            self.run(TestRun { runner, program: &program, limits, attempt: Attempt::Alone });
        runner.release(&program);
        let listing = listing?;
        // Without the note, the tests are only listed again.
        let _ = note
            .map(|path| files::write_whole(&path, |out| Ok(serde_json::to_writer(out, &listing)?)));
        Ok(listing)
    }

    fn run(&self, run: TestRun<'_>) -> Result<TestListing> {
        let results = run.run(&self.command, None)?;
        if let Some(fault) = fault(&results, &run) {
            bail!("{} does not pass the tests, so nobody was judged: {fault}", self.title());
        }
        let (passed, skipped): (Vec<&TestRecord>, Vec<_>) =
            results.records.iter().partition(|record| record.outcome == TestOutcome::Passed);
        // A test with parameters is the hardest to select.
        let is_hard = |record: &&&TestRecord| record.id.name.contains('[');
        let sample = passed.iter().filter(is_hard).min_by_key(|one| one.time);
        let Some(sample) = sample.or(passed.iter().min_by_key(|one| one.time)) else {
            bail!("{} passes no test: {} lists none that ran", self.title(), self.command.results);
        };
        let known = || unit::recognise(&run.program.test_lines[0], sample);
        let mut command = self.command.clone();
        command.selector = command.selector.or_else(known);
        if command.selector.is_some() {
            let alone = run.run(&command, Some(&[&sample.id]))?;
            let passes = |one: &TestRecord| one.outcome == TestOutcome::Passed;
            let ran =
                alone.records.iter().filter(|one| one.outcome != TestOutcome::Skipped).count();
            let is_selected = alone.record(&sample.id).is_some_and(passes)
                && (ran < passed.len() || passed.len() == 1);
            ensure!(
                is_selected || self.command.selector.is_none(),
                "run_one does not run and pass just {} on {}: {}",
                sample.id.case_name(),
                self.title(),
                fault(&alone, &run).unwrap_or(format!("it ran {}", text::count(ran, "test")))
            );
            command.selector.take_if(|_| !is_selected);
        }
        let inside = passed.iter().map(|record| record.time).sum();
        Ok(TestListing {
            tests: passed.iter().map(|record| (record.id.clone(), record.time)).collect(),
            skipped: skipped.iter().map(|record| record.id.case_name()).collect(),
            start_up: results.execution.cpu.saturating_sub(inside),
            selector: command.selector,
        })
    }

    fn title(&self) -> String {
        format!("the reference solution {}", self.reference.name)
    }

    fn plan(&self, problem: &Problem, runner: &Runner<'_>) -> Result<BuildPlan> {
        runner
            .builder
            .plan(&self.reference, Role::Reference(&problem.build))
            .map_err(|error| error.of(&self.title()))
    }

    /// Where the list is kept, under a name that changes with all that the run reads.
    fn note(&self, problem: &Problem, plan: &BuildPlan, runner: &Runner<'_>) -> Option<PathBuf> {
        let Limits { memory, output, .. } = problem.limits.of(plan);
        let settings = (&plan.fingerprint, &self.command, memory, output, runner.level().ok()?);
        let name = Digest::default().part(env!("CARGO_PKG_VERSION")).settings(&settings).finish();
        Some(cache_folder()?.join("unit-tests").join(name))
    }
}

/// What is wrong with a run of the reference solution, if anything is.
fn fault(results: &TestResults, run: &TestRun<'_>) -> Option<String> {
    let failed = results.records.iter().filter(|one| one.outcome > TestOutcome::Skipped);
    let failed = Vec::from_iter(failed.map(|record| {
        let mut result = CaseResult::new(&record.id.case_name(), Verdict::Accepted);
        unit::describe(record, &mut result);
        format!("\n  {}: {}", result.name, result.message.unwrap_or_default())
    }));
    if !failed.is_empty() {
        let named = failed[..failed.len().min(MOST_NAMED)].concat();
        return Some(format!("it fails {}{named}", text::count(failed.len(), "test")));
    }
    let end = run::failure(&results.execution, &run.limits);
    let end = end.map(|failure| failure.describe(&results.execution, &run.limits));
    let none = results.records.is_empty().then(|| "the results list no test".to_owned());
    let causes = Vec::from_iter(results.unread.clone().or(none).into_iter().chain(end));
    let said = results.said().unwrap_or_default();
    let advice = match said.contains("No module named pytest") || said.contains("pytest: not found")
    {
        true => {
            "\ninstall it with `python3 -m pip install pytest`, in a virtual environment that is active or that `run` names"
        }
        false => "",
    };
    (!causes.is_empty())
        .then(|| format!("{}\n{said}{advice}", causes.join("; ")).trim_end().to_owned())
}
