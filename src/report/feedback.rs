//! What a student is told, in plain text. A hidden case shows its verdict and nothing else.

use std::collections::HashSet;
use std::io::Write;

use anyhow::Result;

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

pub fn write(report: &Report, submission: &Submission, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{}: {}", visible(&report.problem), explain::who(submission))?;
    writeln!(out, "{}", mark::heading(submission))?;
    if submission.problems.is_empty() || submission.message.is_some() {
        return write_problem(report, submission, out);
    }
    for (problem, result) in submission.problems.iter().zip(submission.by_problem()) {
        writeln!(out, "\n\n==== {}: {}", visible(&result.name), mark::points(problem))?;
        if !result.missing {
            writeln!(out, "{}", explain::standing(&result))?;
        }
        write_problem(report, &result, out)?;
    }
    Ok(())
}

fn write_problem(report: &Report, submission: &Submission, out: &mut dyn Write) -> Result<()> {
    if let Some(conditions) = explain::conditions(submission) {
        writeln!(out, "{conditions}")?;
    }
    write!(out, "{}", explain::files(submission))?;
    let reason = explain::why_nothing_ran(submission);
    if !reason.is_empty() {
        writeln!(out, "\n{reason}")?;
    }
    if submission.cases.iter().any(|case| case.verdict != Verdict::Skipped) {
        write_cases(report, submission, out)?;
    }
    if let Some(found) = &submission.counterexample {
        writeln!(out, "\n== An input that your program fails on (it does not change the score)")?;
        writeln!(out, "{}", explain::counterexample(found))?;
    } else if let Some(search) = &submission.search {
        let inputs = count(search.runs as usize, "generated input");
        let unchecked = search.unchecked().map(|note| format!("; {note}")).unwrap_or_default();
        writeln!(out, "\nIn a stress test it passed {inputs}{unchecked}.")?;
    }
    Ok(())
}

fn write_cases(report: &Report, submission: &Submission, out: &mut dyn Write) -> Result<()> {
    if !submission.groups.is_empty() {
        writeln!(out, "\n== Groups")?;
    }
    for group in &submission.groups {
        let worth = explain::group_points(group);
        writeln!(out, "{:<4} {}: {worth}", group.verdict, visible(&group.name))?;
    }
    writeln!(out, "\n== Cases")?;
    for case in explain::cases(report, submission) {
        let note = case.note().map_or(String::new(), |note| format!(": {note}"));
        writeln!(out, "{:<4} {}{note}", case.verdict(), case.name())?;
    }
    let mut failed =
        Vec::from_iter(explain::cases(report, submission).filter(ShownCase::has_evidence));
    // The first failure, and then those that are easiest to follow by hand.
    if let Some((_, later)) = failed.split_first_mut() {
        later.sort_by_key(ShownCase::input_size);
    }
    for case in failed.iter().take(MOST_EXPLAINED) {
        let evidence = case.evidence();
        writeln!(out, "\n== {}: {}\n{evidence}", case.name(), case.headline())?;
    }
    Ok(())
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
