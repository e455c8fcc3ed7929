//! One program on one case, and the verdict.

mod checker;
mod failure;
mod interactive;
mod ruling;
mod test;
mod tools;
mod validator;

use std::io;
use std::path::Path;

use anyhow::{Context, Result};

pub use test::Test;

use crate::blob::Blob;
use crate::build::{self, Builder, Program, SourceFile};
use crate::compare::{self, Capture, Comparison, Output};
use crate::model::{CaseResult, Detail, Limits, Verdict};
use crate::problem::Problem;
use crate::sandbox::{self, Command, Execution, Sandbox, Stdin, Workspace};
use crate::text;
use tools::Tools;

pub struct Judge<'a> {
    pub problem: &'a Problem,
    pub sandbox: &'a Sandbox,
    pub builder: Builder<'a>,
    tools: Tools,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// Beside other runs, which may slow it.
    First,
    /// With nothing else of ours running. This verdict stands.
    Alone,
}

pub struct Judged {
    pub result: CaseResult,
    /// A `TLE` that load may have caused, or a kill from outside. It stands only if [`Attempt::Alone`] gives it too.
    pub doubtful: bool,
    pub output: Blob,
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a Problem, sandbox: &'a Sandbox, mut builder: Builder<'a>) -> Self {
        builder.encoding = problem.encoding;
        builder.problem_name.clone_from(&problem.name);
        Self { problem, sandbox, builder, tools: Tools::default() }
    }

    /// An error is ours, not the candidate's: a `JE`, unless it is an interrupt.
    pub fn run(
        &self,
        program: &Program,
        limits: Limits,
        test: &Test,
        attempt: Attempt,
    ) -> Result<Judged> {
        let command = Command {
            patient: attempt == Attempt::Alone,
            ..program.command(&test.settings.args, limits)
        };
        if self.problem.interactor.is_some() {
            return self.interact(program, &command, test);
        }
        let mut capture = Capture::new(&test.answer);
        let run =
            self.workspace_for(program, test)?.run(&command, stdin(&test.input)?, &mut capture)?;
        let output = capture.finish();
        let mut judged = failure::judge_run(program, &command, test, &run)?;
        if judged.result.verdict == Verdict::Accepted {
            self.rule_on(test, &program.sources, &output, &mut judged.result)?;
        }
        if judged.result.verdict.is_failure() {
            let said = output.blob.slice(0, 4096)?;
            build::rule_out_shortage(self.sandbox, program.view.purpose, &limits, &run, &said)?;
        }
        if judged.result.verdict == Verdict::WrongAnswer {
            judged.result.output_hash = Some(output.hash()?);
        }
        explain(program, test, &run, &output.blob, &mut judged.result)?;
        if matches!(judged.result.verdict, Verdict::RuntimeError | Verdict::WrongAnswer) {
            let mentions = |words: &[&str]| program.mentions(words);
            if let Some(hint) = sandbox::hint(self.sandbox.level()?, &run, limits.memory, mentions)
            {
                judged.result.detail.get_or_insert_default().hint = Some(hint);
            }
        }
        Ok(Judged { output: output.blob, ..judged })
    }

    /// The verdict on an output that no run of a candidate made.
    pub fn assess(&self, test: &Test, output: Blob) -> Result<CaseResult> {
        let mut result = CaseResult::new(&test.name, Verdict::Accepted);
        self.rule_on(test, &[], &Output { blob: output, common: 0 }, &mut result)?;
        Ok(result)
    }

    fn rule_on(
        &self,
        test: &Test,
        submitted: &[SourceFile],
        output: &Output,
        result: &mut CaseResult,
    ) -> Result<()> {
        if self.problem.checkers.is_empty() {
            Ok(judge_output(&self.comparison(test), test, output, result)?)
        } else {
            self.check(test, submitted, &output.blob, result)
        }
    }

    fn comparison(&self, test: &Test) -> Comparison {
        test.settings.comparison.unwrap_or(self.problem.comparison)
    }

    fn workspace_for(&self, program: &Program, test: &Test) -> Result<Workspace<'a>> {
        let mut workspace = self.sandbox.workspace(&program.view)?;
        if !test.settings.files.is_empty() || !program.data.is_empty() {
            let taken = Vec::from_iter(test.settings.files.iter().map(|file| file.path.as_str()));
            write_beside(&program.data, &taken, &workspace.scratch())?;
            build::write_files(&test.settings.files, &workspace.scratch())?;
        }
        Ok(workspace)
    }
}

/// Writes those of `files` that are in the way of no `taken` path.
fn write_beside(files: &[SourceFile], taken: &[&str], folder: &Path) -> Result<()> {
    let clash = |a: &str, b: &str| Path::new(a).starts_with(b) || Path::new(b).starts_with(a);
    let mut free = files.iter().filter(|file| !taken.iter().any(|path| clash(path, &file.path)));
    free.try_for_each(|file| build::write_files(std::slice::from_ref(file), folder))
}

fn stdin(input: &Blob) -> Result<Stdin> {
    Stdin::new(|file| input.write_to(file)).context("cannot pass the input on")
}

fn judge_output(
    comparison: &Comparison,
    test: &Test,
    output: &Output,
    result: &mut CaseResult,
) -> io::Result<()> {
    let Some(mismatch) = comparison.first_mismatch(&test.answer, output)? else { return Ok(()) };
    let (message, diff) = compare::describe(comparison, &test.answer, &output.blob, mismatch)?;
    let hint = compare::hint(comparison, &test.answer, output, mismatch)?.map(str::to_owned);
    result.verdict = Verdict::WrongAnswer;
    result.message = Some(message);
    result.detail = Some(Box::new(Detail { diff, hint, ..Detail::default() }));
    Ok(())
}

/// Adds what helps with any failure: the end of stderr, and the output where there is no diff.
fn explain(
    program: &Program,
    test: &Test,
    run: &Execution,
    output: &Blob,
    result: &mut CaseResult,
) -> io::Result<()> {
    if !result.verdict.is_failure() {
        return Ok(());
    }
    let detail = result.detail.get_or_insert_default();
    detail.stderr = failure::stderr_excerpt(&run.stderr).map(|trace| program.with_own_names(trace));
    if detail.diff.is_empty() && !output.is_empty() {
        detail.output = Some(text::excerpt(&output.slice(0, 4096)?, 5, 100));
    }
    if let Some(file) = program.redirect(&test.settings.files) {
        let file = text::visible(file);
        detail.hint = Some(format!(
            "it opens {file} (a leftover freopen?), which a judge does not provide; use standard input and output"
        ));
    }
    result.detail.take_if(|detail| **detail == Detail::default());
    Ok(())
}
