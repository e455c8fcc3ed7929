//! Problems that are handed in together and get one mark. A single problem is a homework of one.

use anyhow::{Context, Result};
use serde::Serialize;

use super::Problem;
use crate::model::{CaseInfo, LatePenalty, ProblemResult, Reading, Submission, Verdict};
use crate::source::Destination;
use crate::text::Encoding;

pub struct Homework {
    pub name: String,
    /// There is at least one problem.
    pub problems: Vec<Problem>,
    /// What each problem is worth. `None` for a problem on its own, whose result is the whole.
    pub points: Option<Vec<f64>>,
    pub late: LateRule,
    /// Problems that `--case` left out, whose files are still nobody else's.
    pub unchosen: Vec<Problem>,
}

/// The percentages of the earned mark that a late submission loses. The two add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LateRule {
    pub once: f64,
    pub per_day: f64,
}

impl LateRule {
    /// The penalty for a submission that is late, by so many days begun if that is known.
    pub fn penalty(self, days: Option<u32>) -> Option<LatePenalty> {
        let days = (self.per_day > 0.0).then(|| days.unwrap_or(1));
        let percent = self.once + self.per_day * f64::from(days.unwrap_or_default());
        (percent > 0.0).then(|| LatePenalty { percent: percent.min(100.0), days })
    }
}

impl Homework {
    /// Those of the problems come first, and then those of the unchosen ones.
    pub fn destinations(&self) -> Vec<Destination<'_>> {
        let all = self.problems.iter().chain(&self.unchosen);
        all.map(|it| Destination { name: &it.name, submit: &it.build.submit }).collect()
    }

    /// The stated encoding of the sources and sheets that are not UTF-8.
    pub fn encoding(&self) -> Option<Encoding> {
        self.problems.iter().find_map(|problem| problem.encoding)
    }

    /// What reports put before the names of a problem's cases.
    pub fn prefix(&self, problem: &Problem) -> String {
        if self.points.is_some() { format!("{}/", problem.name) } else { String::new() }
    }

    /// Makes an error say which problem it is in.
    pub fn blame<T>(&self, problem: &Problem, result: Result<T>) -> Result<T> {
        if self.points.is_some() { result.with_context(|| problem.name.clone()) } else { result }
    }

    /// The cases of all the problems, from a list for each.
    pub fn join_cases(&self, lists: impl IntoIterator<Item = Vec<CaseInfo>>) -> Vec<CaseInfo> {
        let mut all = Vec::new();
        for (problem, mut cases) in self.problems.iter().zip(lists) {
            cases.iter_mut().for_each(|case| case.name.insert_str(0, &self.prefix(problem)));
            all.append(&mut cases);
        }
        all
    }

    /// One submission from its result on each problem. `reading` concerns its files as a whole.
    pub fn join(&self, mut results: Vec<Submission>, reading: Reading) -> Submission {
        let Some(points) = &self.points else { return results.remove(0) };
        let verdicts = Vec::from_iter(results.iter().map(|result| result.verdict));
        let verdict = match verdicts.contains(&Verdict::JudgeError) {
            true => Some(Verdict::JudgeError),
            false => verdicts.iter().copied().find(|verdict| *verdict != Verdict::Accepted),
        };
        let mut whole = Submission::new(&results[0].name, verdict.unwrap_or(Verdict::Accepted));
        whole.reading = reading;
        whole.missed_deadline = results.iter().map(|result| result.missed_deadline).sum();
        let mut languages = Vec::from_iter(results.iter().filter_map(|one| one.language.clone()));
        languages.sort();
        languages.dedup();
        whole.language = (!languages.is_empty()).then(|| languages.join(", "));
        // As when nothing was handed in, or the student's zip is broken.
        if languages.is_empty() && results.iter().all(|one| one.message == results[0].message) {
            whole.message.clone_from(&results[0].message);
        }

        for ((problem, mut result), &worth) in self.problems.iter().zip(results).zip(points) {
            result.cases.iter_mut().for_each(|case| case.name.insert_str(0, &self.prefix(problem)));
            (result.name, result.first_case) = (problem.name.clone(), whole.cases.len());
            let case_count = result.cases.len();
            whole.cases.append(&mut result.cases);
            whole.problems.push(ProblemResult { result, worth, case_count });
        }
        // Without the noise of adding fractions, all the points are exactly 100%.
        let rounded = |number: f64| (number * 1e9).round() / 1e9;
        let earned: Option<f64> = whole.problems.iter().map(ProblemResult::points).sum();
        whole.score = earned.map(|earned| rounded(100.0 * earned / points.iter().sum::<f64>()));
        Submission { points: earned.map(rounded), ..whole }
    }
}
