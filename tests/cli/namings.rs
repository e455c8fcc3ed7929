//! No file in a folder of cases is passed over in silence.

use crate::support::Folder;

fn with_one_case() -> Folder {
    let folder = Folder::new();
    folder.case("t/0", "", "");
    folder
}

#[test]
fn files_that_differ_in_a_word_for_their_part_are_a_case() {
    let namings = [
        ("test5_input.txt", "test5_output.txt", "test5"),
        ("8.input", "8.output", "8"),
        ("9.stdin", "9.stdout", "9"),
        ("10-in.txt", "10-out.txt", "10"),
        ("input_big.txt", "expected_output_big.txt", "big"),
        ("input11.txt", "answer11.txt", "input11"),
        ("Test12Input.TXT", "Test12Output.TXT", "Test12"),
        ("sampleinput2.txt", "sampleoutput02.txt", "sample2"),
        ("in.13", "out.13", "13"),
        ("14.in", "14.sol", "14"),
        ("15.txt", "15.ans", "15"),
        ("p.in16", "p.out16", "p16"),
        ("a/stdin", "a/expected_output.txt", "a"),
        ("b/test_inputs/x.dat", "b/test_outputs/x.dat", "b/test/x"),
        ("c/inputs/1.txt", "c/answers/1.txt", "c/1"),
        ("zoom_in.input", "zoom_in.output", "zoom_in"),
        ("zoom_out.input", "zoom_out.output", "zoom_out"),
        ("거울_input.txt", "거울_output.txt", "거울"),
        ("0.input", "0.output", "0.input"),
    ];
    let folder = with_one_case();
    let mut expected = vec!["0:AC".to_owned()];
    for (input, answer, name) in namings {
        folder.write(&format!("t/{input}"), name).write(&format!("t/{answer}"), name);
        expected.push(format!("{name}:AC"));
    }
    for other in ["README.txt", "input.h", "output.h", "gen2.py", "0.desc", "a.out", "notes.txt"] {
        folder.write(&format!("t/{other}"), "other");
    }
    let mut found =
        folder.run("test -c cat -d t --json -").exits(0).never_says("left out").verdicts();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn half_a_case_is_named_in_a_warning() {
    let folder = with_one_case();
    let halves = [
        "test6_input.txt",
        "7.output",
        "x/output.txt",
        "case8.txt",
        "0.args",
        "0.exp",
        "9.question",
    ];
    for half in halves {
        folder.write(&format!("t/{half}"), "junk");
    }
    folder
        .write("t/5.input", "5")
        .write("t/5.output", "mine")
        .write("t/5_expected_output.txt", "5");
    let run = folder.run("test -c cat -d t --json -").exits(0).says("warning: left out");
    assert_eq!(run.verdicts(), ["0:AC", "5:AC"]);
    for half in halves.iter().chain(&["5.output"]) {
        assert!(run.stderr.contains(&format!("t/{half}")), "{half}: {}", run.stderr);
    }
    folder.write("none/1.input", "").run("test -c cat -d none").exits(2).says("none/1.input");
}

#[test]
fn a_cases_command_stderr_and_exit_code_are_never_ignored() {
    for file in ["t/0.err", "t/0.rc"] {
        with_one_case().write(file, "3").run("test -c cat -d t").exits(1).says("WA");
    }
    for file in ["t/0.run", "t/0.rc"] {
        with_one_case().write(file, "").run("test -c cat -d t").exits(2).says(file);
    }
    let folder = with_one_case();
    folder.write("t/build.err", "").run("test -c cat -d t").exits(0);
    folder
        .write("t/2.run", "")
        .write("t/2.out", "")
        .run("test -c cat -d t")
        .exits(2)
        .says("t/2.run");
}

#[test]
fn another_judges_format_is_named_with_what_is_left_unread() {
    for (mark, format) in [
        ("problem.xml", "Polygon"),
        ("task.yaml", "CMS"),
        ("init.yml", "DMOJ"),
        ("info.toml", "Library Checker"),
    ] {
        let folder = Folder::new();
        let said = format!("p/{mark} marks a {format} problem");
        folder.write(&format!("p/{mark}"), "").run("test -c cat -d p").exits(2).says(&said);
        folder.case("p/tests/1", "", "");
        for (flag, code) in [("-d p", 0), ("-d p/tests", 0), ("-p p", 2)] {
            folder.run(&format!("test -c cat {flag}")).exits(code).says(&said).says("checker");
        }
    }
}
