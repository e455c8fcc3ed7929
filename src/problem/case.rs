use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::build::SourceFile;
use crate::compare::Comparison;

/// In the folder of a native case.
pub const INPUT_FILE: &str = "input.txt";
pub const ANSWER_FILE: &str = "expected.txt";
pub const RECIPE_FILE: &str = "case.toml";

/// Small, since there may be a hundred thousand: the texts are read when the case runs.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Input,
    /// Without one, the reference solution answers.
    pub answer: Option<Text>,
    pub settings: Arc<CaseSettings>,
}

#[derive(Clone, Debug)]
pub enum Input {
    Text(Text),
    Recipe(Recipe),
}

#[derive(Clone, Debug)]
pub enum Text {
    File(PathBuf),
    Memory(Arc<[u8]>),
}

/// A `case.toml`: what to ask of the problem's generator.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub shape: Option<String>,
    pub size: u32,
    pub seed: u64,
}

/// What the cases of a group usually share.
#[derive(Clone, Debug, Default)]
pub struct CaseSettings {
    pub group: Option<String>,
    pub hidden: bool,
    /// In place of the problem's.
    pub comparison: Option<Comparison>,
    /// For the candidate.
    pub args: Vec<String>,
    /// For the checkers and the interactor.
    pub checker_args: Vec<String>,
    /// Put in the candidate's working folder.
    pub files: Vec<SourceFile>,
    pub validator_args: ValidatorArgs,
    pub score: ScoreRule,
}

#[derive(Clone, Debug)]
pub enum ValidatorArgs {
    ForAll(Vec<String>),
    ByName(BTreeMap<String, Vec<String>>),
}

impl Default for ValidatorArgs {
    fn default() -> Self {
        Self::ForAll(Vec::new())
    }
}

impl ValidatorArgs {
    /// A validator goes by its file's name, with or without the extension.
    pub fn of(&self, validator: &str) -> &[String] {
        let stem = validator.rsplit_once('.').map_or(validator, |(stem, _)| stem);
        match self {
            Self::ForAll(args) => args,
            Self::ByName(named) => {
                named.get(validator).or(named.get(stem)).map_or(&[], Vec::as_slice)
            }
        }
    }
}

/// What becomes of a score that a checker gives an accepted output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum ScoreRule {
    /// It is a part of the problem's `checker_scale`, and less than the whole is a wrong answer.
    #[default]
    Scaled,
    /// It is the case's points, up to this many.
    AtMost(f64),
    /// It is the case's points, if there is one.
    Points,
    /// It is the case's points, and there must be one.
    Required,
    Ignored,
    /// A checker that gives one is broken.
    Forbidden,
}

impl Case {
    pub fn new(name: String, input: Input, answer: Option<Text>) -> Self {
        static PLAIN: std::sync::LazyLock<Arc<CaseSettings>> =
            std::sync::LazyLock::new(Arc::default);
        Self { name, input, answer, settings: Arc::clone(&PLAIN) }
    }

    /// Its input, as an error names it.
    pub fn place(&self) -> String {
        match &self.input {
            Input::Text(Text::File(path)) => path.display().to_string(),
            _ => format!("case {}", self.name),
        }
    }

    pub fn answer_place(&self) -> String {
        match &self.answer {
            Some(Text::File(path)) => path.display().to_string(),
            _ => format!("the answer of case {}", self.name),
        }
    }
}
