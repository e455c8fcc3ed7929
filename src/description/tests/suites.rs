//! Plans of suites, and the bounds that inputs reach.

use std::collections::BTreeSet;

use super::{parsed, text};
use crate::description::Coverage;

#[test]
fn a_planned_suite_reaches_every_bound_with_no_input_twice() {
    for typed in [
        "T:1..50; T times (N:1..300; A[N]:-1e9..1e9); where sum(N) <= 300",
        "N:2..200 M:N-1..400; M times u,v:1..N w:1..1e9 simple connected",
        "H,W:1..400; where H*W <= 400; H times s[W]:\".#SG\" once \"SG\"",
        "N,Q:1..99; Q times 1 l:1..N r:l..N x:-9..9 | 2 l x",
    ] {
        let description = parsed(typed);
        let plan = description.plan(40, u32::MAX, 1);
        let (mut coverage, mut inputs) = (Coverage::new(&description), BTreeSet::new());
        for planned in &plan {
            let input =
                description.generate(planned.shape.as_deref(), planned.size, planned.seed).unwrap();
            coverage.add(&input).unwrap();
            inputs.insert(input);
        }
        assert_eq!((inputs.len(), &*plan[0].name, &*plan[1].name), (40, "01-least", "02-greatest"));
        assert!(coverage.missed().is_empty() && coverage.reached().len() >= 4, "{typed}");
    }
    assert_eq!(parsed("x:1..3").plan(10, u32::MAX, 1).len(), 3);
}

#[test]
fn a_missed_bound_comes_with_an_input_that_reaches_it() {
    let description =
        parsed("T:1..9; T times (N:1..50; where N > 1; A[N]:0..7); where sum(N) <= 60");
    let mut coverage = Coverage::new(&description);
    coverage.add(b"1\n2\n0 3\n").unwrap();
    assert_eq!(coverage.reached(), ["T = 1", "A = 0"]);
    let missed = coverage.missed();
    let names: Vec<&str> = missed.iter().map(|missed| &*missed.bound).collect();
    assert_eq!(names, ["T = 9", "N = 50", "A = 7", "sum(N) = 60"]);
    for planned in missed.iter().map(|missed| &missed.input) {
        coverage
            .add(
                &description
                    .generate(planned.shape.as_deref(), planned.size, planned.seed)
                    .unwrap(),
            )
            .unwrap();
    }
    assert_eq!(coverage.reached().len(), 6);
}

#[test]
fn the_greatest_size_gives_the_full_bounds_in_each_shape() {
    let full = |typed: &str, shape: &str| {
        let description = parsed(typed);
        text(&description.generate(Some(shape), *description.sizes().end(), 1).unwrap())
    };
    let tests = "T:1..100; T times (N:1..1000; A[N]:0..0); where sum(N) <= 1000";
    assert!(full(tests, "one-test").starts_with("1\n1000\n"));
    assert!(full(tests, "many-tests").starts_with("100\n10\n"));
    assert!(full(tests, "one-large").starts_with("100\n901\n"));
    let graph = "N:2..500 M:0..1000; M times u,v:1..N simple connected";
    assert!(full(graph, "greatest").starts_with("500 1000\n"));
    assert!(full(graph, "dense").starts_with("46 1000\n"));
    for (shape, widest) in [("path", 2), ("binary", 3), ("star", 499), ("broom", 251)] {
        let mut degrees = [0; 501];
        let tree = full("N:2..500; N-1 times u,v:1..N tree", shape);
        tree.split_whitespace().skip(1).for_each(|end| degrees[end.parse::<usize>().unwrap()] += 1);
        assert_eq!(degrees.into_iter().max(), Some(widest), "{shape}");
    }
    let unknown = parsed(tests).generate(Some("star"), 1, 1).unwrap_err().to_string();
    assert!(unknown.contains("no shape `star`") && unknown.contains("one-test"), "{unknown}");
}

#[test]
fn spoiling_breaks_each_bound_and_each_rule() {
    let typed = "N:3..9 M:3..9; P[N]:1..N distinct; S[N]:0..9 sorted; M times u,v:1..N w:1..9 simple connected";
    let spoiled = parsed(typed).spoil(b"4 3\n2 1 4 3\n1 2 3 4\n1 2 5\n2 3 5\n3 4 5\n");
    let all: String = spoiled.iter().map(|spoiled| format!("{}\n", spoiled.violation)).collect();
    for cause in [
        "w: 0 is not in",
        "w: 10 is not in",
        "v: 5 is not in",
        "distinct",
        "sorted",
        "a loop",
        "same vertices",
        "no path",
    ] {
        assert!(all.contains(cause), "{cause} is not among\n{all}");
    }
}

#[test]
fn an_overstep_is_whole_but_for_one_limit() {
    let all = parsed("T:1..9; T times (N:1..50; A[N]:0..7); where sum(N) <= 60").overstep();
    let looser = parsed("T:0..10; T times (N:0..51; A[N]:0..7); where sum(N) <= 61");
    assert!(all.iter().all(|spoiled| looser.validate(&spoiled.input).is_ok()));
    let causes: Vec<&str> = all.iter().map(|spoiled| &*spoiled.violation.cause).collect();
    let sum = "sum(N) <= 60 does not hold: the sides are 61 and 60";
    assert_eq!(
        causes,
        ["0 is not in 1..9", "10 is not in 1..9", "0 is not in 1..50", "51 is not in 1..50", sum]
    );
}
