//! Descriptions that are wrong.

use super::{DESCRIPTIONS, text};
use crate::description::Description;
use crate::description::random::Random;

#[test]
fn a_mistake_has_a_caret_under_it() {
    let mistake = Description::parse("N:1..9\n\tA[M]:1..9").unwrap_err().to_string();
    assert_eq!(mistake, "line 2, column 4: nothing before this is called M\n   A[M]:1..9\n     ^");
}

/// `@` marks the place that the message must name.
#[test]
fn each_mistake_is_named_at_its_place() {
    for (marked, cause) in [
        ("@", "expected a row"),
        ("N:1@,9", "expected `..`"),
        ("N:1..@ 9", "no spaces"),
        ("N:1..9; A[N@:1..9", "expected `]`"),
        ("@N; A[N]:1..9", "N needs a range"),
        ("N:1..9; A[N]:1..9 @distnict", "the rule `distinct`"),
        ("N:1..9; A[N]:1..9; x:1..@A", "sum(A)"),
        ("N:1..9; N @- 1 times x:1..9", "no spaces"),
        ("N:1..9; N times (x:1..9@", "expected `)`"),
        ("N:1..9; N times (u,v:1..N)@ tree", "inside the brackets"),
        ("N:1..9; u,v:1..N @tree", "needs repeated rows"),
        ("1@<=N<=100", "N:1..100"),
        ("N:1..9; where N @= 3", "expected one of"),
        (r#"s[3]:"@z-a""#, "backwards"),
        (r#"s[3]:"ab@é""#, "ASCII"),
        (r#"s[3]:"ab" once "@c""#, "these characters"),
        (r#"s[3]:"ab" k:1..@s"#, "len(s)"),
        ("x:1..@1e39", "1.7e38"),
        ("x:1..1e20 y:1..@x*x", "1.7e38"),
        ("x:1..9/@0", "zero"),
        ("A[@1.5]:1..9", "whole number"),
        ("@x:5..1", "no input satisfies this, as it needs 5 <= 1"),
        ("N:5..9; A[@N]:1..4 distinct", "different values"),
        ("N:1..3 M:7..9; @M times u,v:1..N simple", "pairs of vertices"),
        ("N:1..9; N times x:2..9; where @sum(x) < 2", "sum(x) < 2"),
        ("N:2..2e5; @N times u,v:1..N tree", "no input"),
        ("a,b:1..1e18; where a < b; where @b < a", "no input"),
        ("N:1..1e18; A[@N]:1..9", "256 MiB"),
        ("T:1..1e4; @T times (N:1..2e5; A[N]:1..9)", "where sum(N)"),
        ("((((((((@(x:1..9)))))))))", "8 deep"),
    ] {
        let mistake = Description::parse(&marked.replace('@', "")).expect_err(marked);
        assert!(mistake.cause.contains(cause), "{marked}: {mistake}");
        assert_eq!(Some(mistake.column - 1), marked.find('@'), "{marked}: {mistake}");
    }
}

#[test]
fn what_is_too_long_or_too_deep_is_refused() {
    for (typed, limit) in [
        ("x:1..9;".repeat(2000), "8192 bytes"),
        ("x:1..9;".repeat(400), "300 names"),
        (format!("x:1..{}9", "(".repeat(5000)), "16 deep"),
        (format!("x:1..{}9", "-".repeat(5000)), "16 deep"),
        (format!("x:1..{}9", "1+".repeat(3000)), "200 characters"),
        ("(".repeat(5000), "8 deep"),
    ] {
        let mistake = Description::parse(&typed).unwrap_err().to_string();
        assert!(mistake.contains(limit) && mistake.len() < 400, "{mistake}");
    }
}

#[test]
fn a_mangled_description_is_refused_or_works() {
    let pieces = [
        "(",
        ")",
        "..",
        ";",
        "|",
        " ",
        "\"",
        "[N]",
        "-",
        "*",
        "^",
        "/",
        "%",
        "0",
        "1",
        "3",
        "N",
        "i",
        "1e38",
        ".5",
        "é",
        " times ",
        " distinct",
        " sorted",
        " increasing",
        " tree",
        " dag",
        " simple",
        " connected",
        " once \"a\"",
        "; where N ",
        "<",
        "==",
        "sum(",
        "max(",
        "+N",
        "\n",
    ];
    let (mut random, mut accepted) = (Random::new(3, 0), 0);
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        // Small bounds keep it cheap to learn that nothing satisfies a description.
        let mut typed = ["e3", "e4", "e5", "e6", "000"]
            .iter()
            .fold(random.pick(DESCRIPTIONS).to_owned(), |typed, large| typed.replace(large, "0"))
            .into_bytes();
        for _ in 0..=random.below(2) {
            let anywhere = random.below(typed.len() + 1);
            let end = typed[anywhere..].iter().position(|&byte| byte == b';');
            let at = if random.chance(50) {
                anywhere
            } else {
                end.map_or(typed.len(), |end| anywhere + end)
            };
            let piece = if random.chance(20) { "" } else { random.pick(&pieces) };
            typed.splice(at..typed.len().min(at + random.pick(&[0, 0, 1, 3])), piece.bytes());
        }
        let typed = text(&typed);
        let Ok(description) = Description::parse(&typed).map_err(|mistake| mistake.to_string())
        else {
            continue;
        };
        accepted += 1;
        let input = description.generate(None, 1 + seed as u32 % 6, seed).unwrap();
        assert_eq!(description.validate(&input), Ok(()), "{typed}\n{}", text(&input));
        if input.len() < 1000 {
            description.spoil(&input);
            if accepted % 8 == 0 {
                description.overstep();
                description.plan(12, 50, 1);
            }
            description.steps(&input).iter().step_by(17).for_each(|step| drop(step()));
        }
    }
    assert!(accepted > rounds / 20, "{accepted}");
}
