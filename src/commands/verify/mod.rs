//! `verify`: a class whose verdicts are known beforehand, and a look at the cases themselves.

mod cases;
mod solutions;

use anyhow::Result;

use super::Session;
use crate::model::{CaseInfo, CaseResult, CommandName, Finding, Report, SandboxLevel, Verdict};

/// Past so many of one kind, the rest are only counted.
const MOST_NAMED: usize = 10;

#[derive(Default)]
struct Findings {
    all: Vec<Finding>,
    /// What could not be judged at all.
    unjudged: Vec<String>,
    /// Whether some of that is because the problem's own program, or the harness, broke.
    broke: bool,
}

impl Findings {
    fn fault(&mut self, message: impl Into<String>) {
        self.all.push(Finding { fault: true, message: message.into() });
    }

    fn warn(&mut self, message: impl Into<String>) {
        self.all.push(Finding { fault: false, message: message.into() });
    }

    fn faults(&mut self, mut messages: Vec<String>) {
        let rest = messages.split_off(messages.len().min(MOST_NAMED)).len();
        messages.into_iter().for_each(|message| self.fault(message));
        if rest > 0 {
            self.fault(format!("and {rest} more like these"));
        }
    }

    fn broken(&mut self, message: impl Into<String>) {
        self.unjudged.push(message.into());
        self.broke = true;
    }
}

pub struct Verified {
    pub report: Report,
    /// Whether a checker, a validator or the harness failed, which leaves any fault in doubt.
    pub broke: bool,
}

pub fn run(session: &Session<'_>) -> Result<Verified> {
    let problem = session.problem;
    let mut findings = Findings::default();
    if let Some(package) = &problem.package {
        package.remarks.flaws.iter().for_each(|flaw| findings.fault(flaw));
        package
            .remarks
            .warnings
            .iter()
            .chain(&package.remarks.notes)
            .for_each(|note| findings.warn(note));
    }
    session.judge.prepare()?;
    let mut report = Report::new(CommandName::Verify, &problem.name, session.sandbox_level()?);
    if cases::check(session, &mut findings)? {
        (report.cases, report.submissions) = solutions::judge(session, &mut findings)?;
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
