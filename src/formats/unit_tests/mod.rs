//! The key `results`: each test in a framework's JUnit XML is a case.

mod listing;

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::choice::{ProblemChoice, Use};
use super::groups;
use crate::config::{Config, ProblemTable};
use crate::model::Bytes;
use crate::problem::{
    Case, CaseRules, Data, Problem, Recheck, TestCommand, TestSelector, TestSource, TestSuite,
    UnitTest, narrow,
};
use crate::run::Runner;
use crate::source::ProgramSpec;
use crate::{files, text};
use listing::{Lister, TestListing};

/// A student's files of these names would set up the framework, or be loaded in its place.
const FRAMEWORK_FILES: &[&str] = &[
    "conftest.py",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "pyproject.toml",
    "setup.cfg",
    "tox.ini",
    "sitecustomize.py",
    "usercustomize.py",
    "pytest.py",
    "pytest",
    "_pytest",
    "pluggy.py",
    "pluggy",
    "entry_points.txt",
    "junit-platform.properties",
    "META-INF/services",
    "org/junit",
];

/// Checks the table's keys. Gives whether the problem is to get unit tests from [`add`].
pub fn are_wanted(table: &ProblemTable, choice: &ProblemChoice) -> Result<bool> {
    let Some(results) = &table.results else {
        ensure!(table.run_one.is_none(), "run_one needs results, the file that it writes");
        return Ok(false);
    };
    ensure!(table.run.is_some(), "results needs run, the line that writes {results}");
    ensure!(
        table.reference.is_some() || choice.reference.is_some() || table.test_list.is_some(),
        "results needs reference, the solution whose run lists the tests"
    );
    let path = results.trim_start_matches("./");
    ensure!(
        !path.is_empty() && files::stays_inside(path),
        "results = \"{results}\" must name something inside the working folder, such as out.xml"
    );
    globset::Glob::new(path).context("results")?;
    ensure!(
        table.run_one.as_ref().is_none_or(|line| line.0.contains("{name}")),
        "run_one lacks {{name}}, which stands for the name of the test to run"
    );
    Ok(choice.folder.is_none() && choice.purpose != Use::PartsOnly)
}

/// Makes `run` the line of the tests. Ordinary cases then start the program as its language does.
pub fn set_build(table: &ProblemTable, problem: &mut Problem) {
    if table.results.is_none() {
        return;
    }
    let rule = &mut problem.build;
    rule.test_lines = table.run.iter().chain(&table.run_one).cloned().collect();
    rule.reserved = FRAMEWORK_FILES;
    let starts_program = |case: &Case| {
        case.rules.run.line.as_ref().is_none_or(|line| line.text.contains("{program}"))
    };
    rule.run.take_if(|_| problem.lists_tests.is_none() || problem.cases.iter().any(starts_program));
}

/// Finishes loading a problem whose cases only a run can list. With `afresh`, no earlier list stands.
pub fn add(
    problem: &mut Problem,
    globs: &[String],
    config: &Config,
    afresh: bool,
    runner: &Runner<'_>,
) -> Result<()> {
    let source = problem.lists_tests.take();
    let Some((source, table)) = source.zip(super::table_of(&problem.name, config)) else {
        return Ok(());
    };
    let (place, warned) = (format!("[problems.{}]", problem.name), problem.warnings.len());
    let (mut suite, listing) =
        list(problem, table, source, afresh, runner).context(place.clone())?;

    let mut names =
        HashSet::<String>::from_iter(problem.cases.iter().map(|case| case.name.clone()));
    let first = problem.cases.len();
    for (id, usual) in listing.tests {
        let name = id.case_name();
        ensure!(names.insert(name.clone()), "{place} has two cases named {name}; rename one");
        let test = Some(UnitTest { id, suite: Arc::default(), usual });
        let rules = Arc::new(CaseRules { test, ..CaseRules::default() });
        problem.cases.push(Case { name, input: Data::Memory(Arc::default()), answer: None, rules });
    }
    // A framework's order may differ between machines, and shards must agree.
    problem.cases[first..].sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    groups::apply(table, problem)?;
    let hidden = problem.cases[first..].iter().filter(|case| case.rules.hidden);
    suite.hidden = hidden.map(|case| case.name.clone()).collect();
    suite.hidden.sort();
    // Only now is the suite whole, since it must know what the groups hide.
    let suite = Arc::new(suite);
    for case in &mut problem.cases[first..] {
        ensure!(
            case.rules.run.line.is_none()
                && !case.rules.run.debug
                && case.rules.run.leaks == Default::default(),
            "{place} the unit test {} is in a group with run, debug or leaks, which are for ordinary cases",
            case.name
        );
        let test = &mut Arc::make_mut(&mut case.rules).test;
        test.iter_mut().for_each(|test| test.suite = Arc::clone(&suite));
    }

    if !listing.skipped.is_empty() {
        let skipped = text::some_of(&listing.skipped, 5);
        problem
            .warnings
            .push(format!("left out, since the reference solution skips them: {skipped}"));
    }
    if suite.command.selector.is_none() && problem.cases.len() > first + 1 {
        problem.warnings.push(format!(
            "{place} cannot run one test alone, so a loop or a crash may cost a student every test; \
             set run_one to a line that runs the test {{name}}"
        ));
    }
    problem.warnings[warned..].iter().for_each(|warning| runner.warn(warning));
    narrow(&mut problem.cases, globs)
}

/// The text for the key `test_list`, from a run of `reference`, if the problem has unit tests.
/// Fails unless the run has just the tests that are among the problem's cases.
pub fn test_list(
    problem: &Problem,
    reference: &ProgramSpec,
    runner: &Runner<'_>,
) -> Result<Option<String>> {
    let tests = problem.cases.iter().filter(|case| case.rules.test.is_some());
    let wanted = HashSet::<String>::from_iter(tests.map(|case| case.name.clone()));
    let table = super::table_of(&problem.name, runner.config).filter(|_| !wanted.is_empty());
    let Some(table) = table else { return Ok(None) };
    let (_, listing) =
        list(problem, table, TestSource::Reference(reference.clone()), false, runner)?;
    let found = HashSet::from_iter(listing.tests.iter().map(|(id, _)| id.case_name()));
    if let Some(name) = wanted.symmetric_difference(&found).min() {
        anyhow::bail!(
            "the test {name} {}",
            if found.contains(name) { "still runs" } else { "is gone" }
        );
    }
    Ok(Some(serde_json::to_string_pretty(&TestListing { skipped: Vec::new(), ..listing })?))
}

fn list(
    problem: &Problem,
    table: &ProblemTable,
    source: TestSource,
    afresh: bool,
    runner: &Runner<'_>,
) -> Result<(TestSuite, TestListing)> {
    let results = table.results.as_deref().unwrap_or_default().trim_start_matches("./");
    let command = TestCommand {
        results: results.trim_end_matches('/').to_owned(),
        selector: table.run_one.as_ref().map(|_| TestSelector::Line),
    };
    let (listing, recheck) = match source {
        TestSource::List(path) => {
            let listing = serde_json::from_slice(&files::read_at_most(&path, Bytes::mib(64))?);
            (
                listing
                    .with_context(|| format!("{} is damaged; get the kit again", path.display()))?,
                None,
            )
        }
        TestSource::Reference(reference) => {
            let lister = Lister { reference, command: command.clone() };
            match lister.recall(problem, runner).filter(|_| !afresh) {
                Some(listing) => {
                    let again = move |problem: &Problem, runner: &Runner<'_>| {
                        lister.list(problem, runner).map(drop)
                    };
                    (listing, Some(Box::new(again) as Recheck))
                }
                None => (lister.list(problem, runner)?, None),
            }
        }
    };
    let suite = TestSuite {
        command: TestCommand { selector: listing.selector, ..command },
        hidden: Vec::new(),
        start_up: listing.start_up,
        usual: listing.tests.iter().map(|(_, time)| *time).sum(),
        recheck,
        rechecked: Default::default(),
    };
    Ok((suite, listing))
}
