//! The command line of `verify`.

use std::path::Path;

use anyhow::Result;

use super::flags::JudgingFlags;
use super::reports::ReportFlags;
use super::{Outcome, rerun};
use crate::config::Config;
use crate::formats::{self, ProblemChoice, Use};
use crate::model::{CommandName, Report, SandboxLevel};

use crate::commands::verify::{self, Verified};
use crate::report::matrix;
use crate::report::screen::Screen;
use crate::sandbox::interrupt;

/// Check the problem itself: valid inputs, right answers, every wrong solution caught
#[derive(clap::Args)]
#[command(after_help = "\
Without -p: every problem that this folder defines, or else the built-in ones.

Examples:
  gradelight verify
  gradelight verify -p mirror-room")]
pub struct VerifyArgs {
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

impl VerifyArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let mut broke = false;
        let named = self.judging.problem.name.as_deref();
        let report = self.reports.around(CommandName::Verify, named, screen, || {
            let config = self.judging.problem.config.load(None)?;
            let choice = self.judging.choice(Use::Verifying)?;
            // A folder of cases and a description are a problem of their own.
            if named.is_none() && choice.folder.is_some() && choice.input.is_some() {
                let verified = self.verify(&choice, &config, screen)?;
                broke = verified.broke;
                return Ok(verified.report);
            }
            let names = chosen_problems(named, &config)?;
            let mut reports = Vec::new();
            for name in &names {
                screen.print(if reports.is_empty() { "" } else { "\n" });
                let choice = ProblemChoice { name: Some(name.clone()), ..choice.clone() };
                let verified = match self.verify(&choice, &config, screen) {
                    // One problem that cannot be read does not hide the others' faults.
                    Err(error) if names.len() > 1 && interrupt::check().is_ok() => {
                        let blank = Report::new(CommandName::Verify, name, SandboxLevel::Off);
                        Verified {
                            report: Report { error: Some(format!("{error:#}")), ..blank },
                            broke: true,
                        }
                    }
                    verified => verified?,
                };
                broke |= verified.broke;
                reports.push(verified.report);
            }
            Ok(verify::join(reports))
        })?;
        report.error.iter().for_each(|error| screen.error(error));
        Ok(match report.findings.iter().any(|finding| finding.fault) {
            true if !broke => Outcome::Failed,
            _ if report.error.is_some() => Outcome::Unjudged,
            _ => Outcome::Passed,
        })
    }

    fn verify(&self, choice: &ProblemChoice, config: &Config, screen: &Screen) -> Result<Verified> {
        let problem = formats::load(choice, config)?;
        let name = choice.name.as_ref().unwrap_or(&problem.name);
        let runner = self.judging.runner(config, std::slice::from_ref(&problem), screen)?;
        let folder = choice.folder.clone().unwrap_or_else(|| problem.folder_for_new_cases());
        let stress_line = |solution: &Path, reference: Option<&Path>, seed| {
            rerun::search(solution, reference, name, seed, &folder)
        };
        let verified = verify::run(&problem, &stress_line, &runner)?;
        screen.end_progress();
        screen.print(&matrix::table(&verified.report));
        Ok(verified)
    }
}

/// A homework stands for its problems. With no name, every homework's table is checked too.
fn chosen_problems(named: Option<&str>, config: &Config) -> Result<Vec<String>> {
    let mut names = Vec::from_iter(
        match named {
            Some(name) if config.homework.contains_key(name) => Vec::new(),
            Some(name) => vec![name],
            None => every_problem(config),
        }
        .into_iter()
        .map(str::to_owned),
    );
    for (name, table) in
        config.homework.iter().filter(|(it, _)| named.is_none_or(|name| name == *it))
    {
        let members = formats::members(name, table, config)?;
        names.extend(members.into_iter().filter(|_| named.is_some()).map(|(member, _)| member));
    }
    Ok(names)
}

/// A built-in problem is not the user's to check, unless they have added to it or have no other.
fn every_problem(config: &Config) -> Vec<&str> {
    let known = formats::names(config);
    let is_local = |name: &&str| {
        formats::table_of(name, config).is_some()
            || ["cases", "reference"].iter().any(|folder| Path::new(folder).join(name).is_dir())
    };
    let mut local: Vec<&str> = known.iter().copied().filter(is_local).collect();
    local.extend(Path::new("problem.yaml").is_file().then_some("."));
    if local.is_empty() { known } else { local }
}
