//! The time limit of a package that states none, from the times of its own submissions.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;

use super::Session;
use crate::build::{BuildError, BuildPlan, Role, cache_folder};
use crate::digest::Digest;
use crate::files;
use crate::judge::Attempt;
use crate::model::{CaseResult, Event, Limits, Verdict};
use crate::problem::expectation::{Bound, Solution};
use crate::problem::{Case, Package};
use crate::sandbox::interrupt;

/// A submission that needs more than this for a case is taken to hang, and sets no limit.
const PATIENCE: Duration = Duration::from_secs(30);

/// The runs that the limit came from, by the names of the solution and the case.
pub type Runs = HashMap<(String, String), CaseResult>;

struct Yardstick<'a> {
    solution: &'a Solution,
    plan: BuildPlan,
    cases: Vec<&'a Case>,
}

impl Session<'_> {
    /// Unless `afresh`, a limit that was measured before stands, so that verdicts stay the same
    /// from one command to the next.
    pub(super) fn derive_time_limit(&self, afresh: bool) -> Result<Runs> {
        let is_known = self.options.limits.time.or(self.problem.limits.time).is_some()
            || self.derived_time.get().is_some();
        let Some(package) = self.problem.package.as_ref().filter(|_| !is_known) else {
            return Ok(Runs::new());
        };
        let yardsticks = self.yardsticks(package);
        let note = self.note_for(package, &yardsticks);
        let noted = note.iter().filter(|_| !afresh).find_map(|path| {
            fs::read_to_string(path).ok()?.trim().parse().ok().filter(|&micros| micros > 0)
        });
        if let Some(micros) = noted {
            self.adopt(Duration::from_micros(micros), package);
            return Ok(Runs::new());
        }

        (self.observer)(Event::Status("timing the package's submissions, to set the time limit"));
        let is_partial = AtomicBool::new(false);
        let timed: Vec<Runs> = self
            .pool
            .install(|| yardsticks.par_iter().map(|one| self.time(one, &is_partial)).collect());
        interrupt::check()?;
        let runs: Runs = timed.into_iter().flatten().collect();
        let slowest = runs.values().map(|run| run.cpu_ms).max_by(f64::total_cmp);
        let Some(slowest) = slowest.or(package.timing.contest.map(|_| 0.0)) else {
            (self.observer)(Event::Warning(
                "the package states no time limit, and has no accepted submission that runs here \
                 to derive one from; the default holds, unless you give -t",
            ));
            return Ok(runs);
        };
        let limit = package.timing.limit_for(Duration::from_secs_f64(slowest / 1000.0));
        self.adopt(limit, package);
        // Without the note, the limit is only measured again.
        let _ = note.filter(|_| !is_partial.into_inner()).map(|path| {
            files::write_whole(&path, |out| Ok(writeln!(out, "{}", limit.as_micros())?))
        });
        Ok(runs)
    }

    fn adopt(&self, limit: Duration, package: &Package) {
        self.derived_time.get_or_init(|| limit);
        if let Some(contest) = package.timing.contest.filter(|&contest| contest < limit) {
            let [contest, limit] = [contest, limit].map(|time| time.as_secs_f64());
            (self.observer)(Event::Warning(&format!(
                "the contest's time limit of {contest} s is too tight for its accepted submissions \
                 on this machine, so {limit} s holds; -t {contest} keeps the contest's"
            )));
        }
    }

    /// On all of the package's cases, whichever ones this command was given.
    fn yardsticks<'p>(&self, package: &'p Package) -> Vec<Yardstick<'p>> {
        let yardstick = |solution: &'p Solution| {
            let bounds = |case: &&Case| solution.expectation.bounds(Bound::Lower, &case.name);
            let cases: Vec<&Case> = package.cases.iter().filter(bounds).collect();
            let plan = cases.first().and_then(|_| self.plan(&solution.spec).ok())?;
            Some(Yardstick { solution, plan, cases })
        };
        package.solutions.iter().filter_map(yardstick).collect()
    }

    /// Nothing for one that does not build or that hangs; `verify` is what reports those.
    /// Sets `is_partial` after a fault of ours or an unexpected crash: a later run may get further.
    fn time(&self, yardstick: &Yardstick<'_>, is_partial: &AtomicBool) -> Runs {
        let built = self.judge.builder.build(&yardstick.plan);
        is_partial.fetch_or(matches!(built, Err(BuildError::Harness(_))), Relaxed);
        let Ok(program) = built else { return Runs::new() };
        let limits = Limits { cpu: PATIENCE, wall: PATIENCE * 2, ..self.limits(&yardstick.plan) };
        let hangs = AtomicBool::new(false);
        let run = |case: &&Case| {
            let test = self.judge.load(case).ok().filter(|_| !hangs.load(Relaxed))?;
            let result =
                self.judge.run(&program, limits, &test, Attempt::First).ok().map(|one| one.result);
            let is_cut_short = |one: &CaseResult| {
                one.verdict == Verdict::RuntimeError
                    && !yardstick.solution.expectation.permits_crash()
            };
            is_partial.fetch_or(result.as_ref().is_none_or(is_cut_short), Relaxed);
            let result = result?;
            hangs.fetch_or(result.verdict == Verdict::TimeLimit, Relaxed);
            Some(((yardstick.solution.spec.name.clone(), case.name.clone()), result))
        };
        let runs = yardstick.cases.par_iter().filter_map(run).collect();
        self.judge.sandbox.release(&program.view);
        if hangs.into_inner() { Runs::new() } else { runs }
    }

    /// Where the limit is kept, under a name that changes with all that the timed runs read.
    fn note_for(&self, package: &Package, yardsticks: &[Yardstick<'_>]) -> Option<PathBuf> {
        let mut digest = Digest::default().settings(&package.timing);
        for Yardstick { plan, cases, .. } in yardsticks {
            let names = Vec::from_iter(cases.iter().map(|case| &case.name));
            digest = digest.settings(&(&plan.fingerprint, self.limits(plan).memory, names));
        }
        if let Some(interactor) = &self.problem.interactor {
            digest =
                digest.part(self.judge.builder.plan(interactor, Role::Helper).ok()?.fingerprint);
        }
        let of_case = |case| self.judge.fingerprint(case).ok();
        let cases: Option<Vec<String>> =
            self.pool.install(|| package.cases.par_iter().map(of_case).collect());
        Some(cache_folder()?.join("time-limits").join(digest.settings(&cases?).finish()))
    }
}
