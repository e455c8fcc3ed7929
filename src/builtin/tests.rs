//! These tests hold for every built-in problem.

use super::*;

#[test]
fn every_shape_is_valid_and_of_the_size_asked_for() {
    for problem in BUILTINS {
        let BuiltinInfo { sizes, shapes, .. } = problem.about();
        for shape in *shapes {
            let small = sizes.clone().take(8).flat_map(|size| [size; 20]);
            let large = sizes.clone().take(50).chain([*sizes.end()]);
            for (seed, size) in (0..).zip(small.chain(large)) {
                let input = problem.generate(Some(shape.name), size, seed);
                assert_eq!(problem.size_of(&input), size, "{} with seed {seed}", shape.name);
            }
        }
    }
}

#[test]
fn steps_and_mutations_never_lead_back() {
    let plainness = |input: &[u8]| {
        let count = |cells: &[u8]| input.iter().filter(|cell| cells.contains(cell)).count();
        (input.len(), count(b"!12"), count(b"*"))
    };
    for problem in BUILTINS {
        for seed in 0..40 {
            let input = problem.generate(None, 2 + seed as u32 % 9, seed);
            for simpler in problem.steps(&input).iter().filter_map(|step| step()) {
                assert!(plainness(&simpler) < plainness(&input), "seed {seed}");
            }
            let mutated = problem.mutate(&input, &mut SeededRandom::new(seed, 0));
            assert!(mutated.is_none_or(|mutated| mutated.len() < input.len()), "seed {seed}");
        }
    }
}

/// If this fails, every user's seeds and recipes have changed their meaning. Mend the generator.
#[test]
fn a_seed_gives_the_same_bytes_in_every_release() {
    for (name, pinned) in [
        ("mirror-install", "c5d71bf46763ab45f7c49326e76057de"),
        ("mirror-room", "9dc279a103932cb9dbd42c8f04702131"),
    ] {
        let problem = find(name).unwrap();
        let shapes = problem.about().shapes.iter().take(11).map(|shape| Some(shape.name));
        let mut digest = crate::digest::Digest::default();
        for shape in shapes.chain([None]) {
            for (seed, size) in (0..40).zip([2, 3, 4, 7, 50].into_iter().cycle()) {
                digest = digest.part(problem.generate(shape, size, seed));
            }
        }
        assert_eq!(digest.finish(), pinned, "{name}");
    }
}
