//! A case: its input and answer, how the program is run on it, and what must then hold.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::invocation::Invocation;
use super::suite::UnitTest;
use crate::blob::Blob;
use crate::compare::Comparison;
use crate::config::{Convention, LimitSettings};
use crate::model::{Bytes, CaseInfo, CaseResult, Verdict};
use crate::run::Helper;
use crate::source::SourceFile;

/// Opening a file this small costs more than its bytes do, so it is read only once.
const SMALL_FILE: Bytes = Bytes::kib(4);
const MAX_KEPT: Bytes = Bytes::mib(8);
/// About what keeping a text takes beside its bytes.
const KEEPING: u64 = 80;

/// A case is small, since there may be a hundred thousand: its texts are read when it runs.
#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub input: Data,
    /// Where there is none, the problem's solver answers.
    pub answer: Option<Data>,
    pub rules: Arc<CaseRules>,
}

/// Where a text of a case comes from.
#[derive(Clone)]
pub enum Data {
    /// A file, with its text once that has been read and found small enough to keep.
    File(PathBuf, OnceLock<Blob>),
    Memory(Arc<[u8]>),
    Generated(Recipe),
}

/// A case with its texts at hand.
#[derive(Clone, Default)]
pub struct LoadedCase {
    pub name: String,
    pub input: Blob,
    /// Empty where the rules need no answer and the case has none.
    pub answer: Blob,
    pub rules: Arc<CaseRules>,
}

/// All of a case but its texts, which many cases share. What is serialized can change a result.
#[derive(Clone, Default, Serialize)]
pub struct CaseRules {
    pub run: Invocation,
    /// The unit test whose outcome decides, in place of a run and its checks.
    pub test: Option<UnitTest>,
    /// These apply in order to a run that kept its limits, and the first that fails decides.
    pub checks: Vec<Check>,
    /// Whether the texts are used byte for byte, and not as UTF-8 with LF.
    pub keeps_raw: bool,
    /// The limits that stand in for the problem's.
    pub limits: LimitSettings,
    /// What the teacher tells a student who fails the case.
    pub hint: Option<String>,
    #[serde(skip)]
    pub group: Option<String>,
    #[serde(skip)]
    pub hidden: bool,
    #[serde(skip)]
    pub validator_args: ValidatorArgs,
}

#[derive(Clone, Serialize)]
pub enum Check {
    Exit(ExitRule),
    /// The interactor accepted what the program said.
    Interactor,
    /// The output is the case's answer.
    Stdout(Comparison),
    Checker(Checker),
    Text(Stream, TextRule, Comparison),
    /// The program leaves this file in its working folder.
    File(SourceFile, Comparison),
}

impl Check {
    pub fn reads_answer(&self) -> bool {
        matches!(self, Self::Stdout(_) | Self::Checker(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Stream {
    Stdout,
    Stderr,
}

#[derive(Clone, Serialize)]
pub enum TextRule {
    Equals(String),
    /// The text is there, and not as part of a longer word, number or run of one sign.
    Contains(String),
    /// The text is nowhere, not even as part of a word.
    Lacks(String),
    Regex(String),
}

/// How a program must end. A signal is a crash under every rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ExitRule {
    /// The case states nothing, so any exit code but 0 is a crash.
    Success,
    /// Under this rule and those below, another ending is a wrong answer.
    Code(u8),
    Nonzero,
    Any,
    /// The program has read all its input, and is still asking for more.
    Waits,
}

/// A program that rules on a candidate, as a checker or as an interactor.
#[derive(Clone, Serialize)]
pub struct Checker {
    #[serde(skip)]
    pub helper: Arc<Helper>,
    pub convention: Convention,
    pub args: Vec<String>,
    pub score: ScoreRule,
    /// The score with which it gives a case full marks.
    pub scale: Option<f64>,
    pub limits: LimitSettings,
    /// Whether it finds the submitted files in its working folder.
    pub sees_submission: bool,
}

/// What becomes of a score that a checker gives an accepted output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum ScoreRule {
    /// The score is a part of the checker's scale, and less than the whole is a wrong answer.
    #[default]
    Scaled,
    /// The score is the case's points, up to this many.
    AtMost(f64),
    /// The score is the case's points, if there is one.
    Points,
    /// The score is the case's points, and there must be one.
    Required,
    Ignored,
    /// A checker that gives a score is broken.
    Forbidden,
}

/// The arguments of validators by their names, and under `None` those for all.
pub type ValidatorArgs = BTreeMap<Option<String>, Vec<String>>;

impl CaseRules {
    /// All of `checkers` must accept an output. With none, and no interactor, `comparison` decides.
    pub fn new(
        comparison: Comparison,
        checkers: Vec<Checker>,
        interactor: Option<Checker>,
    ) -> Self {
        let mut checks = vec![Check::Exit(ExitRule::Success)];
        match interactor {
            Some(_) => checks.push(Check::Interactor),
            None => checks.extend(checkers.is_empty().then_some(Check::Stdout(comparison))),
        }
        checks.extend(checkers.into_iter().map(Check::Checker));
        let run = Invocation { interactor, ..Invocation::default() };
        Self { run, checks, keeps_raw: comparison.keeps_cases_raw(), ..Self::default() }
    }

    pub fn needs_answer(&self) -> bool {
        self.run.interactor.is_none() && self.checks.iter().any(Check::reads_answer)
    }

    /// Whether a program that ends well is judged by its output and the answer alone.
    pub fn checks_only_output(&self) -> bool {
        let is_usual = |check: &Check| matches!(check, Check::Exit(ExitRule::Success));
        self.checks.iter().all(|check| check.reads_answer() || is_usual(check))
    }

    pub fn waits(&self) -> bool {
        self.checks.iter().any(|check| matches!(check, Check::Exit(ExitRule::Waits)))
    }

    /// The same rules for an input that has no answer, on which only the run's end is judged.
    pub fn without_answer(&self) -> Self {
        let mut rules = self.clone();
        rules.checks.retain(|check| !matches!(check, Check::Stdout(_) | Check::Checker(_)));
        rules
    }

    /// The checkers, and then the interactor.
    pub fn checkers(&self) -> impl Iterator<Item = &Checker> {
        let checkers = self.checks.iter().filter_map(|check| match check {
            Check::Checker(checker) => Some(checker),
            _ => None,
        });
        checkers.chain(&self.run.interactor)
    }
}

impl Data {
    pub fn file(path: PathBuf) -> Self {
        Self::File(path, OnceLock::new())
    }

    /// The text as it is stored.
    pub fn open(&self) -> Result<Blob> {
        static KEPT: AtomicU64 = AtomicU64::new(0);
        let read = |path: &Path, kept: &OnceLock<Blob>| {
            let text = Blob::open(path)?;
            let keeps = text.len() <= SMALL_FILE.0
                && KEPT.fetch_add(text.len() + KEEPING, Relaxed) < MAX_KEPT.0;
            Ok(if keeps { kept.get_or_init(|| text).clone() } else { text })
        };
        match self {
            Self::File(path, kept) => kept.get().cloned().map_or_else(|| read(path, kept), Ok),
            Self::Memory(bytes) => Ok(bytes[..].into()),
            Self::Generated(recipe) => bail!("only an input can be generated from {recipe}"),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path, _) = self { Some(path) } else { None }
    }
}

impl Case {
    /// Its answer and its input.
    pub fn texts(&self) -> impl Iterator<Item = &Data> {
        self.answer.iter().chain([&self.input])
    }

    /// The files that hold those.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.texts().filter_map(Data::path)
    }

    /// What an error calls the input.
    pub fn place(&self) -> String {
        self.input.path().map_or(format!("case {}", self.name), |path| path.display().to_string())
    }

    /// What an error calls the answer.
    pub fn answer_place(&self) -> String {
        let path = self.answer.as_ref().and_then(Data::path);
        path.map_or(format!("the answer of case {}", self.name), |path| path.display().to_string())
    }

    pub fn info(&self) -> CaseInfo {
        CaseInfo {
            name: self.name.clone(),
            group: self.rules.group.clone(),
            hidden: self.rules.hidden,
            interactive: self.rules.run.interactor.is_some(),
            ..CaseInfo::default()
        }
    }

    /// A result for this case with nothing measured.
    pub fn result(&self, verdict: Verdict) -> CaseResult {
        CaseResult { hidden: self.rules.hidden, ..CaseResult::new(&self.name, verdict) }
    }
}

/// What to ask of a generator. The same recipe gives the same bytes in every release.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// A description of the input, which generates it in place of the problem's generator.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    pub shape: Option<String>,
    pub size: u32,
    pub seed: u64,
}

impl std::fmt::Display for Recipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "seed {}, size {}", self.seed, self.size)?;
        self.shape.iter().try_for_each(|shape| write!(f, ", shape {shape}"))
    }
}
