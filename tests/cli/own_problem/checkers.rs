use super::sum;
use crate::support::{Folder, needs};

fn checked(table: &str, body: &str) -> Folder {
    let folder = sum(&format!("checker = 'check.sh'\n{table}"));
    folder.script("check.sh", &format!("#!/bin/sh\n{body}\n"));
    folder
}

#[test]
fn a_testlib_checker_gets_input_output_and_answer() {
    let folder = checked(
        "",
        r#"cmp -s "$2" "$3" && exit 0
           echo "wrong answer $(cat "$1") is $(cat "$3"), not $(cat "$2")" >&2; exit 1"#,
    );
    folder.run("test right.sh -p sum").exits(0);
    folder.run("test small.sh -p sum").exits(1).says("31 400 is 431, not 401");
}

#[test]
fn an_icpc_checker_reads_the_output_and_writes_feedback() {
    let folder = checked(
        "convention = 'icpc'",
        r#"read got; [ "$got" = "$(cat "$2")" ] && exit 42
           printf '%s is not %s\033[2J' "$(cat "$1")" "$got" > "$3judgemessage.txt"; exit 43"#,
    );
    folder.run("test right.sh -p sum").exits(0);
    folder.run("test small.sh -p sum").exits(1).says("31 400 is not 401\\x1b[2J");
}

#[test]
fn a_partial_score_counts_but_does_not_pass() {
    for (table, otherwise) in [
        ("", "echo points 0.5 >&2; exit 7"),
        ("checker_scale = 8", "echo points 4 >&2; exit 7"),
        ("", "echo 'partially correct (50)' >&2; exit 50"),
    ] {
        let folder = checked(table, &format!("cmp -s $2 $3 && exit 0\n{otherwise}"));
        let report = folder.run("test small.sh -p sum --json -").exits(1).json();
        assert_eq!(report["submissions"][0]["score"], 87.5, "{otherwise}");
    }
}

#[test]
fn a_checker_that_breaks_is_never_the_candidates_fault() {
    for (table, body, reason) in [
        ("", "kill -SEGV $$", "SIGSEGV"),
        ("", "exit 9", "exited with code 9"),
        ("", "echo FAIL no answer >&2; exit 3", "failed: no answer"),
        ("checker_time = 0.1", "sleep 20", "the checker check.sh failed"),
        ("convention = 'icpc'", "exit 0", "not 42 or 43"),
    ] {
        let run = checked(table, body).run("test right.sh -p sum --case small-1 --json -");
        let run = run.exits(2).says(reason);
        assert_eq!(run.verdicts(), ["small-1:JE"]);
        assert!(run.json()["submissions"][0]["score"].is_null());
    }
}

#[test]
fn an_exception_in_a_checker_is_not_a_wrong_answer() {
    needs!("python3");
    let folder = sum("");
    folder.write("check.py", "int('x')\n");
    let run = folder.run("test right.sh -p sum --case small-1 --checker check.py --json -");
    assert_eq!(run.exits(2).says("ValueError").verdicts(), ["small-1:JE"]);
}

#[test]
fn a_link_in_the_feedback_folder_is_not_followed() {
    let folder = checked("convention = 'icpc'", "");
    let private = folder.write("private.txt", "not for reports").path("private.txt");
    let body = format!("#!/bin/sh\nln -s {} $3judgemessage.txt\nexit 43\n", private.display());
    folder
        .script("check.sh", &body)
        .run("test right.sh -p sum")
        .exits(1)
        .never_says("not for reports");
}
