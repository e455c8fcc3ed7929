//! A problem's own `submit`, `provide`, `build`, `run` and `languages`.

use crate::support::{Folder, needs};

const TWICE: &str = "int twice(int n) { return 2 * n; }";
const DRIVER: &str = "#include <stdio.h>\nint twice(int);\n\
    int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
const MAKE: &str = "build = 'make twice'\nrun = './twice'";

/// A C function that the teacher's driver calls. `keys` join the problem's table.
fn library(keys: &str) -> Folder {
    let folder = Folder::new();
    let table = format!("[problems.twice]\nsubmit = ['twice.c']\nprovide = 'teacher'\n{keys}\n");
    folder.write("config.toml", table).case("cases/twice/one", "21\n", "42\n");
    folder.write("teacher/driver.c", DRIVER).write("solution/twice.c", TWICE);
    folder.write("teacher/Makefile", "twice: twice.c driver.c\n\tcc -o twice twice.c driver.c\n");
    folder
}

fn verdicts(folder: &Folder) -> String {
    let report = folder.json("out/report.json");
    let all = report["submissions"].as_array().unwrap().iter();
    Vec::from_iter(all.map(|one| one["verdict"].as_str().unwrap())).join(" ")
}

#[test]
fn the_files_that_count_are_built_with_the_teachers_by_either_build() {
    needs!("gcc", "make");
    for keys in ["", MAKE] {
        let folder = library(keys);
        folder.write("class/ann/hw/src/twice.c", TWICE).write("class/ann/main.c", "not C");
        folder.write("class/bob/twice.c", "int twice(int n) { return n; }");
        folder.write("class/bob/driver.c", "int main(void) { puts(\"42\"); }");
        folder.write("class/cat/double.c", TWICE).write("class/dan/twice.c", "int twice(");
        folder.run("grade class -o out").never_says("/bin/sh");
        assert_eq!(verdicts(&folder), "AC WA CE CE", "{keys}");
        assert!(folder.read("out/report.json").contains("twice.c is missing; found double.c"));

        folder.write("teacher/driver.c", DRIVER.replace("twice(n)", "n + twice(n)"));
        folder.run("grade class -o out");
        assert_eq!(verdicts(&folder), "WA AC CE CE", "{keys}");
    }
}

#[test]
fn the_reference_is_built_by_the_same_rule_and_its_failure_is_the_teachers() {
    needs!("gcc", "make");
    let folder = library(&format!("{MAKE}\nreference = 'solution'"));
    folder.write("cases/twice/two.in", "4\n").write("class/ann/twice.c", TWICE);
    for level in ["", "--sandbox reduced"] {
        folder.run(&format!("test class/ann {level}")).exits(0);
    }
    folder.write("teacher/Makefile", "twice:\n\tcc -o twice twice.c drivr.c\n");
    std::fs::remove_file(folder.path("cases/twice/two.in")).unwrap();
    let run = folder.run("grade class -o out").exits(2);
    run.says("the reference solution solution does not build").says("`make twice`");
    assert!(!folder.path("out/report.json").exists());
}

#[test]
fn with_no_reference_a_class_in_which_nothing_builds_is_pointed_out() {
    needs!("gcc", "make");
    let folder = library(MAKE);
    folder.write("class/ann/twice.c", TWICE).write("class/bob/twice.c", "int twice(");
    folder.run("grade class -o out").never_says("Nobody's work");
    folder.write("teacher/driver.c", "int main(void) { slip }");
    folder.run("grade class -o out").says("Nobody's work on twice built");
}

#[test]
fn a_missing_tool_is_no_students_fault() {
    for keys in ["build = 'cd . && no-such-make'\nrun = './a'", "run = 'no-such-make x | cat'"] {
        let folder = library(keys);
        let run = folder.run("test solution --json -").says("needs `no-such-make`");
        assert_eq!(run.json()["submissions"][0]["verdict"], "JE");
    }
}

#[test]
fn each_case_starts_in_a_fresh_copy_of_the_built_folder() {
    let folder = Folder::new();
    let lines = "build = 'mkdir out; cp a.txt b.txt'\nrun = 'cat b.txt; rm b.txt; rmdir out'";
    folder.write("config.toml", format!("[problems.p]\n{lines}")).write("mine/a.txt", "hi\n");
    folder.case("cases/p/1", "", "hi\n").case("cases/p/2", "", "hi\n");
    folder.run("test mine -j 1").exits(0);
}

#[test]
fn only_the_stated_languages_are_taken() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("config.toml", "[problems.p]\nlanguages = ['Python']").case(
        "cases/p/1",
        "",
        "1\n",
    );
    folder.write("a.py", "print(1)").write("a.c", "int main() {}").script("a", "#!/bin/sh\necho 1");
    folder.run("test a.py").exits(0);
    folder.run("test a.c").says("the problem allows only python3");
    folder.run("test a").says("the problem allows only python3");
}

#[test]
fn a_virtual_environment_brings_its_base_python() {
    needs!("python3");
    let folder = Folder::new();
    let made = folder.program("python3").args(["-m", "venv", "--without-pip", "env"]).status();
    assert!(made.unwrap().success());
    folder
        .write("mine/a.py", "import sys, json\nprint(sys.prefix[-4:])")
        .write("mine/b.py", "print()");
    folder.case("cases/p/1", "", "/env\n");
    for run in ["env/bin/python a.py", ". env/bin/activate && python a.py"] {
        folder.write("config.toml", format!("[problems.p]\nrun = '{run}'"));
        folder.run("test mine").exits(0);
    }
}

#[test]
fn a_faulty_table_names_its_cause() {
    for (keys, cause) in [
        ("submit = '../a.c'", "\"../a.c\" is no path inside"),
        ("provide = 'nowhere'", "there is no folder nowhere"),
        ("provide = '.'", "which every submission could then read"),
        ("languages = ['jaba']", "did you mean `java`?"),
        ("run = \"echo 'a\"", "line 2: a quote is not closed"),
        ("build = ' '", "line 2: the line is empty"),
    ] {
        let folder = Folder::new();
        folder.write("config.toml", format!("[problems.p]\n{keys}")).case("cases/p/1", "", "");
        folder.write("a.c", "").run("test a.c").exits(2).says(cause);
    }
}

#[test]
fn the_reference_keeps_its_makefile_when_it_is_tested() {
    needs!("gcc", "make");
    let folder = Folder::new();
    folder.write("config.toml", "[problems.p]\nbuild = 'make'\nreference = 'solution'");
    folder.write("solution/Makefile", "hi: hi.c").write("solution/hi.c", "int main(void) {}");
    folder.case("cases/p/1", "", "").run("test solution").exits(0);
}

#[test]
fn a_tool_that_the_teachers_makefile_lacks_is_no_students_fault() {
    needs!("make");
    let folder = library(MAKE);
    folder.write("teacher/Makefile", "CC = no-such-cc\ntwice:\n\t$(CC) twice.c\n");
    let run = folder.run("test solution --json -").says("needs `no-such-cc`");
    assert_eq!(run.json()["submissions"][0]["verdict"], "JE");
}
