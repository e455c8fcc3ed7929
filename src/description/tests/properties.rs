//! What must hold for every description.

use sha2::{Digest, Sha256};

use super::{DESCRIPTIONS, parsed, text};
use crate::description::random::Random;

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
    let hex: String = digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    assert_eq!(hex, "057f23d3aa0cd81d");
}
