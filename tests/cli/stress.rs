//! `stress` on the built-in problems.

mod any_problem;
mod described;
mod structures;

use std::fs;

use serde_json::Value;

use crate::support::{Folder, needs, repository};

const FIRST_ARRIVAL: &str = "mirror-install/wrong_answer/first_arrival.cpp";

/// The arguments that name a solution under `reference/`, and its problem.
fn solution(path: &str) -> String {
    let problem = path.split('/').next().unwrap();
    format!("'{}' -p {problem}", repository(&format!("reference/{path}")))
}

/// The counterexample of a search that no clock cuts short.
#[track_caller]
fn find(folder: &Folder, arguments: &str) -> Value {
    let line = format!("stress {arguments} --runs 5000 --shrink-time 10m --json -");
    folder.run(&line).exits(1).json()["submissions"][0]["counterexample"].take()
}

#[test]
fn a_wrong_answer_becomes_a_tiny_case_with_its_beam() {
    needs!("g++");
    let (folder, wrong) = (Folder::new(), solution(FIRST_ARRIVAL));
    let run = folder.run(&format!("stress {wrong} --seed 1 --runs 5000 --shrink-time 10m"));
    let run =
        run.exits(1).says("input\n       │ 3\n").says("expected 1, got ").says("with 1 mirror");
    let repeat = run.stdout.lines().last().unwrap().split_once(" test ").unwrap().1;
    folder.run(&format!("test {repeat}")).exits(1).says("WA   found/wa-").says("0 of 1 case");
    let all = folder.run(&format!("test {wrong} --case sample --case 'found/*'"));
    all.exits(1).says("1 of 2 cases");
}

#[test]
fn a_seed_gives_the_same_find_whatever_the_jobs_and_never_replaces_a_case() {
    needs!("g++");
    let (folder, wrong) = (Folder::new(), solution(FIRST_ARRIVAL));
    let with_jobs = |jobs| find(&folder, &format!("{wrong} --seed 2 --save kept -j {jobs}"));
    let (first, second) = (with_jobs(1), with_jobs(5));
    assert_eq!((&first["input"], &first["saved"]), (&second["input"], &second["saved"]));
    assert_eq!(first["seed"], 2);
    let saved = first["saved"].as_str().unwrap();
    assert_eq!(folder.read(&format!("{saved}/expected.txt")), first["expected"]);
    folder.write(&format!("{saved}/input.txt"), "edited");
    assert_eq!(with_jobs(2)["saved"], format!("{saved}-2"));
    assert_eq!(folder.read(&format!("{saved}/input.txt")), "edited");
    assert_eq!(fs::read_dir(folder.path("kept")).unwrap().count(), 2);
}

#[test]
fn a_mistake_between_rooms_keeps_two_rooms_of_one_cell() {
    needs!("g++");
    let wrong = solution("mirror-room/wrong_answer/stale_marks.cpp");
    let input = find(&Folder::new(), &format!("{wrong} --seed 1"))["input"].take();
    assert_eq!(input.as_str().unwrap().len(), "2\n1\n1\n1\n1\n".len(), "{input}");
}

#[test]
fn a_crash_at_the_full_size_only_is_found_and_made_plain() {
    let wrong = solution("mirror-install/run_time_error/array_one_short.rs");
    let found = find(&Folder::new(), &format!("{wrong} --seed 1"));
    assert_eq!(found["result"]["verdict"], "RE");
    let input = found["input"].as_str().unwrap();
    assert!(input.starts_with("50\n") && input.matches(['!', '*']).count() <= 4, "{input}");
}

#[test]
fn a_right_solution_passes_at_every_size_and_nothing_is_saved() {
    let (folder, right) = (Folder::new(), solution("mirror-install/accepted/solution.rs"));
    let run = folder.run(&format!("stress {right} --runs 100 --seed 3 --json report.json"));
    run.exits(0).says("no failure in 100 runs (sizes up to 50, seed 3)");
    let submission = folder.json("report.json")["submissions"][0].take();
    assert_eq!((&submission["verdict"], submission.get("counterexample")), (&"AC".into(), None));
    folder.run(&format!("stress {right} --time 1s --size 4")).exits(0).says("no failure");
    folder.run(&format!("stress {right} --runs 5")).exits(0).says("before it reached size 50");
    assert!(!folder.path("cases").exists());
}

#[test]
fn a_find_that_cannot_be_saved_is_still_shown() {
    let folder = Folder::new();
    folder.write("taken", "");
    let run = folder.run("stress -c 'echo -1' -p mirror-install --save taken/found");
    run.exits(2).says("got -1").says("cannot write taken/found/wa-");
}

#[test]
fn bad_requests_are_refused_before_any_run() {
    let folder = Folder::new();
    folder.write("broken.rs", "fn main( {");
    folder.run("stress broken.rs -p mirror-room").exits(1).says("CE");
    folder.run("stress broken.rs -p mirror-room --size 1001").exits(2).says("1 to 1000");
    folder.run("stress broken.rs -p mirror-room --shape band").exits(2).says("no shape `band`");
    folder.run("stress broken.rs -p mirror-room --time soon").exits(2).says("such as 30s");
    folder.run("stress broken.rs --ref cat").exits(2).says("--gen");
    folder.run("stress broken.rs --gen echo").exits(1).says("CE").says("--ref");
}
