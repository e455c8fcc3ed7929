//! Finding cases, however they are named and saved.

use crate::support::Folder;

#[test]
fn every_judges_naming_is_found() {
    for (input, answer, name) in [
        ("one/input.txt", "one/expected.txt", "one"),
        ("test/sample-1.in", "test/sample-1.out", "test/sample-1"),
        ("I.1", "O.1", "1"),
        ("input/input0.txt", "output/output0.txt", "input0"),
        ("p.1.in", "p.1.out", "p.1"),
        ("tests/01", "tests/01.a", "tests/01"),
        ("in/random_00.in", "out/random_00.out", "random_00"),
        ("input007.txt", "output7.txt", "input007"),
        ("data/secret/x.in", "data/secret/x.ans", "data/secret/x"),
        ("X.IN", "X.OUT", "X"),
        ("a b/'거울' [1].in", "a b/'거울' [1].out", "a b/'거울' [1]"),
    ] {
        let folder = Folder::new();
        folder.write(&format!("t/{input}"), "7\n").write(&format!("t/{answer}"), "7\n");
        for clutter in
            [".DS_Store", "README.md", "1.in~", "#1.in#", "1.in.bak", "a.out", "__MACOSX/._1.in"]
        {
            folder.write(&format!("t/{clutter}"), "junk");
        }
        assert_eq!(
            folder.run("test -c cat -d t --json -").exits(0).verdicts(),
            [format!("{name}:AC")]
        );
    }
}

#[test]
fn an_ans_file_beats_an_example_output() {
    let folder = Folder::new();
    folder.case("t/1", "7\n", "example\n").write("t/1.ans", "7\n").run("test -c cat -d t").exits(0);
}

#[test]
fn cases_run_in_natural_order_and_a_glob_narrows_them() {
    let folder = Folder::new();
    for name in ["10", "2", "1", "big/a", "x[1]", "x1"] {
        folder.case(&format!("t/{name}"), "", "");
    }
    let names = |flags: &str| {
        folder
            .run(&format!("test -c cat -d t --json - {flags}"))
            .verdicts()
            .join(" ")
            .replace(":AC", "")
    };
    assert_eq!(names(""), "1 2 10 big/a x1 x[1]");
    assert_eq!(names("--case '1*' --case big"), "1 10 big/a");
    assert_eq!(names("--case 'x[1]'"), "x[1]");
    folder.run("test -c cat -d t --case 1 --case 'z*'").exits(2).says("--case z* matches no case");
}

#[test]
fn files_as_people_save_them_reach_the_candidate_clean() {
    let folder = Folder::new();
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    folder.case("t/crlf", "a\r\nb\r\n", "61 0a 62 0a\r\n");
    folder.case("t/bom", "\u{feff}a\nb", "\u{feff}61 0a 62 0a");
    folder.case("t/wide", utf16("\u{feff}a\r\nb"), utf16("\u{feff}61 0a 62 0a\r\n"));
    folder.run("test -c 'od -An -tx1' -d t --compare tokens").exits(0);

    folder.case("big/1", format!("\u{feff}{}end", "123\r\n".repeat(400_000)), "1600004\n");
    folder.run("test -c 'wc -c' -d big").exits(0);
    folder.case("raw/1", "a\r\nb", "4\n").run("test -c 'wc -c' -d raw --compare exact").exits(0);
}

#[test]
fn no_cases_or_half_a_case_is_never_a_pass() {
    let folder = Folder::new();
    folder.run("test -c cat").exits(2).says("which problem?");
    folder.run("test -c cat -d t").exits(2).says("there is no folder t");
    folder.write("t/README", "").run("test -c cat -d t").exits(2).says("no cases in t");
    folder
        .case("t/1", "", "")
        .write("t/2.in", "")
        .run("test -c cat -d t")
        .exits(2)
        .says("no answer for t/2.in");
    folder
        .write("t/2.out", "")
        .write("t/3.out", "")
        .run("test -c cat -d t")
        .exits(2)
        .says("t/3.out is an answer with no input");
    folder
        .write("t/3.in", "")
        .write("t/in/3.in", "")
        .run("test -c cat -d t")
        .exits(2)
        .says("same part of one case");
}

#[test]
fn local_cases_join_the_built_in_ones_and_the_solver_checks_them() {
    let folder = Folder::new();
    let run = |cases: &str| folder.run(&format!("test -c 'echo 0' -p 2151 --json - {cases}"));
    assert_eq!(run("--case sample").verdicts(), ["sample:WA"]);
    folder.write("cases/mirror-install/sample/input.txt", "2\n##\n..\n");
    folder.write("cases/mirror-install/mine/case.toml", "size = 2\nseed = 1\n");
    assert_eq!(run("--case sample").exits(0).verdicts(), ["sample:AC"]);
    assert!(run("").verdicts().iter().any(|case| case.starts_with("mine:")));

    folder.write("cases/mirror-install/sample/expected.txt", "5\n");
    run("--case sample").exits(2).says("cases/mirror-install/sample/expected.txt is a broken case");
    folder.write("cases/mirror-install/sample/input.txt", "2\n##\n.\n");
    run("--case sample").exits(2).says("error: cases/mirror-install/sample/input.txt, line 3:");
    folder.write("cases/mirror-install/mine/case.toml", "size = 2\nsed = 1\n");
    run("").exits(2).says("mine/case.toml, line 2").says("did you mean `seed`?");
}

#[test]
fn an_input_with_no_answer_is_run_and_shown_but_never_passes() {
    let folder = Folder::new();
    folder.case("t/2", "b\n", "B\n").write("t/1.in", "mine\n");
    folder.write("t/3/case.toml", "input = 'stated'\n");
    let line = "test -c 'tr a-z A-Z' -d t";
    folder.run(line).exits(2).says("no answer for t/1.in").says("│ MINE").says("│ STATED");
    let reports = "--fail-fast --json - --junit j.xml --gradescope g.json";
    let run = folder.run(&format!("{line} {reports}")).exits(2);
    assert_eq!(run.verdicts(), ["1:JE", "2:AC", "3:JE"]);
    assert!(run.json()["submissions"][0]["score"].is_null());
    assert!(folder.read("j.xml").contains("errors=\"2\""));
    assert_ne!(folder.json("g.json")["score"], 100.0);
    folder.run(&format!("{line} --case 2")).exits(0);
    folder.run("test -c false -d t --case 1").exits(2).says("even so, the run is RE");

    std::fs::remove_dir_all(folder.path("t/3")).unwrap();
    folder.script("class/ann.sh", "#!/bin/sh\ntr a-z A-Z\n");
    folder.run("grade class -d t -o out").exits(2).says("no answer for t/1.in");
    assert!(!folder.path("out/grades.csv").exists());
}

#[test]
fn standard_error_of_a_passing_case_is_shown_on_request() {
    let folder = Folder::new();
    folder.case("cases/p/open", "seen\n", "").case("cases/p/shut", "secret\n", "");
    folder.write("config.toml", "[problems.p]\nhidden = 'shut'\n");
    let line = "test -c 'sh -c \"cat >&2; seq 500 >&2\"'";
    folder.run(line).exits(0).never_says("│ seen");
    let run = folder.run(&format!("{line} --show-stderr --json -")).exits(0);
    run.says("│ seen").says("│ 500").never_says("│ 250").never_says("secret");
}
