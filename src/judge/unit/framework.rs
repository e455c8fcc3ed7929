//! One run of a test framework, and the record that it left of each test.

use std::collections::HashMap;

use anyhow::Result;

use super::xml::TestRecord;
use super::{results, select};
use crate::blob::Blob;
use crate::build::Program;
use crate::model::Limits;
use crate::problem::{TestCommand, TestId};
use crate::run::{self, Attempt, Failure, KILL_FACTOR, Runner};
use crate::sandbox::{Command, Execution, HeadAndTail};

/// What the tests are run on, and how.
#[derive(Clone, Copy)]
pub struct TestRun<'a> {
    pub runner: &'a Runner<'a>,
    pub program: &'a Program,
    pub limits: Limits,
    pub attempt: Attempt,
}

pub struct TestResults {
    pub execution: Execution,
    /// An exit code is none, since a framework ends with one whenever a test fails.
    pub failure: Option<Failure>,
    pub stdout: HeadAndTail,
    /// Why there are no records, if the results could not be read.
    pub unread: Option<String>,
    /// In the order of the results. Of several for one test, only the worst is kept.
    pub records: Vec<TestRecord>,
    places: HashMap<(String, String), usize>,
}

impl TestRun<'_> {
    /// Runs `tests` if the framework can select them, and otherwise all.
    pub fn run(&self, command: &TestCommand, tests: Option<&[&TestId]>) -> Result<TestResults> {
        let (line, files) = select::line_for(self.program, command.selector, tests);
        let mut workspace = self.runner.workspace(self.program, &files)?;
        results::clear(&workspace.scratch(), &command.results)?;
        let limits = Limits { cpu: self.limits.cpu.mul_f64(KILL_FACTOR), ..self.limits };
        let started = self.program.line_command(&line, limits);
        let started = Command { patient: self.attempt == Attempt::Alone, ..started };
        let mut stdout = HeadAndTail::default();
        let mut execution = workspace.run(&started, &Blob::default(), &mut stdout)?;
        let read = results::read(&workspace.scratch(), &command.results);
        // With results, a high exit code may be a count of failures, and not the shell's report.
        if read.is_err() {
            execution.end = execution.end.of_shell();
        }
        let failure = run::failure(&execution, &self.limits);
        let failure = failure.filter(|one| !matches!(one, Failure::ExitCode(_)));
        let unread = read.as_ref().err().map(|why| format!("{why:#}"));
        let (mut records, mut places) = (Vec::<TestRecord>::new(), HashMap::new());
        for record in read.unwrap_or_default() {
            let key = (record.id.class.clone(), record.id.name.clone());
            let place = *places.entry(key).or_insert(records.len());
            match records.get_mut(place) {
                Some(earlier) if earlier.outcome < record.outcome => *earlier = record,
                Some(_) => {}
                None => records.push(record),
            }
        }
        Ok(TestResults { execution, failure, stdout, unread, records, places })
    }
}

impl TestResults {
    /// The place of the test's record, or of pytest's for a file of tests that it could not import.
    pub fn place(&self, test: &TestId) -> Option<usize> {
        let find = |class: &str, name: &str| self.places.get(&(class.into(), name.into())).copied();
        let ends = test.class.match_indices('.').map(|(end, _)| end).chain([test.class.len()]);
        let mut files = ends.filter_map(|end| find("", &test.class[..end]));
        find(&test.class, &test.name)
            .or_else(|| files.find(|&place| self.records[place].outcome != Default::default()))
    }

    pub fn record(&self, test: &TestId) -> Option<&TestRecord> {
        Some(&self.records[self.place(test)?])
    }

    /// The end of what the framework printed.
    pub fn said(&self) -> Option<String> {
        run::stderr_excerpt(&self.execution.stderr).or_else(|| run::stderr_excerpt(&self.stdout))
    }
}
