//! Cases with arguments, shell lines, files and endings, and the comparisons that allow prompts.

use std::os::unix::fs::symlink;

use crate::support::{Folder, needs};

/// A program that does what its first argument says.
const TOOL: &str = r#"#!/bin/sh
case $1 in
  say) shift; echo "$@" ;;
  fail) echo "cannot open $2" >&2; exit "$3" ;;
  crash) echo fine; kill -SEGV $$ ;;
  copy) cp "$2" "$3" ;;
  link) ln -s "$2" "$3" ;;
  ask) while read -r line && [ "$line" != stop ]; do printf 'again: '; done ;;
  pause) read -r line; sleep 0.2 ;;
  list) find . -type f | sort ;;
  *) cat "$@" ;;
esac
"#;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.script("tool", TOOL);
    folder
}

/// Judges a case for each row of a verdict and keys, at both sandbox levels.
#[track_caller]
fn judge(folder: &Folder, rows: &[(&str, &str)]) {
    let case = |(at, (_, keys)): (usize, &(&str, &str))| {
        format!("[[case]]\nname = '{at}'\n{}\n", keys.replace(" ~ ", "\n"))
    };
    folder.write("t/cases.toml", String::from_iter(rows.iter().enumerate().map(case)));
    let wanted = Vec::from_iter(rows.iter().enumerate().map(|(at, row)| format!("{at}:{}", row.0)));
    for level in ["", "--sandbox reduced", "--sandbox off"] {
        let run = folder.run(&format!("test tool -d t --json - {level}"));
        assert_eq!(run.verdicts(), wanted, "{}", run.both());
    }
}

#[test]
fn each_key_checks_what_it_says() {
    #[rustfmt::skip]
    judge(&folder(), &[
        ("AC", "args = ['say', 'a  b', 3] ~ expected = 'a  b 3'"),
        ("AC", "input = 'x' ~ stdout = 'x'"),
        ("AC", "args = ['fail', 'f', 1] ~ exit = 1 ~ stderr = 'cannot open f'"),
        ("WA", "args = ['fail', 'f', 2] ~ exit = 1"),
        ("WA", "args = ['fail', 'f', 2] ~ exit = 0"),
        ("RE", "args = ['fail', 'f', 2] ~ expected = ''"),
        ("WA", "exit = 'nonzero'"),
        ("AC", "args = ['fail', 'f', 9] ~ exit = 'any' ~ stderr = { contains = ['open', 'f'] }"),
        ("WA", "args = ['fail', 'f', 0] ~ stderr.lacks = 'pen'"),
        ("WA", "input = '14' ~ stdout.contains = '4'"),
        ("AC", "input = \"a\\nB1\" ~ stdout.regex = '^b\\d$' ~ ignore_case = true"),
        ("WA", "input = 'b1' ~ stdout.regex = '^1'"),
        ("AC", "input = 'mean 3.51' ~ expected = '3.5' ~ compare = 'numbers' ~ epsilon = 0.1"),
        ("TLE", "args = ['ask'] ~ run = 'yes | {program} >/dev/null' ~ exit = 0 ~ time = 0.05"),
    ]);
}

#[test]
fn a_signal_is_a_crash_anywhere_in_a_line() {
    #[rustfmt::skip]
    judge(&folder(), &[
        ("AC", "run = '{program} say 1 > f && {program} f | {program}' ~ expected = '1'"),
        ("AC", "run = 'echo a b | xargs {program} say' ~ expected = 'a b'"),
        ("RE", "args = ['crash'] ~ exit = 'nonzero'"),
        ("RE", "run = '{program} crash' ~ exit = 139"),
        ("RE", "run = '{program} crash 2>/dev/null | cat; true' ~ expected = 'fine'"),
        ("AC", "run = '{program} fail f 139' ~ exit = 139"),
        ("AC", "run = 'yes | {program} | head -1' ~ expected = 'y'"),
    ]);
}

#[test]
fn waiting_is_asking_and_not_sleeping() {
    #[rustfmt::skip]
    judge(&folder(), &[
        ("AC", "args = ['ask'] ~ input = '-1' ~ exit = 'waits' ~ stdout.contains = 'again'"),
        ("AC", "run = '{program} ask' ~ exit = 'waits'"),
        ("WA", "args = ['ask'] ~ input = 'stop' ~ exit = 'waits'"),
        ("WA", "args = ['pause'] ~ input = '-1' ~ exit = 'waits'"),
        ("RE", "args = ['crash'] ~ exit = 'waits'"),
    ]);
}

#[test]
fn files_are_given_and_expected_and_no_link_is_followed() {
    let folder = folder();
    folder.write("t/files/in/a", "one\r\n").write("t/files/b", b"\0\r\n");
    for case in 0..4 {
        folder.write(&format!("t/{case}/expected/out"), "one\n");
    }
    folder.write("t/4/expected/out", b"\0\r\n").write("t/5/expected/out", b"\0\n");
    #[rustfmt::skip]
    judge(&folder, &[
        ("AC", "args = ['copy', 'in/a', 'out']"),
        ("WA", "args = ['copy', 'b', 'out']"),
        ("WA", "args = ['link', 'in/a', 'out']"),
        ("WA", ""),
        ("AC", "args = ['copy', 'b', 'out']"),
        ("WA", "args = ['copy', 'b', 'out']"),
        ("WA", "args = ['link', 'in', 'd'] ~ expected_files = { 'd/a' = 'one' }"),
        ("AC", "args = ['list'] ~ files.c = '' ~ expected = \"./b\\n./c\\n./in/a\""),
    ]);
}

#[test]
fn no_program_reads_a_case_even_from_the_cases_own_folder() {
    let folder = folder();
    folder.write("a/expected/out", "SECRET").write("a/case.toml", "hint = 'SECRET'");
    folder.write("b.run", "./tool say SECRET").write("b.err", "SECRET");
    let all = ["a/expected/out", "a/case.toml", "b.run", "b.err"];
    let paths = all.map(|name| format!("{} {name}", folder.path(name).display())).join(" ");
    let peek = format!("run = '{{program}} {paths}'\nexit = 1\nstdout = ''");
    folder.write("peek/case.toml", peek).write("main.sh", TOOL);
    for line in ["test tool", "test tool --sandbox reduced", "test -c 'sh main.sh'"] {
        folder.run(&format!("{line} -d . --case peek")).exits(0);
    }
}

#[test]
fn a_bad_case_is_refused_with_its_file_and_line() {
    let folder = folder();
    for (keys, complaint) in [
        ("exti = 1", "line 5: unknown key `exti`; did you mean `exit`?"),
        ("stderr = { contain = 'x' }", "line 5: unknown key `contain`; did you mean `contains`?"),
        ("stdout.regex = '('", "line 5: bad regex"),
        ("exit = 256", "line 5: expected a number from 0 to 255"),
        ("args = '-n 2'", "line 5: expected a list"),
        ("files = { '../x' = '' }", "line 5: \"../x\" is no file inside"),
        ("exit = 'any'", "line 3: the case a checks nothing"),
        ("expected = ''\nstdout = ''", "line 3: `expected` and `stdout` both"),
        ("exit = 1\n[[case]]\nname = 'a'", "line 6: t/cases.toml, line 3 is named a too"),
        ("exit = 1\n[[case]]\nexit = 1", "line 6: a case needs a `name`"),
    ] {
        folder.write("t/cases.toml", format!("\n\n[[case]]\nname = 'a'\n{keys}\n"));
        folder.run("test tool -d t").exits(2).says(&format!("t/cases.toml, {complaint}"));
    }
    folder.write("u/a/expected.txt", "1").write("u/a/files/b", "");
    symlink("../expected.txt", folder.path("u/a/files/up")).unwrap();
    folder.run("test tool -d u").exits(2).says("u/a/files/up is a link that leads out");
}

#[test]
fn the_run_naming_gives_a_line_its_files_and_no_answer() {
    let folder = folder();
    let case = |number: u32, line: &str, out: &[u8]| {
        folder
            .write(&format!("tests/{number}.run"), line)
            .write(&format!("tests/{number}.out"), out)
    };
    case(1, "./wcat tests/1.in tests/shared.txt -\n", b"a\nb\n").write("tests/1.in", "a\n");
    folder.write("tests/shared.txt", "b\n").write("tests/1.rc", "0\n").write("tests/1.err", "");
    case(2, "./wcat list", b"./tests/2.in.a\n./tests/shared.txt\n").write("tests/2.in.a", "");
    case(3, "cat tests/1.in made | timeout 9 ./wcat", b"a\nc\n")
        .write("tests/3.pre", "echo c >made");
    case(4, "./wcat fail x 1", b"")
        .write("tests/4.rc", "1")
        .write("tests/4.err", "cannot open y\n");
    folder.write("tests/4.desc", "no such file\n").write("tests/4.post", "true");
    case(5, "./wcat tests/5.in", b"\0\n").write("tests/5.in", b"\0\r\n");
    let run = folder.run("test tool -d tests --json -").never_says("warning");
    assert_eq!(run.verdicts(), ["1:AC", "2:AC", "3:AC", "4:WA", "5:WA"], "{}", run.both());
    let shown = folder.run("test tool -d tests --case 4").says("│ ./wcat fail x 1");
    shown.says("standard error, line 1").says("hint: no such file");
}

#[test]
fn a_class_is_told_the_command_and_the_hint_unless_the_case_is_hidden() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("config.toml", "[problems.p]\ncases = 't'\nreference = 'ref.py'\nhidden = 'b'");
    folder.write("ref.py", "import sys\nprint(open(sys.argv[1]).read())");
    folder.write("class/ann/cat.py", "print('one')");
    folder.write("t/a/case.toml", "run = \"{program} 'my file'\"\nhint = 'Open it.'");
    folder.write("t/a/files/my file", "two");
    folder.write("t/b/case.toml", "args = ['SECRET']\nexit = 3\nhint = 'SECRET'");
    let grade = || folder.run("grade class -o out --junit junit.xml").exits(0);
    grade();
    for report in ["out/feedback/ann.txt", "junit.xml", "out/report.html"] {
        let text = folder.read(report);
        assert!(text.contains("python3 cat.py") && text.contains("Open it."), "{text}");
        assert!(!text.contains("WATCHER") && !text.contains("/bin/sh"), "{text}");
        assert!(report.ends_with("html") || !text.contains("SECRET"), "{text}");
    }
    folder.write("t/a/files/my file", "one");
    folder.write("t/b/case.toml", "args = ['SECRET']\nexit = 0");
    grade();
    assert_eq!(folder.json("out/report.json")["submissions"][0]["score"], 100.0);
}

#[test]
fn verify_passes_the_templates_and_holds_the_reference_to_each_check() {
    needs!("python3");
    for template in ["prompts", "cli"] {
        let folder = Folder::new();
        folder
            .run(&format!("init . --template {template}"))
            .exits(0)
            .says("solutions/wrong_answer/");
        folder.run("verify").exits(0);
        folder.write("cases/more/case.toml", "input = '1'\nexit = 7");
        folder.run("verify").exits(1).says("expected exit code 7");
    }
}
