//! Any report as a list of things that passed or failed, which is all that a CI system knows.

use std::borrow::Cow;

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

pub struct CiCheck {
    pub name: String,
    pub status: Status,
    pub verdict: Option<Verdict>,
    /// The check's outcome, on one line.
    pub headline: String,
    pub evidence: String,
    pub wall_ms: Option<f64>,
}

impl CiCheck {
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
pub fn of_run(report: &Report) -> Vec<CiCheck> {
    let mut checks = Vec::new();
    if let Some(error) = &report.error {
        let (first, rest) = error.split_once('\n').unwrap_or((error, ""));
        let check = CiCheck::new("could not judge", Status::Error, visible(first));
        checks.push(CiCheck { evidence: visible_lines(rest), ..check });
    }
    let findings = report.findings.iter().enumerate();
    checks.extend(findings.map(|(index, finding)| of_finding(index + 1, finding)));
    if checks.iter().any(CiCheck::is_bad) {
        return checks;
    }
    if report.command == CommandName::Verify {
        let solutions = count(report.submissions.len(), "solution");
        let tried = format!("no fault in {} and {solutions}", count(report.cases.len(), "case"));
        checks.push(CiCheck::new("verify", Status::Passed, tried));
    } else if report.submissions.is_empty() {
        let status = if report.shard.is_some() { Status::Skipped } else { Status::Error };
        checks.push(CiCheck::new("submissions", status, "there was nothing to judge".to_owned()));
    }
    checks
}

fn of_finding(number: usize, finding: &Finding) -> CiCheck {
    let (kind, status) =
        if finding.fault { ("fault", Status::Failed) } else { ("warning", Status::Warning) };
    CiCheck::new(&format!("{kind} {number}"), status, visible(&finding.message))
}

pub fn of_submission(report: &Report, submission: &Submission) -> Vec<CiCheck> {
    if report.command == CommandName::Verify {
        // A wrong solution is there to fail. Where one does not, the findings say so.
        let check = as_a_whole(report, submission);
        let status = match submission.as_expected {
            _ if submission.verdict == Verdict::JudgeError => Status::Error,
            Some(true) => Status::Passed,
            Some(false) => return Vec::new(),
            None => Status::Skipped,
        };
        return vec![CiCheck { status, ..check }];
    }
    let of_problem = |result: Cow<'_, Submission>| {
        let is_alone = submission.problems.is_empty();
        let prefix = if is_alone { String::new() } else { format!("{}/", visible(&result.name)) };
        of_program(report, &result, &prefix)
    };
    submission.by_problem().flat_map(of_problem).collect()
}

/// The checks of a result on one problem. `prefix` goes before the names of those that are no case.
fn of_program(report: &Report, submission: &Submission, prefix: &str) -> Vec<CiCheck> {
    let named = |check: CiCheck| CiCheck { name: format!("{prefix}{}", check.name), ..check };
    let mut checks = Vec::from_iter(explain::cases(report, submission).map(|case| of_case(&case)));
    checks.extend(of_search(submission).map(named));
    let is_explained = match submission.verdict {
        Verdict::Accepted => !checks.is_empty(),
        Verdict::JudgeError => checks.iter().any(|check| check.status == Status::Error),
        _ => checks.iter().any(CiCheck::is_bad),
    };
    if !is_explained {
        checks.insert(0, named(as_a_whole(report, submission)));
    }
    checks
}

pub fn of_case(case: &ShownCase<'_>) -> CiCheck {
    let check = CiCheck::judged(&case.name(), case.verdict(), case.headline(), case.evidence());
    CiCheck { wall_ms: case.wall_ms(), ..check }
}

fn of_search(submission: &Submission) -> Option<CiCheck> {
    if let Some(found) = &submission.counterexample {
        let text = explain::counterexample(found);
        let (headline, evidence) = text.split_once('\n').unwrap_or((&text, ""));
        let headline = format!("{headline} (seed {})", found.seed);
        return Some(CiCheck::judged(
            "stress test",
            found.result.verdict,
            headline,
            evidence.into(),
        ));
    }
    let search = submission.search.as_ref().filter(|search| search.runs > 0)?;
    let mut headline = format!("passed {}", count(search.runs as usize, "generated input"));
    headline.extend(search.unchecked().map(|note| format!("; {note}")));
    Some(CiCheck::judged("stress test", Verdict::Accepted, headline, String::new()))
}

fn as_a_whole(report: &Report, submission: &Submission) -> CiCheck {
    let verdict = submission.verdict;
    let headline = explain::first_fault(report, submission);
    let headline = headline.unwrap_or_else(|| verdict.meaning().to_owned());
    let name = if verdict == Verdict::CompileError { "build" } else { "submission" };
    let evidence = match submission.compiler_message {
        Some(_) => explain::why_nothing_ran(submission),
        None => String::new(),
    };
    let check = CiCheck::judged(name, verdict, headline, evidence);
    // A CI system shows a run in which everything was skipped as green.
    if verdict == Verdict::Skipped { CiCheck { status: Status::Error, ..check } } else { check }
}
