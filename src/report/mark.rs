//! The sum that leads to a mark, in words. All that it returns is safe to show.

use super::explain::{self, number, percentage};
use crate::model::{ProblemResult, Submission};
use crate::text::{count, visible, visible_lines};

/// One step of the sum.
pub struct MarkStep {
    pub what: String,
    pub amount: String,
}

/// The steps from the problems to the mark. There are none where the cases alone give it.
pub fn steps(submission: &Submission) -> Vec<MarkStep> {
    let step = |what: &str, amount: String| MarkStep { what: what.to_owned(), amount };
    let percent = |score: f64| format!("{}%", percentage(score));
    let of_problem = |one: &ProblemResult| step(&visible(&one.result.name), points(one));
    let mut steps = Vec::from_iter(submission.problems.iter().map(of_problem));
    let mut changes = Vec::new();
    if let Some((penalty, earned)) = submission.late_penalty.zip(submission.earned()) {
        let days = penalty.days.map(|days| format!(" by {}", count(days as usize, "day")));
        let late = format!("Late{}", days.unwrap_or_default());
        changes.push(match submission.is_excused() {
            true => step(&late, "excused, so nothing is taken off".to_owned()),
            false => {
                let (share, lost) =
                    (number(penalty.percent), number(earned * penalty.percent / 100.0));
                step(&late, format!("-{lost}% ({share}% of what was earned)"))
            }
        });
    }
    changes.extend(submission.set_score().map(|score| step("Set by the teacher", percent(score))));
    if steps.is_empty() && changes.is_empty() {
        return steps;
    }
    let earned = match (submission.earned(), submission.points.filter(|_| !steps.is_empty())) {
        (None, _) => "not judged".to_owned(),
        (Some(earned), None) => percent(earned),
        (Some(earned), Some(points)) => {
            format!(
                "{} of {} points = {}",
                number(points),
                number(worth(submission)),
                percent(earned)
            )
        }
    };
    steps.push(step("Earned", earned));
    steps.append(&mut changes);
    steps.push(step("Mark", submission.score.map_or("none yet".to_owned(), percent)));
    steps
}

/// The steps as lines of plain text, with their amounts one under the other.
pub fn sum(submission: &Submission) -> Vec<String> {
    let steps = steps(submission);
    let width = steps.iter().map(|step| step.what.chars().count()).max().unwrap_or_default();
    steps.iter().map(|MarkStep { what, amount }| format!("{what:width$}  {amount}")).collect()
}

/// What a student is told first: the mark, its sum, and the teacher's comment.
pub fn heading(submission: &Submission) -> String {
    let mut parts = vec![explain::standing(submission)];
    parts.extend(explain::missed_deadline(submission).map(|note| note + "."));
    let sum = sum(submission);
    parts.extend((!sum.is_empty()).then(|| format!("\n  {}\n", sum.join("\n  "))));
    if submission.late && submission.late_penalty.is_none() {
        parts.push("Handed in late. This score takes nothing off for that.".to_owned());
    }
    parts.extend(submission.comment().map(|comment| {
        format!("The teacher's comment:\n  {}\n", visible_lines(comment).replace('\n', "\n  "))
    }));
    if !submission.problems.is_empty() {
        parts.push(explain::files(submission));
    }
    parts.join("\n").trim_end().to_owned()
}

/// A problem's points, as in "2.5 of 5 points".
pub fn points(problem: &ProblemResult) -> String {
    let worth = number(problem.worth);
    let Some(points) = problem.points() else { return format!("not judged ({worth} points)") };
    let why = if problem.result.missing { " (no file)" } else { "" };
    format!("{} of {worth} points{why}", number(points))
}

/// The points of the whole homework.
pub fn worth(submission: &Submission) -> f64 {
    submission.problems.iter().map(|problem| problem.worth).sum()
}

/// A few words for beside a student's name, on lateness and on the teacher's hand.
pub fn labels(submission: &Submission) -> Vec<String> {
    let late = submission.late.then(|| match submission.lost_to_lateness() {
        _ if submission.is_excused() => "late, excused".to_owned(),
        0.0 => "late".to_owned(),
        lost => format!("late -{}%", number(lost)),
    });
    late.into_iter().chain(submission.set_score().map(|_| "adjusted".to_owned())).collect()
}
