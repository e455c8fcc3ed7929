//! A built-in problem: its own generator, solver and validator, and the files that are compiled in.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use include_dir::{Dir, include_dir};

use super::folder::{ANSWER_FILE, CASE_FILE, INPUT_FILE};
use crate::blob::Blob;
use crate::builtin::Builtin;
use crate::config::{LimitSettings, parse_toml};
use crate::files;
use crate::model::{Beam, Bytes};
use crate::problem::{
    Case, CaseRules, Data, Generator, Invocation, Origin, Part, Problem, Recipe, Solver, Validator,
};
use crate::random::SeededRandom;
use crate::run::Runner;
use crate::shrink::Step;
use crate::source::{ProgramSpec, Source, SourceFile};

static CASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cases");
static SOLUTIONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/reference");

/// Three times the largest valid input.
const MAX_INPUT: Bytes = Bytes::mib(64);

pub fn problem(builtin: &'static dyn Builtin) -> Problem {
    let (about, parts) = (builtin.about(), Arc::new(BuiltinParts(builtin)));
    let mut problem = Problem {
        name: about.name.to_owned(),
        statement: Some(about.statement.to_owned()),
        generator: Some(parts.clone()),
        solver: Some(parts.clone()),
        auditor: Some(parts.clone()),
        validators: vec![parts],
        ..Problem::default()
    };
    problem.limits.stated =
        LimitSettings { time: Some(about.time), memory: Some(about.memory), ..Default::default() };
    problem
}

/// The cases that are compiled in under this name, which are none for any other problem.
pub fn cases(problem: &Problem) -> Result<Vec<Case>> {
    let case = |folder: &Dir<'_>| {
        let file = |name: &str| folder.get_file(folder.path().join(name));
        let text = |name: &str| file(name).map(|file| Data::Memory(file.contents().into()));
        let place = folder.path().join(CASE_FILE).display().to_string();
        let input = match file(CASE_FILE) {
            Some(recipe) => Data::Generated(parse_toml(recipe.contents(), &place)?),
            None => {
                text(INPUT_FILE).with_context(|| format!("{:?} has no input", folder.path()))?
            }
        };
        let name = folder.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Case { name, input, answer: text(ANSWER_FILE), rules: Arc::clone(&problem.rules) })
    };
    let folders = CASES.get_dir(&problem.name).into_iter().flat_map(Dir::dirs);
    // What `stress` saved in the checkout that this was built from is not shipped.
    folders.filter(|folder| !folder.path().ends_with("found")).map(case).collect()
}

/// The solutions that are compiled in, so that an installed binary can verify a built-in problem.
pub fn solutions(problem: &str, label: &str) -> Vec<ProgramSpec> {
    let spec_of = |file: &include_dir::File<'_>| {
        let name = file.path().file_name()?.to_str().filter(|name| !files::is_clutter(name))?;
        let source = SourceFile { path: name.to_owned(), bytes: file.contents().to_vec() };
        Some(ProgramSpec::new(name, Source::Files(vec![source])))
    };
    let folder = SOLUTIONS.get_dir(Path::new(problem).join(label));
    folder.into_iter().flat_map(Dir::files).filter_map(spec_of).collect()
}

struct BuiltinParts(&'static dyn Builtin);

impl Part for BuiltinParts {
    fn origin(&self) -> Origin<'_> {
        Origin::InProcess(self.0.about().name)
    }
}

impl Generator for BuiltinParts {
    fn generate(&self, Recipe { shape, size, seed, .. }: &Recipe, _: &Runner<'_>) -> Result<Blob> {
        self.check(shape.as_deref(), *size)?;
        Ok(self.0.generate(shape.as_deref(), *size, *seed).into())
    }

    fn sizes(&self) -> Option<RangeInclusive<u32>> {
        Some(self.0.about().sizes.clone())
    }

    fn shapes(&self) -> Vec<(&str, &str)> {
        self.0.about().shapes.iter().map(|shape| (shape.name, shape.about)).collect()
    }

    fn check(&self, shape: Option<&str>, size: u32) -> Result<()> {
        self.0.about().check(shape, size)
    }

    fn size_of(&self, input: &[u8]) -> Option<u32> {
        Some(self.0.size_of(input))
    }

    fn mutate(&self, input: &[u8], random: &mut SeededRandom) -> Option<Vec<u8>> {
        self.0.mutate(input, random)
    }
}

impl Solver for BuiltinParts {
    fn solve_within(
        &self,
        input: &Blob,
        _: &Invocation,
        place: &str,
        _: Duration,
        _: &Runner<'_>,
    ) -> Result<Blob> {
        ensure!(input.len() <= MAX_INPUT.0, "{place} is larger than {MAX_INPUT}, the limit");
        let solved = self.0.solve(&input.clone().cleaned()?.bytes()?);
        Ok(solved.map_err(|invalid| anyhow!("{place}, {invalid}"))?.into())
    }

    fn draw(&self, input: &[u8]) -> Vec<Beam> {
        let clean = Blob::from(input).cleaned().ok();
        clean.and_then(|clean| self.0.beams(&clean.bytes().ok()?).ok()).unwrap_or_default()
    }
}

impl Validator for BuiltinParts {
    fn objection(&self, input: &Blob, _: &CaseRules, _: &Runner<'_>) -> Result<Option<String>> {
        Ok(self.0.solve(&input.bytes()?).err().map(|invalid| invalid.to_string()))
    }

    fn steps(&self, input: &[u8]) -> Option<Vec<Step>> {
        Some(self.0.steps(input))
    }
}
