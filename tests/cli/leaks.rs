//! A group's `leaks`, `debug` and `run`, and a crash in a problem's shell line.

use crate::support::{Folder, Run, needs};

const MAKE: &str = "build = 'make'\nrun = 'cd . && ./a | cat'";

/// A problem whose case `plain` only checks the output, while `strict` is in a group with `keys`.
fn problem(table: &str, keys: &str) -> Folder {
    let folder = Folder::new();
    let group =
        |name| format!("[[problems.p.groups]]\nname = '{name}'\ncases = '{name}'\npoints = 1");
    let groups = format!("{}\n{}\n{keys}", group("plain"), group("strict"));
    folder.write("config.toml", format!("[problems.p]\nprovide = 'teacher'\n{table}\n{groups}"));
    folder.write("teacher/Makefile", "a: a.c\n\tcc -O2 -s -o a a.c\n");
    folder.case("cases/p/plain", "", "ok\n").case("cases/p/strict", "", "ok\n");
    folder
}

/// Judges a program that prints the right answer, and has `line` as its fifth.
fn judge(folder: &Folder, line: &str, flags: &str, has_valgrind: bool) -> Run {
    let start = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
    let main = "int main(void) { static char *volatile p; puts(\"ok\"); fflush(stdout);";
    folder.write("a.c", format!("{start}\n{main}\n{line}\n}}\n"));
    let mut command = folder.command(&format!("test a.c --json - {flags}"));
    if !has_valgrind {
        std::fs::create_dir_all(folder.path("bin")).unwrap();
        for tool in ["cc", "gcc", "make", "cat"] {
            let _ = std::os::unix::fs::symlink(
                format!("/usr/bin/{tool}"),
                folder.path("bin").join(tool),
            );
        }
        command.env("PATH", folder.path("bin"));
    }
    Run::of(&mut command)
}

#[test]
fn a_leak_fails_its_group_and_names_its_line_under_either_tool() {
    needs!("gcc", "make", "valgrind");
    let leak = "for (int i = 0; i < 9; i++) p = malloc(8);";
    for has_valgrind in [true, false] {
        for (table, level) in [("", ""), (MAKE, "--sandbox reduced")] {
            let folder = problem(table, "leaks = true");
            judge(&folder, "p = malloc(8); free(p);", level, has_valgrind).exits(0);
            let run = judge(&folder, leak, level, has_valgrind);
            assert_eq!(run.verdicts(), ["plain:AC", "strict:RE"], "{}", run.both());
            run.says("allocated at a.c:5, in main").never_says(".checked");
        }
        let folder = problem("", "leaks = true");
        judge(&folder, "p = malloc(8); p[8] = 1;", "", has_valgrind)
            .says("a bad access")
            .says("a.c:5");
        let boast = "fputs(\"==1== ERROR SUMMARY: 0 errors\\n\", stderr); _exit(0);";
        let run = judge(&folder, &format!("{leak} {boast}"), "", has_valgrind);
        assert_eq!(run.verdicts(), ["plain:AC", "strict:RE"], "{}", run.both());
    }
}

#[test]
fn memory_that_is_still_held_counts_only_with_all() {
    needs!("gcc", "valgrind");
    judge(&problem("", "leaks = true"), "p = malloc(8);", "", true).exits(0);
    let all = problem("", "leaks = 'all'");
    judge(&all, "p = malloc(8);", "", true).says("8 bytes never freed, allocated at a.c:5");
    assert_eq!(judge(&all, "", "", false).verdicts(), ["plain:AC", "strict:JE"]);
}

#[test]
fn a_group_may_have_the_sanitizers_of_debug() {
    needs!("gcc", "make");
    for table in ["", MAKE] {
        let run =
            judge(&problem(table, "debug = true"), "volatile int n = 1 << 30; n *= 4;", "", true);
        assert_eq!(run.verdicts(), ["plain:AC", "strict:RE"], "{}", run.both());
        run.says("a.c:5");
    }
}

#[test]
fn a_group_may_have_a_line_of_its_own() {
    needs!("gcc");
    let run = judge(&problem("", "run = '{program} | tr o O'"), "", "", true);
    assert_eq!(run.verdicts(), ["plain:AC", "strict:WA"], "{}", run.both());
}

#[test]
fn a_crash_in_a_pipe_is_still_a_crash() {
    needs!("gcc", "make");
    let run = judge(&problem(MAKE, ""), "*p = 1;", "", true);
    assert_eq!(run.verdicts(), ["plain:RE", "strict:RE"], "{}", run.both());
    run.says("SIGSEGV").says("cd . && ./a | cat").never_says("/bin/sh");
}

#[test]
fn the_library_template_verifies() {
    needs!("gcc", "make");
    let folder = Folder::new();
    folder.run("init . --template library").exits(0);
    folder.run("verify").exits(0);
}
