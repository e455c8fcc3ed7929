use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::blob::Blob;

/// Compares whole strings by the rules as they are worded.
fn plainly(comparison: &Comparison, answer: &str, output: &str) -> bool {
    let same_token = |a: &str, b: &str| {
        let close = |epsilon: f64| match (a.parse::<f64>(), b.parse::<f64>()) {
            (Ok(a), Ok(b)) => {
                a.is_finite() && b.is_finite() && (a - b).abs() <= epsilon.max(epsilon * a.abs())
            }
            _ => false,
        };
        a == b
            || (comparison.ignore_case && a.eq_ignore_ascii_case(b))
            || comparison.absolute.is_some_and(close)
    };
    let parts = |text: &str| -> Vec<String> {
        let text = match comparison.mode {
            Mode::Exact => text.to_owned(),
            Mode::Tokens => text.split_whitespace().collect::<Vec<_>>().join(" "),
            _ => text.trim_end().split('\n').map(str::trim_end).collect::<Vec<_>>().join("\n"),
        };
        let chunks =
            text.as_bytes().chunk_by(|a, b| !a.is_ascii_whitespace() && !b.is_ascii_whitespace());
        chunks.map(|chunk| String::from_utf8_lossy(chunk).into_owned()).collect()
    };
    let (answer, output) = (parts(answer), parts(output));
    answer.len() == output.len() && answer.iter().zip(&output).all(|(a, b)| same_token(a, b))
}

fn streamed(comparison: &Comparison, answer: &str, output: &str, piece: usize) -> bool {
    let answer = Blob::from(answer);
    let mut capture = Capture::new(&answer);
    output.as_bytes().chunks(piece).for_each(|piece| capture.write_all(piece).unwrap());
    let captured = capture.finish();
    assert_eq!(captured.blob.bytes().unwrap().as_ref(), output.as_bytes());
    let Some(mismatch) = comparison.first_mismatch(&answer, &captured).unwrap() else {
        return true;
    };
    let (message, diff) = describe(comparison, &answer, &captured.blob, mismatch).unwrap();
    assert!(message.len() < 250 && !diff.is_empty() && diff.len() < 25, "{message} {diff:?}");
    hint(comparison, &answer, &captured, mismatch).unwrap();
    false
}

fn comparisons() -> impl Strategy<Value = Comparison> {
    let modes = prop::sample::select(&[Mode::Lines, Mode::Tokens, Mode::Exact][..]);
    (modes, any::<bool>(), any::<bool>()).prop_map(|(mode, ignore_case, tolerant)| {
        let strict = Comparison { mode, ignore_case, ..Comparison::default() };
        if tolerant { strict.with_epsilon(0.01) } else { strict }
    })
}

/// An answer, and an output with a few of its pieces changed.
fn texts() -> impl Strategy<Value = (String, String)> {
    let piece = || {
        prop::sample::select(
            &["1", "1.001", "0", "a", "A", "inf", " ", " ", "\n", "\n", "\r\n", "\t", ""][..],
        )
    };
    let pair = prop_oneof![4 => piece().prop_map(|same| (same, same)), 1 => (piece(), piece())];
    prop::collection::vec(pair, 0..10).prop_map(|pairs| pairs.into_iter().unzip())
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]
    #[test]
    fn streaming_agrees_with_the_plain_rules(comparison in comparisons(), (answer, output) in texts(), piece in 1..6usize) {
        prop_assert_eq!(streamed(&comparison, &answer, &output, piece), plainly(&comparison, &answer, &output));
    }
}

proptest! {
    #![proptest_config(seeded(150))]
    #[test]
    fn buffer_edges_change_nothing(
        comparison in comparisons(),
        (answer, output) in texts(),
        filler in prop::sample::select(&["7", "x", " ", "12 \n"][..]),
        edge in prop::sample::select(&[16 << 10, 112 << 10, 128 << 10][..]),
        back in 0..12usize,
        early in any::<bool>(),
    ) {
        let filler = filler.repeat((edge - back) / filler.len());
        let answer = format!("q\n{filler}{answer}");
        let output = format!("q{}\n{filler}{output}", if early { " " } else { "" });
        prop_assert_eq!(streamed(&comparison, &answer, &output, 50_000), plainly(&comparison, &answer, &output));
    }
}

#[test]
fn only_finite_numbers_are_close() {
    let tolerant = Comparison::default().with_epsilon(1e-6);
    for (answer, output, same) in [
        ("inf", "0", false),
        ("1", "nan", false),
        ("1e999", "2e999", false),
        ("nan", "nan", true),
        ("1000000", "1000000.5", true),
        ("0", "-1e-7", true),
        ("0.5", "0.500001", true),
        ("0.5", "0.5000011", false),
    ] {
        assert_eq!(streamed(&tolerant, answer, output, 9), same, "{answer} against {output}");
    }
}

fn passes(mode: Mode, answer: &str, output: &str) -> bool {
    streamed(&Comparison { mode, ..Comparison::default() }, answer, output, 3)
}

#[test]
fn contains_finds_whole_words_numbers_and_runs() {
    for output in ["Coins: 4", "4.", "n=4,5", "14 4", "3-4", "wait...4", "答4", "a\r\n4 \r\nbye"] {
        assert!(passes(Mode::Contains, "4\n", output), "{output}");
    }
    for output in ["14", "4.5", "-4", "0.4", " .4", "4th", "x4", "4,000", "1e-4", "é4", ""] {
        assert!(!passes(Mode::Contains, "4\n", output), "{output}");
    }
    assert!(passes(Mode::Contains, " #\n##\n", "Height:  #  \r\n##\n\n"));
    assert!(!passes(Mode::Contains, " #\n##\n", "Height:  #\n###\n"));
    assert!(!passes(Mode::Contains, "#", "##") && !passes(Mode::Contains, "", "a"));
}

#[test]
fn numbers_compares_the_last_values() {
    for (answer, output, same) in [
        ("3.5", "Enter 2 values: mean = 3.50.", true),
        ("3.5", "mean = 35", false),
        ("3.5", "3.5 of 2", false),
        ("3 -4", "x1 = 3kg, x2 = -4e0", true),
        ("1 2", "2", false),
        ("0", "-0.0", true),
        ("9007199254740993", "9007199254740992", false),
        ("none", "Try 1: none", true),
        ("none", "Try 1: some", false),
    ] {
        assert_eq!(passes(Mode::Numbers, answer, output), same, "{answer} in {output}");
    }
}

proptest! {
    #![proptest_config(seeded(3000))]
    #[test]
    fn a_prompt_never_fails_a_right_answer(answer in "[-.,#1e0é \n]{0,9}[1a#]", other in "[-.,#1eé \n]{0,9}") {
        for mode in [Mode::Contains, Mode::Numbers] {
            let prompted = format!("{other}: {answer}\n");
            prop_assert!(passes(mode, &answer, &prompted));
            let longer = format!("{answer} 7");
            prop_assert!(!passes(mode, &longer, &prompted));
        }
    }
}
