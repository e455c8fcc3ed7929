//! JUnit XML: a suite a submission, and a test a case.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::checks::{self, CiCheck, Status};
use super::feedback::file_stems;
use super::{explain, mark};
use crate::model::Report;
use crate::text::{Medium, break_markers, visible};

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let problem = visible(&report.problem);
    let mut xml = quick_junit::Report::new(&problem);
    // Jenkins splits a class name at its last dot, and GitLab merges tests of one class and name.
    let class = |last: &str| format!("{problem}.{}", visible(last.replace('.', "·")));
    let of_run = checks::of_run(report);
    if !of_run.is_empty() {
        xml.add_test_suite(suite("gradelight", &class("gradelight"), of_run));
    }
    let stems = file_stems(report.submissions.iter().map(|one| (&*one.name, one.id.as_deref())));
    for (submission, stem) in report.submissions.iter().zip(stems) {
        let checks = checks::of_submission(report, submission);
        if checks.is_empty() {
            continue;
        }
        let mut suite = suite(&explain::who(submission), &class(&stem), checks);
        suite.add_property(("sandbox", report.sandbox.to_string().as_str()));
        if let Some(score) = submission.score {
            suite.add_property(("score", explain::percentage(score).as_str()));
        }
        for step in mark::steps(submission) {
            suite.add_property((format!("score: {}", step.what), step.amount));
        }
        xml.add_test_suite(suite);
    }
    Ok(out.write_all(break_markers(&xml.to_string()?, Medium::Xml).as_bytes())?)
}

fn suite(name: &str, class: &str, checks: Vec<CiCheck>) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.set_time(duration(checks.iter().filter_map(|check| check.wall_ms).sum()));
    for check in checks {
        let mut test = TestCase::new(&check.name, status(&check));
        test.set_classname(class).set_time(duration(check.wall_ms.unwrap_or_default()));
        if check.status == Status::Warning {
            test.set_system_out(check.full_text());
        }
        suite.add_test_case(test);
    }
    suite
}

fn status(check: &CiCheck) -> TestCaseStatus {
    let mut status = match check.status {
        Status::Passed | Status::Warning => return TestCaseStatus::success(),
        Status::Skipped => return TestCaseStatus::skipped(),
        Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    // GitLab shows the text and not the message, so the text repeats it.
    status.set_message(&check.headline).set_description(check.full_text());
    if let Some(verdict) = check.verdict {
        status.set_type(verdict.code()).set_message(format!("{verdict}: {}", check.headline));
    }
    status
}

fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}
