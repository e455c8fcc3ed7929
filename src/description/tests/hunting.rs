//! Each realistic bug is found soon, and shrunk to nearly the smallest input that shows it.

use super::bugs::{BUGS, Bug};
use super::{parsed, shrink, text};
use crate::description::Description;
use crate::description::random::Random;

/// The sizes of the small rounds of `stress`, and one of its middling ones.
const SIZES: [u32; 17] = [1, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 8, 12];

/// A failing input that begins with `input` and has at most `most` bytes, by trying them all.
fn exhaust(bug: &Bug, description: &Description, input: &str, most: usize) -> Option<String> {
    let longer = bug
        .tokens
        .split(' ')
        .flat_map(|token| [' ', '\n'].map(|gap| format!("{input}{token}{gap}")));
    longer.filter(|longer| longer.len() <= most).find_map(|longer| {
        match description.validate(longer.as_bytes()) {
            Ok(()) => bug.fails(longer.as_bytes()).then_some(longer),
            Err(violation) if violation.cause.ends_with("found the end of the input") => {
                exhaust(bug, description, &longer, most)
            }
            Err(_) => None,
        }
    })
}

#[test]
fn bugs_are_found_and_shrunk_to_within_a_quarter_of_the_least() {
    let seeds = std::env::var("HUNT_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    for bug in BUGS {
        let (description, mut longest) = (parsed(bug.description), Vec::new());
        let (mut rounds, mut tries, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for seed in 0..seeds {
            let mut random = Random::new(seed, 0);
            let mut inputs = (1..=2000).map(|round| {
                (round, description.generate(None, random.pick(&SIZES), random.word()).unwrap())
            });
            let (round, first) = inputs.find(|(_, input)| bug.fails(input)).expect(bug.name);
            let (least, tried) = shrink(&description, first, |input| bug.fails(input));
            rounds.push(round);
            tries.push(tried);
            lengths.push(least.len());
            longest = std::cmp::max_by_key(longest, least, Vec::len);
        }
        [&mut rounds, &mut tries, &mut lengths].into_iter().for_each(|all| all.sort_unstable());
        let summary = |all: &[usize]| [all[0], all[all.len() / 2], all[all.len() - 1]];
        println!(
            "{}: rounds {:?}, tries {:?}, bytes {:?}",
            bug.name,
            summary(&rounds),
            summary(&tries),
            summary(&lengths)
        );
        assert!(rounds[rounds.len() / 2] <= 400, "{} took {rounds:?} rounds", bug.name);
        let much_smaller = exhaust(bug, &description, "", (longest.len() * 4 - 1) / 5);
        assert_eq!(much_smaller, None, "{} stopped at\n{}", bug.name, text(&longest));
    }
}

#[test]
fn the_exhaustive_search_finds_what_is_there() {
    let found = exhaust(&BUGS[0], &parsed(BUGS[0].description), "", 5);
    assert_eq!(found.as_deref(), Some("1\n-1\n"));
}
