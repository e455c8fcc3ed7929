//! What a program is and how it will be built, known before it is built.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::go::GoLibrary;
use super::headers::HeaderOptions;
use super::line_tools::LineTools;
use super::memory_tool::MemoryTool;
use super::toolchain::Toolchain;
use super::{BuildError, BuildRule, Variant, dotnet};
use crate::config::{Config, Language, LimitSettings, ShellLine, Template};
use crate::model::Reading;
use crate::sandbox::Purpose;
use crate::source::{CompilerInput, ProgramSpec, Source, SourceFile, Wanted};
use crate::text::holds;

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Candidate(&'a BuildRule),
    /// The reference solution, which is built as a candidate is, but in any language.
    Reference(&'a BuildRule),
    /// One of the problem's own programs. It may bring `build` and `run` scripts.
    Helper,
}

impl<'a> Role<'a> {
    pub(super) fn rule(self) -> Option<&'a BuildRule> {
        match self {
            Self::Candidate(rule) | Self::Reference(rule) => Some(rule),
            Self::Helper => None,
        }
    }

    pub(super) fn wanted(self, spec: &'a ProgramSpec) -> Wanted<'a> {
        Wanted {
            language: spec.language.as_deref(),
            entry: spec.entry.as_deref(),
            problem: self.rule().map_or("", |rule| &rule.likely_name),
            sent_again: &spec.sent_again,
            provided: &[],
        }
    }

    /// Fails if the problem does not take a program in the language of this key.
    pub(super) fn admit(self, key: Option<&str>, source: &Source) -> Result<(), BuildError> {
        let Self::Candidate(rule) = self else { return Ok(()) };
        rule.refusal(key, source).map_or(Ok(()), |why| Err(BuildError::rejected(why)))
    }
}

pub struct BuildPlan {
    pub name: String,
    /// A digest of the program's own files or words alone, which is the same on every machine.
    pub content: String,
    /// A digest of all that could change how the program runs: files, flags or toolchain.
    pub fingerprint: String,
    pub(super) purpose: Purpose,
    pub(super) kind: Placement,
    pub(super) variants: Vec<(Variant, BuildPlan)>,
}

pub(super) enum Placement {
    InPlace(InPlace),
    Copied(Box<CopyPlan>),
}

/// A program that runs from where the user keeps it.
#[derive(Debug, Default)]
pub(super) struct InPlace {
    pub words: Vec<PathBuf>,
    pub toolchain: Option<Toolchain>,
    /// The user's own files among what the program reads.
    pub files: Vec<PathBuf>,
    pub listable: Vec<PathBuf>,
}

/// A program that is copied, built if need be, and runs from the cache.
#[derive(Clone, Default)]
pub(super) struct CopyPlan {
    pub files: Vec<SourceFile>,
    /// What the working folder of each run starts with.
    pub data: Vec<SourceFile>,
    pub reading: Reading,
    pub recipe: BuildCommands,
    pub language: Option<Language>,
    /// The folder that the user keeps the program in, if they named it by its path.
    pub origin: Option<PathBuf>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct BuildCommands {
    pub input: CompilerInput,
    pub build: Template,
    pub run: Template,
    pub headers: HeaderOptions,
    pub compiler: Option<Toolchain>,
    pub runtime: Option<Toolchain>,
    pub debug: bool,
    /// The time and memory that the problem allows the build, in place of `[build]`.
    pub limits: LimitSettings,
    pub lines: Option<ProblemLines>,
    /// What every C compiler that the problem's `build` starts is given as well.
    pub added_flags: Option<String>,
    /// The tool that what is built will run under.
    pub memory_tool: Option<MemoryTool>,
}

/// What a problem's own lines bring. With any, each case starts in a copy of the built folder.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct ProblemLines {
    /// The lines as the teacher wrote them, which is how they are shown.
    pub build: Option<ShellLine>,
    pub run: Option<ShellLine>,
    pub runs_in_shell: bool,
    /// The lines that run unit tests, with the full paths of their tools.
    pub tests: Vec<String>,
    pub tools: LineTools,
    /// The Makefiles among the provided files, which name further tools.
    pub makefiles: Vec<SourceFile>,
    /// The lines of groups, each as it was written and with the full paths of its tools.
    pub of_cases: Vec<(ShellLine, ShellLine)>,
}

impl CopyPlan {
    /// Whether a file is code, and not one that nothing names, such as an earlier attempt.
    fn may_use(&self, file: &SourceFile, config: &Config) -> bool {
        /// Among more files, the search for names would be slow.
        const MOST_SEARCHED: usize = 50;
        let input = &self.recipe.input;
        let names_it = |it: &SourceFile| it.path != file.path && holds(&it.bytes, file.stem());
        let may_be_loaded = || {
            self.recipe.lines.is_some()
                || self.files.len() > MOST_SEARCHED
                || file.name() == "__init__.py"
                || self.files.iter().any(names_it)
        };
        file.path == input.main
            || input.sources.contains(&file.path)
            || (config.is_code(file.path.as_ref()) && may_be_loaded())
    }
}

impl BuildPlan {
    pub fn language(&self) -> Option<&Language> {
        self.copy()?.language.as_ref()
    }

    pub fn reading(&self) -> Reading {
        self.copy().map(|copy| copy.reading.clone()).unwrap_or_default()
    }

    pub(super) fn copy(&self) -> Option<&CopyPlan> {
        if let Placement::Copied(copy) = &self.kind { Some(copy) } else { None }
    }

    pub(super) fn lines(&self) -> Option<&ProblemLines> {
        self.copy()?.recipe.lines.as_ref()
    }

    /// The sources that are built or run, less those that `rule` laid over the student's.
    pub fn own_sources<'a>(
        &'a self,
        rule: &'a BuildRule,
        config: &'a Config,
    ) -> impl Iterator<Item = &'a SourceFile> {
        let is_provided = |file: &SourceFile| {
            let is_it = |given: &SourceFile| given.path == file.path || given.bytes == file.bytes;
            rule.include.values().flatten().any(is_it)
        };
        let used = |copy: &'a CopyPlan| copy.files.iter().filter(|file| copy.may_use(file, config));
        self.copy().into_iter().flat_map(used).filter(move |file| !is_provided(file))
    }

    pub fn language_title(&self) -> Option<String> {
        self.language()?.title.clone()
    }

    /// The compiler, or the interpreter.
    pub fn toolchain(&self) -> Option<&Path> {
        let toolchain = match &self.kind {
            Placement::InPlace(program) => program.toolchain.as_ref(),
            Placement::Copied(copy) => {
                copy.recipe.compiler.as_ref().or(copy.recipe.runtime.as_ref())
            }
        };
        toolchain.map(|it| it.executable.as_path())
    }

    pub fn is_debug(&self) -> bool {
        matches!(&self.kind, Placement::Copied(copy) if copy.recipe.debug)
    }
}

/// Ways to save time, and guesses. A build that fails because of one is repeated without it.
#[derive(Clone, Copy, Default)]
pub(super) struct Shortcuts<'a> {
    /// A folder of precompiled headers for the compiler to search.
    pub headers: Option<&'a Path>,
    pub static_runtime: bool,
    pub go_library: Option<&'a GoLibrary>,
    /// Whether C# with no project file gets the implicit usings.
    pub guessed_usings: bool,
}

impl Shortcuts<'_> {
    pub fn may_explain(self, failure: &BuildError) -> bool {
        let said = match failure {
            BuildError::Rejected { output: Some(output), .. } => output,
            _ => "",
        };
        self.headers.is_some()
            || (self.static_runtime && (said.contains("ld:") || said.contains("ld returned")))
            || (self.guessed_usings && said.contains(dotnet::AMBIGUOUS))
    }
}
