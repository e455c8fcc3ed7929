//! `kit`: it judges as the teacher's problem does, and holds no secret.

use std::fs;

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT};
use crate::support::{Folder, Run, needs};

/// The names and the contents of all that is in the folder `kit`.
fn everything(folder: &Folder) -> String {
    let entries = walkdir::WalkDir::new(folder.path("kit")).into_iter().map(Result::unwrap);
    String::from_iter(entries.map(|entry| {
        let name = entry.path().strip_prefix(folder.root()).unwrap().display();
        format!(
            "{name}\n{}\n",
            String::from_utf8_lossy(&fs::read(entry.path()).unwrap_or_default())
        )
    }))
}

/// Runs gradelight in the kit, which is first moved away from the teacher's files.
fn as_student(teacher: &Folder, work: &[(&str, &str)], line: &str) -> Run {
    let student = Folder::new();
    Run::of(teacher.program("cp").args(["-r", "kit/."]).arg(student.root())).exits(0);
    for (name, text) in work {
        student.write(&format!("work/{name}"), text);
    }
    student.run(line)
}

const ECHO: &str = r#"#include <stdio.h>
#include "given.h"
int main(int count, char **words) {
    FILE *in = count > 1 ? fopen(words[1], "r") : stdin;
    if (!in) { fprintf(stderr, "cannot open\n"); return FAILURE; }
    for (int c; (c = fgetc(in)) != EOF;) putchar(c);
}"#;

/// Everything that students must not get has `SECRET` in its name or its text.
fn homework() -> Classroom {
    let room = Classroom::new();
    let config = r#"# SECRET remark
        [homework.hw]
        problems = { sum = 5, echo = 10, SECRET-exam = 1 }
        [problems.SECRET-exam]
        hidden = "*"
        [problems.sum]
        time = 1.5
        generator = "SECRET-make.c"
        reference = "SECRET-sum.c"
        groups = [
            { name = "small", cases = ["1", "2", "made*"], points = 0 },
            { name = "SECRET-group", cases = ["3", "4"], points = 9, hidden = true },
        ]
        hidden = "made-SECRET"
        [problems.echo]
        submit = "echo.c"
        provide = "given"
        reference = "SECRET-echo"
        hidden = "SECRET*"
    "#;
    let cases = r#"case = [
        { name = "file[1]", args = ["open.txt"], time = 3, hint = "Use fopen." },
        { name = "absent", args = ["no.txt"], exit = 3, stderr = { contains = "cannot", lacks = "x" } },
        { name = "words", input = "A  b", expected = "a b", compare = "tokens", ignore_case = true },
        { name = "saves", input = "hi", run = "{program} > out", expected_files = { out = "hi" } },
        { name = "SECRET-1", args = ["shut.txt"], hint = "SECRET hint" },
        { name = "SECRET-2", args = ["table.txt"] },
    ]"#;
    let generator =
        "#include <stdio.h>\nint main(int n, char **w) { printf(\"%s %s\\n\", w[1], w[2]); }";
    room.write("config.toml", config).write("cases/echo/cases.toml", cases);
    room.write("cases/echo/files/open.txt", "open\n")
        .write("cases/echo/files/shut.txt", "SECRET\n");
    room.write("given/given.h", "#define FAILURE 3\n").write("given/table.txt", "SECRET\n");
    room.write("SECRET-echo/echo.c", format!("{ECHO} // SECRET"));
    room.write("SECRET-sum.c", format!("{RIGHT} // SECRET")).write("SECRET-make.c", generator);
    room.write("cases/sum/made/case.toml", "seed = 20\nsize = 22\n");
    room.write("cases/sum/made-SECRET/case.toml", "seed = 8123\nsize = 1\n");
    room.write("cases/SECRET-exam/1.in", "SECRET").write("cases/SECRET-exam/1.out", "SECRET");
    room
}

#[test]
fn a_homeworks_kit_has_no_secret_and_judges_the_visible_cases() {
    let room = homework();
    room.run("kit -p hw -o kit")
        .exits(0)
        .says("sum: 3 visible cases, and 3 hidden")
        .says("shut.txt, table.txt");
    let all = everything(&room);
    for secret in ["SECRET", "8123", "-5 3", "seed", "fgetc", "scanf"] {
        assert!(!all.contains(secret), "{secret} is in:\n{all}");
    }
    assert_eq!(room.read("kit/cases/sum/made/expected.txt"), "42\n");

    let run = as_student(&room, &[("sum.c", HALF_RIGHT), ("echo.c", ECHO)], "test work --json -")
        .exits(0);
    assert_eq!(run.verdicts().len(), 7);
    let wrong = ECHO.replace("putchar(c)", "");
    as_student(&room, &[("echo.c", &wrong)], "test work -p echo").exits(1).says("Use fopen.");
    let report = as_student(&room, &[("sum.c", RIGHT)], "test work -p sum --json -").json();
    assert_eq!(report["submissions"][0]["time_limit_ms"], 1500.0);
    assert_eq!(report["submissions"][0]["groups"][0]["name"], "small");
}

#[test]
fn a_second_kit_drops_what_is_now_hidden_and_keeps_the_teachers_files() {
    let room = Classroom::new();
    room.write("kit/README.md", "mine");
    room.run("kit -o kit").exits(0);
    assert!(everything(&room).contains("-8123"));
    room.write("config.toml", "[problems.sum]\nhidden = '4'\n").run("kit -o kit").exits(0);
    assert!(!everything(&room).contains("-8123"));
    assert_eq!(room.read("kit/README.md"), "mine");

    room.write("kit/cases/sum/3/input.txt", "edited");
    room.run("kit -o kit").exits(2).says("a file that you wrote or edited");
    room.write("config.toml", "[problems.sum]\nhidden = '[34]'\n");
    room.run("kit -o kit").exits(2).says("perhaps hidden now").says("3/input.txt");
}

#[test]
fn what_cannot_be_left_out_is_refused_with_the_reason() {
    let room = Classroom::new();
    room.write("right.c", RIGHT).write("copy/old.c", RIGHT).write("data/big.txt", "-8123 -4567\n");
    for (keys, reason) in [
        ("hidden = '*'", "every case of sum is hidden"),
        ("reference = 'right.c'\nchecker = 'right.c'", "the same as the solution right.c"),
        ("generator = 'copy/old.c'\nprovide = 'copy'", "the same as the generator"),
        ("hidden = '4'\nprovide = 'data'", "the hidden case 4"),
    ] {
        room.write("config.toml", format!("[problems.sum]\n{keys}\n"));
        room.run("kit -p sum -o kit").exits(2).says(reason);
        assert!(!room.path("kit").exists());
    }
    for folder in [".", "cases/sum/kit", "data/kit"] {
        room.run(&format!("kit -p sum -o {folder}")).exits(2).says("name another folder");
    }
}

#[test]
fn a_checker_and_cases_of_shell_lines_work_in_a_kit() {
    let folder = Folder::new();
    let checker = "#include \"verdict.h\"\nint main(void) { return VERDICT; }";
    folder.write(
        "config.toml",
        "[problems.cat]\ncases = 'tests'\nhidden = '2'\nchecker = 'judge/check.c'\n",
    );
    folder.write("judge/check.c", checker).write("judge/verdict.h", "#define VERDICT 0\n");
    folder
        .write("judge/SECRET.c", "")
        .case("tests/1", "open\n", "open\n")
        .case("tests/2", "SECRET\n", "SECRET\n");
    folder
        .write("tests/1.pre", "cp tests/1.in a\n")
        .write("tests/1.run", "./cat a\n")
        .write("tests/1.rc", "0\n");
    folder.write("tests/2.run", "./cat tests/2.in\n");
    folder.run("kit -o kit").exits(0).says("your checker's source");
    assert!(!everything(&folder).contains("SECRET"));
    as_student(&folder, &[("cat.c", ECHO), ("given.h", "#define FAILURE 3")], "test work").exits(0);

    folder.write("tests/1.run", "./cat tests/2.in\n");
    folder.run("kit -o kit").exits(2).says("which is the hidden case 2's");
}

#[test]
fn every_template_gives_a_kit_that_its_reference_passes() {
    for (template, solution) in [
        ("contest", "solutions/accepted/one_pass.py"),
        ("cli", "solutions/accepted/number.py"),
        ("prompts", "solutions/accepted/boxes.py"),
        ("library", "solutions/accepted/linked"),
    ] {
        needs!("python3", "make");
        let folder = Folder::new();
        folder.run(&format!("init . --template {template}")).exits(0);
        folder.run("kit -o kit").exits(0);
        let all = everything(&folder);
        for entry in walkdir::WalkDir::new(folder.path("solutions")) {
            let text = fs::read_to_string(entry.unwrap().path());
            assert!(!text.is_ok_and(|text| all.contains(&text)), "{template}:\n{all}");
        }
        as_student(&folder, &[], &format!("test {}", folder.path(solution).display())).exits(0);
    }
}

/// Makes a kit of a template that has one hidden test.
fn kit_without(folder: &Folder, hidden: &str) {
    folder.run("kit -o kit").exits(0).says("1 hidden case");
    let all = everything(folder);
    assert!(!all.contains(hidden) && !all.contains("solutions"), "{all}");
}

#[test]
fn a_hidden_junit_test_is_left_out() {
    needs!("javac");
    let jar = std::path::Path::new("/usr/share/java/junit-platform-console-standalone.jar");
    if !crate::support::available("JUnit 5", jar.exists()) {
        return;
    }
    let folder = Folder::new();
    folder.run("init . --template junit").exits(0);
    kit_without(&folder, "holdsThousands");
    let right = folder.read("solutions/accepted/array/IntStack.java");
    as_student(&folder, &[("IntStack.java", &right)], "test work").exits(0);
}

#[test]
fn a_hidden_pytest_test_is_left_out_unless_it_shares_a_file() {
    let Some(venv) = crate::unit_tests::pytest::venv() else { return };
    let folder = Folder::new();
    folder.run("init . --template pytest").exits(0);
    let python = format!("run = \"{venv}/bin/python -m");
    let config = folder.read("config.toml").replace("run = \"python3 -m", &python);
    kit_without(folder.write("config.toml", &config), "test_median_of_many");
    // The student's own Python stands in for the teacher's.
    let settings = folder.read("kit/config.toml");
    assert!(!settings.contains(&venv), "{settings}");
    folder.write("kit/config.toml", settings.replace("run = \"python -m", &python));
    for (solution, code) in [("accepted/sorting", 0), ("wrong_answer/forgets_to_sort", 1)] {
        let source = folder.read(&format!("solutions/{solution}/stats.py"));
        as_student(&folder, &[("stats.py", &source)], "test work").exits(code);
    }
    folder.write("config.toml", config.replace("hidden = ", "hidden = 'test_mean' #"));
    folder.run("kit -o other").exits(2).says("to a file of their own");
}
