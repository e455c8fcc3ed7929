//! Any report as a list of things that passed or failed, which is all that a CI system knows.

use super::explain::{self, ShownCase};
use crate::model::{CommandName, Finding, Report, Submission, Verdict};
use crate::text::{count, visible, visible_lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Skipped,
    Warning,
    Failed,
    /// The check could not be made: our fault, not the candidate's.
    Error,
}

pub struct Check {
    pub name: String,
    pub status: Status,
    pub verdict: Option<Verdict>,
    /// The check's outcome, on one line.
    pub headline: String,
    pub evidence: String,
    pub wall_ms: Option<f64>,
}

impl Check {
    fn new(name: &str, status: Status, headline: String) -> Self {
        let name = name.to_owned();
        Self { name, status, verdict: None, headline, evidence: String::new(), wall_ms: None }
    }

    fn judged(name: &str, verdict: Verdict, headline: String, evidence: String) -> Self {
        let status = match verdict {
            Verdict::Accepted => Status::Passed,
            Verdict::Skipped => Status::Skipped,
            Verdict::JudgeError => Status::Error,
            _ => Status::Failed,
        };
        Self { verdict: Some(verdict), evidence, ..Self::new(name, status, headline) }
    }

    pub fn is_bad(&self) -> bool {
        matches!(self.status, Status::Failed | Status::Error)
    }

    pub fn full_text(&self) -> String {
        format!("{}\n{}", self.headline, self.evidence).trim_end().to_owned()
    }
}

/// The checks that concern the whole run, not one submission.
pub fn of_run(report: &Report) -> Vec<Check> {
    let mut checks = Vec::new();
    if let Some(error) = &report.error {
        let (first, rest) = error.split_once('\n').unwrap_or((error, ""));
        let check = Check::new("could not judge", Status::Error, visible(first));
        checks.push(Check { evidence: visible_lines(rest), ..check });
    }
    let findings = report.findings.iter().enumerate();
    checks.extend(findings.map(|(index, finding)| of_finding(index + 1, finding)));
    if checks.iter().any(Check::is_bad) {
        return checks;
    }
    if report.command == CommandName::Verify {
        let solutions = count(report.submissions.len(), "solution");
        let tried = format!("no fault in {} and {solutions}", count(report.cases.len(), "case"));
        checks.push(Check::new("verify", Status::Passed, tried));
    } else if report.submissions.is_empty() {
        let status = if report.shard.is_some() { Status::Skipped } else { Status::Error };
        checks.push(Check::new("submissions", status, "there was nothing to judge".to_owned()));
    }
    checks
}

fn of_finding(number: usize, finding: &Finding) -> Check {
    let (kind, status) =
        if finding.fault { ("fault", Status::Failed) } else { ("warning", Status::Warning) };
    Check::new(&format!("{kind} {number}"), status, visible(&finding.message))
}

pub fn of_submission(report: &Report, submission: &Submission) -> Vec<Check> {
    if report.command == CommandName::Verify {
        // A wrong solution is there to fail. Where one does not, the findings say so.
        let check = as_a_whole(report, submission);
        let status = match submission.as_expected {
            _ if submission.verdict == Verdict::JudgeError => Status::Error,
            Some(true) => Status::Passed,
            Some(false) => return Vec::new(),
            None => Status::Skipped,
        };
        return vec![Check { status, ..check }];
    }
    let mut checks = Vec::from_iter(explain::cases(report, submission).map(|case| of_case(&case)));
    checks.extend(of_search(submission));
    let is_explained = match submission.verdict {
        Verdict::Accepted => !checks.is_empty(),
        Verdict::JudgeError => checks.iter().any(|check| check.status == Status::Error),
        _ => checks.iter().any(Check::is_bad),
    };
    if !is_explained {
        checks.insert(0, as_a_whole(report, submission));
    }
    checks
}

pub fn of_case(case: &ShownCase<'_>) -> Check {
    let check = Check::judged(&case.name(), case.verdict(), case.headline(), case.evidence());
    Check { wall_ms: case.wall_ms(), ..check }
}

fn of_search(submission: &Submission) -> Option<Check> {
    if let Some(found) = &submission.counterexample {
        let text = explain::counterexample(found);
        let (headline, evidence) = text.split_once('\n').unwrap_or((&text, ""));
        let headline = format!("{headline} (seed {})", found.seed);
        return Some(Check::judged("stress test", found.result.verdict, headline, evidence.into()));
    }
    let search = submission.search.as_ref().filter(|search| search.runs > 0)?;
    let headline = format!("passed {}", count(search.runs as usize, "generated input"));
    Some(Check::judged("stress test", Verdict::Accepted, headline, String::new()))
}

fn as_a_whole(report: &Report, submission: &Submission) -> Check {
    let verdict = submission.verdict;
    let headline = explain::first_fault(report, submission);
    let headline = headline.unwrap_or_else(|| verdict.meaning().to_owned());
    let name = if verdict == Verdict::CompileError { "build" } else { "submission" };
    let evidence = match submission.compiler_message {
        Some(_) => explain::why_nothing_ran(submission),
        None => String::new(),
    };
    let check = Check::judged(name, verdict, headline, evidence);
    // A CI system shows a run in which everything was skipped as green.
    if verdict == Verdict::Skipped { Check { status: Status::Error, ..check } } else { check }
}
