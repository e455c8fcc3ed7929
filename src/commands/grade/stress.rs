//! `grade --stress`: a search for each submission that runs. It changes no score.

use std::path::Path;

use anyhow::{Context, Result};

use super::kept::Kept;
use super::{Grader, NEW_CASES};
use crate::build::BuildPlan;
use crate::class::Student;
use crate::commands::distinct::warn_if_few;
use crate::commands::stress::{SearchSettings, hunt};
use crate::model::{Counterexample, Event, Finding, Search, Submission, Verdict};
use crate::sandbox::interrupt;
use crate::text::shorten;

/// Every student meets the same inputs, in every run and every shard.
const SEED: u64 = 1;
/// A report holds three such texts for every student. The saved case is whole.
const LONGEST_TEXT: usize = 4096;

type Outcome = (Search, Option<Counterexample>);

impl Grader<'_> {
    /// Returns the searches that failed, which must not cost the class its gradebook.
    pub(super) fn stress(
        &self,
        runs: u64,
        state: &Path,
        submissions: &mut [Submission],
    ) -> Result<Vec<Finding>> {
        let (mut faults, total) = (Vec::new(), submissions.len() as u64);
        for ((submission, student), done) in submissions.iter_mut().zip(&self.students).zip(0..) {
            if matches!(submission.verdict, Verdict::CompileError | Verdict::JudgeError) {
                continue;
            }
            (self.session.observer)(Event::Progress { done, total });
            (self.session.observer)(Event::Status(&format!("stress-testing {}", student.name)));
            let searched = self.search(student, runs, state);
            interrupt::check()?;
            match searched {
                Ok((search, found)) => {
                    (submission.search, submission.counterexample) = (Some(search), found)
                }
                Err(error) => {
                    let message = format!("cannot stress-test {}: {error:#}", student.name);
                    faults.push(Finding { fault: true, message });
                }
            }
            // The cases already catch this one, so its input would add nothing to them.
            if !submission.is_wrong_despite_passing() {
                submission.counterexample.iter_mut().for_each(|found| found.saved = None);
            }
        }
        // Every student meets the same inputs, so one warning speaks for all.
        let mut searches = submissions.iter().filter_map(|one| one.search.as_ref());
        let few = searches.find_map(|search| warn_if_few(search.distinct_inputs, search.runs));
        few.inspect(|few| (self.session.observer)(Event::Warning(few)));
        Ok(faults)
    }

    fn search(&self, student: &Student, runs: u64, state: &Path) -> Result<Outcome> {
        let plan = self.plan(student)?;
        let keys = self.fingerprints.keys(&plan, self.session.limits(&plan));
        let fingerprint = self.fingerprints.of_search(runs, &keys);
        let mut record = self.store.read(student, &keys);
        let holds = |kept: &Kept<Outcome>| {
            let mut saved = kept.value.1.iter().filter_map(|found| found.saved.as_ref());
            let is_there = |case: &String| state.join(case).is_dir();
            kept.fingerprint == fingerprint && saved.all(is_there)
        };
        if let Some(kept) = record.search.take().filter(holds) {
            return Ok(kept.value);
        }
        let outcome = self.hunt(&plan, runs, state)?;
        record.search = Some(Kept { fingerprint, value: outcome.clone() });
        self.store.write(student, &record)?;
        Ok(outcome)
    }

    fn hunt(&self, plan: &BuildPlan, runs: u64, state: &Path) -> Result<Outcome> {
        let judge = &self.session.judge;
        let program = judge.builder.build(plan)?;
        let hunted = hunt(
            self.session,
            &program,
            self.session.limits(plan),
            &SearchSettings::runs(SEED, runs),
        );
        judge.sandbox.release(&program.view);
        // What an interrupt left half shrunk must not be kept as the result.
        interrupt::check()?;
        let hunted = hunted?;
        let Some(mut find) = hunted.find else { return Ok((hunted.search, None)) };
        let folder = find.save(&state.join(NEW_CASES))?;
        let name = folder.file_name().context("a saved case has a name")?.to_string_lossy();
        let saved = Some(format!("{NEW_CASES}/{name}"));
        let mut found = Counterexample { saved, ..find.counterexample };
        for text in [&mut found.input, &mut found.expected, &mut found.actual] {
            found.truncated |= text.chars().count() > LONGEST_TEXT;
            *text = shorten(text, LONGEST_TEXT);
        }
        Ok((hunted.search, Some(found)))
    }
}
