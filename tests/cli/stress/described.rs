//! `stress`, `gen`, `verify` and `grade` with a description of the input.

use super::find;
use crate::support::{Folder, needs};

const ARRAY: &str = "N:1..3000; A[N]:-1e9..1e9";

/// A program in C that reads `n` and the list `a`, and then does `rest`.
fn on_array(rest: &str) -> String {
    format!(
        "#include <stdio.h>\nlong long a[3000], s;\nint main(void) {{ int n; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) scanf(\"%lld\", a + i), s += a[i];\n{rest}\nprintf(\"%lld\\n\", s); }}"
    )
}

/// The problem is to add the numbers up.
fn adding() -> Folder {
    let folder = Folder::new();
    folder.write("right.c", on_array("")).write("narrow.c", on_array("s = (int)s;"));
    folder.write("crash.c", on_array("if (n > 2000) return 3;"));
    folder.write("brute.c", on_array("while (n > 100) *(volatile long long *)a = 0;"));
    folder
}

fn with_table(table: &str) -> Folder {
    let folder = adding();
    folder.write("config.toml", format!("[problems.sum]\nreference = 'right.c'\n{table}"));
    folder.case("cases/sum/1", "2\n3 4\n", "7\n");
    folder
}

#[test]
fn an_overflow_is_found_and_its_case_repeats() {
    needs!("gcc");
    let folder = adding();
    let line = format!("stress narrow.c --ref right.c --input '{ARRAY}' --seed 1 --runs 500");
    let run = folder.run(&line).exits(1).says("│ 3\n");
    let repeat = run.stdout.split_once(" test ").unwrap().1;
    assert!(!repeat.contains("--input"), "{repeat}");
    folder.run(&format!("test {repeat}")).exits(1).says("WA");
}

#[test]
fn a_tree_is_shrunk_to_the_least_that_fails() {
    needs!("gcc");
    let folder = Folder::new();
    let degree = |counted: &str| {
        format!(
            "#include <stdio.h>\nint d[200001], n, u, v, most;\nint main(void) {{ scanf(\"%d\", &n);\n\
             while (scanf(\"%d %d\", &u, &v) == 2) d[u]++, d[v]++;\n\
             for (u = 1; u <= n; u++) if ({counted} && d[u] > most) most = d[u];\nprintf(\"%d\\n\", most); }}"
        )
    };
    folder.write("right.c", degree("1")).write("wrong.c", degree("d[u] < 4"));
    folder.write("tree.txt", "N:2..2e5\r\nN-1 times u,v:1..N tree\r\n");
    let found = find(&folder, "wrong.c --ref right.c --input tree.txt --seed 1");
    assert_eq!(found["input"].as_str().unwrap().len(), "5\n1 2\n1 3\n1 4\n1 5\n".len(), "{found}");
}

#[test]
fn a_slow_reference_leaves_answers_unchecked_and_crashes_are_still_found() {
    needs!("gcc");
    let folder = adding();
    let stress = |program: &str| {
        let flags = "--ref brute.c --seed 1 --runs 45 --shrink-time 0";
        folder.run(&format!("stress {program} --input '{ARRAY}' {flags}"))
    };
    stress("right.c").exits(0).says("too slow from size").says("answers were not checked");
    let run = stress("crash.c").exits(1).says("RE");
    let saved = run.stdout.lines().find_map(|line| line.strip_prefix("saved as ")).unwrap();
    folder.run(&format!("test crash.c -d {saved}")).exits(1).says("exit code 3");
    folder.run(&format!("test right.c -d {saved}")).exits(0);
}

#[test]
fn with_no_reference_it_says_that_no_answer_was_checked() {
    needs!("gcc");
    let folder = adding();
    let run = folder.run(&format!("stress narrow.c --input '{ARRAY}' --runs 20 --json -"));
    let report = run.exits(0).says("no answers were checked").json();
    assert_eq!(report["submissions"][0]["search"]["unchecked_runs"], 20);
}

#[test]
fn a_validator_filters_and_one_that_refuses_all_is_an_error() {
    needs!("gcc");
    let folder = adding();
    folder.script("even", "#!/bin/sh\nread n; [ $((n % 2)) = 0 ]\n");
    folder.script("none", "#!/bin/sh\nexit 1\n").write("wrong.c", on_array("s++;"));
    let flags = format!("--ref right.c --input '{ARRAY}' --seed 1");
    assert_eq!(find(&folder, &format!("wrong.c {flags} --validator even"))["input"], "2\n0 0\n");
    let refused = folder.run(&format!("stress right.c {flags} --validator none --runs 5"));
    refused.exits(2).says("refused all 5 inputs");
    folder.run(&format!("gen {flags} --validator even --count 4 -o suite")).exits(0);
    folder.write("odd.c", on_array("s += n % 2;")).run("test odd.c -d suite").exits(0);
}

#[test]
fn a_slip_in_the_description_is_reported_as_that() {
    let folder = adding();
    folder.case("test/1", "2\r\n3  4 ", "7\n").case("test/2", "2\n5 0\n", "5\n");
    let stress = |input: &str| folder.run(&format!("stress right.c --input '{input}'")).exits(2);
    stress("N:1..9; A[N]:1..9").says("does not fit test/2.in: line 2, A[2]: 0 is not in 1..9");
    stress("N:1..9; A[M]:1..9").says("--input: line 1, column 11").says("^");
    stress("input.txt").says("there is no file input.txt");
}

#[test]
fn a_generator_has_its_own_arguments_and_the_description_checks_it() {
    needs!("gcc");
    let folder = adding();
    let echo = "#include <stdio.h>\nint main(int n, char **a) { while (--n) puts(*++a); }";
    folder.write("echo.c", echo);
    let printed = |generator: &str| {
        folder.run(&format!("gen --gen '{generator}' --seed 7 --size 2")).exits(0).stdout
    };
    assert_eq!(printed("echo.c {size} 3 -s={seed}"), "2\n3\n-s=7\n");
    assert_eq!(printed("echo.c 3"), "3\n7\n2\n");
    assert_eq!(printed("echo {size} {seed}"), "2 7\n");
    let invalid = folder.run("gen --gen 'echo.c {size}' --size 12 --input N:1..9").exits(2);
    invalid.says("made an invalid input").says("12 is not in 1..9");
}

#[test]
fn a_suite_needs_nothing_else_and_outlasts_a_change_of_description() {
    needs!("gcc");
    let folder = with_table(&format!("input = '{ARRAY}'"));
    folder.run("gen --count 8 --seed 1 -o cases/sum").exits(0).says("wrote 8 cases");
    assert!(folder.read("cases/sum/02-greatest/case.toml").contains(ARRAY));
    assert_eq!(folder.read("cases/sum/01-least/input.txt"), "1\n-1000000000\n");
    folder.run("verify").exits(0).never_says("no case reaches").never_says("same input");
    folder.write("config.toml", "").run("test right.c -d cases/sum").exits(0);
    folder.run("test narrow.c -d cases/sum").exits(1).says("WA   02-greatest");
}

#[test]
fn verify_names_what_a_weak_suite_lacks_and_offers_the_missing_case() {
    needs!("gcc");
    let folder = with_table(&format!("input = '{ARRAY}'\nvalidator = 'lax'"));
    folder.script("lax", "#!/bin/sh\n").case("cases/sum/2", "2\n3 4\n", "7\n");
    folder.write("reference/sum/wrong_answer/narrow.c", folder.read("narrow.c"));
    folder.run("verify -psum -dcases/sum").exits(1).says(" -p sum ").never_says("-psum");
    let run = folder.run("verify").exits(1).says("the same input: 1, 2");
    let run = run.says("no case reaches N = 3000").says("the validator accepts");
    let line = run.stdout.split_once(" stress ").unwrap().1.lines().next().unwrap();
    folder.run(&format!("stress {line}")).exits(1);
    folder.run("verify").exits(0);
}

#[test]
fn verify_searches_with_an_accepted_solution_and_checks_a_bare_folder() {
    needs!("gcc");
    let folder = with_table("");
    folder.write("config.toml", format!("[problems.sum]\ninput = '{ARRAY}'"));
    folder.write("reference/sum/wrong_answer/narrow.c", folder.read("narrow.c"));
    folder.write("reference/sum/accepted/right.c", folder.read("right.c"));
    folder.run("verify").exits(1).says("it gets WA on this input").says("--ref ");
    let bare = folder.run("verify -d cases/sum --input 'N:1..9; A[N]:4..9'").exits(1);
    bare.says("3 is not in 4..9");
}

#[test]
fn grade_searches_anew_when_the_description_changes() {
    needs!("gcc");
    let folder = with_table("");
    folder.write("class/ann.c", folder.read("narrow.c"));
    let verdict = |input: &str| {
        let line = format!("grade class -o out --stress 60 --input '{input}' --json -");
        folder.run(&line).json()["submissions"][0]["counterexample"]["result"]["verdict"].clone()
    };
    assert!(verdict("N:1..9; A[N]:1..9").is_null());
    assert_eq!(verdict(ARRAY), "WA");
}
