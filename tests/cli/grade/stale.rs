//! Nothing that an earlier run kept outlives its cause, and the machine's faults are nobody's zero.

use std::fs;

use super::classroom::{Classroom, RIGHT, STAMP};
use crate::support::{BINARY, Run, available, needs};

const USES_ADD: &str = "#include <stdio.h>\n#include <add.h>
int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }";

fn configure(room: &Classroom, tables: &str) {
    let tables = tables.replace("ROOT", room.root().to_str().unwrap());
    room.write("config.toml", format!("[problems.sum]\n{tables}"));
}

fn verdict(room: &Classroom, flags: &str) -> String {
    room.grade(&format!("class {flags}"));
    room.row("a")["verdict"].clone()
}

/// Makes C's compiler a script, which does `first` and then what gcc would.
fn wrap_compiler(room: &Classroom, first: &str) {
    let first = first.replace("ROOT", room.root().to_str().unwrap());
    room.script("cc", &format!("#!/bin/sh\n{first}\nexec gcc \"$@\"\n"));
    configure(room, "[languages.c]\nbuild = 'ROOT/cc {sources} -o {program}'");
}

#[test]
fn a_header_that_is_corrected_or_broken_is_built_in_again() {
    for (readable, flags) in [("readable = ['lib']", ""), ("", "--sandbox off")] {
        let room = Classroom::new();
        room.hand_in(&[("a.c", USES_ADD)]);
        let build = "build = 'gcc -IROOT/lib {sources} -o {program}'";
        configure(&room, &format!("[sandbox]\n{readable}\n[languages.c]\n{build}"));
        room.write("lib/add.h", "#include \"deep/sign.h\"\n#define add(a, b) (a SIGN b)\n");
        for (sign, expected) in [("*", "WA"), ("+", "AC"), ("-", "WA")] {
            room.write("lib/deep/sign.h", format!("#define SIGN {sign}\n"));
            assert_eq!(verdict(&room, flags), expected);
        }
        room.grade(&format!("class {flags}")).says("Kept the results of 1 submission");
    }
}

#[test]
fn a_file_that_a_run_or_a_checker_reads_counts_among_thousands() {
    let room = Classroom::new();
    (0..2500).for_each(|number| _ = room.write(&format!("lib/{number}"), ""));
    room.hand_in(&[("a.c", RIGHT)]);
    room.script("check", &format!("#!/bin/sh\nexit $(cat {})\n", room.path("lib/code").display()));
    // The whole folder, with the results in it, which must not count.
    configure(&room, "checker = 'check'\n[sandbox]\nreadable = ['.']");
    for (code, expected) in [("1", "WA"), ("0", "AC")] {
        room.write("lib/code", code);
        assert_eq!(verdict(&room, ""), expected);
    }
    room.grade("class").says("Kept the results of 1 submission");
}

#[test]
fn a_checkers_neighbour_counts() {
    needs!("python3");
    for checker in ["tools/check.py", "'python3 tools/check.py'"] {
        let room = Classroom::new();
        room.hand_in(&[("a.c", RIGHT)]);
        room.write("tools/check.py", "import rule\nexit(rule.CODE)\n");
        for (code, expected) in [(1, "WA"), (0, "AC")] {
            room.write("tools/rule.py", format!("CODE = {code}\n"));
            assert_eq!(verdict(&room, &format!("--checker {checker}")), expected);
        }
    }
}

#[test]
fn a_crash_is_tried_again_once_a_package_is_installed() {
    needs!("python3");
    let room = Classroom::new();
    // No setting names the folder, as none names the system's packages. One case has a real bug.
    let source = format!(
        "import sys\na, b = map(int, input().split())\nassert a != 1\nsys.path.append({:?})\n\
         import adder\nprint(a + b)",
        room.path("site")
    );
    room.hand_in(&[("a.py", &source)]);
    assert_eq!(verdict(&room, "--sandbox off"), "RE");
    room.grade("class --sandbox off").says("Kept the results of 1 submission");
    room.write("site/adder.py", "");
    room.grade("class --sandbox off").never_says("Kept");
    assert_eq!(room.row("a")["score"], "75");
}

#[test]
fn a_failed_build_is_tried_again_with_one_compilation() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", RIGHT)]);
    room.write("broken", "");
    wrap_compiler(&room, "echo >> ROOT/log; [ -e ROOT/broken ] && [ $1 = a.c ] && exit 1");
    assert_eq!(verdict(&room, "--sandbox off"), "CE");
    room.write("log", "");
    room.grade("class --sandbox off").says("Kept the results of 1 submission");
    assert_eq!(room.read("log"), "\n");
    fs::remove_file(room.path("broken")).unwrap();
    assert_eq!(verdict(&room, "--sandbox off"), "AC");
}

#[test]
fn a_compiler_that_is_killed_is_no_zero_and_quoting_one_is() {
    let room = Classroom::new();
    let words = "gcc: fatal error: Killed signal terminated program cc1";
    room.hand_in(&[("a.c", RIGHT)]);
    for end in ["kill -KILL $$", "kill -TERM $$", &format!("echo {words} >&2; exit 1")] {
        wrap_compiler(&room, &format!("if [ $1 = a.c ]; then {end}; fi"));
        room.grade("class").exits(2).says("killed from outside");
        assert_eq!(room.marks(), ["a,,JE,,false"]);
    }
    configure(&room, "");
    room.hand_in(&[("a.c", &format!("#error {words}\n"))]);
    assert_eq!(verdict(&room, ""), "CE");
}

#[test]
fn a_build_that_is_starved_is_no_zero() {
    needs!("taskset");
    let room = Classroom::new();
    (0..24).for_each(|number| room.hand_in(&[(&format!("{number}.c"), RIGHT)]));
    wrap_compiler(&room, "[ $1 = Main.c ] && exit; while :; do :; done");
    room.write("config.toml", room.read("config.toml") + "\n[build]\ntime = 0.2");
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split("Cpus_allowed_list:").nth(1).unwrap().trim();
    let core = allowed.split([',', '-', '\n']).next().unwrap();
    let script = "exec \"$0\" grade class -p sum -o out -j 24";
    let run = Run::of(room.program("taskset").args(["-c", core, "sh", "-c", script, BINARY]));
    run.exits(2).says("too busy to give cc a CPU");
}

#[test]
fn a_program_that_is_killed_once_runs_again() {
    let room = Classroom::new();
    let once = format!(
        "#include <signal.h>\n#include <unistd.h>\n\
         __attribute__((constructor)) void end(void) {{ if (!unlink({:?})) raise(SIGKILL); }}\n{RIGHT}",
        room.path("once")
    );
    room.hand_in(&[("a.c", &once)]);
    room.write("once", "");
    assert_eq!(verdict(&room, "--sandbox off"), "AC");
    assert!(!room.path("once").exists());
}

#[test]
fn a_jvm_that_ulimit_stops_is_no_zero() {
    needs!("javac", "java");
    let room = Classroom::new();
    let source = "class a { public static void main(String[] args) { System.out.println(3); } }";
    room.hand_in(&[("a.java", source)]);
    assert_eq!(verdict(&room, "--case 1"), "AC");
    let script = "ulimit -v 1000000 && exec \"$0\" grade class -p sum -o out --case 1 -j 1";
    Run::of(room.program("bash").args(["-c", script, BINARY])).exits(2).says("ulimit -v");
    assert_eq!(room.marks(), ["a,,JE,,false"]);
}

#[test]
fn a_full_temporary_folder_is_no_zero() {
    let room = Classroom::new();
    fs::create_dir(room.path("small")).unwrap();
    let in_small_folder = |then: &str| {
        let script = format!("mount -t tmpfs -o size=512k none small && TMPDIR=$PWD/small {then}");
        room.program("unshare").args(["-rm", "sh", "-c", &script, BINARY]).output()
    };
    if !available(
        "a mount namespace",
        in_small_folder("true").is_ok_and(|run| run.status.success()),
    ) {
        return;
    }
    let large_build = format!("char table[1 << 20] = {{1}};\n{RIGHT}");
    let large_file = "#!/bin/sh\nhead -c 1000000 /dev/zero > file && rm file";
    room.hand_in(&[("a.c", &large_build), ("b.sh", large_file)]);
    let run = in_small_folder("\"$0\" grade class -p sum -o out -j 1 --sandbox off").unwrap();
    Run::from(run).exits(2).says("small is full");
    assert_eq!(room.marks(), ["a,,JE,,false", "b,,JE,,false"]);
}

#[test]
fn fresh_trusts_neither_results_nor_builds() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", STAMP)]);
    wrap_compiler(&room, "echo >> ROOT/log");
    let grade = |flags: &str| {
        let mut command = room.command(&format!("grade class -p sum --sandbox off {flags}"));
        Run::of(command.env("XDG_CACHE_HOME", room.path("cache"))).exits(0);
        (room.read("log").len(), room.row("a")["note"].clone())
    };
    let first = grade("-o out");
    assert_eq!(grade("-o out"), first);
    let fresh = grade("-o out --fresh");
    assert!(fresh.0 == 2 && fresh.1 != first.1, "{fresh:?}");
    assert_eq!(grade("-o out"), fresh);
    assert_eq!(grade("-o other"), fresh, "the new build is kept");
}
