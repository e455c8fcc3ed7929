//! `grade --stress`: a search for each submission that runs. It changes no score.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};

use super::records::Kept;
use super::{GradeOptions, Grader};
use crate::build::BuildPlan;
use crate::class::Student;
use crate::commands::stress::{SearchSettings, hunt, repetition};
use crate::model::{Counterexample, Event, Finding, Search, Submission, Verdict};
use crate::run::Attempt;
use crate::sandbox::interrupt;
use crate::source::Share;
use crate::text::shorten;

/// The folder under `-o` for the inputs that a stress test found.
pub const NEW_CASES: &str = "new-cases";
/// Every student meets the same inputs, in every run and every shard.
const SEED: u64 = 1;
/// A report holds three such texts for every student. The saved case is whole.
const LONGEST_TEXT: usize = 4096;

type SearchOutcome = (Search, Option<Counterexample>);

/// In a homework, a problem that cannot be stress-tested is passed over, if another can be.
fn is_searched(grader: &Grader<'_>) -> bool {
    grader.prefix.is_empty() || grader.problem.generator.is_some()
}

pub(super) fn prepare(graders: &[Grader<'_>], options: &GradeOptions<'_>) -> Result<()> {
    let has_none = !graders.iter().any(is_searched);
    for grader @ Grader { problem, runner, .. } in
        graders.iter().filter(|_| options.stress_runs.is_some())
    {
        if has_none || is_searched(grader) {
            crate::commands::stress::prepare(problem, runner).context("--stress")?;
        } else {
            runner.warn(format!("--stress leaves out {}, which has no generator", problem.name));
        }
    }
    Ok(())
}

/// Returns the searches that failed, which must not cost the class its gradebook.
pub(super) fn run(
    grader: &Grader<'_>,
    options: &GradeOptions<'_>,
    students: &[&Student],
    share_of: impl Fn(&Student) -> Share + Sync,
    submissions: &mut [Submission],
) -> Result<Vec<Finding>> {
    let Some(runs) = options.stress_runs.filter(|_| is_searched(grader)) else {
        return Ok(Vec::new());
    };
    let (done, total) = (AtomicU64::new(0), submissions.len() as u64);
    let faults =
        grader.runner.workers.map(submissions.iter_mut().zip(students), |(one, student)| {
            grader.runner.tell(Event::Progress { done: done.fetch_add(1, Relaxed), total });
            if matches!(one.verdict, Verdict::CompileError | Verdict::JudgeError) {
                return Ok(None);
            }
            grader.runner.tell(Event::Status(&format!("stress-testing {}", student.name)));
            let searched = search(grader, student, &share_of(student), runs, options.state);
            interrupt::check_signal()?;
            let (search, found) = match searched {
                Ok(outcome) => outcome,
                Err(error) => {
                    return Ok(Some(format!("cannot stress-test {}: {error:#}", student.name)));
                }
            };
            (one.search, one.counterexample) = (Some(search), found);
            // The cases already catch this one, so its input would add nothing to them.
            if !one.is_wrong_despite_passing() {
                one.counterexample.iter_mut().for_each(|found| found.saved = None);
            }
            Ok(None)
        })?;
    // Every student meets the same inputs, so one warning speaks for all.
    let mut searches = submissions.iter().filter_map(|one| one.search.as_ref());
    searches.find_map(|it| repetition(grader.problem, it)).inspect(|few| grader.runner.warn(few));
    Ok(faults.into_iter().flatten().map(Finding::fault).collect())
}

fn search(
    grader: &Grader<'_>,
    student: &Student,
    share: &Share,
    runs: u64,
    state: &Path,
) -> Result<SearchOutcome> {
    let plan = grader.job(student, share).plan?;
    let keys = grader.fingerprints.keys(&plan, grader.problem.limits.of(&plan));
    let fingerprint = keys.of_search(runs);
    let mut record = grader.store.read(student, &keys);
    let holds = |kept: &Kept<SearchOutcome>| {
        let mut saved = kept.value.1.iter().filter_map(|found| found.saved.as_ref());
        let is_there = |case: &String| state.join(case).is_dir();
        kept.fingerprint == fingerprint && saved.all(is_there)
    };
    if let Some(kept) = record.search.take().filter(holds) {
        return Ok(kept.value);
    }
    let outcome = search_anew(grader, &plan, runs, state)?;
    record.search = Some(Kept { fingerprint, value: outcome.clone() });
    grader.store.write(student, &record)?;
    Ok(outcome)
}

fn search_anew(
    grader: &Grader<'_>,
    plan: &BuildPlan,
    runs: u64,
    state: &Path,
) -> Result<SearchOutcome> {
    let Grader { problem, runner, .. } = *grader;
    let program = runner.workers.in_turn(Attempt::First, || runner.builder.build(plan))?;
    let settings = SearchSettings::runs(SEED, runs);
    let hunted = hunt(problem, &program, problem.limits.of(plan), &settings, runner);
    runner.release(&program);
    // What an interrupt left half shrunk must not be kept as the result.
    interrupt::check()?;
    let hunted = hunted?;
    let Some(mut find) = hunted.find else { return Ok((hunted.search, None)) };
    let folder = find.save(&state.join(NEW_CASES).join(&grader.prefix))?;
    let name = folder.file_name().context("a saved case has a name")?.to_string_lossy();
    let saved = Some(format!("{NEW_CASES}/{}{name}", grader.prefix));
    let mut found = Counterexample { saved, ..find.counterexample };
    for text in [&mut found.input, &mut found.expected, &mut found.actual] {
        found.truncated |= text.chars().count() > LONGEST_TEXT;
        *text = shorten(text, LONGEST_TEXT);
    }
    Ok((hunted.search, Some(found)))
}
