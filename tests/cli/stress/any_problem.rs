//! `stress` with a generator and a reference of the user's. The problem is to add up N numbers.

use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::find;
use crate::support::{Folder, Run, needs};

const TOOLS: &str = "--gen gen --ref ref --seed 1";
const GENERATOR: &str = r#"#!/bin/sh
numbers= i=0
while [ $i -lt $2 ]; do i=$((i + 1)); numbers="$numbers $((($1 * 37 + i * 61) % 100 + 1))"; done
echo $2; echo $numbers
"#;
const VALIDATOR: &str = r#"#!/bin/sh
read n; read numbers; read rest && exit 1; set -- $numbers
[ "$n" = $# ] && [ $# -ge 1 ] || exit 1
for x; do [ $x -ge 1 ] && [ $x -le 100 ] || exit 1; done
"#;

/// A solution that runs `mistake` for each number `$x` of the `$n`.
fn adder(mistake: &str) -> String {
    let sum = format!("s=0; for x in $numbers; do {mistake}; s=$((s + x)); done; echo $s");
    format!("#!/bin/sh\nread n; read numbers\n{sum}\n")
}

fn problem(mistake: &str) -> Folder {
    let folder = Folder::new();
    folder.script("gen", GENERATOR).script("valid", VALIDATOR);
    folder.script("ref", &adder(":")).script("mine", &adder(mistake));
    folder
}

const LARGE_AMONG_THREE: &str = "[ $n -ge 3 ] && [ $x -ge 42 ] && x=0";

#[test]
fn with_a_validator_the_text_is_cut_down_with_its_count() {
    let folder = problem(LARGE_AMONG_THREE);
    let found = find(&folder, &format!("mine {TOOLS} --validator valid"));
    let mut tokens: Vec<&str> = found["input"].as_str().unwrap().split_whitespace().collect();
    tokens[1..].sort_unstable();
    assert_eq!(tokens, ["3", "1", "1", "42"]);
    assert_eq!((&found["expected"], &found["actual"]), (&"44\n".into(), &"2\n".into()));
    let saved = found["saved"].as_str().unwrap();
    folder.run(&format!("test mine -d {saved}")).exits(1).says("expected 44, got 2");
}

#[test]
fn without_a_validator_only_the_generators_inputs_are_shown() {
    let folder = problem("[ $n -ge 57 ] && x=0");
    let found = find(&folder, &format!("mine {TOOLS} --size 300"));
    let (count, numbers) = found["input"].as_str().unwrap().split_once('\n').unwrap();
    let numbers: Vec<u32> = numbers.split_whitespace().map(|one| one.parse().unwrap()).collect();
    assert_eq!((count, numbers.len()), ("57", 57));
    assert!(numbers.windows(2).all(|pair| (pair[0] + 60) % 100 + 1 == pair[1]), "{numbers:?}");
    assert_eq!(found["shrinking"]["end"], "no_validator");
}

#[test]
fn shrinking_keeps_the_verdict() {
    let folder = problem("[ $x -ge 30 ] && exit 3; [ $x -le 5 ] && x=0");
    folder.script("gen", "#!/bin/sh\necho 2; echo 80 90\n");
    let found = find(&folder, &format!("mine {TOOLS} --validator valid"));
    assert_eq!((&found["input"], &found["result"]["verdict"]), (&"1\n30\n".into(), &"RE".into()));
}

#[test]
fn an_endless_loop_is_found_and_shrunk() {
    let folder = problem("while [ $x = 100 ]; do :; done");
    folder.script("gen", "#!/bin/sh\necho 3; echo 7 100 9\n");
    let found = find(&folder, &format!("mine {TOOLS} --validator valid -t 0.4"));
    assert_eq!((&found["input"], &found["result"]["verdict"]), (&"1\n100\n".into(), &"TLE".into()));
    assert!(found["result"]["message"].as_str().unwrap().contains("0.4 s"), "{found}");
}

#[test]
fn using_too_much_memory_is_found() {
    needs!("python3");
    let folder = problem(":");
    folder.write(
        "mine.py",
        "n = int(input())\nkept = b'x' * (n // 3 * 10**8)\nprint(sum(map(int, input().split())))\n",
    );
    let found = find(&folder, &format!("mine.py {TOOLS} -m 64 --size 3"));
    assert_eq!(found["result"]["verdict"], "MLE");
    assert!(found["input"].as_str().unwrap().starts_with("3\n"), "{found}");
}

#[test]
fn a_tool_that_fails_is_an_error_and_no_find() {
    let folder = problem(":");
    folder.script("crash", "#!/bin/sh\necho oops >&2; exit 7\n");
    let stress = |tools: &str| folder.run(&format!("stress mine {tools} --seed 4")).exits(2);
    stress("--gen crash --ref ref").says("the generator").says("seed 4, size 1").says("oops");
    stress("--gen gen --ref crash").says("the reference solution").says("exit code 7");
    stress("--gen 'echo 0' --ref ref --validator valid").says("made an invalid input");
    assert!(!folder.path("cases").exists());
}

#[test]
fn a_checker_decides_what_is_wrong() {
    let folder = problem("x=$((x + 1))");
    let check = "#!/bin/sh\nread got < $2; read want < $3; [ $((got - want)) -le 3 ]\n";
    folder.script("check", check);
    let found = find(&folder, &format!("mine {TOOLS} --validator valid --checker check"));
    assert_eq!(found["input"], "4\n1 1 1 1\n");
}

#[test]
fn a_problem_of_the_config_gains_the_find_as_a_case() {
    let folder = problem(LARGE_AMONG_THREE);
    let table = "cases = 'data'\ngenerator = 'gen'\nreference = 'ref'\nvalidator = 'valid'\n";
    folder.write("config.toml", format!("[problems.sum]\n{table}")).case("data/1", "1\n5\n", "5\n");
    folder.run("test mine -p sum").exits(0);
    find(&folder, "mine -p sum --seed 1");
    folder.run("test mine -p sum").exits(1).says("WA   found/wa-").says("1 of 2 cases");
    folder.write("input", folder.run("gen -p sum --seed 1 --size 2").exits(0).stdout);
    assert_eq!(folder.run("solve -p sum input").exits(0).stdout, "159\n");
    folder.write("input", "2\n5\n").run("solve -p sum input").exits(2).says("input is invalid");
}

#[test]
fn an_interrupt_keeps_the_best_so_far() {
    let folder = problem("x=0");
    // The validator holds up the first edited input, and says so.
    let marker = folder.path("shrinking");
    let hold = format!("touch '{}'; sleep 25", marker.display());
    folder.script("gen", "#!/bin/sh\necho 2; echo 80 90\n");
    folder.script(
        "valid",
        &format!("#!/bin/sh\nread n; read x; [ \"$n $x\" = '2 80 90' ] && exit\n{hold}\n"),
    );
    let mut command = folder
        .command(&format!("stress mine {TOOLS} --validator valid --sandbox off --json report"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while !marker.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let run = Run::from(child.wait_with_output().unwrap()).exits(130).says("smallest so far");
    let saved = run.stdout.lines().find_map(|line| line.strip_prefix("saved as ")).unwrap();
    assert_eq!(folder.read(&format!("{saved}/input.txt")), "2\n80 90\n");
    assert!(!folder.path("report").exists());
}

#[test]
fn an_interactive_problem_needs_no_reference() {
    let folder = problem("[ $x -ge 42 ] && x=0");
    let talk = "cat $1; read got; set -- $(tail -n 1 $1); [ $got = $(($(echo $* | tr ' ' +))) ]";
    folder.script("talk", &format!("#!/bin/sh\n{talk}\n"));
    let found = find(&folder, "mine --gen gen --validator valid --interactor talk --seed 1");
    assert_eq!(found["input"], "1\n42\n");
    let saved = found["saved"].as_str().unwrap();
    folder.run(&format!("test mine -d {saved} --interactor talk")).exits(1).says("WA");
}
