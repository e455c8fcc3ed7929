//! Languages, building and the build cache.

mod all_headers;
mod builder;
mod cache;
pub mod cause;
mod command;
mod compile;
mod copy;
mod dotnet;
mod fingerprint;
mod go;
mod headers;
mod hidden_header;
mod line_tools;
mod lines;
mod machine_faults;
mod memory_tool;
mod plan;
mod planning;
mod precompiled;
mod redirect;
mod rule;
mod stamps;
mod table;
mod toolchain;
mod variants;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use builder::Builder;
pub use cache::cache_folder;
pub use copy::{copy_beside, write_files};
pub use headers::{headers_in, include_folders};
pub use machine_faults::rule_out_shortage;
pub use memory_tool::{MEMORY_LOG, MEMORY_MARK, MemoryTool};
pub use plan::{BuildPlan, Role};
pub use rule::{ANY_LANGUAGE, BuildRule};
pub use toolchain::on_path;
pub use variants::Variant;

use crate::config::{Language, ShellLine};
use crate::model::{Bytes, Limits, Submission, Verdict};
use crate::sandbox::{Command, View};
use crate::source::{SourceFile, Unusable};
use crate::text::{first_line_and_rest, holds};

/// A program that is ready to run.
#[derive(Debug)]
pub struct Program {
    pub name: String,
    /// `None` for an executable or a command.
    pub language: Option<Language>,
    /// Whether `--debug` would build the program differently.
    pub could_debug: bool,
    pub view: Arc<View>,
    /// What the program's working folder starts with.
    pub data: Vec<SourceFile>,
    /// The program's files as they were built, for a validator that judges those too.
    pub sources: Vec<SourceFile>,
    /// The problem's `run` line, which is how the program's command is shown.
    pub line: Option<String>,
    /// Whether a shell starts the program, and so reports a signal as an exit code.
    pub is_shell: bool,
    /// The shell line that runs all unit tests on the program, and then any that runs one.
    pub test_lines: Vec<String>,
    /// Whether each run starts in a copy of `folder`.
    runs_in_copy: bool,
    /// The lines of groups, each as it was written and with the full paths of its tools.
    case_lines: Vec<(ShellLine, ShellLine)>,
    pub variants: variants::Variants,
    memory_tool: Option<MemoryTool>,
    /// The command's words, with the placeholders for memory still in them.
    words: Vec<OsString>,
    env: Vec<OsString>,
    /// The program's own files, which may explain a failure.
    files: Vec<PathBuf>,
    /// The folder that the program was built to, if it was built.
    folder: Option<PathBuf>,
    redirect: OnceLock<Vec<String>>,
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The program's own fault: `CE`.
    #[error("{reason}")]
    Rejected { reason: String, output: Option<String> },
    /// A `CE`: there is no file in a language that we know.
    #[error("{0}")]
    NothingToRun(String),
    /// A `CE`: more than one file could be the program.
    #[error("{0}")]
    Undecided(String),
    #[error("{0}")]
    NotInstalled(String),
    /// Our fault, or an interrupt.
    #[error(transparent)]
    Harness(#[from] anyhow::Error),
}

impl From<Unusable> for BuildError {
    fn from(error: Unusable) -> Self {
        match error {
            Unusable::Refused(reason) => Self::NothingToRun(reason),
            Unusable::Unread(reason) => Self::Harness(anyhow::anyhow!(reason)),
        }
    }
}

impl BuildError {
    fn rejected(reason: impl Into<String>) -> Self {
        Self::Rejected { reason: reason.into(), output: None }
    }

    /// Makes the submission a `CE` with 0, or a `JE` with no score.
    pub fn record_in(self, submission: &mut Submission) {
        submission.reading.disputable |= matches!(self, Self::Undecided(_));
        let (verdict, (message, output)) = match self {
            Self::Rejected { reason, output } => (Verdict::CompileError, (reason, output)),
            Self::NothingToRun(reason) | Self::Undecided(reason) => {
                (Verdict::CompileError, (reason, None))
            }
            Self::NotInstalled(reason) => (Verdict::JudgeError, (reason, None)),
            Self::Harness(error) => {
                (Verdict::JudgeError, first_line_and_rest(&format!("{error:#}")))
            }
        };
        submission.verdict = verdict;
        submission.score = (verdict == Verdict::CompileError).then_some(0.0);
        (submission.message, submission.compiler_message) = (Some(message), output);
    }

    /// The error of a program that the command cannot do without. `what` is as in "the checker".
    pub fn of(self, what: &str) -> anyhow::Error {
        match self {
            Self::Rejected { reason, output: Some(output) } => {
                anyhow::anyhow!("{what} does not build: {reason}\n{output}")
            }
            Self::Harness(error) => error.context(format!("cannot build {what}")),
            other => anyhow::anyhow!("{what} does not build: {other}"),
        }
    }
}

impl Program {
    /// The folder that each run starts in a copy of, if there is one.
    pub fn built_folder(&self) -> Option<&Path> {
        self.folder.as_deref().filter(|_| self.runs_in_copy)
    }

    pub fn command<A: Into<OsString>>(
        &self,
        args: impl IntoIterator<Item = A>,
        limits: Limits,
    ) -> Command {
        let words = self.words.iter().map(|word| fill_memory(word, limits.memory));
        let words = words.chain(args.into_iter().map(Into::into)).collect();
        let warm = self.language.as_ref().is_some_and(|language| language.warm != Some(false));
        let env = self.env.iter().map(|setting| fill_memory(setting, limits.memory)).collect();
        Command { words, env, limits, patient: true, warm }
    }

    /// The command for a shell line in place of the program's own.
    pub fn line_command(&self, line: &str, limits: Limits) -> Command {
        let words = [lines::SHELL, "-c", line].map(|word| fill_memory(&word.into(), limits.memory));
        Command { words: words.into(), ..self.command([""; 0], limits) }
    }

    /// A trace with its files named as their author knows them, not by their place in the cache.
    pub fn with_own_names(&self, trace: String) -> String {
        let Some(folder) = &self.folder else { return trace };
        trace.replace(&format!("{}/", folder.display()), "")
    }

    /// Whether one of the program's own files holds one of `words`.
    pub fn mentions(&self, words: &[&str]) -> bool {
        let read = |file: &PathBuf| crate::files::read_at_most(file, Bytes::mib(1)).ok();
        self.files.iter().filter_map(read).any(|bytes| words.iter().any(|word| holds(&bytes, word)))
    }

    /// A file that the program opens, as by a leftover `freopen`, and that neither it nor the
    /// case has brought along.
    pub fn redirect(&self, of_case: &[SourceFile]) -> Option<&str> {
        let find = || self.files.iter().flat_map(|file| redirect::find(file)).collect();
        let is_built = |name: &str| self.built_folder().is_some_and(|it| it.join(name).exists());
        let provided = || {
            let of_case = of_case.iter().chain(&self.data).map(|file| Path::new(&file.path));
            of_case.chain(self.files.iter().map(PathBuf::as_path))
        };
        let opened = self.redirect.get_or_init(find).iter().map(String::as_str);
        let mut opened = opened.filter(|name| !is_built(name));
        opened.find(|name| !provided().any(|path| path.ends_with(name.trim_start_matches("./"))))
    }
}

fn fill_memory(word: &OsString, memory: Bytes) -> OsString {
    /// What a virtual machine needs beside its heap.
    const RUNTIME_MIB: u64 = 56;
    /// The most that Java accepts.
    const MAX_STACK: Bytes = Bytes::mib(1024);
    let Some(text) = word.to_str().filter(|text| text.contains('{')) else { return word.clone() };
    let mib = memory.0 >> 20;
    let heap = mib.saturating_sub(RUNTIME_MIB).max(mib / 2).max(8);
    text.replace("{memory_mb}", &mib.to_string())
        .replace("{heap_mb}", &heap.to_string())
        .replace("{heap_hex}", &format!("{:x}", heap << 20))
        .replace("{stack_kb}", &memory.clamp(Bytes::mib(1), MAX_STACK).as_kib().to_string())
        .into()
}
