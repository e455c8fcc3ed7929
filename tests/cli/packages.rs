//! ICPC packages, each written for its test. The problem is to add two numbers.

mod helpers;
mod reading;
mod scoring;

use serde_json::Value;

use crate::own_problem::{RIGHT, SMALL_ONLY};
use crate::support::{Folder, Run, needs};

const CURRENT: &str = "problem_format_version: 2025-09\n";

/// A package in `p/`, whose last case alone fails `small.sh`.
fn package(yaml: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", yaml).script("right.sh", RIGHT).script("small.sh", SMALL_ONLY);
    for (name, a, b) in
        [("sample/1", 1, 2), ("secret/a/1", 2, 2), ("secret/b/1", 3, 4), ("secret/b/2", 31, 4)]
    {
        add_case(&folder, name, &format!("{a} {b}\n"), &format!("{}\n", a + b));
    }
    folder.script("p/submissions/accepted/right.sh", RIGHT);
    folder
}

fn add_case(folder: &Folder, name: &str, input: &str, answer: &str) {
    folder.write(&format!("p/data/{name}.in"), input).write(&format!("p/data/{name}.ans"), answer);
}

fn judged(folder: &Folder, candidate: &str) -> Value {
    folder.run(&format!("test {candidate} -p p -t 10 --json -")).json()["submissions"][0].clone()
}

#[test]
fn the_default_validator_takes_its_flags() {
    for (flags, answer, output, verdict) in [
        ("", "Yes 2\n", "yES\n\n2", "AC"),
        ("", "2\n", "2.0\n", "WA"),
        ("case_sensitive", "Yes\n", "yes\n", "WA"),
        ("space_change_sensitive", "1 2\n", "1  2\n", "WA"),
        ("float_absolute_tolerance 0.1", "100\n", "100.05\n", "AC"),
        ("float_absolute_tolerance 0.1", "100\n", "101\n", "WA"),
        ("float_relative_tolerance 0.1", "100\n", "101\n", "AC"),
        ("float_relative_tolerance 0.1", "0\n", "0.01\n", "WA"),
        ("float_tolerance 0.1", "0 100\n", "1e-2 101\n", "AC"),
    ] {
        let folder = Folder::new();
        add_case(&folder, "secret/1", output, answer);
        folder.write("p/problem.yaml", format!("validator_flags: {flags}\n"));
        assert_eq!(judged(&folder, "-c cat")["verdict"], verdict, "{flags} {output}");
    }
}

#[test]
fn a_legacy_package_stops_at_its_first_failure_however_many_run_at_once() {
    let folder = package("");
    add_case(&folder, "secret/a/10", "20 1\n", "21\n");
    add_case(&folder, "secret/a/2", "1 1\n", "2\n");
    for jobs in [1, 6] {
        let run = folder.run(&format!("test small.sh -p p -t 10 -j {jobs} --json -")).exits(1);
        let expected = "sample/1:AC secret/a/1:AC secret/a/10:WA secret/a/2:SKIP secret/b/1:SKIP secret/b/2:SKIP";
        assert_eq!(run.verdicts().join(" "), expected);
        assert_eq!(run.json()["submissions"][0]["score"], 0.0);
    }
}

#[test]
fn the_time_limit_is_the_stated_one_or_comes_from_the_accepted_submissions() {
    let limit = |folder: &Folder| {
        let report = folder.run("test right.sh -p p --case sample/1 --json -").exits(0).json();
        report["submissions"][0]["time_limit_ms"].clone()
    };
    assert_eq!(limit(&package(&format!("{CURRENT}limits: {{time_limit: 2.5}}"))), 2500.0);
    assert_eq!(limit(package("").write("p/.timelimit", "3\n")), 3000.0);
    assert_eq!(limit(&package(&format!("{CURRENT}limits: {{time_resolution: 7}}"))), 7000.0);
}

#[test]
fn a_slow_accepted_submission_raises_the_limit() {
    needs!("python3");
    let folder = Folder::new();
    add_case(&folder, "secret/1", "", "");
    folder.write("p/problem.yaml", "limits: {time_multiplier: 20}");
    folder.write(
        "p/submissions/accepted/slow.py",
        "import time\nwhile time.process_time() < 0.2: pass\n",
    );
    let report = folder.run("verify -p p --json -").exits(0).json();
    assert!(report["submissions"][0]["time_limit_ms"].as_f64().unwrap() >= 4000.0);
}

#[test]
fn shards_that_derived_different_time_limits_do_not_merge() {
    let folder = package("");
    folder.script("class/a.sh", RIGHT);
    let grade = |shard: &str, results: &str| {
        let mut command = folder.command(&format!("grade class -p p --shard {shard} -o {results}"));
        Run::of(command.env("XDG_CACHE_HOME", folder.path("cache"))).exits(0);
    };
    grade("1/2", "first");
    grade("2/2", "alike");
    // What a slower machine would have measured.
    let notes = "cache/gradelight/time-limits";
    let note = std::fs::read_dir(folder.path(notes)).unwrap().next().unwrap().unwrap();
    std::fs::write(note.path(), "77000000").unwrap();
    grade("2/2", "slower");
    folder.run("merge first slower -o merged").exits(2).says("another time limit");
    folder.run("merge first alike -o merged").exits(0);
}

#[test]
fn a_derived_time_limit_is_measured_again_when_what_was_timed_changes() {
    let folder = package("");
    folder.write("config.toml", "[sandbox]\nreadable = ['lib']").write("lib/table", "1");
    let notes = || {
        let mut command = folder.command("test right.sh -p p");
        Run::of(command.env("XDG_CACHE_HOME", folder.path("cache"))).exits(0);
        std::fs::read_dir(folder.path("cache/gradelight/time-limits")).unwrap().count()
    };
    assert_eq!([notes(), notes()], [1, 1]);
    folder.write("p/data/sample/1.in", "2 1\n");
    assert_eq!(notes(), 2);
    folder.write("lib/table", "2");
    assert_eq!(notes(), 3);
    folder.script("p/submissions/run_time_error/crash.sh", "#!/bin/sh\nexit 1");
    folder.write("p/problem.yaml", CURRENT);
    assert_eq!(notes(), 4);
    folder.script("p/submissions/accepted/crash.sh", "#!/bin/sh\nexit 1");
    assert_eq!(notes(), 4, "a run that crashed early says little of the time that it needs");
}

#[test]
fn verify_holds_submissions_to_their_folders() {
    let folder = package("");
    folder.script("p/submissions/wrong_answer/small.sh", SMALL_ONLY);
    folder.script("p/submissions/odd/small.sh", SMALL_ONLY);
    folder.script(
        "p/submissions/mixed/a.sh",
        &format!("{SMALL_ONLY}# @EXPECTED_RESULTS@: TIMELIMIT, WRONG-ANSWER"),
    );
    folder.run("verify -p p").exits(0).says("3 of 3").says("not run").says("odd/small.sh");
    folder.write("p/submissions/accepted/a.sno", "");
    folder.run("verify -p p").exits(2).says("3 of 4").says("accepted/a.sno");
    folder.script("p/submissions/run_time_error/small.sh", SMALL_ONLY);
    folder.run("verify -p p").exits(1).says("must get RE, but gets WA on secret/b/2");
}

#[test]
fn submissions_yaml_adds_rules_and_overrides_a_folders() {
    let folder = package(CURRENT);
    folder.script("p/submissions/run_time_error/small.sh", SMALL_ONLY);
    let relaxed = "run_time_error: {permitted: [AC, WA], required: [WA]}\n";
    for (yaml, code, says) in [
        (String::new(), 1, "may only get AC or RE"),
        (relaxed.replace("error:", "error/*:"), 1, "may only get AC or RE"),
        (relaxed.to_owned(), 0, "2 of 2"),
        (format!("{relaxed}'*/{{small,x}}.sh':\n  secret/a: {{permitted: [AC]}}"), 0, "2 of 2"),
        (
            format!("{relaxed}'*/small.sh':\n  secret/b: {{permitted: [AC]}}"),
            1,
            "in secret/b may only",
        ),
        ("accepted: {permited: [AC]}".to_owned(), 2, "permited"),
    ] {
        folder.write("p/submissions/submissions.yaml", &yaml);
        folder.run("verify -p p -t 10").exits(code).says(says);
    }
}

#[test]
fn input_validators_get_their_arguments_and_are_tested_themselves() {
    let folder = package(&format!("{CURRENT}constants: {{valid: 42}}"));
    folder.script(
        "p/input_validators/small.sh",
        "#!/bin/sh\nread a b\n[ $a -le ${1:-99} ] && exit {{valid}}\nexit 0",
    );
    folder.write("p/data/invalid_input/big.in", "100 1\n").write("p/input_validators/a.viva", "");
    folder.run("verify -p p -t 10").exits(0).says("VIVA is not supported");
    folder.write("p/data/secret/b/test_group.yaml", "input_validator_args: {small: [9]}");
    folder.write("p/data/invalid_input/fine.in", "1 1\n");
    add_case(&folder, "invalid_output/same", "1 1\n", "2\n");
    folder.write("p/data/invalid_output/same.out", " 2 ");
    let run =
        folder.run("verify -p p -t 10").exits(1).says("3 faults").says("secret/b/2 is invalid");
    run.says("rejects invalid_input/fine").says("invalid_output/same must get WA");
}

#[test]
fn a_case_brings_arguments_and_files() {
    let folder = Folder::new();
    add_case(&folder, "secret/1", "", "from a file\n");
    folder.write("p/problem.yaml", CURRENT).write("p/data/secret/1.yaml", "args: [x/note]");
    folder.write("p/data/secret/1.files/x/note", "from a file");
    assert_eq!(judged(&folder, "-c cat")["verdict"], "AC");
}

#[test]
fn a_submission_gets_the_included_files_and_keeps_to_the_languages_and_the_size() {
    needs!("gcc", "python3");
    let folder = package(&format!("{CURRENT}languages: [c]\nlimits: {{code: 1}}"));
    let driver = "#include <stdio.h>\nint add(int, int);\n\
                  int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";
    let add = "int add(int a, int b) { return a + b; }";
    folder.write("p/include/c/main.c", driver).write("add.c", add).write("a.py", "pass");
    folder.write("long.c", format!("{add}{}", " ".repeat(1024)));
    assert_eq!(judged(&folder, "add.c")["verdict"], "AC");
    folder.run("test a.py -p p -t 10").exits(1).says("allows only c");
    folder.run("test long.c -p p -t 10").exits(1).says("allows 1 KiB");
}

#[test]
fn an_interactive_package_builds_its_validator_with_a_script() {
    let folder = package(&format!("{CURRENT}type: interactive"));
    folder.script("p/output_validator/build", "#!/bin/sh\ncp talk run && chmod +x run\n");
    folder.write(
        "p/output_validator/talk",
        "#!/bin/sh\ncat $1; read got; [ $got = $(cat $2) ] && exit 42; exit 43",
    );
    assert_eq!(judged(&folder, "right.sh")["verdict"], "AC");
    assert_eq!(judged(&folder, "small.sh")["verdict"], "WA");
}

#[test]
fn students_see_nothing_of_secret_cases() {
    let folder = package("");
    folder.script("class/a.sh", SMALL_ONLY).run("grade class -p p -t 10 -o out").exits(0);
    let file = std::fs::read_dir(folder.path("out/feedback")).unwrap().next().unwrap().unwrap();
    let feedback = std::fs::read_to_string(file.path()).unwrap();
    assert!(feedback.contains("secret/b/2") && !feedback.contains("31 4"), "{feedback}");
}

#[test]
fn a_grammar_is_handed_to_its_interpreter_on_the_path() {
    let folder = package("");
    folder.write("p/input_validators/a.ctd", "^[0-9] [0-9]$\n");
    folder.script("bin/checktestdata", "#!/bin/sh\ngrep -q -f \"$1\"\n");
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let run = Run::of(folder.command("verify -p p -t 10").env("PATH", path));
    run.exits(1).says("1 fault").says("secret/b/2 is invalid; a.ctd");
}

#[test]
fn a_submission_is_built_under_the_packages_limits() {
    needs!("python3");
    let folder = package("");
    // The compiler does what the source says, and the program is right.
    let run = r#""sh -c 'read a b; echo $((a + b))'""#;
    let table = format!("extensions = ['slow']\nbuild = 'python3 {{main}}'\nrun = {run}");
    folder.write("config.toml", format!("[languages.slow]\n{table}"));
    folder.write("a.slow", "import time\nheld = b'x' * (80 << 20)\ntime.sleep(0.7)\n");
    folder.run("test a.slow -p p -t 10").exits(0);
    // Under a shorter limit, a busy machine's delay would be most of the time, and so a `JE`.
    folder.write("b.slow", "import time\ntime.sleep(20)\n");
    for (source, limit, refusal) in [
        ("b.slow", "compilation_time: 4", "time limit of 4 s"),
        ("a.slow", "compilation_memory: 40", "memory limit of 40 MiB"),
    ] {
        folder.write("p/problem.yaml", format!("limits: {{{limit}}}"));
        folder.run(&format!("test {source} -p p -t 10")).exits(1).says(refusal);
    }
}
