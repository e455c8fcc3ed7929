//! Unit tests as cases. One run of their framework can answer many of them.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Problem;
use crate::run::{Runner, once};
use crate::source::ProgramSpec;

pub enum TestSource {
    /// A run of this solution.
    Reference(ProgramSpec),
    /// A file that `kit` wrote, since students have no such solution.
    List(PathBuf),
}

/// What makes a case one of a framework's tests.
#[derive(Clone, Serialize)]
pub struct UnitTest {
    pub id: TestId,
    pub suite: Arc<TestSuite>,
    /// How long the reference solution took for it.
    #[serde(skip)]
    pub usual: Duration,
}

/// A test as its framework names it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestId {
    pub class: String,
    pub name: String,
    /// The JUnit Platform's own name for it, which has the full types of its parameters.
    pub unique: Option<String>,
}

/// The tests of one problem, and the ways to run them.
#[derive(Default, Serialize)]
pub struct TestSuite {
    pub command: TestCommand,
    /// The names of the hidden tests, whether or not they were chosen.
    pub hidden: Vec<String>,
    /// The reference solution's CPU time outside the tests, which is the framework's own.
    #[serde(skip)]
    pub start_up: Duration,
    /// How long the reference solution took for all of the tests.
    #[serde(skip)]
    pub usual: Duration,
    /// Where the list is from an earlier command: a way to see that the tests still work here.
    #[serde(skip)]
    pub recheck: Option<Recheck>,
    #[serde(skip)]
    pub rechecked: OnceLock<Result<(), String>>,
}

pub type Recheck = Box<dyn Fn(&Problem, &Runner<'_>) -> Result<()> + Send + Sync>;

/// The shell lines are the program's, since the paths of their tools are found as it is planned.
#[derive(Clone, Default, Serialize)]
pub struct TestCommand {
    /// The file, the folder or the pattern of files that a run leaves its results in.
    pub results: String,
    pub selector: Option<TestSelector>,
}

/// A way to run only some of the tests.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TestSelector {
    /// A plugin of ours tells pytest which.
    Pytest,
    /// The console launcher's selectors in the line are replaced.
    Junit,
    /// The teacher's line for one test, with `{classname}` and `{name}` in it.
    Line,
}

impl TestSuite {
    /// Fails if the reference solution no longer passes, as when the framework has been removed.
    pub fn still_works(&self, problem: &Problem, runner: &Runner<'_>) -> Result<()> {
        let Some(recheck) = &self.recheck else { return Ok(()) };
        once(&self.rechecked, || recheck(problem, runner)).copied()
    }
}

impl TestId {
    /// The name of its case, as in `test_stats/test_mean[empty]` or `StackTest/pops`.
    pub fn case_name(&self) -> String {
        let name = self.name.replacen("()", "", 1);
        crate::text::visible(match &*self.class {
            "" => name,
            class => format!("{class}/{name}"),
        })
    }

    /// The name less its parameters, which all the runs of one function share.
    pub fn function(&self) -> &str {
        self.name.split(['(', '[']).next().unwrap_or_default()
    }

    /// The other ways in which people write it: bare, or as pytest, JUnit or Maven print it.
    pub(super) fn spellings(&self) -> Vec<String> {
        let parts = Vec::from_iter(self.class.split('.'));
        let mut classes = vec![self.class.clone(), parts[parts.len() - 1].to_owned()];
        for end in 1..=parts.len() {
            let file = format!("{}.py", parts[..end].join("/"));
            classes.push(parts[end..].iter().fold(file, |path, inner| format!("{path}::{inner}")));
        }
        let mut all = classes.clone();
        all.extend(classes.iter().filter_map(|class| Some(class.split_once("::")?.0.to_owned())));
        for name in [&self.name, &self.name.replacen("()", "", 1), self.function()] {
            all.push(name.to_owned());
            for joint in ["/", ".", "::", "#"] {
                all.extend(classes.iter().map(|class| format!("{class}{joint}{name}")));
            }
        }
        all
    }
}
