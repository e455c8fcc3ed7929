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
            let config = self.judging.config(None)?;
            let choices = chosen_problems(&self.judging.choice(Use::Verifying)?, &config)?;
            let mut reports = Vec::new();
            for choice in &choices {
                screen.print(if reports.is_empty() { "" } else { "\n" });
                let name = choice.name.as_deref().unwrap_or_default();
                let verified = match self.verify(choice, &config, screen) {
                    // One problem that cannot be read does not hide the others' faults.
                    Err(error) if choices.len() > 1 && interrupt::check().is_ok() => {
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
        let mut problem = formats::load(choice, config)?;
        let runner = self.judging.runner(config, std::slice::from_ref(&problem), screen)?;
        formats::add_unit_tests(&mut problem, &choice.globs, config, false, &runner)?;
        let name = choice.name.as_ref().unwrap_or(&problem.name);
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
fn chosen_problems(choice: &ProblemChoice, config: &Config) -> Result<Vec<ProblemChoice>> {
    let named = |name: &str| ProblemChoice { name: Some(name.to_owned()), ..choice.clone() };
    let Some(name) = &choice.name else {
        // A folder of cases and a description are a problem of their own.
        if choice.folder.is_some() && choice.input.is_some() {
            return Ok(vec![choice.clone()]);
        }
        for (name, table) in &config.homework {
            formats::members(name, table, config)?;
        }
        return Ok(every_problem(config).into_iter().map(named).collect());
    };
    let Some(table) = config.homework.get(name) else { return Ok(vec![named(name)]) };
    let members = formats::members(name, table, config)?;
    // `--case PROBLEM/CASE` is for that problem alone, and `--case PROBLEM` is all of its cases.
    let own_part = |glob: &str, member: &str| match glob.strip_prefix(member)? {
        "" | "/" => Some("*".to_owned()),
        rest => rest.strip_prefix('/').map(str::to_owned),
    };
    let is_common = |glob: &&String| members.iter().all(|(it, _)| own_part(glob, it).is_none());
    let of_member = |(member, _): &(String, f64)| {
        let own = choice.globs.iter().filter_map(|glob| own_part(glob, member));
        let globs = Vec::from_iter(own.chain(choice.globs.iter().filter(is_common).cloned()));
        (choice.globs.is_empty() || !globs.is_empty())
            .then(|| ProblemChoice { globs, ..named(member) })
    };
    Ok(members.iter().filter_map(of_member).collect())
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
