//! What must hold for every description.

use sha2::{Digest, Sha256};

use super::{DESCRIPTIONS, parsed, text};
use crate::description::components::Components;
use crate::description::document::Document;
use crate::description::random::Random;
use crate::description::validate::{self, tokens};

/// Rows that take the quick way, in each of its forms.
const PLAIN_ROWS: [&str; 7] = [
    "N:1..1e4; N times p:1..i q:i..N+5",
    "N,Q:1..1e3; Q times 1 x:1..N-1 | 2 y:-1e17..1e17 z:y-3..y+3 | 3",
    "N:1..1e3; N times 7 a:-1e18..1e18 b:0..1 c:0..b; z:1..9",
    "N:2..1e4; N-1 times u,v:0..N-1 w:-5..u tree",
    "N:1..500; N times a:1..N b:a..N distinct",
    "N:1..1e3; N times a:1..9 b:1..9 | a:1..9",
    "T:1..50; T times (N:1..40; N times x:1..N y:x..x+2)",
];

#[test]
fn whatever_is_generated_is_valid_and_varied() {
    for typed in DESCRIPTIONS {
        let description = parsed(typed);
        let shapes = description.shapes().into_iter().map(|(name, _)| Some(name));
        let mut different = std::collections::BTreeSet::new();
        for (shape, seed) in shapes.chain([None; 20]).zip(0..) {
            for size in [1, 2, 3, 6, 40] {
                let input = description.generate(shape, size, seed).unwrap();
                let verdict = description.validate(&input);
                assert_eq!(verdict, Ok(()), "{typed} {shape:?} {size} {seed}\n{}", text(&input));
                different.insert(input);
            }
        }
        assert!(different.len() > 30, "{typed} gave {} inputs", different.len());
    }
}

#[test]
fn small_sizes_give_tiny_inputs() {
    for typed in DESCRIPTIONS {
        let description = parsed(typed);
        let longest = (0..30).map(|seed| description.generate(None, 3, seed).unwrap().len()).max();
        assert!(longest < Some(400), "{typed} gave {longest:?} bytes");
    }
}

#[test]
fn whatever_is_shrunk_is_valid_and_simpler_down_to_the_least_length() {
    let mut random = Random::new(1, 0);
    for typed in DESCRIPTIONS {
        let description = parsed(typed);
        let least = description.generate(Some("least"), 1, 0).unwrap();
        let mut input = description.generate(Some("random"), 7, 2).unwrap();
        loop {
            let mut steps = description.steps(&input);
            if random.chance(20) {
                random.shuffle(&mut steps);
            }
            let Some(simpler) = steps.iter().find_map(|step| step()) else { break };
            assert_eq!(description.validate(&simpler), Ok(()), "{typed}\n{}", text(&simpler));
            assert!(description.is_simpler(&simpler, &input), "{typed}\n{}", text(&simpler));
            input = simpler;
        }
        assert!(input.len() <= least.len() + 4, "{typed}\n{}\n{}", text(&input), text(&least));
    }
}

#[test]
fn a_spoiled_input_is_refused() {
    for typed in DESCRIPTIONS {
        let description = parsed(typed);
        let spoiled = description.spoil(&description.generate(Some("random"), 5, 3).unwrap());
        assert!(spoiled.iter().filter(|spoiled| !spoiled.is_cosmetic).count() >= 3, "{typed}");
        for spoiled in spoiled {
            assert_eq!(description.validate(&spoiled.input), Err(spoiled.violation), "{typed}");
        }
    }
}

#[test]
fn a_damaged_input_is_refused_or_prints_back_as_it_was() {
    let mut random = Random::new(2, 0);
    for typed in DESCRIPTIONS {
        let description = parsed(typed);
        for seed in 0..60 {
            let mut input = description.generate(None, 4, seed).unwrap();
            let (at, byte) = (random.below(input.len()), random.pick(b"0129- \n\r.aS\xff"));
            input.splice(at..at + random.below(2), (seed % 4 > 0).then_some(byte));
            let document = description.take_apart(&input);
            assert_eq!(document.is_some(), description.validate(&input).is_ok(), "{typed}");
            if let Some(document) = document {
                let all = 0..document.tokens.len();
                let printed = document.print(description.model(), &input, &document.values, all);
                assert_eq!(text(&printed), text(&input), "{typed}");
            }
        }
    }
}

#[test]
fn plain_rows_are_read_alike_the_quick_way_and_the_long_one() {
    let mut random = Random::new(5, 0);
    for typed in PLAIN_ROWS {
        let description = parsed(typed);
        for seed in 0..300 {
            let mut input = description.generate(None, 20, seed).unwrap();
            let (at, byte) = (random.below(input.len()), random.pick(b"0129- \n\r"));
            input.splice(at..at + random.below(2), (seed % 4 > 0).then_some(byte));
            // Nothing is skimmed while a document is made.
            let [quick, long] = [None, Some(Document::default())].map(|document| {
                validate::read(description.model(), &input, document).map(|seen| seen.reached)
            });
            assert_eq!(quick, long, "{typed}\n{}", text(&input));
        }
    }
}

#[test]
fn numbers_of_every_length_are_read_and_written_as_the_standard_library_does() {
    let description = parsed("N:-1e18..1e18");
    let (field, mut random) = (&description.model().fields[0], Random::new(3, 0));
    for power in (0..=25).map(|digits| 10_i128.pow(digits)) {
        let some = Vec::from_iter((0..300).map(|_| random.up_to(power)));
        for value in some.into_iter().chain([power - 1, power]).flat_map(|size| [size, -size]) {
            let written = value.to_string();
            assert_eq!(field.show(value), written);
            for rest in ["", "\n", " 12345678", "\n9999999999999999\n"] {
                let read = tokens::number((written.clone() + rest).as_bytes(), 0);
                assert_eq!(read, Some((value, written.len())), "{written}{rest}");
            }
            let other = random.pick(b"/:*?x.\0\xb0\xff");
            let spoiled = [written.as_bytes(), &[other], b"1 2345678901234567"].concat();
            assert_eq!(tokens::number(&spoiled, 0), None, "{}", spoiled.escape_ascii());
            assert_eq!(tokens::number(format!("0{written} 2345678901234567").as_bytes(), 0), None);
        }
    }
}

#[test]
fn components_agree_with_relabelling_every_vertex() {
    let mut random = Random::new(4, 0);
    for vertices in 1..40 {
        let (mut components, mut labels) = (Components::new(vertices), Vec::from_iter(0..vertices));
        for _ in 0..2 * vertices {
            let (a, b) = (random.below(vertices), random.below(vertices));
            let (least, other) = (labels[a].min(labels[b]), labels[a].max(labels[b]));
            assert_eq!(components.join(a as u32, b as u32), least != other);
            labels.iter_mut().filter(|label| **label == other).for_each(|label| *label = least);
            let apart = labels.iter().position(|&label| label != 0);
            assert_eq!(components.first_apart(), apart.map(|vertex| vertex as u32));
            assert_eq!(components.leader(a as u32), least as u32);
        }
    }
}

/// Users store a description, a shape, a size and a seed in place of the input. If this fails, the
/// change would alter their cases: put it behind a new shape.
#[test]
fn a_recipe_gives_the_same_bytes_in_every_release() {
    let mut digest = Sha256::new();
    for typed in DESCRIPTIONS {
        let description = parsed(typed);
        let shapes = description.shapes().into_iter().map(|(name, _)| Some(name));
        for (shape, seed) in shapes.chain([None; 12]).zip(0..) {
            digest
                .update(description.generate(shape, [2, 5, 30][seed as usize % 3], seed).unwrap());
        }
    }
    for typed in &DESCRIPTIONS[..6] {
        let description =
            parsed(&typed.replace("e5", "e2").replace("e4", "e1").replace("1000", "40"));
        for planned in description.plan(24, u32::MAX, 1) {
            digest.update(
                description.generate(planned.shape.as_deref(), planned.size, planned.seed).unwrap(),
            );
        }
    }
    let mut plain = Sha256::new();
    for description in PLAIN_ROWS.map(parsed) {
        for seed in 0..60 {
            plain.update(description.generate(None, 1 + seed % 20, seed.into()).unwrap());
        }
    }
    let hex = |digest: Sha256| {
        String::from_iter(digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")))
    };
    assert_eq!([digest, plain].map(hex), ["057f23d3aa0cd81d", "02a67532f1f9c059"]);
}
