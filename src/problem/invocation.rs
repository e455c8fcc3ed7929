//! How a case starts the program: its arguments, its shell line and its working folder.

use std::fs;

use anyhow::{Context, Result};
use serde::Serialize;

use super::case::Checker;
use crate::build::Program;
use crate::config::Leaks;
use crate::model::Limits;
use crate::run::{self, CaseLine, Runner};
use crate::sandbox::{Command, Workspace};
use crate::source::SourceFile;

/// How the program is started. It reads the case's input, unless an interactor reads that instead.
#[derive(Clone, Default, Serialize)]
pub struct Invocation {
    pub args: Vec<String>,
    /// The line that runs in place of the program.
    pub line: Option<CaseLine>,
    /// The files that the program finds in its working folder.
    pub files: Vec<SourceFile>,
    /// The folders that it finds there, even if they hold no file.
    pub folders: Vec<String>,
    pub interactor: Option<Checker>,
    /// Whether the program is the one that `--debug` builds.
    pub debug: bool,
    /// Whether it runs a second time, for a check of its memory.
    pub leaks: Leaks,
}

impl Invocation {
    /// The working folder and the command for one run of `program`.
    pub fn set_up<'a>(
        &self,
        program: &Program,
        limits: Limits,
        runner: &'a Runner<'_>,
    ) -> Result<(Workspace<'a>, Command)> {
        if self.line.as_ref().is_none_or(|line| line.text.contains("{program}")) {
            program.ensure_made()?;
        }
        let mut workspace = runner.workspace(program, &self.files)?;
        for folder in &self.folders {
            fs::create_dir_all(workspace.scratch().join(folder))
                .with_context(|| format!("cannot make the working folder's {folder}"))?;
        }
        let command = run::command(program, &self.args, limits);
        let command = match &self.line {
            Some(line) => {
                let line = CaseLine { text: program.resolved(&line.text), ..line.clone() };
                line.around(command, &self.args, &workspace.scratch())
            }
            None => command,
        };
        Ok((workspace, command))
    }

    /// The command as the program's author could type it, unless that is just the program.
    pub fn typed(&self, program: &Program) -> Option<String> {
        let start = || run::typed(program, &self.args);
        match &self.line {
            Some(line) => Some(line.typed(&start(), &self.args)),
            None => (!self.args.is_empty() || program.line.is_some()).then(start),
        }
    }
}
