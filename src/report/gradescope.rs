//! Gradescope's `results.json`.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::checks::{self, CiCheck, Status};
use super::{explain, json, mark};
use crate::model::{CommandName, GroupResult, ProblemResult, Report, Submission, Verdict};
use crate::text::visible;

const OUR_FAULT: &str = "The autograder could not judge this submission, so it has no score. \
                         That is not a zero: please tell your instructor.";

#[derive(Serialize)]
struct GradescopeResults {
    /// There is no score when the fault is ours. Gradescope may take that for a zero, so an
    /// autograder must then remove the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    /// Gradescope's default would render a candidate's text as HTML.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    /// A hidden case holds nothing but its verdict, and hiding it would hide the total too.
    visibility: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<GradescopeTest>,
}

#[derive(Serialize)]
struct GradescopeTest {
    name: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    output: String,
}

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut checks = checks::of_run(report);
    checks.extend(report.submissions.iter().flat_map(|one| checks::of_submission(report, one)));
    // The cases that ran before a deadline keep their marks.
    let is_fault =
        |check: &CiCheck| check.status == Status::Error && check.verdict != Some(Verdict::Skipped);
    let is_judged = !checks.iter().any(is_fault);
    let (score, output, tests) = match (report.command, report.submissions.as_slice()) {
        _ if !is_judged => (None, OUR_FAULT.to_owned(), checks.iter().map(unscored).collect()),
        (CommandName::Test | CommandName::Grade, [submission]) => {
            let score = total(submission);
            let output =
                format!("{}\n{}", mark::heading(submission), explain::why_nothing_ran(submission));
            (score, output.trim_end().to_owned(), scored_tests(report, submission))
        }
        _ => {
            let (score, word) = if checks.iter().any(CiCheck::is_bad) {
                (0.0, "Failed")
            } else {
                (100.0, "Passed")
            };
            (Some(score), word.to_owned(), checks.iter().map(unscored).collect())
        }
    };
    let results = GradescopeResults {
        score: score.map(rounded),
        output,
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        visibility: "visible",
        stdout_visibility: "hidden",
        tests,
    };
    json::write(&results, out)
}

/// The final score: in a homework's points, in the groups' where it is their sum, else out of 100.
fn total(submission: &Submission) -> Option<f64> {
    let points: f64 = submission.groups.iter().map(|group| group.points).sum();
    let most: Option<f64> = submission.groups.iter().map(|group| group.max_points).sum();
    let is_sum = |most: &f64| {
        submission.earned().is_some_and(|it| (points / most * 100.0 - it).abs() < 0.01)
    };
    let is_alone = submission.problems.is_empty();
    let full =
        if is_alone { most.filter(is_sum).unwrap_or(100.0) } else { mark::worth(submission) };
    Some(submission.score? / 100.0 * full)
}

/// Lists a test for each problem or group, and for each case. The former carry the points, or else
/// the cases share 100.
fn scored_tests(report: &Report, submission: &Submission) -> Vec<GradescopeTest> {
    let mut tests: Vec<GradescopeTest> = submission.groups.iter().map(of_group).collect();
    tests.extend(submission.problems.iter().map(of_problem));
    let worth = tests.is_empty().then(|| 100.0 / submission.cases.len() as f64);
    tests.extend(explain::cases(report, submission).map(|case| GradescopeTest {
        score: worth.map(|worth| rounded(worth * case.earned())),
        max_score: worth.map(rounded),
        ..unscored(&checks::of_case(&case))
    }));
    tests
}

fn of_problem(problem: &ProblemResult) -> GradescopeTest {
    let result = &problem.result;
    let group =
        |it: &GroupResult| format!("Group {}: {}\n", visible(&it.name), explain::group_points(it));
    let groups = String::from_iter(result.groups.iter().map(group));
    let (files, reason) = (explain::files(result), explain::why_nothing_ran(result));
    GradescopeTest {
        name: visible(&result.name),
        status: status(result.verdict == Verdict::Accepted),
        score: problem.points().map(rounded),
        max_score: Some(rounded(problem.worth)),
        output: format!("{}\n{groups}{files}{reason}", mark::points(problem)).trim_end().to_owned(),
    }
}

fn of_group(group: &GroupResult) -> GradescopeTest {
    GradescopeTest {
        name: format!("Group {}", visible(&group.name)),
        status: status(group.verdict == Verdict::Accepted),
        score: Some(rounded(group.points)),
        max_score: group.max_points.map(rounded),
        output: explain::group_points(group),
    }
}

fn unscored(check: &CiCheck) -> GradescopeTest {
    let code = check.verdict.map_or(String::new(), |verdict| format!("{verdict}: "));
    GradescopeTest {
        name: check.name.clone(),
        status: status(matches!(check.status, Status::Passed | Status::Warning)),
        score: None,
        max_score: None,
        output: code + &check.full_text(),
    }
}

fn status(passed: bool) -> &'static str {
    if passed { "passed" } else { "failed" }
}

fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
}
