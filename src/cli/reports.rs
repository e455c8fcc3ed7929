//! The reports that flags, or GitHub Actions, ask for.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Outcome;
use crate::files;
use crate::model::{CommandName, Report, SandboxLevel, Verdict};
use crate::report::screen::Screen;
use crate::report::{explain, github, gradescope, html, json, junit};
use crate::sandbox::interrupt;
use crate::text::{Medium, break_markers};

type Format = fn(&Report, &mut dyn Write) -> Result<()>;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports (with `-`, the report alone goes to standard output)")]
pub struct ReportFlags {
    /// Also write the JSON report
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write Gradescope's results.json
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
}

impl ReportFlags {
    fn wanted(&self) -> impl Iterator<Item = (&Path, Format)> {
        let all: [(&Option<PathBuf>, Format); 4] = [
            (&self.json, json::write),
            (&self.junit, junit::write),
            (&self.html, write_page),
            (&self.gradescope, gradescope::write),
        ];
        all.into_iter().filter_map(|(path, format)| Some((path.as_deref()?, format)))
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.wanted().map(|(path, _)| path)
    }

    pub fn takes_stdout(&self) -> bool {
        self.paths().any(|path| path == "-")
    }

    /// Writes the report that `judge` returns. If it fails, they say so, since an older report or
    /// none at all could pass for success. After an interrupt nothing is written.
    pub fn around(
        &self,
        command: CommandName,
        problem: Option<&str>,
        screen: &Screen,
        judge: impl FnOnce() -> Result<Report>,
    ) -> Result<Report> {
        let mut paths = Vec::from_iter(self.paths());
        paths.sort();
        if let Some(pair) = paths.windows(2).find(|pair| pair[0] == pair[1]) {
            bail!("two reports cannot both go to `{}`", pair[0].display());
        }
        let judged = judge();
        screen.end_progress();
        interrupt::check_signal()?;
        match &judged {
            Ok(report) => self.write(report, screen)?,
            Err(error) => {
                let blank = Report::new(command, problem.unwrap_or_default(), SandboxLevel::Off);
                if let Err(unwritten) =
                    self.write(&Report { error: Some(format!("{error:#}")), ..blank }, screen)
                {
                    screen.error(&format!("{unwritten:#}"));
                }
            }
        }
        judged
    }

    fn write(&self, report: &Report, screen: &Screen) -> Result<()> {
        let write_one = |(path, format): (&Path, Format)| {
            if path != "-" {
                return files::write_whole(path, |out| format(report, out));
            }
            let mut out = BufWriter::new(io::stdout().lock());
            format(report, &mut out)
                .and_then(|()| Ok(out.flush()?))
                .context("cannot write to standard output")
        };
        // One that cannot be written does not cost the others.
        let written: Vec<Result<()>> = self.wanted().map(write_one).collect();
        if std::env::var_os("GITHUB_ACTIONS").is_some_and(|set| set == "true") {
            screen.print_commands(&github::annotations(report));
            if let Some(path) =
                std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty())
            {
                let file = File::options().create(true).append(true).open(&path);
                let appended =
                    file.and_then(|mut file| file.write_all(github::summary(report).as_bytes()));
                appended.with_context(|| format!("cannot write {}", path.display()))?;
            }
        }
        written.into_iter().collect()
    }
}

/// The page may go to standard output, and so into a CI log.
fn write_page(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut page = Vec::new();
    html::write(report, &mut page)?;
    for piece in str::from_utf8(&page)?.split_inclusive('<') {
        let medium = if piece.starts_with("script") { Medium::Json } else { Medium::Html };
        out.write_all(break_markers(piece, medium).as_bytes())?;
    }
    Ok(())
}

/// For a command that judges one candidate. Tells why, if that could not be done.
pub fn outcome(report: &Report, screen: &Screen) -> Outcome {
    let Some(submission) = report.submissions.first() else { return Outcome::Unjudged };
    let broken = submission.unjudged_case();
    if submission.verdict == Verdict::JudgeError || broken.is_some() {
        let mut unjudged = submission.programs().filter(|one| one.verdict == Verdict::JudgeError);
        let reason = unjudged.find_map(|one| one.message.as_deref());
        let reason = reason.or(broken.and_then(|case| case.message.as_deref()));
        screen.error(reason.unwrap_or("a case could not be judged"));
        return Outcome::Unjudged;
    }
    if let Some(note) = explain::missed_deadline(submission) {
        screen.warn(&note);
        if !submission.cases.iter().any(|case| case.verdict.is_failure()) {
            return Outcome::Unjudged;
        }
    }
    // A package may call a partial score `AC`.
    let passed =
        submission.verdict == Verdict::Accepted && submission.passed() == submission.cases.len();
    if passed { Outcome::Passed } else { Outcome::Failed }
}
