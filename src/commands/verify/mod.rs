//! `verify`: a class whose verdicts are known beforehand, and a look at the cases themselves.

mod cases;
mod findings;
mod missing;
mod solutions;
mod spoiled;
mod weakness;

use anyhow::Result;

use crate::model::{CaseInfo, CaseResult, CommandName, Finding, Report, SandboxLevel, Verdict};
use crate::problem::Problem;
use crate::run::Runner;
use findings::Findings;
use missing::StressLine;

pub struct Verified {
    pub report: Report,
    /// Whether a checker, a validator or the harness failed, which leaves any fault in doubt.
    pub broke: bool,
}

pub fn run(
    problem: &Problem,
    stress_line: StressLine<'_>,
    runner: &Runner<'_>,
) -> Result<Verified> {
    let (all, unjudged) = (problem.self_test.findings.clone(), problem.self_test.unjudged.clone());
    let mut findings = Findings { all, unjudged, broke: false };
    problem.prepare(runner)?;
    let mut report = Report::new(CommandName::Verify, &problem.name, runner.level()?);
    if cases::check(problem, runner, &mut findings)? {
        (report.cases, report.submissions) =
            solutions::judge(problem, stress_line, runner, &mut findings)?;
    } else {
        findings.warn("the solutions were not run, since a case is broken");
        let named = |name: &String| CaseInfo { name: name.clone(), ..CaseInfo::default() };
        report.cases = problem.cases.iter().map(|case| named(&case.name)).collect();
    }
    findings.all.sort_by_key(|finding| finding.fault);
    report.findings = findings.all;
    report.error = (!findings.unjudged.is_empty()).then(|| findings.unjudged.join("\n"));
    Ok(Verified { report, broke: findings.broke })
}

/// One report for several problems: each name gains its problem's, and a solution skips the cases
/// of the others.
pub fn join(mut reports: Vec<Report>) -> Report {
    if reports.len() == 1 {
        return reports.remove(0);
    }
    let names: Vec<&str> = reports.iter().map(|report| report.problem.as_str()).collect();
    let sandbox = reports.iter().map(|report| report.sandbox).max().unwrap_or(SandboxLevel::Off);
    let mut joined = Report::new(CommandName::Verify, &names.join(", "), sandbox);
    for report in &reports {
        let name = |case: &CaseInfo| format!("{}/{}", report.problem, case.name);
        joined
            .cases
            .extend(report.cases.iter().map(|case| CaseInfo { name: name(case), ..case.clone() }));
    }
    let skipped = |case: &CaseInfo| CaseResult::new(&case.name, Verdict::Skipped);
    let (mut start, mut errors) = (0, Vec::new());
    for Report { problem, cases, submissions, findings, error, .. } in reports {
        for mut submission in submissions {
            let mut results: Vec<CaseResult> = joined.cases.iter().map(skipped).collect();
            for (slot, own) in results[start..].iter_mut().zip(submission.cases) {
                *slot = CaseResult { name: std::mem::take(&mut slot.name), ..own };
            }
            (submission.name, submission.cases) =
                (format!("{problem}/{}", submission.name), results);
            joined.submissions.push(submission);
        }
        let place =
            |one: Finding| Finding { message: format!("{problem}: {}", one.message), ..one };
        joined.findings.extend(findings.into_iter().map(place));
        errors.extend(error.map(|error| format!("{problem}: {error}")));
        start += cases.len();
    }
    joined.error = (!errors.is_empty()).then(|| errors.join("\n"));
    joined
}
