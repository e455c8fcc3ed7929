//! What `test` says: verdicts, diffs, hints, the report and the exit code.

use crate::support::{BINARY, Folder, Run, needs, repository};

const WRONG: &str = "WA (wrong answer):";

/// `cat` prints the input, so the input is the output under test.
fn judge(output: &str, answer: &str, flags: &str) -> Run {
    Folder::new().case("t/1", output, answer).run(&format!("test -c cat -d t {flags}"))
}

#[test]
fn the_binary_alone_judges_both_problems() {
    needs!("g++");
    let folder = Folder::new();
    for (problem, wrong) in [("mirror-install", "first_arrival"), ("mirror-room", "counts_touches")]
    {
        let solutions = repository(&format!("reference/{problem}"));
        folder
            .run(&format!("test '{solutions}/accepted/solution.cpp' -p {problem}"))
            .exits(0)
            .says("AC (accepted)");
        let wrong = format!("test '{solutions}/wrong_answer/{wrong}.cpp' --fail-fast");
        folder.run(&wrong).exits(1).says(WRONG).says("- expected + actual").says("not run");
    }
    folder.run("problems").exits(0).says("mirror-install").says("mirror-room");
    folder.run("problems 2151").exits(0).says("2 s, 128 MiB").says("Shapes");
    folder.run("problems miror-room").exits(2).says("did you mean `mirror-room`?");
}

#[test]
fn each_comparison_forgives_what_it_says() {
    for (output, answer, flags, code) in [
        ("1 2  \n\n\n", "1 2\n", "", 0),
        ("1  2\n", "1 2\n", "", 1),
        ("\n1\n", "1\n", "", 1),
        ("1\n2\n", "1 2\n", "--compare tokens", 0),
        ("12\n", "1 2\n", "--compare tokens", 1),
        ("1\n", "1", "--compare exact", 1),
        ("x 0.33334\n", "x 0.33333\n", "-e 1e-4", 0),
        ("x 0.334\n", "x 0.333\n", "-e 1e-4", 1),
        ("0\n", "inf\n", "-e 1", 1),
        ("nan\n", "1\n", "-e 1", 1),
    ] {
        let run = judge(output, answer, &format!("{flags} --json -")).exits(code);
        assert_eq!(run.verdicts(), [if code == 0 { "1:AC" } else { "1:WA" }], "{output:?}");
    }
}

#[test]
fn a_failure_tells_its_whole_story() {
    let folder = Folder::new();
    folder.case("t/it's", "a\nb\nc\nd\n", "a\nb\nC!\nd\n").write("s.sh", "cat; echo note >&2\n");
    let run = folder.run("test -c 'sh s.sh' -d t --json report.json").exits(1).says(WRONG);
    let story = "  line 3: expected C!, got c
     input
       │ a
       │ b
       │ c
       │ d
     diff - expected + actual
       1 │   a
       2 │   b
       3 │ - C!
       3 │ + c
       4 │   d
     stderr
       │ note
     repeat: ";
    let repeat = run
        .stdout
        .split_once(story)
        .unwrap_or_else(|| panic!("{}", run.stdout))
        .1
        .lines()
        .next()
        .unwrap();
    Run::of(folder.program("sh").args(["-c", repeat]))
        .exits(1)
        .says(WRONG)
        .says("0 of 1 case passed");
    assert!(!run.stdout.contains('\x1b') && !repeat.contains("report.json"));
    Run::of(folder.command("test -c 'sh s.sh' -d t").env("CLICOLOR_FORCE", "1"))
        .says("\x1b[31m+ c");
}

#[test]
fn a_diff_shifts_lines_only_where_that_is_shorter() {
    judge("6\n#2\n5\n", "5\n#2\n4\n", "").says("1 │ - 5\n       1 │ + 6\n       2 │   #2\n");
    judge("0\n1\n2\n", "1\n2\n", "").says("1 │ + 0\n       1 │   1\n");
}

#[test]
fn plain_causes_get_a_hint() {
    for (output, answer, hint) in [
        ("", "1\n", "there was no output"),
        ("1\n2\n", "1 2\n", "only the spacing"),
        ("yes\n", "YES\n", "only the case"),
        ("n=3\n1\ndone\n", "1\n", "among extra lines"),
        ("1\n", "1\n2\n", "stops early"),
        ("Answer: 5\n", "5\n", "among extra words"),
        ("0.3333\n", "0.33333333\n", "print more digits"),
    ] {
        judge(output, answer, "").exits(1).says(WRONG).says(hint);
    }
    judge("2\n", "1\n", "").exits(1).says(WRONG).never_says("hint");
}

#[test]
fn a_leftover_freopen_is_named() {
    needs!("gcc");
    let folder = Folder::new();
    let source = "#include <stdio.h>\nint main() { int n = 0;\nfreopen(\"input.txt\", \"r\", stdin);\nscanf(\"%d\", &n); printf(\"%d\", n); }";
    folder
        .write("cases/1/input.txt", "5\n")
        .write("cases/1/expected.txt", "5\n")
        .write("input.txt", "5\n");
    folder
        .write("a.c", source)
        .run("test a.c -d cases")
        .exits(1)
        .says(WRONG)
        .says("it opens input.txt");
}

#[test]
fn a_huge_wrong_output_gets_a_short_diff() {
    let folder = Folder::new();
    let line = format!("{}\n", "7".repeat(99));
    folder.case("t/lines", format!("{}8\n{line}", line.repeat(30_000)), line.repeat(30_002));
    folder.case("t/row", format!("{0}8{0}", "7".repeat(2_000_000)), "7".repeat(4_000_001));
    let run = folder
        .run("test -c cat -d t")
        .exits(1)
        .says("WA   lines")
        .says("WA   row")
        .says("line 30001:")
        .says("line 1, column 2000001:")
        .says("778777");
    assert!(run.stdout.len() < 3000, "{}", run.stdout);
    let run = folder
        .run("test -c 'head -c 100000000 /dev/zero' -d t --case row --output-limit 200 -t 20")
        .exits(1)
        .says(WRONG);
    assert!(run.stdout.len() < 3000, "{}", run.stdout);
}

#[test]
fn results_keep_their_order_whatever_finishes_first() {
    let folder = Folder::new();
    folder.write("s.sh", "read pause word; sleep $pause; echo $word\n");
    folder
        .case("t/1", "0.3 ok", "ok")
        .case("t/2", "0.2 no", "ok")
        .case("t/3", "0 no", "ok")
        .case("t/4", "0 ok", "ok");
    let run = folder.run("test -c 'sh s.sh' -d t -j 4 --fail-fast --json -").exits(1);
    assert_eq!(run.verdicts(), ["1:AC", "2:WA", "3:SKIP", "4:SKIP"]);
    let lines = run
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix(['A', 'W', 'S'])?.split_whitespace().nth(1));
    assert_eq!(lines.take(4).collect::<Vec<_>>(), ["1", "2", "3", "4"]);
}

#[test]
fn the_json_report_has_its_promised_fields() {
    let folder = Folder::new();
    folder.case("t/a", "1\n", "1\n").case("t/b##[x]", "2\n", "1\n");
    let run = folder.run("test -c cat -d t --json -").exits(1).never_says("##[");
    let (report, submission) = (run.json(), run.json()["submissions"][0].clone());
    assert_eq!((&report["version"], &report["problem"]), (&1.into(), &"t".into()));
    assert_eq!((&submission["verdict"], &submission["score"]), (&"WA".into(), &50.0.into()));
    let case = &submission["cases"][1];
    assert_eq!(
        (&case["name"], &case["message"]),
        (&"b##[x]".into(), &"line 1: expected 1, got 2".into())
    );
    assert!(
        ["cpu_ms", "wall_ms", "memory_kb"].iter().all(|field| case[field].as_f64().unwrap() > 0.0)
    );

    folder.write("old.json", &run.stdout).run("test -c cat -d none --json old.json").exits(2);
    assert!(folder.json("old.json")["error"].as_str().unwrap().contains("none"));
    folder.run("test -c cat -d t --json - --junit -").exits(2).says("two reports");
}

#[test]
fn a_terminal_gets_a_progress_bar_unless_colour_is_off() {
    needs!("script");
    let folder = Folder::new();
    folder.case("t/1", "", "").case("t/2", "", "");
    let on_terminal = |no_color: &str| {
        let line = format!("stty cols 80 rows 24; '{BINARY}' test -c 'sleep 0.3' -d t -j 1");
        let mut command = folder.program("script");
        Run::of(
            command
                .args(["-qec", &line, "/dev/null"])
                .env("TERM", "xterm")
                .env("NO_COLOR", no_color)
                .env_remove("CI"),
        )
    };
    on_terminal("").exits(0).says("1/2").says("\x1b[32m");
    on_terminal("1").exits(0).never_says("1/2").never_says("\x1b");
}

#[test]
fn every_command_has_an_example_and_completions() {
    let folder = Folder::new();
    let completions = folder.run("completions bash").exits(0).stdout;
    for command in [
        "test",
        "solve",
        "gen",
        "stress",
        "verify",
        "grade",
        "merge",
        "problems",
        "init",
        "doctor",
        "completions",
    ] {
        folder
            .run(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("\n  gradelight {command}"));
        assert!(completions.contains(&format!("gradelight,{command})")), "{command}");
    }
}
