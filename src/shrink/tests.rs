use super::*;
use crate::random::SeededRandom;

/// Shrinks `input` while `fails`, which also stands for the validator.
fn shrunk(input: &str, fails: impl Fn(&str) -> bool) -> String {
    assert!(fails(input));
    let (mut best, mut cursor) = (input.to_owned(), StepCursor::default());
    loop {
        let steps = text_steps(best.as_bytes());
        let taken = cursor.untried(&steps).iter().position(|step| {
            let simpler = step().and_then(|text| String::from_utf8(text).ok());
            simpler.filter(|text| fails(text)).map(|text| best = text).is_some()
        });
        if !cursor.advance(taken) {
            return best;
        }
    }
}

fn numbers(text: &str) -> Vec<Vec<usize>> {
    let line = |line: &str| line.split(' ').map(|token| token.parse().ok()).collect::<Option<_>>();
    text.lines().map(line).collect::<Option<_>>().unwrap_or_default()
}

#[test]
fn a_count_goes_with_its_tokens_and_a_number_falls_to_its_threshold() {
    let fails = |text: &str| match &numbers(text)[..] {
        [count, list] => *count == [list.len()] && list.iter().any(|&value| value >= 777),
        _ => false,
    };
    assert_eq!(shrunk("7\n5 90 3 123456 8 1 44\n", fails), "1\n777\n");
    let on_one_line = |text: &str| fails(&text.replacen(' ', "\n", 1)) && text.lines().count() == 1;
    assert_eq!(shrunk("4 5 900 3 6\n", on_one_line), "1 777\n");
}

#[test]
fn two_counts_go_with_an_array_and_with_queries() {
    let fails = |text: &str| match &numbers(text)[..] {
        [header, list, queries @ ..] => {
            let is_query = |query: &Vec<usize>| query.len() == 2;
            *header == [list.len(), queries.len()]
                && queries.iter().all(is_query)
                && list.contains(&9)
                && queries.contains(&vec![4, 6])
        }
        _ => false,
    };
    assert_eq!(shrunk("5 4\n1 2 9 4 5\n1 2\n4 6\n3 3\n2 5\n", fails), "1 1\n9\n4 6\n");
}

#[test]
fn a_permutation_stays_one() {
    let fails = |text: &str| match &numbers(text)[..] {
        [count, list] => {
            *count == [list.len()]
                && (1..=list.len()).all(|value| list.contains(&value))
                && list.windows(3).any(|three| three[0] > three[1] && three[1] > three[2])
        }
        _ => false,
    };
    assert_eq!(shrunk("8\n1 2 8 6 3 4 5 7\n", fails), "3\n3 2 1\n");
}

#[test]
fn a_tree_loses_an_edge_with_each_vertex() {
    let fails = |text: &str| match &numbers(text)[..] {
        [count, edges @ ..] => {
            let joins = |(edge, child): (&Vec<usize>, usize)| matches!(edge[..], [from, to] if to == child && (1..child).contains(&from));
            *count == [edges.len() + 1] && edges.iter().zip(2..).all(joins) && edges.len() >= 2
        }
        _ => false,
    };
    assert_eq!(shrunk("6\n1 2\n2 3\n2 4\n4 5\n3 6\n", fails), "3\n1 2\n1 3\n");
}

#[test]
fn rooms_go_with_t_and_rows_and_columns_with_n() {
    let problem = crate::builtin::find("mirror-room").unwrap();
    let input = String::from_utf8(problem.generate(Some("falling"), 12, 1)).unwrap();
    let fails = |text: &str| problem.solve(text.as_bytes()).is_ok() && text.contains("21");
    let best = shrunk(&input, fails);
    assert!(best.starts_with("1\n2\n") && best.lines().count() == 4, "{best}");
}

#[test]
fn a_word_gets_shorter() {
    assert_eq!(shrunk("abracadabra\n", |text| text.contains("cad")), "cad\n");
}

#[test]
fn no_text_makes_a_step_panic_or_grow() {
    let pieces = ["1", "2", "3", "0", "-4", " ", " ", "\n", "\n", "ab", "é", "9223372036854775807"];
    for seed in 0..1500 {
        let mut rng = SeededRandom::new(seed, 0);
        let text: String = (0..rng.below(25)).map(|_| rng.pick(&pieces)).chain(["\n"]).collect();
        for simpler in text_steps(text.as_bytes()).iter().filter_map(|step| step()) {
            assert!(simpler.len() <= text.len(), "{text:?}");
        }
    }
}
