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
use super::{Judge, Test, stdin, write_beside};
use crate::blob::Blob;
use crate::build::{Program, SourceFile};
use crate::model::{CaseResult, Limits, Verdict};
use crate::problem::{Convention, ScoreRule};
use crate::sandbox::{Command, Execution, Workspace};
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
    pub(super) fn check(
        &self,
        test: &Test,
        submitted: &[SourceFile],
        output: &Blob,
        result: &mut CaseResult,
    ) -> Result<()> {
        let (limits, convention) = (self.checker_limits(), self.problem.conventions.checker);
        for checker in self.checkers()? {
            let (mut workspace, command) =
                self.set_up(checker, convention, test, submitted, limits)?;
            let piped = match convention {
                Convention::Icpc => output.clone(),
                Convention::Testlib => {
                    put(&workspace.scratch(), OUTPUT, output).map(|()| Blob::default())?
                }
            };
            let run = workspace.run(&command, stdin(&piped)?, &mut io::sink())?;
            let ruling = self.ruling(convention, &run, &limits, &workspace.scratch(), test);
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
        convention: Convention,
        test: &Test,
        submitted: &[SourceFile],
        limits: Limits,
    ) -> Result<(Workspace<'a>, Command)> {
        let mut workspace = self.sandbox.workspace(&tool.view)?;
        let folder = workspace.scratch();
        let mut taken = vec![INPUT, ANSWER, OUTPUT, FEEDBACK];
        write_beside(&tool.data, &taken, &folder)?;
        if self.problem.package.as_ref().is_some_and(|package| package.shows_submitted_files) {
            taken.extend(tool.sources.iter().chain(&tool.data).map(|file| file.path.as_str()));
            write_beside(submitted, &taken, &folder)?;
        }
        put(&folder, INPUT, &test.input)?;
        put(&folder, ANSWER, &test.answer)?;
        let args = match convention {
            // Without a package's flags: testlib would take the first for a file to report to.
            Convention::Testlib => vec![INPUT, OUTPUT, ANSWER],
            Convention::Icpc => {
                fs::create_dir(folder.join(FEEDBACK)).context("cannot make a feedback folder")?;
                let flags = test.settings.checker_args.iter().map(String::as_str);
                [INPUT, ANSWER, FEEDBACK].into_iter().chain(flags).collect()
            }
        };
        Ok((workspace, Command { patient: true, ..tool.command(args, limits) }))
    }

    /// What a checker or an interactor decided, having run in `folder`.
    pub(super) fn ruling(
        &self,
        convention: Convention,
        run: &Execution,
        limits: &Limits,
        folder: &Path,
        test: &Test,
    ) -> Ruling {
        let (stderr, scale) =
            (String::from_utf8_lossy(run.stderr.end()), self.problem.checker_scale);
        let code = match failure(run, limits) {
            None => Ok(0),
            Some(Failure::ExitCode(code)) => Ok(code),
            Some(other) => {
                Err(Ruling::broken(&format!("failed: {}", other.describe(run, limits)), &*stderr))
            }
        };
        let code = match (convention, code) {
            (Convention::Testlib, Ok(code)) if test.settings.score == ScoreRule::Required => {
                return testlib::ruling_with_points(code, &stderr);
            }
            (Convention::Testlib, Ok(code)) => return testlib::ruling(code, &stderr, scale),
            (Convention::Testlib, Err(broken)) => return broken,
            (Convention::Icpc, Err(broken)) => return broken.telling_student(""),
            (Convention::Icpc, Ok(code)) => code,
        };
        let read = |name: &str| {
            let mut bytes = Vec::new();
            left_in(folder, &format!("{FEEDBACK}{name}"))?
                .take(MAX_FEEDBACK)
                .read_to_end(&mut bytes)
                .ok()?;
            Some(String::from_utf8_lossy(&bytes).trim().to_owned())
        };
        let for_team = read("teammessage.txt").unwrap_or_default();
        let mut said = vec![read("judgemessage.txt").unwrap_or_default(), for_team.clone()];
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
        icpc::ruling(code, &feedback, test.settings.score, scale).telling_student(&for_team)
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
    let Ruling { verdict, mut message, team_message, credit, points } = ruling;
    if verdict == Verdict::JudgeError {
        message = format!("{} {message}", text::visible(who));
    }
    let (line, whole) = summarise(message);
    let (team_line, team_whole) = team_message.map(summarise).unzip();
    let team_whole = team_whole.flatten();
    if whole.is_some() || team_whole.is_some() || result.detail.is_some() {
        let detail = result.detail.get_or_insert_default();
        (detail.checker, detail.team_message) = (whole, team_whole);
    }
    result.verdict = verdict;
    result.message = (!line.is_empty()).then_some(line);
    result.team_message = team_line;
    // An earlier checker's score stands only for as long as the output is accepted.
    let stands = verdict == Verdict::Accepted;
    result.credit = credit.or(result.credit.filter(|_| stands));
    result.points = points.or(result.points.filter(|_| stands));
}

/// A message on one line, and all of it if that line leaves some out.
fn summarise(message: String) -> (String, Option<String>) {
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
    (line, is_cut.then_some(message))
}
