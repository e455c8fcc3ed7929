//! Whether each of the problem's solutions gets the verdict that it must.

use std::sync::OnceLock;

use anyhow::Result;

use super::Findings;
use crate::build::{BuildError, Source};
use crate::commands::{Entry, Session};
use crate::model::{CaseInfo, CaseResult, GroupResult, Submission, Verdict};
use crate::problem::Problem;
use crate::problem::expectation::{Bound, Expectation, Solution};
use crate::problem::timing::Timing;
use crate::text;

/// A run is stopped at one and a half times the limit, so no wider margin can be seen.
const WIDEST_MARGIN: f64 = 1.4;
/// More than this is for setting a limit with, not for holding a stated one to.
const USUAL_HEADROOM: f64 = 2.0;

pub fn judge(
    session: &Session<'_>,
    findings: &mut Findings,
) -> Result<(Vec<CaseInfo>, Vec<Submission>)> {
    let problem = session.problem;
    let solutions = gather(problem, findings)?;
    if solutions.len() > 2 {
        session.judge.builder.expect_many();
    }
    let runs = session.derive_time_limit(true)?;
    let open = |index: usize| {
        let spec = &solutions[index].spec;
        let mut entry = Entry::new(&spec.name, session.plan(spec));
        // What passed while the time limit was being set need not run again.
        if let Ok(limits) = entry.plan.as_ref().map(|plan| session.limits(plan)) {
            let holds = |run: &&CaseResult| {
                run.verdict == Verdict::Accepted
                    && run.cpu_ms <= limits.cpu.as_secs_f64() * 1000.0
                    && run.wall_ms <= limits.wall.as_secs_f64() * 1000.0
            };
            let kept =
                |name: &String| runs.get(&(spec.name.clone(), name.clone())).filter(holds).cloned();
            entry.kept = problem.cases.iter().map(|case| kept(&case.name)).collect();
        }
        Ok(entry)
    };
    let slots: Vec<OnceLock<Submission>> = solutions.iter().map(|_| OnceLock::new()).collect();
    let cases = session.judge_all(solutions.len(), &open, &|index, submission| {
        slots[index].get_or_init(|| submission);
        Ok(())
    })?;

    let mut submissions: Vec<Submission> =
        slots.into_iter().filter_map(OnceLock::into_inner).collect();
    let mut uninstalled = Vec::new();
    for (solution, submission) in solutions.iter().zip(&mut submissions) {
        let name = text::visible(&submission.name);
        if submission.verdict != Verdict::JudgeError {
            let unmet = solution.expectation.unmet_by(submission, problem);
            submission.as_expected = Some(unmet.is_none());
            match unmet {
                Some(unmet) => {
                    findings.fault(format!("{name} {unmet}{}", compiler_says(submission)))
                }
                None => remark_on(solution, submission, problem, findings),
            }
        } else if matches!(session.plan(&solution.spec), Err(BuildError::NotInstalled(_))) {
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
    Ok((cases, submissions))
}

fn gather(problem: &Problem, findings: &mut Findings) -> Result<Vec<Solution>> {
    let (mut solutions, notes) = crate::formats::solutions::labelled(problem)?;
    notes.into_iter().for_each(|note| findings.warn(note));
    let is_gone =
        |one: &mut Solution| matches!(&one.spec.source, Source::Path(path) if !path.exists());
    for gone in solutions.extract_if(.., is_gone) {
        findings.unjudged.push(format!("{} is a broken link", text::visible(&gone.spec.name)));
    }
    // Only by playing can the reference of an interactive problem be checked.
    if let Some(spec) = problem.reference.clone().filter(|_| problem.interactor.is_some())
        && solutions.iter().all(|one| one.spec.source != spec.source)
    {
        solutions.insert(0, Solution { spec, expectation: Expectation::Accepted });
    }
    if problem.package.is_some()
        && !solutions.iter().any(|one| one.spec.name.starts_with("accepted/"))
    {
        findings
            .fault("there is no program in submissions/accepted, so nothing confirms the answers");
    } else if solutions.is_empty() {
        let folder = problem.solutions().display().to_string();
        findings.warn(format!(
            "there is no solution to try in {folder}/accepted or {folder}/wrong_answer"
        ));
    }
    Ok(solutions)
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
    let is_whole =
        problem.package.as_ref().is_none_or(|package| package.cases.len() == problem.cases.len());
    if matches!(solution.expectation, Expectation::Accepted)
        && is_whole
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
    let timing: Option<Timing> = problem.package.as_ref().map(|package| package.timing);
    let slowest = |side: Bound| {
        let bounding =
            submission.cases.iter().filter(|case| solution.expectation.bounds(side, &case.name));
        bounding.max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    };
    let mut warn = |case: &CaseResult, risk: &str| {
        let (share, case) = (100.0 * case.cpu_ms / limit, &case.name);
        findings.warn(format!("{name} takes {share:.0}% of the time limit on {case}, so {risk}"));
    };
    let headroom = timing.map_or(USUAL_HEADROOM, |timing| timing.headroom.min(USUAL_HEADROOM));
    if let Some(case) = slowest(Bound::Lower).filter(|case| case.cpu_ms * headroom > limit) {
        warn(case, "a slower machine may fail it");
    }
    let margin = timing.map_or(WIDEST_MARGIN, |timing| timing.margin.min(WIDEST_MARGIN));
    if let Some(case) =
        slowest(Bound::Upper).filter(|case| (limit..limit * margin).contains(&case.cpu_ms))
    {
        warn(case, "a faster machine may pass it");
    }
}
