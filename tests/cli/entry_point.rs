//! Which of a submission's files runs, and what it finds beside it.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::support::{Folder, Run, needs};

const PY: &[u8] = b"a, b = map(int, input().split())\nprint(a + b)\n";
const ADD: &[u8] = b"int add(int a, int b) { return a + b; }\n";
const UTIL: &[u8] = b"def add(a, b):\n    return a + b\n";
const USES_UTIL: &[u8] = b"import util\nprint(util.add(*map(int, input().split())))\n";

type Files<'a> = &'a [(&'a str, &'a [u8])];

fn c(before: &str) -> Vec<u8> {
    let main = r#"int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }"#;
    format!("#include <stdio.h>\n{before}\n{main}\n").into_bytes()
}

fn java(start: &str, sum: &str) -> Vec<u8> {
    let read = "var s = new java.util.Scanner(System.in); int a = s.nextInt(), b = s.nextInt();";
    format!(
        "{start} {{ public static void main(String[] x) {{ {read} System.out.println({sum}); }} }}"
    )
    .into_bytes()
}

fn adding() -> Folder {
    let folder = Folder::new();
    folder.case("t/1", "2 3\n", "5\n");
    folder
}

fn student<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["submissions"].as_array().unwrap().iter().find(|one| one["name"] == name).unwrap()
}

#[test]
fn every_right_program_in_a_download_gets_100_and_test_agrees() {
    needs!("gcc", "g++", "python3", "javac");
    let (whole, declared) = (c("#define add(a, b) a + b"), c("int add(int, int);"));
    let (with_header, main) = (c("#include \"add.h\""), java("public class Main", "a + b"));
    let helper = b"class Lib { static int add(int a, int b) { return a + b; } static void main";
    // The first file of each is the one that must run.
    #[rustfmt::skip]
    let class: &[(&str, Files<'_>)] = &[
        ("tested", &[("solution.py", PY), ("test_solution.py", b"import solution\n")]),
        ("scripts", &[("main.c", &whole), ("a.py", b"print(1)"), ("b.py", b"print(2)")]),
        ("javadoc", &[("Main.java", &main), ("api/element-list", b""), ("api/index.js", b"f()"), ("api/main.js", b"f()")]),
        ("backup", &[("main.c", &whole), ("main_old.c", &c("#define add(a, b) a - b"))]),
        ("baremain", &[("Sum.java", &java("class Sum", "Lib.add(a, b)")), ("Lib.java", &[helper, &b"() {} }"[..]].concat())]),
        ("selftest", &[("Sum.java", &java("class Sum", "Lib.add(a, b)")), ("Lib.java", &[helper, &b"(String[] a) {} }"[..]].concat())]),
        ("maven", &[("src/main/java/p/App.java", &java("package p; public class App", "a + b")), ("pom.xml", b""), ("src/test/java/p/AppTest.java", b"package p;\nimport org.junit.Test;\nclass AppTest {}")]),
        ("headers", &[("src/main.c", &with_header), ("include/add.h", ADD)]),
        ("mixed", &[("main.cpp", &c("extern \"C\" int add(int, int);")), ("add.c", b"int add(int new, int b) { return new + b; }")]),
        ("linked", &[("main.c", &declared), ("add.c", ADD)]),
        ("venv", &[("hw1.py", PY), ("env/pyvenv.cfg", b""), ("env/bin/main.py", b"input()")]),
        ("template", &[("main.cpp", &with_header), ("add.h", b"#include \"add.tpp\""), ("add.tpp", ADD)]),
        ("data", &[("hw.py", b"print(eval(input().replace(' ', open('sign.txt').read())))"), ("sign.txt", b"+")]),
        ("sample", &[("hw.py", &[b"import os, sys\nif os.path.exists('in.txt'): sys.stdin = open('in.txt')\n", PY].concat()), ("in.txt", b"1 1")]),
        ("korean", &[("hw.py", &[b"# coding: cp949\nassert len('\xb0\xc5\xbf\xef') == 2\n", PY].concat())]),
        ("western", &[("hw.py", &[b"assert 'Gr\xf6\xdfe' == 'Gr\\xf6\\xdfe'\n", PY].concat())]),
    ];
    let (folder, plain) = (adding(), SimpleFileOptions::default());
    let mut download = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut hand_in = |name: String, bytes: &[u8]| {
        download.start_file(name, plain).unwrap();
        download.write_all(bytes).unwrap();
    };
    for (at, (name, files)) in class.iter().enumerate() {
        let mut own = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, bytes) in *files {
            folder.write(&format!("{name}/{path}"), bytes);
            own.start_file(*path, plain).unwrap();
            own.write_all(bytes).unwrap();
        }
        if *name == "venv" {
            own.add_symlink("env/bin/python3", "/usr/bin/python3", plain).unwrap();
            symlink("/usr/bin/python3", folder.path("venv/env/bin/python3")).unwrap();
        }
        let packed = own.finish().unwrap().into_inner();
        folder.write(&format!("{name}.zip"), &packed);
        hand_in(format!("{name}_{}_{}_hw.zip", 10 + at, 900 + at), &packed);
    }
    hand_in("lab_51_951_main-2.c".into(), &c("#include \"lab-3.h\""));
    hand_in("lab_51_952_lab-3.h".into(), ADD);
    hand_in("twice_52_953_twice.c".into(), &declared);
    hand_in("twice_52_954_twice-2.c".into(), ADD);
    hand_in("index.html".into(), b"<p>");
    let is_full = folder.run("test -c true -d t --json -").json()["sandbox"] == "full";
    if is_full {
        let first = "#include <stdlib.h>\n#define add(a, b) (tmpfile() && \
                     mkstemp((char[]){\"/tmp/aXXXXXX\"}) >= 0 ? a + b : 0)";
        hand_in("temporary_53_955_hw.c".into(), &c(first));
        let first = b"import getpass, multiprocessing.pool as p, shutil\ngetpass.getuser()\n\
                      shutil.copy2(__file__, 'copy')\np.Pool(2).close()\np.ThreadPool(2).close()\n";
        hand_in("library_54_956_hw.py".into(), &[first, PY].concat());
    }
    folder.write("class.zip", download.finish().unwrap().into_inner());

    folder
        .run("grade class.zip -d t -t 20 -o out")
        .exits(0)
        .says("no student's program: index.html");
    let report = folder.json("out/report.json");
    let all = report["submissions"].as_array().unwrap();
    assert_eq!(all.len(), class.len() + if is_full { 4 } else { 2 });
    all.iter().for_each(|one| assert_eq!(one["score"], 100.0, "{one}"));
    for (name, files) in class {
        assert_eq!(student(&report, name)["entry"], files[0].0);
        let run = folder.run(&format!("test {name} -d t -t 20 --json -")).exits(0);
        assert_eq!(run.json()["submissions"][0]["entry"], files[0].0);
    }
    for candidate in ["venv.zip", "template/main.cpp", "data/hw.py", "sample/hw.py"] {
        folder.run(&format!("test {candidate} -d t -t 20")).exits(0);
    }
    let feedback = folder.read("out/feedback/backup_13.txt");
    assert!(feedback.contains("Program: main.c\nNote: left out, as another program: main_old.c"));
    assert!(folder.read("out/feedback/lab_51.txt").contains("main-2.c was renamed to main.c"));
}

#[test]
fn a_zero_that_rests_on_our_choice_is_listed() {
    needs!("python3");
    let folder = adding();
    folder.write("class/two/a.py", PY).write("class/two/b.py", "print(input())");
    folder.write("class/picked/main.py", "print(input())").write("class/picked/b.py", PY);
    folder.write("class/wrong.py", "print(0)").write("class/index.html", "");
    for _ in 0..2 {
        let run = folder.run("grade class -d t -o out").exits(0).says("3 students");
        run.says("look at these: picked, two\n").says("no student's program: index.html");
    }
}

#[test]
fn files_that_use_one_another_are_one_student() {
    needs!("python3");
    let folder = adding();
    folder.write("class/a/hw.py", USES_UTIL).write("class/a/util.py", UTIL);
    for class in ["class", "class/a"] {
        folder
            .run(&format!("grade {class} -d t -o out"))
            .exits(0)
            .says("1 student on t: 1 accepted");
    }
}

#[test]
fn a_classmate_is_not_a_module() {
    needs!("python3");
    let folder = adding();
    folder.write("class/a.py", [b"import sys\n", PY].concat()).write("class/sys.py", PY);
    folder.run("grade class -d t -o out").exits(0).says("2 students on t: 2 accepted");
}

#[test]
fn an_answer_is_no_data_file() {
    needs!("python3");
    let folder = adding();
    folder.write("t/a.py", "print(open('1.out').read())");
    folder.write("b/a.py", "print(open('x').read())");
    symlink("../t/1.out", folder.path("b/x")).unwrap();
    for candidate in ["t/a.py", "t", "b", "b/a.py"] {
        folder.run(&format!("test {candidate} -d t")).exits(1).says("FileNotFoundError");
    }
}

#[test]
fn a_program_may_lie_above_the_current_folder() {
    needs!("gcc", "python3");
    let folder = adding();
    folder
        .write("a.py", USES_UTIL)
        .write("util.py", UTIL)
        .write("a.c", c("#define add(a, b) a + b"));
    Run::of(folder.program("gcc").arg("a.c")).exits(0);
    for candidate in ["../a.out", "-c ../a.out", "-c 'python3 ../a.py'"] {
        let mut command = folder.command(&format!("test {candidate} -d ."));
        Run::of(command.current_dir(folder.path("t"))).exits(0);
    }
}

#[test]
fn a_users_language_wins_an_extension_and_two_cannot_share_one() {
    let folder = adding();
    let table =
        |key: &str| format!("[languages.{key}]\nextensions = ['py']\nrun = 'sh {{main}}'\n");
    folder.write("a.py", "echo 5").write("config.toml", table("a")).run("test a.py -d t").exits(0);
    folder.write("config.toml", table("a") + &table("z"));
    folder.run("test a.py -d t").exits(2).says("both claim .py");
    folder.write("config.toml", table("a") + "entry = '('");
    folder.run("test a.py -d t").exits(2).says("`entry` is not a regular expression");
}

#[test]
fn a_package_lays_out_working_folders_and_follows_a_link_named_run() {
    needs!("python3");
    let folder = Folder::new();
    let about = "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 5\n";
    folder.write("p/problem.yaml", about).write("p/include/default/sign.txt", "+");
    folder.write("p/data/secret/1.in", "2 3\n").write("p/data/secret/1.ans", "5\n");
    folder.write("a.py", "print(eval(input().replace(' ', open('sign.txt').read())))");
    folder.write(
        "p/output_validator/v.txt",
        "#!/bin/sh\ngrep -q 5 && grep -q eval a.py && exit 42\nexit 43\n",
    );
    folder.script("p/output_validator/build", "#!/bin/sh\ncat v.txt > made\nln -s made run\n");
    folder.run("test a.py -p p").exits(0);
    folder.script("p/output_validator/build", "#!/bin/sh\ncat v.txt > made\n");
    symlink("made", folder.path("p/output_validator/run")).unwrap();
    folder.run("test a.py -p p").exits(0);
}
