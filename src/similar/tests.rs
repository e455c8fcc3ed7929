use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::{CommandName, SandboxLevel};

type Files<'a> = &'a [(&'a str, &'a str)];

const SORT: &str = "#include <stdio.h>
int main(void) {
    int n, a[100], swaps = 0;
    scanf(\"%d\", &n);
    for (int i = 0; i < n; i++) { scanf(\"%d\", &a[i]); }
    for (int i = 0; i < n; i++) {
        for (int j = 0; j + 1 < n - i; j++) {
            if (a[j] > a[j + 1]) { int t = a[j]; a[j] = a[j + 1]; a[j + 1] = t; swaps++; }
        }
    }
    /* HOLE */
}";
const ADD: &str = "import java.io.*; import java.util.*;
public class Main { public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    StringTokenizer words = new StringTokenizer(in.readLine());
    int a = Integer.parseInt(words.nextToken()); int b = Integer.parseInt(words.nextToken());
    System.out.println(a + b); } }";

fn sources(files: Files<'_>) -> Vec<SourceFile> {
    files.iter().map(|&(path, text)| SourceFile { path: path.into(), bytes: text.into() }).collect()
}

/// Each group's students, and whether it may be chance.
fn found(class: &[Files<'_>], given: Files<'_>) -> Vec<(Vec<usize>, bool)> {
    let given = GivenCode::new(sources(given).iter());
    let mut report = Report::new(CommandName::Grade, "p", SandboxLevel::Full);
    report.submissions.extend(class.iter().enumerate().map(|(place, files)| Submission {
        path: Some(place.to_string()),
        shape: given.shape_of_rest(sources(files).iter()),
        ..Submission::default()
    }));
    let groups = groups(&report).into_iter().flatten();
    groups.map(|group| (group.students, group.may_be_chance)).collect()
}

fn are_alike(path: &str, one: &str, other: &str) -> bool {
    !found(&[&[(path, one)], &[(path, other)]], &[]).is_empty()
}

#[test]
fn comments_spacing_and_names_hide_no_copy() {
    for (path, one, other) in [
        (
            "a.c",
            "#include \"a.h\"\nint f(int a){return a*2;}",
            "\u{feff}#include \"b.h\"\r\nint /* it's */ twice(int 값)\r\n{ return 값 * 2; } // x",
        ),
        (
            "a.c",
            "for(int i=0;i<n;i++){f(i);} for(int i=0;i<n;i++){g(i);}",
            "for(int r=0;r<n;r++){f(r);} for(int c=0;c<n;c++){g(c);}",
        ),
        (
            "a.cpp",
            "int a = 1'000; auto s = R\"x(\")x\"; // one",
            "int b = 1'000; auto t = R\"x(\")x\"; // two",
        ),
        (
            "A.java",
            "int size = v.size(); char q = '\"'; // one",
            "int n = v.size(); char c = '\"'; /** two */",
        ),
        (
            "a.py",
            "def f(a):\n  return f'{a}'\nf(1, 2)",
            "def g(b):  # it's\n\t'''Doc\n\t'''\n\n\treturn \\\n f\"{b}\"\n# x\ng(1,\n   2)\n",
        ),
        (
            "a.py",
            "def f(a):\n  return a\ndef g(a):\n  return -a",
            "def f(x):\n  return x\ndef g(y):\n  return -y",
        ),
        (
            "a.js",
            "let a = s.split(/['\"]/); log(`${a}`) // one",
            "let b = t.split(/['\"]/); log(`${ b }`) // two",
        ),
        (
            "a.rs",
            "fn f<'a>(x: &'a str) { println!(\"{x}\", r#\"\"\"#, 'x'); }",
            "fn g<'b>(y: &'b str) { /* /* */ */ println!(\"{y}\", r#\"\"\"#, 'x'); }",
        ),
        ("a.go", "func f() { a := `\\` }", "func g() {\n\tb := `\\` // `\n}"),
        ("a.kt", "fun f(a: Int) = \"$a\"", "/* /* */ */ fun g(b: Int) = \"$b\""),
        ("a.cs", "var a = @\"\\\"; W($\"{a}\"); // one", "var b = @\"\\\"; W($\"{b}\"); // two"),
    ] {
        assert!(are_alike(path, one, other), "{one}\n{other}");
    }
}

#[test]
fn programs_that_differ_in_anything_else_are_apart() {
    for (path, one, other) in [
        ("a.c", "int f(int a, int b) { return a - b; }", "int f(int a, int b) { return b - a; }"),
        ("a.c", "int a = 1;", "long a = 1;"),
        ("a.c", "int a = 1;", "int a = 2;"),
        ("a.c", "puts(\"// yes\");", "puts(\"// no\");"),
        ("a.c", "/* /* */ a + 1; /* */", "/* /* */ a - 1; /* */"),
        ("a.py", "x = a // 2", "x = a // 3"),
        ("a.py", "print('#', 1)", "print('#', 2)"),
        ("a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()"),
        ("a.py", "# nothing", "# nothing"),
        ("a.txt", "no code", "no code"),
    ] {
        assert!(!are_alike(path, one, other), "{one}\n{other}");
    }
}

#[test]
fn the_order_and_names_of_files_and_the_teachers_files_do_not_count() {
    let (driver, helper) = (("driver.c", "int main() { run(); }"), ("h.h", "int run(void);"));
    let class: [Files<'_>; 5] = [
        &[("a.c", SORT), helper, driver],
        &[driver],
        &[("notes.txt", "mine"), ("x.h", helper.1), ("z.CPP", SORT)],
        &[driver],
        &[("a.c", SORT)],
    ];
    assert_eq!(found(&class, &[driver]), [(vec![0, 2], false)]);
}

#[test]
fn a_short_or_common_program_may_be_chance_and_comes_last() {
    let (add, sort): (Files<'_>, Files<'_>) = (&[("Main.java", ADD)], &[("a.c", SORT)]);
    assert_eq!(found(&[add, add, sort, sort], &[]), [(vec![2, 3], false), (vec![0, 1], true)]);
    assert_eq!(found(&[sort; 6], &[]), [(vec![0, 1, 2, 3, 4, 5], true)]);

    let filled = SORT.replace("/* HOLE */", "printf(\"%d\", swaps);");
    let filled: Files<'_> = &[("a.c", &filled)];
    assert_eq!(found(&[filled, filled], &[]), [(vec![0, 1], false)]);
    assert_eq!(found(&[filled, filled], sort), [(vec![0, 1], true)], "most of it was given");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_text_is_like_itself(text in r#"[rRfa1 \t\r\n\\"'`/*#@$(){};:.é]{0,60}"#) {
        for path in ["a.c", "a.cs", "a.go", "a.java", "a.js", "a.kt", "a.py", "a.rs"] {
            let text = format!("x\n{text}");
            prop_assert!(are_alike(path, &text, &text));
        }
    }
}
