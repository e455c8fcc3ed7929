//! `--max-timeouts` and `--deadline`.

use serde_json::json;

use crate::support::{Folder, needs};

/// Prints its input, after spinning if that is `spin`, or sleeping if it is `sleep`.
const ECHO: &str = r#"
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    char word[16];
    if (scanf("%15s", word) != 1) return 1;
    while (!strcmp(word, "spin") && clock() < 5 * CLOCKS_PER_SEC) {}
    if (!strcmp(word, "sleep")) sleep(100);
    puts(word);
}"#;
const QUICK: &str =
    "#include <stdio.h>\nint main(void) { char w[16]; scanf(\"%15s\", w); puts(w); }";

fn problem(inputs: &[&str], keys: &str) -> Folder {
    let folder = Folder::new();
    for (input, number) in inputs.iter().zip(1..) {
        folder.case(&format!("cases/echo/{number}"), input, input);
    }
    folder.write("config.toml", format!("[problems.echo]\n{keys}")).write("echo.c", ECHO);
    folder
}

#[test]
fn after_the_last_timeout_the_rest_is_skipped_however_many_workers_run() {
    needs!("gcc");
    let folder = problem(&["a", "spin", "b", "spin", "c", "spin", "d", "e"], "time = 0.1");
    for jobs in [1, 8] {
        let run = folder.run(&format!("test echo.c --max-timeouts 2 -j {jobs} --json -")).exits(1);
        assert_eq!(run.verdicts().join(" "), "1:AC 2:TLE 3:AC 4:TLE 5:SKIP 6:SKIP 7:SKIP 8:SKIP");
        let submission = &run.json()["submissions"][0];
        assert_eq!([&submission["verdict"], &submission["score"]], [&json!("TLE"), &json!(25.0)]);
        assert_eq!(submission["cases"][4]["message"], "the run ends after 2 timeouts");
    }
    assert_eq!(folder.run("test echo.c --json -").json()["submissions"][0]["score"], 62.5);
    folder.run("test echo.c --max-timeouts 0").exits(2).says("--max-timeouts");
}

#[test]
fn a_timeout_that_its_group_would_never_reach_does_not_count() {
    needs!("gcc");
    let folder = Folder::new();
    folder.write("p/problem.yaml", "type: scoring\n").write("echo.c", ECHO);
    folder.write("p/data/secret/testdata.yaml", "on_reject: continue\n");
    folder.write("p/data/secret/a/testdata.yaml", "on_reject: break\n");
    for (name, input) in [("a/1", "spin"), ("a/2", "spin"), ("b/1", "x")] {
        folder.write(&format!("p/data/secret/{name}.in"), input);
        folder.write(&format!("p/data/secret/{name}.ans"), input);
    }
    let run = folder.run("test echo.c -p p -t 0.1 --max-timeouts 2 -j 4 --json -").exits(1);
    assert_eq!(run.verdicts(), ["secret/a/1:TLE", "secret/a/2:SKIP", "secret/b/1:AC"]);
}

#[test]
fn a_regrade_follows_the_bound_on_timeouts_both_ways() {
    needs!("gcc");
    let folder = problem(&["a", "spin", "b", "c"], "time = 0.1\nmax_timeouts = 1");
    folder.write("class/slow.c", ECHO);
    for (flag, score) in [("", 25.0), ("--max-timeouts 2", 75.0), ("", 25.0)] {
        let run = folder.run(&format!("grade class -o out {flag} --json -")).exits(0);
        assert_eq!(run.json()["submissions"][0]["score"], score);
    }
    assert!(folder.read("out/feedback/slow.txt").contains("SKIP 3: the run ends after 1 timeout"));
}

#[test]
fn a_deadline_ends_the_running_case_and_no_report_is_a_pass() {
    needs!("gcc");
    let groups = "groups = [{ name = 'all', cases = ['1', '2'], points = 3, all_or_nothing = true }, \
                            { name = 'each', cases = ['3', '4'], points = 2 }]";
    let folder = problem(&["a", "b", "c", "sleep"], &format!("time = 60\n{groups}"));
    folder.run("test echo.c --case 1 --deadline 1h").exits(0);
    let reports = "--json - --junit junit.xml --gradescope results.json";
    let run = folder.run(&format!("test echo.c --deadline 6s {reports}")).exits(2);
    assert_eq!(run.verdicts(), ["1:AC", "2:AC", "3:AC", "4:SKIP"]);
    let submission = &run.json()["submissions"][0];
    assert_eq!([&submission["verdict"], &submission["groups"][1]["verdict"]], ["SKIP", "SKIP"]);
    assert_eq!([&submission["score"], &submission["missed_deadline"]], [80.0, 1.0]);
    run.says("deadline passed with 1 case not run");
    assert!(folder.read("junit.xml").contains("<error"));
    let results = folder.json("results.json");
    assert_eq!(results["score"], 4.0);
    assert!(results["output"].as_str().unwrap().contains("deadline"));

    folder.run(&format!("test echo.c --deadline 0 {reports}")).exits(2).says("deadline");
    assert!(folder.json("results.json").get("score").is_none());
}

#[test]
fn a_deadline_leaves_a_class_blank_where_it_is_unfinished_and_loses_no_earlier_mark() {
    needs!("gcc");
    let folder = problem(&["a", "sleep"], "time = 60");
    folder.write("class/z_known.c", QUICK).write("class/z_broken.c", "int main(void) { x; }");
    folder.run("grade class -o out").exits(0);
    folder.write("class/a_stuck.c", ECHO).write("class/b_waiting.c", format!("{QUICK} // b"));
    let scores = |line: &str, code| {
        let report =
            folder.run(&format!("grade class -o out -j 1 --json - {line}")).exits(code).json();
        let all = report["submissions"].as_array().unwrap();
        json!(Vec::from_iter(all.iter().map(|one| &one["score"])))
    };
    assert_eq!(scores("--deadline 6s", 2), json!([null, null, 0.0, 100.0]));
    assert!(folder.read("out/feedback/b_waiting.txt").contains("not a zero"));
    folder.write("class/a_stuck.c", QUICK);
    assert_eq!(scores("--deadline 1h", 0), json!([100.0, 100.0, 0.0, 100.0]));
}
