//! A second run does again exactly the work that changed.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::classroom::{Classroom, HALF_RIGHT, RIGHT, STAMP};

/// What each case of each student printed, by "student/case".
fn stamps(room: &Classroom) -> Vec<(String, String)> {
    let mut stamps = Vec::new();
    for student in room.report()["submissions"].as_array().unwrap() {
        for case in student["cases"].as_array().unwrap() {
            let name = [&student["name"], &case["name"]].map(|name| name.as_str().unwrap());
            stamps.push((name.join("/"), case["message"].to_string()));
        }
    }
    stamps
}

/// Grades again, and names the runs that were really made.
fn redone(room: &Classroom, flags: &str) -> String {
    let before = stamps(room);
    room.grade(&format!("class {flags}")).exits(0);
    let new = stamps(room).into_iter().filter(|stamp| !before.contains(stamp));
    Vec::from_iter(new.map(|(name, _)| name)).join(" ")
}

#[test]
fn only_what_changed_runs_again() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", STAMP), ("b.c", STAMP)]);
    room.grade("class").exits(0);
    let first = room.read("out/report.json");
    assert_eq!(redone(&room, ""), "");
    assert_eq!(room.read("out/report.json"), first);

    room.hand_in(&[("late.c", STAMP)]);
    assert_eq!(redone(&room, ""), "late/1 late/2 late/3 late/4");
    room.hand_in(&[("b.c", &format!("{STAMP}\n// again"))]);
    assert_eq!(redone(&room, ""), "b/1 b/2 b/3 b/4");
    room.case("2", "30 41\n", "71\n");
    assert_eq!(redone(&room, ""), "a/2 b/2 late/2");
    room.write("config.toml", "[problems.sum]\nhidden = '3'\n");
    assert_eq!(redone(&room, ""), "");
    assert!(room.read("out/feedback/a.txt").contains("3: hidden case"));
    for flags in ["-t 3", "-t 3 --compare tokens", "-t 3 --compare tokens --sandbox off"] {
        assert_eq!(redone(&room, flags).split(' ').count(), 12, "{flags}");
    }
}

#[test]
fn a_changed_checker_or_reference_changes_the_marks() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", HALF_RIGHT)]);
    for (exit, score) in [(0, "100"), (1, "0")] {
        room.write("checker.c", format!("int main(void) {{ return {exit}; }}"));
        room.grade("class --checker checker.c").exits(0);
        assert_eq!(room.row("a")["score"], score);
    }
    room.write("config.toml", "[problems.sum]\nreference = 'reference.c'\n");
    fs::remove_file(room.path("cases/sum/4/expected.txt")).unwrap();
    for (reference, score) in [(RIGHT, "50"), (HALF_RIGHT, "75")] {
        room.write("reference.c", reference);
        room.grade("class").exits(0);
        assert_eq!(room.row("a")["score"], score);
    }
}

#[test]
fn a_build_that_failed_is_kept_and_a_damaged_record_is_only_work_lost() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", RIGHT), ("b.c", "not C")]);
    room.grade("class").exits(0);
    let first = room.read("out/report.json");
    room.grade("class").exits(0).says("Kept the results of 2 submissions");
    assert_eq!(room.read("out/report.json"), first);
    for record in room.names_in("out/.gradelight/students") {
        room.write(&format!("out/.gradelight/students/{record}"), "{\"progr");
    }
    room.grade("class").exits(0);
    assert_eq!(room.marks(), ["a,100,AC,,false", "b,0,CE,,false"]);
}

/// A run that has finished `a`, and is waiting for `b`.
fn run_halfway(room: &Classroom) -> Child {
    room.hand_in(&[("a.c", STAMP), ("b.c", "#include <unistd.h>\nint main(void) { sleep(60); }")]);
    let mut command = room.command("grade class -p sum -o out -j 1 -t 30");
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let folder = "out/.gradelight/students";
    let is_record = |name: &String| name.ends_with(".json");
    while !(room.path(folder).exists() && room.names_in(folder).iter().any(is_record)) {
        assert!(run.try_wait().unwrap().is_none(), "it ended with nothing kept");
        std::thread::sleep(Duration::from_millis(10));
    }
    run
}

#[test]
fn a_run_that_is_stopped_leaves_no_gradebook_and_the_next_goes_on() {
    for (signal, code) in [(Signal::KILL, None), (Signal::INT, Some(130))] {
        let room = Classroom::new();
        let mut run = run_halfway(&room);
        kill_process(Pid::from_child(&run), signal).unwrap();
        assert_eq!(run.wait().unwrap().code(), code);
        assert_eq!(room.names_in("out"), [".gradelight"]);
        room.hand_in(&[("b.c", RIGHT)]);
        room.grade("class -t 30").exits(0).says("Kept the results of 1 submission ");
        assert_eq!(room.marks(), ["a,0,WA,,false", "b,100,AC,,false"]);
        assert!(room.read("out/feedback/a.txt").contains("Input:\n  1 2"));
    }
}
