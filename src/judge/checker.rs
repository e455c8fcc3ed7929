//! Asking the problem's checkers about an output.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::failure::{Failure, failure};
use super::ruling::icpc::{self, Feedback};
use super::ruling::{Ruling, testlib};
use super::tools::TOOL_LIMITS;
use super::{Judge, Test, stdin};
use crate::blob::Blob;
use crate::model::{CaseResult, Limits, Verdict};
use crate::problem::Convention;
use crate::program::Program;
use crate::sandbox::{Cell, Command, Execution};
use crate::text;

/// What a checker finds in its working folder. They are named so that none shadows its own files.
const INPUT: &str = "case.in";
const ANSWER: &str = "case.ans";
pub const OUTPUT: &str = "case.out";
const FEEDBACK: &str = "feedback/";

const USUAL_TIME: Duration = Duration::from_secs(10);
const MAX_FEEDBACK: u64 = 64 << 10;
const LINE_WIDTH: usize = 200;

impl<'a> Judge<'a> {
    /// `result` comes as `AC`, with its figures.
    pub(super) fn check(&self, test: &Test, output: &Blob, result: &mut CaseResult) -> Result<()> {
        let limits = self.checker_limits();
        for checker in self.checkers()? {
            let (mut cell, command) = self.set_up(checker, test, limits)?;
            let piped = match self.problem.convention {
                Convention::Icpc => output.clone(),
                Convention::Testlib => {
                    put(&cell.scratch(), OUTPUT, output).map(|()| Blob::default())?
                }
            };
            let run = cell.run(&command, stdin(&piped)?, &mut io::sink())?;
            let ruling = self.ruling(&run, &limits, &cell.scratch(), test);
            record(ruling, &format!("the checker {}", checker.name), result);
            if result.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn checker_limits(&self) -> Limits {
        let stated = self.problem.checker_limits;
        let cpu = stated.time.unwrap_or(USUAL_TIME);
        Limits {
            cpu,
            wall: cpu * 3 / 2 + Duration::from_secs(1),
            memory: stated.memory.unwrap_or_default().max(TOOL_LIMITS.memory),
            output: TOOL_LIMITS.output,
        }
    }

    /// A working folder and a command line for a checker or an interactor, which take the same.
    pub(super) fn set_up(
        &self,
        tool: &Program,
        test: &Test,
        limits: Limits,
    ) -> Result<(Cell<'a>, Command)> {
        let mut cell = self.sandbox.cell(&tool.view)?;
        let folder = cell.scratch();
        put(&folder, INPUT, &test.input)?;
        put(&folder, ANSWER, &test.answer)?;
        let files = match self.problem.convention {
            Convention::Testlib => [INPUT, OUTPUT, ANSWER],
            Convention::Icpc => {
                fs::create_dir(folder.join(FEEDBACK)).context("cannot make a feedback folder")?;
                [INPUT, ANSWER, FEEDBACK]
            }
        };
        let args = files.into_iter().chain(test.settings.checker_args.iter().map(String::as_str));
        Ok((cell, Command { patient: true, ..tool.command(args, limits) }))
    }

    /// What a checker or an interactor decided, having run in `folder`.
    pub(super) fn ruling(
        &self,
        run: &Execution,
        limits: &Limits,
        folder: &Path,
        test: &Test,
    ) -> Ruling {
        let code = match failure(run, limits) {
            None => 0,
            Some(Failure::ExitCode(code)) => code,
            Some(other) => {
                return Ruling::broken(
                    &format!("failed: {}", other.describe(run, limits)),
                    run.stderr.end(),
                );
            }
        };
        let (stderr, scale) =
            (String::from_utf8_lossy(run.stderr.end()), self.problem.checker_scale);
        if self.problem.convention == Convention::Testlib {
            return testlib::ruling(code, &stderr, scale);
        }
        let read = |name: &str| {
            let mut bytes = Vec::new();
            left_in(folder, &format!("{FEEDBACK}{name}"))?
                .take(MAX_FEEDBACK)
                .read_to_end(&mut bytes)
                .ok()?;
            Some(String::from_utf8_lossy(&bytes).trim().to_owned())
        };
        let mut said = ["judgemessage.txt", "teammessage.txt"]
            .map(read)
            .map(Option::unwrap_or_default)
            .to_vec();
        if said.iter().all(String::is_empty) || ![icpc::ACCEPTED, icpc::REJECTED].contains(&code) {
            said.push(stderr.into_owned());
        }
        said.retain(|part| !part.is_empty());
        said.dedup();
        let feedback = Feedback {
            said: said.join("\n"),
            score: read("score.txt"),
            multiplier: read("score_multiplier.txt"),
        };
        icpc::ruling(code, &feedback, test.settings.score, scale)
    }
}

fn put(folder: &Path, name: &str, content: &Blob) -> Result<()> {
    let written =
        File::create_new(folder.join(name)).and_then(|mut file| content.write_to(&mut file));
    written.context("cannot pass the case to the checker")
}

/// A plain file that a program wrote. A link there could lead us to any file of the user's.
pub fn left_in(folder: &Path, name: &str) -> Option<File> {
    let kind = |path: &Path| fs::symlink_metadata(folder.join(path)).map(|found| found.file_type());
    let is_plain =
        kind(Path::new(name).parent()?).ok()?.is_dir() && kind(name.as_ref()).ok()?.is_file();
    is_plain.then(|| File::open(folder.join(name)).ok())?
}

/// `who` is as in "the checker check.cpp".
pub fn record(ruling: Ruling, who: &str, result: &mut CaseResult) {
    let Ruling { verdict, mut message, credit, points } = ruling;
    if verdict == Verdict::JudgeError {
        message = format!("{} {message}", text::visible(who));
    }
    // Of several lines, the first says what happened in some checkers, and the last in others.
    let lines: Vec<&str> = message.lines().map(str::trim).collect();
    let line = match lines[..] {
        [] => String::new(),
        [only] => text::shorten(only, LINE_WIDTH),
        [first, .., last] => {
            let gap = if lines.len() == 2 { ";" } else { " …" };
            let [first, last] = [first, last].map(|line| text::shorten(line, LINE_WIDTH / 2));
            format!("{first}{gap} {last}")
        }
    };
    let is_cut = lines.len() > 2 || lines.iter().any(|whole| !line.contains(whole));
    if is_cut {
        result.detail.get_or_insert_default().checker = Some(message.clone());
    }
    result.verdict = verdict;
    result.message = (!line.is_empty()).then_some(line);
    // An earlier checker's score stands only for as long as the output is accepted.
    let stands = verdict == Verdict::Accepted;
    result.credit = credit.or(result.credit.filter(|_| stands));
    result.points = points.or(result.points.filter(|_| stands));
}
