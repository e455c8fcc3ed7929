//! Inputs that were typed, and not generated.

use super::{DESCRIPTIONS, parsed, shrink, text};

#[test]
fn a_violation_names_the_place_and_the_rule() {
    let [array, tests, tree, graph, grid, queries, ..] = DESCRIPTIONS else { panic!() };
    for (typed, input, message) in [
        (*array, "3 0\n1 2 0\n", "line 2, A[3]: 0 is not in 1..1000000000"),
        (
            array,
            "3 0\n1 2\n",
            "line 2, A[3]: expected a space and another value, but found the end of the line",
        ),
        (array, "1 0\n1 2\n", "line 2: expected the end of the line, but found `2`"),
        (array, "1 0\n1 \n", "line 2: expected the end of the line, but found an extra space"),
        (array, "1 0\n1", "line 2: the last line must end with a newline"),
        (
            array,
            "1 0\r\n1\r\n",
            "line 1: expected the end of the line, but found a carriage return",
        ),
        (
            array,
            "1 -0\n1\n",
            "line 1, K: expected a plain integer in 0..1000000000, but found `-0`",
        ),
        (array, "1 0\n01\n", "line 2, A[1]: expected a plain integer"),
        (array, "1 0\n18446744073709551617\n", "line 2, A[1]: 18446744073709551617 is not in"),
        (
            array,
            "1 0\n\x1b[2J\n",
            "line 2, A[1]: expected a plain integer in 1..1000000000, but found `\\x1b[2J`",
        ),
        (tests, "1\n1\n5\n1\n", "line 4: expected the end of the input, but found `1`"),
        (tree, "4\n1 2\n2 3\n3 1\n", "line 4: the edge 3 1 closes a cycle"),
        (graph, "3 3\n1 2 1\n2 1 1\n2 3 1\n", "line 3: the edge 2 1 joins the same vertices again"),
        (graph, "2 1\n2 2 1\n", "line 2: the edge 2 2 is a loop"),
        (graph, "4 3\n1 2 1\n2 3 1\n1 3 1\n", "line 4: no path joins 1 and 4"),
        (grid, "2 2\nS.\nGS\n", "line 3, s[2]: this is a second `S`"),
        (grid, "1 2\nS.\n", "line 2: there is no `G`"),
        (grid, "1 3\nSGx\n", "line 2, s[3]: expected one of \".#SG\", but found `x`"),
        (queries, "2 1\n0 0\n3 2 1\n", "line 3, r: 1 is not in 2..2"),
        (queries, "2 1\n0 0\n4 1\n", "line 3: expected 1 or 2 or 3, but found `4`"),
        ("3 times u,v:1..9 dag", "1 2\n3 1\n2 3\n", "line 2: the edge 3 1 is on a cycle"),
        (
            "2 times x:1..9; where sum(x) <= 9",
            "5\n5\n",
            "line 2: sum(x) <= 9 does not hold: the sides are 10 and 9",
        ),
        (
            "2 times a,b:1..9; where a > b",
            "2 1\n3 4\n",
            "line 2, b: a > b does not hold: the sides are 3 and 4",
        ),
        ("A[3]:1..9 distinct", "1 2 1\n", "line 1, A[3]: 1 comes again"),
        ("A[3]:1..9 increasing", "1 2 2\n", "line 1, A[3]: 2 follows 2"),
        ("3 times x:-99..99 sorted", "-10\n-9\n-11\n", "line 3: this row is less than the last"),
        ("3 times x,y:1..9 distinct", "1 2\n2 1\n1 2\n", "line 3: this row repeats"),
        ("p:0.00..1.00", "0.5\n", "line 1, p: expected a decimal with 2 places in 0.00..1.00"),
        ("s[2..3]:\"a-z\"", "abcd\n", "line 1, len(s): 4 is not in 2..3"),
        ("1..9 times x:1..5", "1\n6\n", "line 2, x: 6 is not in 1..5"),
    ] {
        let violation = parsed(typed).validate(input.as_bytes()).expect_err(input).to_string();
        assert!(violation.starts_with(message), "{violation}");
    }
}

#[test]
fn the_language_means_what_the_manual_says() {
    for (typed, input) in [
        ("x:-2^2..-2^2 y:2^3^2..2^3^2 z:-7/2..-7/2 w:10-3-2..1+2*2", "-4 512 -4 5\n"),
        ("x:1.5e3..1.5e3 y:1e-2..0.1", "1500 0.05\n"),
        ("s[3]:\"-a-c\" t[2]:\"+\\-\"", "-ab \\-\n"),
        ("N:0..9; A[N]:1..9; N A[N]", "0\n\n0\n"),
        ("2 times (A[2]:1..9; where sum(A) == 5)", "1 4\n2 3\n"),
        ("3 times l:1..9 r:l..9 | 0 l r", "1 2\n0 5 5\n3 3\n"),
        ("2 times u,v:1..2 simple directed", "1 2\n2 1\n"),
        ("N:1..1e9; where N%100000 == 54321", "154321\n"),
        ("0..9 times a,b:0..9; 0 0", "1 2\n0 0\n"),
        ("A[2]:0..2^70 distinct", "0 18446744073709551616\n"),
    ] {
        assert_eq!(parsed(typed).validate(input.as_bytes()), Ok(()), "{typed}");
    }
}

#[test]
fn a_long_input_from_elsewhere_shrinks_to_what_matters() {
    let edges: String = (2..=600).map(|vertex| format!("{vertex} {}\n", vertex / 2)).collect();
    let has_fork = |input: &[u8]| {
        let mut degrees = [0; 601];
        text(input)
            .split_whitespace()
            .skip(1)
            .for_each(|end| degrees[end.parse::<usize>().unwrap()] += 1);
        degrees.iter().any(|&degree| degree >= 3)
    };
    let (least, tried) =
        shrink(&parsed(DESCRIPTIONS[2]), format!("600\n{edges}").into_bytes(), has_fork);
    assert!(least.starts_with(b"4\n") && tried < 400, "{} after {tried}", text(&least));
}
