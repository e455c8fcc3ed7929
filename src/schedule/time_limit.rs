//! The time limit of a problem that states none, from the times of its own solutions.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use crate::build::{BuildError, BuildPlan, cache_folder};
use crate::digest::Digest;
use crate::files;
use crate::judge::CaseRun;
use crate::model::{CaseResult, Event, Limits, Verdict};
use crate::problem::expectation::{Bound, Solution};
use crate::problem::{Case, Problem};
use crate::run::{Attempt, Runner};

/// A solution that needs more than this for a case is taken to hang, and sets no limit.
const PATIENCE: Duration = Duration::from_secs(30);

/// The runs that the limit came from, by the names of the solution and the case.
pub type TimedRuns = HashMap<(String, String), CaseResult>;

/// A solution that must be in time on these cases.
struct TimedSolution<'a> {
    solution: &'a Solution,
    plan: BuildPlan,
    cases: Vec<&'a Case>,
}

/// Unless `afresh`, a limit that was measured before stands, so that verdicts stay the same from
/// one command to the next.
pub fn derive(problem: &Problem, afresh: bool, runner: &Runner<'_>) -> Result<TimedRuns> {
    let rule = &problem.limits;
    if rule.timed_cases.is_empty() || rule.fixed.time.is_some() {
        return Ok(TimedRuns::new());
    }
    let timed = problem.self_test.solutions.iter().filter_map(|solution| {
        let bounds = |case: &&Case| solution.expectation.bounds(Bound::Lower, &case.name);
        let cases = Vec::from_iter(rule.timed_cases.iter().filter(bounds));
        let plan = cases.first().and_then(|_| problem.plan(&solution.spec, runner).ok())?;
        Some(TimedSolution { solution, plan, cases })
    });
    let timed = Vec::from_iter(timed);
    let note = note_for(problem, &timed, runner);
    let noted = note.iter().filter(|_| !afresh).find_map(|path| {
        fs::read_to_string(path).ok()?.trim().parse().ok().filter(|&micros| micros > 0)
    });
    let (limit, runs) = match noted {
        Some(micros) => (Duration::from_micros(micros), TimedRuns::new()),
        None => {
            runner.tell(Event::Status("timing the package's submissions, to set the time limit"));
            let is_partial = AtomicBool::new(false);
            let runs =
                runner.workers.map(&timed, |one| Ok(time(problem, one, &is_partial, runner)));
            let runs: TimedRuns = runs?.into_iter().flatten().collect();
            crate::sandbox::interrupt::check()?;
            let slowest = runs.values().map(|run| run.cpu_ms).max_by(f64::total_cmp);
            let Some(slowest) = slowest.or(rule.timing.contest.map(|_| 0.0)) else {
                runner.warn(
                    "the package states no time limit, and has no accepted submission that runs \
                     here to derive one from; the default holds, unless you give -t",
                );
                return Ok(runs);
            };
            let limit = rule.timing.limit_for(Duration::from_secs_f64(slowest / 1000.0));
            // Without the note, the limit is only measured again.
            let _ = note.filter(|_| !is_partial.into_inner()).map(|path| {
                files::write_whole(&path, |out| Ok(writeln!(out, "{}", limit.as_micros())?))
            });
            (limit, runs)
        }
    };
    rule.derived_time.get_or_init(|| limit);
    if let Some(contest) = rule.timing.contest.filter(|&contest| contest < limit) {
        let [contest, limit] = [contest, limit].map(|time| time.as_secs_f64());
        runner.warn(format!(
            "the contest's time limit of {contest} s is too tight for its accepted submissions \
             on this machine, so {limit} s holds; -t {contest} keeps the contest's"
        ));
    }
    Ok(runs)
}

/// Gives no runs for a solution that does not build or that hangs; `verify` reports those. Sets
/// `is_partial` after a fault of ours or an unexpected crash, since a later run may get further.
fn time(
    problem: &Problem,
    TimedSolution { solution, plan, cases }: &TimedSolution<'_>,
    is_partial: &AtomicBool,
    runner: &Runner<'_>,
) -> TimedRuns {
    let built = runner.builder.build(plan);
    is_partial.fetch_or(matches!(built, Err(BuildError::Harness(_))), Relaxed);
    let Ok(program) = &built else { return TimedRuns::new() };
    let limits = Limits { cpu: PATIENCE, wall: PATIENCE * 2, ..problem.limits.of(plan) };
    let (hangs, runs) = (AtomicBool::new(false), std::sync::Mutex::new(TimedRuns::new()));
    runner.workers.share_out(cases.len(), |index| {
        let Ok(case) = &problem.load(cases[index], runner) else { return true };
        let judged = CaseRun { runner, program, limits, case, attempt: Attempt::First }.judge();
        let verdict = judged.as_ref().map_or(Verdict::JudgeError, |one| one.result.verdict);
        let is_cut_short =
            verdict == Verdict::RuntimeError && !solution.expectation.permits_crash();
        is_partial.fetch_or(is_cut_short || judged.is_err(), Relaxed);
        let key = (solution.spec.name.clone(), case.name.clone());
        crate::sync::lock(&runs).extend(judged.ok().map(|judged| (key, judged.result)));
        hangs.fetch_or(verdict == Verdict::TimeLimit, Relaxed);
        !hangs.load(Relaxed)
    });
    runner.release(program);
    runs.into_inner().ok().filter(|_| !hangs.into_inner()).unwrap_or_default()
}

/// Where the limit is kept, under a name that changes with all that the timed runs read.
fn note_for(
    problem: &Problem,
    timed: &[TimedSolution<'_>],
    runner: &Runner<'_>,
) -> Option<PathBuf> {
    let mut digest = Digest::default().settings(&problem.limits.timing);
    for TimedSolution { plan, cases, .. } in timed {
        let names = Vec::from_iter(cases.iter().map(|case| &case.name));
        digest = digest.settings(&(&plan.fingerprint, problem.limits.of(plan).memory, names));
    }
    let cases = runner
        .workers
        .map(&problem.limits.timed_cases, |case| Ok(problem.fingerprint(case, runner)?.here));
    Some(cache_folder()?.join("time-limits").join(digest.settings(&cases.ok()?).finish()))
}
