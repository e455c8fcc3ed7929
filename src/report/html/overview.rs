//! A class at a glance: its figures, its spread, its hardest cases and its shared mistakes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::{Report, Submission, Verdict};
use crate::report::explain;
use crate::text::visible;

const MOST_HARD_CASES: usize = 6;
/// Ten bands of ten points, and one for a full score.
const BANDS: usize = 11;

pub struct Overview {
    pub accepted: usize,
    /// `None` if nobody has a score.
    pub mean_and_median: Option<(String, String)>,
    pub late: usize,
    pub not_run: usize,
    pub unjudged: Vec<Person>,
    pub still_wrong: Vec<Person>,
    /// Those whose zero rests on our choice among their files.
    pub doubtful: Vec<Person>,
    pub spread: Vec<Band>,
    pub hardest: Vec<HardCase>,
    pub mistakes: Vec<Mistake>,
}

pub struct Person {
    pub index: usize,
    pub name: String,
}

pub struct Band {
    pub label: String,
    pub students: usize,
    /// As a percentage of the tallest.
    pub height: usize,
}

pub struct HardCase {
    pub index: usize,
    pub name: String,
    pub failed: usize,
    pub ran: usize,
    /// Each failing verdict, and the percentage of those who ran that got it.
    pub shares: Vec<(Verdict, f64)>,
}

/// Students who printed the same wrong output on every case of a problem that they got wrong.
pub struct Mistake {
    pub students: Vec<Person>,
    pub cases: usize,
    /// The case to explain it on.
    pub case: usize,
    pub case_name: String,
    pub message: String,
}

impl Overview {
    pub fn of(report: &Report) -> Self {
        let students = &report.submissions;
        let count = |chosen: fn(&Submission) -> bool| students.iter().filter(|s| chosen(s)).count();
        let those = |chosen: fn(&Submission) -> bool| {
            let indices = (0..students.len()).filter(|&index| chosen(&students[index]));
            indices.map(|index| person(report, index)).collect()
        };
        let mut scores: Vec<f64> = students.iter().filter_map(|one| one.score).collect();
        scores.sort_by(f64::total_cmp);
        Self {
            accepted: count(|one| one.verdict == Verdict::Accepted),
            mean_and_median: mean_and_median(&scores),
            late: count(|one| one.late),
            not_run: count(|one| one.programs().all(|it| it.verdict == Verdict::CompileError)),
            unjudged: those(|one| one.score.is_none()),
            still_wrong: those(Submission::is_wrong_despite_passing),
            doubtful: those(Submission::has_zero_by_our_choice),
            spread: spread(&scores),
            hardest: hardest(report),
            mistakes: mistakes(report),
        }
    }
}

pub fn person(report: &Report, index: usize) -> Person {
    Person { index, name: explain::who(&report.submissions[index]) }
}

fn mean_and_median(sorted: &[f64]) -> Option<(String, String)> {
    let last = sorted.len().checked_sub(1)?;
    let mean = sorted.iter().sum::<f64>() / sorted.len() as f64;
    let median = (sorted[last / 2] + sorted[last.div_ceil(2)]) / 2.0;
    Some((explain::percentage(mean), explain::percentage(median)))
}

fn spread(scores: &[f64]) -> Vec<Band> {
    let mut counts = [0; BANDS];
    for score in scores {
        counts[((score / 10.0 + 1e-9) as usize).min(BANDS - 1)] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or_default().max(1);
    let band = |(index, students): (usize, usize)| Band {
        label: if index == BANDS - 1 { "100".to_owned() } else { format!("{}+", index * 10) },
        students,
        height: students * 100 / tallest,
    };
    counts.into_iter().enumerate().map(band).collect()
}

fn hardest(report: &Report) -> Vec<HardCase> {
    let tally = |index: usize| {
        let mut verdicts = BTreeMap::<Verdict, usize>::new();
        for result in report.submissions.iter().filter_map(|one| one.cases.get(index)) {
            *verdicts.entry(result.verdict).or_default() += 1;
        }
        verdicts.retain(|verdict, _| !matches!(verdict, Verdict::Skipped | Verdict::JudgeError));
        let ran: usize = verdicts.values().sum();
        let failed = ran - verdicts.remove(&Verdict::Accepted).unwrap_or_default();
        let share = |(verdict, count)| (verdict, count as f64 * 100.0 / ran as f64);
        let shares = verdicts.into_iter().map(share).collect();
        HardCase { index, name: visible(&report.cases[index].name), failed, ran, shares }
    };
    let mut cases: Vec<HardCase> =
        (0..report.cases.len()).map(tally).filter(|case| case.failed > 0).collect();
    cases.sort_by_key(|case| Reverse(case.failed));
    cases.truncate(MOST_HARD_CASES);
    cases
}

fn mistakes(report: &Report) -> Vec<Mistake> {
    let mut alike = BTreeMap::<Vec<(usize, &str)>, Vec<usize>>::new();
    for (index, submission) in report.submissions.iter().enumerate() {
        let counts = submission.problems.iter().map(|it| (it.result.first_case, it.case_count));
        let alone = submission.problems.is_empty().then_some((0, submission.cases.len()));
        for (first, count) in counts.chain(alone) {
            let results = submission.cases.iter().enumerate().skip(first).take(count);
            let wrong = results.filter_map(|(case, it)| Some((case, it.output_hash.as_deref()?)));
            alike.entry(wrong.collect()).or_default().push(index);
        }
    }
    let mistake = |(wrong, students): (Vec<(usize, &str)>, Vec<usize>)| {
        let input_size = |case: &usize| {
            let input = report.cases.get(*case).and_then(|info| info.input.as_ref());
            input.map_or(usize::MAX, String::len)
        };
        let case = wrong.iter().map(|&(case, _)| case).min_by_key(input_size)?;
        let result = &report.submissions[students[0]].cases[case];
        Some(Mistake {
            students: students.into_iter().map(|index| person(report, index)).collect(),
            cases: wrong.len(),
            case,
            case_name: visible(&result.name),
            message: result.message.as_ref().map(visible).unwrap_or_default(),
        })
    };
    let shared = alike.into_iter().filter(|(_, students)| students.len() > 1);
    let mut mistakes: Vec<Mistake> = shared.filter_map(mistake).collect();
    mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
    mistakes
}
