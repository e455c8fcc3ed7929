//! What a regrade did to the marks: each that changed, old and new, and what changed it.

use std::collections::{HashMap, VecDeque};

use super::explain::{self, number};
use super::style::WARN;
use crate::model::{Report, Submission, Verdict};
use crate::text::{count, some_of, visible};

const MOST_NAMED: usize = 3;

/// The list, for the terminal. It is empty if the two reports are not of the same work.
pub fn changes(earlier: &Report, report: &Report) -> String {
    let shard = |report: &Report| report.shard.as_ref().map(|shard| (shard.index, shard.count));
    if earlier.problem != report.problem || shard(earlier) != shard(report) {
        return String::new();
    }
    let mark = |one: &Submission| one.score.map_or("no mark".to_owned(), explain::percentage);
    let (pairs, gone) = pair_up(&earlier.submissions, &report.submissions);
    let line = |(before, now): (Option<&Submission>, &Submission)| {
        let (old, why) = match before {
            None => ("no mark".to_owned(), "new in the class".to_owned()),
            Some(before) if mark(before) == mark(now) => return None,
            Some(before) => (mark(before), causes([earlier, report], before, now).join("; ")),
        };
        Some(format!("{}: {old} -> {} ({why})", explain::who(now), mark(now)))
    };
    let left =
        |one| format!("{}: {} -> no mark (no longer in the class)", explain::who(one), mark(one));
    let lines =
        Vec::from_iter(pairs.into_iter().filter_map(line).chain(gone.into_iter().map(left)));
    if lines.is_empty() {
        return "No mark changed since the last run.\n".to_owned();
    }
    let mut text =
        format!("{WARN}{} changed since the last run:{WARN:#}\n", count(lines.len(), "mark"));
    text.extend(lines.iter().map(|line| format!("  {line}\n")));
    text
}

type Pair<'a> = (Option<&'a Submission>, &'a Submission);

/// Each student with their earlier self, and the earlier students who are gone. A student's name
/// may change when they hand in, and their id when a roster is added.
fn pair_up<'a>(
    earlier: &'a [Submission],
    now: &'a [Submission],
) -> (Vec<Pair<'a>>, Vec<&'a Submission>) {
    type Key = fn(&Submission) -> Option<(&str, Option<&str>)>;
    let keys: [Key; 3] = [
        |one| Some((one.id.as_deref()?, None)),
        |one| Some((&one.name, one.path.as_deref())),
        |one| Some((&one.name, None)),
    ];
    let mut pairs = Vec::from_iter(now.iter().map(|one| (None, one)));
    let mut unpaired = Vec::from_iter(earlier.iter().map(Some));
    for key in keys {
        let mut waiting = HashMap::<_, VecDeque<usize>>::new();
        for (place, one) in unpaired.iter().enumerate() {
            if let Some(key) = one.and_then(key) {
                waiting.entry(key).or_default().push_back(place);
            }
        }
        for (before, one) in pairs.iter_mut().filter(|(before, _)| before.is_none()) {
            let place = key(one).and_then(|key| waiting.get_mut(&key)?.pop_front());
            *before = place.and_then(|place| unpaired[place].take());
        }
    }
    (pairs, unpaired.into_iter().flatten().collect())
}

fn causes(reports: [&Report; 2], before: &Submission, now: &Submission) -> Vec<String> {
    let mut causes = Vec::new();
    match (before.set_score(), now.set_score()) {
        (_, Some(_)) => return vec!["set by the adjustments".to_owned()],
        (Some(_), None) => causes.push("no longer set by the adjustments".to_owned()),
        (None, None) => {}
    }
    if before.earned() != now.earned() {
        causes.extend(of_earned(reports, before, now));
    }
    let (old, new) = (before.lost_to_lateness(), now.lost_to_lateness());
    causes.extend((old != new).then(|| match (before.is_excused(), now.is_excused()) {
        (false, true) => "lateness is excused".to_owned(),
        (true, false) => "lateness is no longer excused".to_owned(),
        _ => format!("the late penalty went from {}% to {}%", number(old), number(new)),
    }));
    causes
}

fn of_earned(reports: [&Report; 2], before: &Submission, now: &Submission) -> Vec<String> {
    if before.missing != now.missing {
        return vec![if now.missing { "the work is gone" } else { "handed in since" }.to_owned()];
    }
    let worths = |one: &Submission| {
        Vec::from_iter(one.problems.iter().map(|it| (it.result.name.clone(), it.worth)))
    };
    let mut causes = Vec::new();
    if worths(before) != worths(now) {
        causes.push("the homework's problems or points changed".to_owned());
    }
    let earlier = Vec::from_iter(before.by_problem());
    for new in now.by_problem() {
        let is_alone = now.problems.is_empty();
        let Some(old) = earlier.iter().find(|old| is_alone || old.name == new.name) else {
            continue;
        };
        if old.earned() != new.earned() {
            let problem =
                if is_alone { String::new() } else { format!("{}: ", visible(&new.name)) };
            causes.push(problem + &of_problem(reports, old, &new));
        }
    }
    causes
}

fn of_problem([earlier, report]: [&Report; 2], old: &Submission, new: &Submission) -> String {
    let differs = |a: &Option<String>, b: &Option<String>| a.is_some() && b.is_some() && a != b;
    let limits = |one: &Submission| one.time_limit_ms.zip(one.memory_limit_kb);
    match () {
        () if new.verdict == Verdict::JudgeError => return "it could not be judged".to_owned(),
        () if old.missing != new.missing || differs(&old.files_hash, &new.files_hash) => {
            return "the student's files changed".to_owned();
        }
        () if old.verdict == Verdict::JudgeError => return "it could be judged now".to_owned(),
        () if new.verdict == Verdict::CompileError => return "it no longer builds".to_owned(),
        () if old.verdict == Verdict::CompileError => return "it builds now".to_owned(),
        () => {}
    }
    let cases = old.cases.iter().zip(earlier.cases.iter().skip(old.first_case));
    let mut before = HashMap::<&str, _>::from_iter(cases.map(|case| (&*case.0.name, case)));
    let (mut added, mut edited, mut turned) = (Vec::new(), Vec::new(), Vec::new());
    for (result, info) in new.cases.iter().zip(report.cases.iter().skip(new.first_case)) {
        let name = visible(&result.name);
        match before.remove(&*result.name) {
            None => added.push(name),
            Some((was, _))
                if (was.verdict, was.credit, was.points)
                    == (result.verdict, result.credit, result.points) => {}
            Some((was, old_info)) => {
                let list =
                    if differs(&old_info.hash, &info.hash) { &mut edited } else { &mut turned };
                list.push(format!("{name} {} to {}", was.verdict, result.verdict));
            }
        }
    }
    let mut removed = Vec::from_iter(before.into_keys().map(visible));
    removed.sort();
    let rerun = if limits(old) == limits(new) { "judged again" } else { "other limits" };
    let lists = [
        ("case added", added),
        ("case removed", removed),
        ("case or check changed", edited),
        (rerun, turned),
    ];
    let said = lists.iter().filter(|(_, names)| !names.is_empty());
    let said =
        Vec::from_iter(said.map(|(what, names)| format!("{what}: {}", some_of(names, MOST_NAMED))));
    if said.is_empty() { "the groups or their points changed".to_owned() } else { said.join("; ") }
}
