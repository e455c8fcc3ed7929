//! What a student is told, in plain text. A hidden case shows its verdict and nothing else.

use std::collections::HashSet;

use super::explain::{self, ShownCase};
use super::mark;
use crate::model::{Report, Submission, Verdict};
use crate::text::{count, shorten, visible};

/// So many failures are explained in full. The rest have their line in the list of cases.
const MOST_EXPLAINED: usize = 3;
/// The most characters in a file's name. At four bytes each, they stay under a file system's 255.
const LONGEST_STEM: usize = 56;

/// A file's stem for each student's name and id. No two are the same, even on a file
/// system that ignores case.
pub fn file_stems<'a>(students: impl Iterator<Item = (&'a str, Option<&'a str>)>) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut unique = |stem: String| {
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut names = std::iter::once(stem.clone()).chain(numbered);
        names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    };
    students.map(|(name, id)| unique(file_stem(name, id))).collect()
}

fn file_stem(name: &str, id: Option<&str>) -> String {
    let id = id.map_or(String::new(), |id| format!("_{}", shorten(id, 20)));
    let name = shorten(name, LONGEST_STEM - id.chars().count());
    let is_safe = |c: char| !r#"/\:*?"<>|"#.contains(c) && visible(c.to_string()).starts_with(c);
    let stem: String = (name + &id).chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    if stem.is_empty() || stem.starts_with('.') { format!("_{stem}") } else { stem }
}

pub fn text(report: &Report, submission: &Submission) -> String {
    let (problem, who) = (visible(&report.problem), explain::who(submission));
    let mut text = format!("{problem}: {who}\n{}\n", mark::heading(submission));
    if submission.problems.is_empty() || submission.message.is_some() {
        return text + &of_problem(report, submission);
    }
    for (problem, result) in submission.problems.iter().zip(submission.by_problem()) {
        text += &format!("\n\n==== {}: {}\n", visible(&result.name), mark::points(problem));
        text.extend((!result.missing).then(|| explain::standing(&result) + "\n"));
        text += &of_problem(report, &result);
    }
    text
}

fn of_problem(report: &Report, submission: &Submission) -> String {
    let conditions = explain::conditions(submission).map(|line| line + "\n");
    let mut text = conditions.unwrap_or_default() + &explain::files(submission);
    let reason = explain::why_nothing_ran(submission);
    if !reason.is_empty() {
        text += &format!("\n{reason}\n");
    }
    if submission.cases.iter().any(|case| case.verdict != Verdict::Skipped) {
        text += &of_cases(report, submission);
    }
    if let Some(found) = &submission.counterexample {
        text += "\n== An input that your program fails on (it does not change the score)\n";
        text += &format!("{}\n", explain::counterexample(found));
    } else if let Some(search) = &submission.search {
        let inputs = count(search.runs as usize, "generated input");
        let unchecked = search.unchecked().map(|note| format!("; {note}")).unwrap_or_default();
        text += &format!("\nIn a stress test it passed {inputs}{unchecked}.\n");
    }
    text
}

fn of_cases(report: &Report, submission: &Submission) -> String {
    let mut text = String::from(if submission.groups.is_empty() { "" } else { "\n== Groups\n" });
    for group in &submission.groups {
        let worth = explain::group_points(group);
        text += &format!("{:<4} {}: {worth}\n", group.verdict, visible(&group.name));
    }
    text += "\n== Cases\n";
    for case in explain::cases(report, submission) {
        let note = case.note().map_or(String::new(), |note| format!(": {note}"));
        text += &format!("{:<4} {}{note}\n", case.verdict(), case.name());
    }
    let mut failed =
        Vec::from_iter(explain::cases(report, submission).filter(ShownCase::has_evidence));
    // The first failure, and then those that are easiest to follow by hand.
    if let Some((_, later)) = failed.split_first_mut() {
        later.sort_by_key(ShownCase::input_size);
    }
    for case in failed.iter().take(MOST_EXPLAINED) {
        text += &format!("\n== {}: {}\n{}\n", case.name(), case.headline(), case.evidence());
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_student_gets_a_file_of_their_own_inside_the_folder(
            students in prop::collection::vec(
                ("[aA./\\\\\0\n2-]{0,3}|😀{50,90}", prop::option::of("[1/]{1,2}|😀{30}")),
                1..20,
            )
        ) {
            let stems = file_stems(students.iter().map(|(name, id)| (&**name, id.as_deref())));
            let distinct: HashSet<String> = stems.iter().map(|stem| stem.to_lowercase()).collect();
            prop_assert_eq!(distinct.len(), stems.len());
            for stem in stems {
                prop_assert!(!stem.contains(['/', '\\', '\0', '\n']) && !stem.starts_with('.'));
                prop_assert!((1..250).contains(&stem.len()));
            }
        }
    }
}
