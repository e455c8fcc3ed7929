//! `kit`: what a student needs to run `test`, and nothing that is hidden from them.
//!
//! The kit is made in a temporary folder and read back from there, so that one which would judge
//! otherwise than the teacher's problem is refused.

mod case_files;
mod hidden;
mod secrets;
mod settings;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use toml::Table;

use crate::build::ANY_LANGUAGE;
use crate::config::{CONFIG_FILE, Config};
use crate::digest::Digest;
use crate::files::{folder_of, stays_inside};
use crate::formats::{self, ProblemChoice, Use};
use crate::model::Verdict;
use crate::problem::{Case, Problem};
use crate::run::Runner;
use crate::sandbox::system::is_native_binary;
use crate::schedule::{Job, Scheduler};
use crate::source::{ProgramSpec, SourceFile};
use crate::text::{some_of, visible};
use secrets::Secrets;
use settings::inner;

pub struct Kit {
    folder: TempDir,
    /// The paths of the files in the folder.
    pub files: BTreeSet<String>,
    teachers: Table,
    settings: Table,
    secrets: Secrets,
}

/// What a kit has of one problem.
#[derive(Default)]
pub struct KitPart {
    pub cases: usize,
    pub hidden: usize,
    /// The files that only hidden cases use.
    pub left_out: Vec<String>,
    /// `checker` and `interactor`, if the kit has them.
    pub programs: Vec<&'static str>,
}

impl Kit {
    pub fn new(config: &Config, warn: &dyn Fn(&str)) -> Result<Self> {
        let teachers = settings::teachers(config)?;
        let settings = settings::common(teachers.clone(), warn);
        let (files, secrets) = Default::default();
        Ok(Self { folder: TempDir::new()?, files, teachers, settings, secrets })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Adds the visible part of `problem`, if it has one. Its unit tests must have been listed.
    pub fn add(&mut self, mut problem: Problem, runner: &Runner<'_>) -> Result<KitPart> {
        let (config, name) = (runner.config, problem.name.clone());
        let stated = formats::table_of(&name, config);
        let key =
            config.problems.iter().find(|(_, it)| stated.is_some_and(|one| std::ptr::eq(one, *it)));
        let key = key.map_or(&name, |(key, _)| key);
        let mut table = inner(inner(&mut self.teachers, "problems"), key).clone();
        let solutions = stated.and_then(|it| it.solutions.clone());
        let solutions = config.base.join(solutions.unwrap_or(Path::new("reference").join(&name)));
        self.secrets.learn(&problem, &solutions.join("accepted"), config)?;

        let hidden = problem.cases.iter().filter(|case| case.rules.hidden).count();
        let mut part =
            KitPart { cases: problem.cases.len() - hidden, hidden, ..KitPart::default() };
        if part.cases == 0 {
            return Ok(part);
        }
        problem.prepare(runner)?;
        let reference = stated.and_then(|it| it.reference.as_deref());
        let reference = reference.map(|it| ProgramSpec::parse(it, &config.base)).transpose()?;
        let own = reference.iter().filter_map(|it| settings::read_program(it.path()?, config).ok());
        let own = own
            .flatten()
            .filter(|it| problem.build.provided(None).iter().all(|other| other.path != it.path));
        let lines = ["build", "run"]
            .into_iter()
            .filter_map(|key| Some(table.get(key)?.as_str()?.to_owned()));
        let left_out = hidden::files(&problem, own.map(|it| it.text()).chain(lines).collect())?;
        part.left_out = left_out.iter().map(|file| visible(&file.path)).collect();
        problem.cases.retain(|case| !case.rules.hidden);

        settings::cut_down(&mut table, &problem, config, &|warning| runner.warn(warning));
        let written = self.add_cases(&problem, &left_out, &mut table, runner)?;
        if let Some(provided) = problem.build.include.get_mut(ANY_LANGUAGE) {
            provided.retain(|file| !left_out.contains(file));
            self.hand_out(provided, &format!("provided/{name}"))?;
            table.remove("provide");
            if !provided.is_empty() {
                table.insert("provide".into(), format!("provided/{name}").into());
            }
        }
        if let Some((text, path)) =
            problem.statement.as_ref().zip(stated.and_then(|it| it.statement.as_ref()))
        {
            let path = format!(
                "statements/{name}.{}",
                path.extension().unwrap_or("txt".as_ref()).display()
            );
            self.write(&path, text.as_bytes())?;
            table.insert("statement".into(), path.into());
        }
        for job in ["checker", "interactor"] {
            let Some(toml::Value::String(value)) = table.get_mut(job) else { continue };
            *value = self.add_program(value, &format!("{job}/{name}"), config).context(job)?;
            part.programs.push(job);
        }
        let without = format!(
            "without {}, which only hidden cases seemed to need",
            some_of(&part.left_out, 10)
        );
        let list =
            reference.as_ref().map(|it| formats::test_list(&problem, it, runner)).transpose();
        if let Some(list) = list.with_context(|| without.clone())?.flatten() {
            let path = format!("provided/{name}.tests.json");
            self.write(&path, list.as_bytes())?;
            table.insert("test_list".into(), path.into());
        }
        if !table.contains_key("test_list") && table.remove("results").is_some() {
            table.retain(|key, _| !["run", "run_one"].contains(&key));
        }
        inner(&mut self.settings, "problems").insert(key.clone(), table.into());

        let mut copy = self.read_back(&name, &written, runner)?;
        if let Some(reference) = reference.filter(|_| !left_out.is_empty() && !written.is_empty()) {
            copy.build = problem.build;
            let job = Job::new(&reference.name, copy.plan(&reference, runner));
            let passes = Scheduler::new(runner, &copy, 1).judge(job)?.verdict == Verdict::Accepted;
            ensure!(
                passes,
                "the reference solution fails {without}; give the hidden cases files of their own"
            );
        }
        Ok(part)
    }

    /// Gives the name of each case that is no unit test, and a digest of its files.
    fn add_cases(
        &mut self,
        problem: &Problem,
        left_out: &[SourceFile],
        table: &mut Table,
        runner: &Runner<'_>,
    ) -> Result<BTreeSet<(String, String)>> {
        let cases = Vec::from_iter(problem.cases.iter().filter(|case| case.rules.test.is_none()));
        // Shell lines know their files by the name of the folder.
        let is_scripted =
            |case: &&&Case| case.rules.run.line.as_ref().is_some_and(|it| it.is_from_script);
        let known_as = cases.iter().filter(|case| !case.name.contains('/')).find(is_scripted);
        let known_as = known_as.and_then(|case| case.rules.run.folders.first());
        let folder = format!(
            "cases/{}{}",
            problem.name,
            known_as.map_or(String::new(), |it| format!("/{it}"))
        );
        table.remove("cases");
        table.extend((!cases.is_empty()).then(|| ("cases".into(), folder.clone().into())));
        let mut written = BTreeSet::new();
        for case in cases {
            let mut loaded = problem.load(case, runner)?;
            Arc::make_mut(&mut loaded.rules).run.files.retain(|file| !left_out.contains(file));
            let contents = case_files::of(&loaded, &problem.rules)?;
            for (path, bytes) in &contents {
                self.write(&format!("{folder}/{path}"), bytes)?;
            }
            let given = loaded.rules.run.files.iter();
            given
                .filter(|it| runner.config.is_code(it.path.as_ref()))
                .for_each(|it| self.secrets.hand_out(&it.bytes, &it.path));
            written.insert((case.name.clone(), Digest::default().settings(&contents).finish()));
        }
        Ok(written)
    }

    /// Copies a checker or an interactor into `folder`. Gives its path or its command there.
    fn add_program(&mut self, value: &str, folder: &str, config: &Config) -> Result<String> {
        let mut copy = |word: &str| {
            let path = config.base.join(word);
            let files = settings::read_program(&path, config)?;
            let is_compiled = files.iter().all(|file| is_native_binary(&file.bytes));
            ensure!(!is_compiled, "{word} is compiled for this machine; name its source");
            self.hand_out(&files, folder)?;
            let file = files.first().filter(|_| path.is_file());
            Ok(file.map_or(folder.to_owned(), |file| format!("{folder}/{}", file.path)))
        };
        if config.base.join(value).exists() {
            return copy(value);
        }
        let mut words = shlex::split(value).unwrap_or_default();
        ensure!(
            !words[0].contains('/') || words[0].starts_with('/'),
            "start {} by its interpreter's name",
            words[0]
        );
        for word in words.iter_mut().skip(1).filter(|word| config.base.join(&**word).is_file()) {
            *word = copy(word)?;
        }
        Ok(shlex::try_join(words.iter().map(String::as_str))?)
    }

    /// The problem as a student would load it, which must have the cases that were `written`.
    fn read_back(
        &mut self,
        name: &str,
        written: &BTreeSet<(String, String)>,
        runner: &Runner<'_>,
    ) -> Result<Problem> {
        self.write(CONFIG_FILE, self.settings.to_string().as_bytes())?;
        let config = Config::load(Some(&self.path(CONFIG_FILE)), None)?;
        let choice = ProblemChoice {
            name: Some(name.to_owned()),
            purpose: Use::Grading,
            ..Default::default()
        };
        let copy = formats::load(&choice, &config).context("the kit would not load")?;
        let mut found = BTreeSet::new();
        for case in &copy.cases {
            let contents = case_files::of(&copy.load(case, runner)?, &copy.rules)?;
            found.insert((case.name.clone(), Digest::default().settings(&contents).finish()));
        }
        if let Some((case, _)) = written.symmetric_difference(&found).next() {
            bail!(
                "the case {} would not be the same in the kit; rename it, or hide it",
                visible(case)
            );
        }
        Ok(copy)
    }

    /// Adds what is for the whole kit. `name` is the problem's or the homework's, and
    /// `points` has a homework's problems.
    pub fn finish(&mut self, name: &str, points: Vec<(String, f64)>) -> Result<()> {
        self.secrets.check()?;
        let is_empty = inner(&mut self.settings, "problems").is_empty();
        ensure!(!is_empty, "every case of {name} is hidden, so a kit would check nothing");
        for (problem, worth) in points {
            let homework = inner(inner(&mut self.settings, "homework"), name);
            inner(homework, "problems").insert(problem, worth.into());
        }
        inner(&mut self.settings, "defaults").insert("problem".into(), name.into());
        let settings = self.settings.to_string();
        let workflow =
            include_str!("workflow.yml").replace("@PACKAGES@", &settings::packages(&settings));
        let workflow = workflow.replace("\"@NAME@\"", &serde_json::to_string(name)?);
        let guide = include_str!("TESTING.md").replace("@NAME@", &shlex::try_quote(name)?);
        self.write(CONFIG_FILE, settings.as_bytes())?;
        self.write(".github/workflows/gradelight.yml", workflow.as_bytes())?;
        self.write("TESTING.md", guide.as_bytes())?;
        self.write("work/.gitkeep", b"")
    }

    fn hand_out(&mut self, files: &[SourceFile], folder: &str) -> Result<()> {
        files.iter().try_for_each(|file| {
            let path = format!("{folder}/{}", file.path);
            self.secrets.hand_out(&file.bytes, &path);
            self.write(&path, &file.bytes)
        })
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        ensure!(stays_inside(name), "{} would lie outside the kit", visible(name));
        self.files.insert(name.to_owned());
        let path = self.path(name);
        let written = fs::create_dir_all(folder_of(&path)).and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write the kit's {}", visible(name)))
    }
}
