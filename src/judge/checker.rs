//! Asking a checker about an output. An interactor is started and understood in the same way.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::ruling::icpc::{self, Feedback};
use super::ruling::{Ruling, testlib};
use crate::blob::Blob;
use crate::config::Convention;
use crate::model::{CaseResult, Limits, Verdict};
use crate::problem::{Checker, LoadedCase, ScoreRule};
use crate::run::{self, Failure, HELPER_LIMITS, KILL_FACTOR, Runner, write_beside};
use crate::sandbox::{Command, Execution, Workspace};
use crate::source::SourceFile;
use crate::text;

/// The files that a checker finds in its working folder, named so that none shadows its own.
const INPUT: &str = "case.in";
const ANSWER: &str = "case.ans";
pub const OUTPUT: &str = "case.out";
const FEEDBACK: &str = "feedback/";

const USUAL_TIME: Duration = Duration::from_secs(10);
const MAX_FEEDBACK: u64 = 64 << 10;
const LINE_WIDTH: usize = 200;

/// Gives `result` the checker's verdict on `output`.
pub fn ask(
    checker: &Checker,
    case: &LoadedCase,
    submitted: &[SourceFile],
    output: &Blob,
    runner: &Runner<'_>,
    result: &mut CaseResult,
) -> Result<()> {
    let (asked, mut workspace) =
        CheckerRun::set_up(checker, case, submitted, Duration::ZERO, runner)?;
    let piped = match checker.convention {
        Convention::Icpc => output.clone(),
        Convention::Testlib => put(&asked.folder, OUTPUT, output).map(|()| Blob::default())?,
    };
    let execution = workspace.run(&asked.command, &piped, &mut io::sink())?;
    record(asked.ruling(&execution), checker, result);
    Ok(())
}

/// One run of a checker or an interactor.
pub struct CheckerRun<'a> {
    checker: &'a Checker,
    limits: Limits,
    folder: PathBuf,
    pub command: Command,
}

impl<'a> CheckerRun<'a> {
    /// Puts the case in a working folder. `waits` is added to the checker's wall limit.
    pub fn set_up(
        checker: &'a Checker,
        case: &LoadedCase,
        submitted: &[SourceFile],
        waits: Duration,
        runner: &'a Runner<'_>,
    ) -> Result<(Self, Workspace<'a>)> {
        let program = checker.helper.program(runner)?;
        let mut workspace = runner.sandbox.workspace(&program.view)?;
        let (folder, mut taken) = (workspace.scratch(), vec![INPUT, ANSWER, OUTPUT, FEEDBACK]);
        write_beside(&program.data, &taken, &folder)?;
        if checker.sees_submission {
            taken.extend(program.sources.iter().chain(&program.data).map(|file| &*file.path));
            write_beside(submitted, &taken, &folder)?;
        }
        put(&folder, INPUT, &case.input)?;
        put(&folder, ANSWER, &case.answer)?;
        let args = match checker.convention {
            // Without a package's flags: testlib would take the first for a file to report to.
            Convention::Testlib => vec![INPUT, OUTPUT, ANSWER],
            Convention::Icpc => {
                fs::create_dir(folder.join(FEEDBACK)).context("cannot make a feedback folder")?;
                let flags = checker.args.iter().map(String::as_str);
                [INPUT, ANSWER, FEEDBACK].into_iter().chain(flags).collect()
            }
        };
        let cpu = checker.limits.time.unwrap_or(USUAL_TIME);
        let limits = Limits {
            cpu,
            wall: cpu.mul_f64(KILL_FACTOR) + Duration::from_secs(1) + waits,
            memory: checker.limits.memory.unwrap_or_default().max(HELPER_LIMITS.memory),
            ..HELPER_LIMITS
        };
        let command = run::command(program, args, limits);
        Ok((Self { checker, limits, folder, command }, workspace))
    }

    /// What the checker decided, by the way that it ended and the files that it left.
    pub fn ruling(&self, run: &Execution) -> Ruling {
        let Checker { convention, score, scale, .. } = *self.checker;
        let stderr = String::from_utf8_lossy(run.stderr.end());
        let code = match run::failure(run, &self.limits) {
            None => 0,
            Some(Failure::ExitCode(code)) => code,
            Some(other) => {
                let fault = format!("failed: {}", other.describe(run, &self.limits));
                let broken = Ruling::broken(&fault, &*stderr);
                return if convention == Convention::Icpc {
                    broken.telling_student("")
                } else {
                    broken
                };
            }
        };
        match (convention, score) {
            (Convention::Icpc, _) => {}
            (_, ScoreRule::Required) => return testlib::ruling_with_points(code, &stderr),
            _ => return testlib::ruling(code, &stderr, scale),
        }
        let read = |name: &str| {
            let (file, mut bytes) = (self.left(&format!("{FEEDBACK}{name}"))?, Vec::new());
            file.take(MAX_FEEDBACK).read_to_end(&mut bytes).ok()?;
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
        icpc::ruling(code, &feedback, score, scale).telling_student(&for_team)
    }

    /// A plain file that the checker wrote.
    pub fn left(&self, name: &str) -> Option<File> {
        super::texts::open_left(&self.folder, name).ok()
    }
}

fn put(folder: &Path, name: &str, content: &Blob) -> Result<()> {
    let written =
        File::create_new(folder.join(name)).and_then(|mut file| content.write_to(&mut file));
    written.context("cannot pass the case to the checker")
}

pub fn record(ruling: Ruling, by: &Checker, result: &mut CaseResult) {
    let Ruling { verdict, mut message, team_message, credit, points } = ruling;
    if verdict == Verdict::JudgeError {
        message = format!("{} {message}", text::visible(&by.helper.title));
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
