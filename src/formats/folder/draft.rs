//! A case that says more than an input and an answer, and its resolution into rules.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::keys::{CaseKeys, StreamKeys};
use crate::blob::Blob;
use crate::compare::{self, Comparison, Mode};
use crate::config::LimitSettings;
use crate::formats::{ProblemChoice, Use};
use crate::problem::{Case, CaseRules, Check, Data, ExitRule, Problem, Stream, TextRule};
use crate::run::CaseLine;
use crate::source::SourceFile;

/// All that the files of one case say.
#[derive(Default)]
pub struct CaseDraft {
    pub name: String,
    /// The file and the line that an error names.
    pub place: String,
    pub keys: CaseKeys,
    /// The folders that may hold its `files/` and `expected/`.
    pub homes: Vec<PathBuf>,
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// Whether the answer is not text, and so is compared byte for byte.
    pub is_binary: bool,
    pub line: Option<CaseLine>,
    pub files: Vec<SourceFile>,
    pub folders: Vec<String>,
    pub expected: Vec<SourceFile>,
}

impl CaseDraft {
    pub fn resolve(mut self, problem: &Problem, choice: &ProblemChoice) -> Result<Case> {
        let (input, answer) = (self.input()?, self.answer()?);
        let comparison = self.comparison(&problem.rules, choice);
        let mut rules = CaseRules::clone(&problem.rules);
        if self.keys.compare.is_some() || self.is_binary {
            rules.keeps_raw = comparison.keeps_cases_raw();
        }
        let stated = self.stated_checks(comparison, &rules, problem)?;
        let Self { name, keys, line, mut files, folders, .. } = self;

        let exit = keys.exit.map_or(ExitRule::Success, |exit| exit.0);
        let is_interactive = rules.run.interactor.is_some();
        let reads_output = |check: &Check| matches!(check, Check::Text(Stream::Stdout, ..));
        ensure!(
            !is_interactive || (exit != ExitRule::Waits && !stated.iter().any(reads_output)),
            "the interactor has the program's input and output, so remove `stdout` or \"waits\""
        );
        let states_a_check =
            !stated.is_empty() || !matches!(exit, ExitRule::Success | ExitRule::Any);
        let has_reference = problem.solver.is_some() || choice.reference.is_some();
        // A case that states how it ends was meant to check something.
        let only_runs =
            choice.purpose == Use::Testing && exit == ExitRule::Success && rules.needs_answer();
        ensure!(
            states_a_check || answer.is_some() || has_reference || is_interactive || only_runs,
            "the case {name} checks nothing, and there is no answer for it; give it `expected`, \
             `exit`, `stdout`, `stderr` or expected/, or give the problem a `reference`"
        );
        rules.checks.retain(|check| !matches!(check, Check::Exit(_)));
        if !is_interactive && answer.is_none() && states_a_check {
            rules.checks.retain(|check| !check.reads_answer());
        } else if !is_interactive && (keys.compare.is_some() || rules.checkers().next().is_none()) {
            rules.checks.retain(|check| !check.reads_answer());
            rules.checks.insert(0, Check::Stdout(comparison));
        }
        rules.checks.insert(0, Check::Exit(exit));
        rules.checks.extend(stated);

        for (path, text) in keys.files {
            lay_over(&mut files, SourceFile { path: path.0, bytes: text.into() });
        }
        let line = line.or(keys.run.map(|text| CaseLine::new(&text.0)));
        rules.run.line = line.or(rules.run.line);
        (rules.run.args, rules.run.files, rules.run.folders) = (keys.args.0, files, folders);
        rules.limits = LimitSettings::new(keys.time, None, keys.memory, None);
        let hint = keys.hint.map(|hint| Vec::from_iter(hint.split_whitespace()).join(" "));
        rules.hint = hint.filter(|hint| !hint.is_empty());
        Ok(Case { name, input, answer, rules: Arc::new(rules) })
    }

    fn input(&mut self) -> Result<Data> {
        Ok(match (self.input.take(), self.keys.input.take(), self.keys.recipe()?) {
            (Some(path), None, None) => Data::file(path),
            (None, text, None) => Data::Memory(text.unwrap_or_default().as_bytes().into()),
            (None, None, Some(recipe)) => Data::Generated(recipe),
            (Some(path), ..) => {
                bail!("this and {} both give the input; remove one", path.display())
            }
            (None, ..) => bail!("`input` and `seed` both give the input; remove one"),
        })
    }

    fn answer(&mut self) -> Result<Option<Data>> {
        let stdout = match self.keys.stdout.take_if(|keys| matches!(keys, StreamKeys::Equals(_))) {
            Some(StreamKeys::Equals(text)) => Some(text),
            _ => None,
        };
        Ok(match (self.answer.take(), self.keys.expected.take(), stdout) {
            (path, None, None) => path.map(Data::file),
            (None, Some(text), None) | (None, None, Some(text)) => {
                Some(Data::Memory(text.as_bytes().into()))
            }
            (Some(path), ..) => {
                bail!("this and {} both give the answer; remove one", path.display())
            }
            (None, ..) => bail!("`expected` and `stdout` both give the answer; remove one"),
        })
    }

    /// A flag beats the case's key, which beats the problem's.
    fn comparison(&self, rules: &CaseRules, choice: &ProblemChoice) -> Comparison {
        if self.is_binary {
            return Comparison { mode: Mode::Exact, ..Comparison::default() };
        }
        let usual = rules.checks.iter().find_map(|check| match check {
            Check::Stdout(comparison) => Some(*comparison),
            _ => None,
        });
        let mut own = usual.unwrap_or_default();
        own.mode = choice.compare.or(self.keys.compare).unwrap_or(own.mode);
        own.ignore_case = self.keys.ignore_case.unwrap_or(own.ignore_case);
        let epsilon = choice.epsilon.or(self.keys.epsilon.map(|epsilon| epsilon.0));
        epsilon.map_or(own, |epsilon| own.with_epsilon(epsilon))
    }

    /// The checks on standard output, standard error and files, beside that of the answer.
    fn stated_checks(
        &mut self,
        comparison: Comparison,
        rules: &CaseRules,
        problem: &Problem,
    ) -> Result<Vec<Check>> {
        let mut checks = Vec::new();
        for (stream, keys) in
            [(Stream::Stdout, self.keys.stdout.take()), (Stream::Stderr, self.keys.stderr.take())]
        {
            let stated = match keys {
                Some(StreamKeys::Equals(text)) => vec![TextRule::Equals(text)],
                Some(StreamKeys::Rules(stated)) => stated,
                None => Vec::new(),
            };
            checks.extend(stated.into_iter().map(|rule| Check::Text(stream, rule, comparison)));
        }
        let mut expected = std::mem::take(&mut self.expected);
        for (path, text) in std::mem::take(&mut self.keys.expected_files) {
            lay_over(&mut expected, SourceFile { path: path.0, bytes: text.into() });
        }
        for mut file in expected {
            if !compare::is_binary(&file.bytes) {
                file.bytes = problem.as_given(Blob::from(&file.bytes[..]), rules)?.bytes()?.into();
            }
            checks.push(Check::File(file, comparison));
        }
        Ok(checks)
    }
}

/// Adds `file`, in place of any at its path.
pub fn lay_over(files: &mut Vec<SourceFile>, file: SourceFile) {
    files.retain(|other| other.path != file.path);
    files.push(file);
}
