//! Whether each of the problem's solutions gets the verdict that it must.

use anyhow::Result;

use super::findings::Findings;
use super::missing::{self, StressLine};
use crate::build::BuildError;
use crate::model::{CaseInfo, CaseResult, GroupResult, Submission, Verdict};
use crate::problem::Problem;
use crate::problem::expectation::{Bound, Expectation, Solution};
use crate::run::{KILL_FACTOR, Runner};
use crate::schedule::{Job, Scheduler, time_limit};
use crate::text;

/// A slow run is killed soon after this, so no wider margin can be seen.
const WIDEST_MARGIN: f64 = KILL_FACTOR - 0.1;
/// More than this is for setting a limit with, not for holding a stated one to.
const USUAL_HEADROOM: f64 = 2.0;

pub fn judge(
    problem: &Problem,
    stress_line: StressLine<'_>,
    runner: &Runner<'_>,
    findings: &mut Findings,
) -> Result<(Vec<CaseInfo>, Vec<Submission>)> {
    let solutions = &problem.self_test.solutions;
    if solutions.len() > 2 {
        runner.builder.expect_many();
    }
    let runs = time_limit::derive(problem, true, runner)?;
    let scheduler = Scheduler::new(runner, problem, solutions.len());
    let mut submissions = runner.workers.map(solutions, |Solution { spec, .. }| {
        let mut job = Job::new(&spec.name, problem.plan(spec, runner));
        // What passed while the time limit was being set need not run again.
        if let Ok(limits) = job.plan.as_ref().map(|plan| problem.limits.of(plan)) {
            let holds = |run: &&CaseResult| {
                run.verdict == Verdict::Accepted
                    && run.cpu_ms <= limits.cpu.as_secs_f64() * 1000.0
                    && run.wall_ms <= limits.wall.as_secs_f64() * 1000.0
            };
            let kept =
                |name: &String| runs.get(&(spec.name.clone(), name.clone())).filter(holds).cloned();
            job.known = problem.cases.iter().map(|case| kept(&case.name)).collect();
        }
        scheduler.judge(job)
    })?;

    let mut uninstalled = Vec::new();
    for (solution, submission) in solutions.iter().zip(&mut submissions) {
        let name = text::visible(&submission.name);
        if submission.verdict != Verdict::JudgeError {
            let unmet = solution.expectation.unmet_by(submission, &problem.scoring);
            submission.as_expected = Some(unmet.is_none());
            match unmet {
                Some(unmet)
                    if submission.verdict == Verdict::Accepted
                        && submission.cases.iter().all(|case| !case.verdict.is_failure()) =>
                {
                    let offer = missing::offer(problem, &solution.spec, stress_line, runner)?;
                    findings.fault(format!("{name} {unmet}{offer}"))
                }
                Some(unmet) => {
                    findings.fault(format!("{name} {unmet}{}", compiler_says(submission)))
                }
                None => remark_on(solution, submission, problem, findings),
            }
        } else if matches!(problem.plan(&solution.spec, runner), Err(BuildError::NotInstalled(_))) {
            uninstalled.push(name);
        } else {
            let broken = submission.unjudged_case();
            let place = broken.map(|case| format!(" on {}", case.name)).unwrap_or_default();
            let why =
                broken.map_or(&submission.message, |case| &case.message).as_deref().unwrap_or("");
            findings.broken(format!("{name} could not be judged{place}: {why}"));
        }
    }
    if !uninstalled.is_empty() {
        findings
            .unjudged
            .push(format!("no compiler or interpreter here for {}", uninstalled.join(", ")));
    }
    Ok((scheduler.cases.infos(), submissions))
}

fn compiler_says(submission: &Submission) -> String {
    let said = submission.compiler_message.as_ref().or(submission.message.as_ref());
    said.map(|said| format!(":\n{}", text::excerpt(said.as_bytes(), 6, 160))).unwrap_or_default()
}

/// What is amiss with one that did as it must.
fn remark_on(
    solution: &Solution,
    submission: &Submission,
    problem: &Problem,
    findings: &mut Findings,
) {
    let name = text::visible(&submission.name);
    if matches!(solution.expectation, Expectation::Accepted)
        && !problem.self_test.is_partial
        && submission.score < Some(100.0)
    {
        let points = submission.points.unwrap_or_default();
        findings.warn(format!("{name} is accepted with {points} points, short of full marks"));
    }
    let is_over =
        |group: &&GroupResult| group.max_points.is_some_and(|most| group.points > most + 1e-6);
    if let Some(group) = submission.groups.iter().find(is_over) {
        findings.fault(format!(
            "{name} gets {} points in {}, more than its maximum",
            group.points, group.name
        ));
    }

    let Some(limit) = submission.time_limit_ms else { return };
    let timing = problem.limits.timing;
    let slowest = |side: Bound| {
        let bounding =
            submission.cases.iter().filter(|case| solution.expectation.bounds(side, &case.name));
        bounding.max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    };
    let mut warn = |case: &CaseResult, risk: &str| {
        let (share, case) = (100.0 * case.cpu_ms / limit, &case.name);
        findings.warn(format!("{name} takes {share:.0}% of the time limit on {case}, so {risk}"));
    };
    let headroom = timing.headroom.min(USUAL_HEADROOM);
    if let Some(case) = slowest(Bound::Lower).filter(|case| case.cpu_ms * headroom > limit) {
        warn(case, "a slower machine may fail it");
    }
    let margin = timing.margin.min(WIDEST_MARGIN);
    if let Some(case) =
        slowest(Bound::Upper).filter(|case| (limit..limit * margin).contains(&case.cpu_ms))
    {
        warn(case, "a faster machine may pass it");
    }
}
