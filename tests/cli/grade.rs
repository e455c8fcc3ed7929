//! `grade`: the marks, and the folder that it leaves.

pub mod classroom;
mod resume;
mod stale;
mod stress;
mod walkthrough;

use std::fs;

use crate::support::{BINARY, Run};
use classroom::{Classroom, HALF_RIGHT, RIGHT};

#[test]
fn the_gradebook_opens_right_in_a_spreadsheet() {
    let room = Classroom::new();
    room.hand_in(&[("=1+1.c", RIGHT), ("학생 \"[1], a\".c", HALF_RIGHT)]);
    room.grade("class").exits(0).says("학생 \"[1], a\"").says("mean score 75");
    assert!(room.read("out/grades.csv").starts_with("\u{feff}student,score,verdict,id,late,"));
    assert_eq!(room.marks(), ["'=1+1,100,AC,,false", "학생 \"[1], a\",50,WA,,false"]);
    assert_eq!(room.row("'=1+1")["file"], "'=1+1.c");
    assert_eq!(room.report()["submissions"][0]["name"], "=1+1");
}

#[test]
fn groups_give_the_points_and_a_hidden_case_shows_students_only_its_verdict() {
    let room = Classroom::new();
    let groups = "[problems.sum]\nhidden = '4'\n\
        [[problems.sum.groups]]\nname = 'some'\ncases = ['1', '3']\npoints = 4\n\
        [[problems.sum.groups]]\nname = 'all'\ncases = ['2', '4']\npoints = 6\nall_or_nothing = true";
    room.write("config.toml", groups);
    room.hand_in(&[(
        "a.c",
        &HALF_RIGHT.replace("printf", "fprintf(stderr, \"saw %d\", a); printf"),
    )]);
    room.grade("class --junit out.xml").exits(0);
    let row = room.row("a");
    assert_eq!([&row["score"], &row["group some"], &row["group all"]], ["20", "2", "0"]);
    let feedback = room.read("out/feedback/a.txt");
    for shown in ["WA   4: hidden case", "-5 3", "-    1 | -2", "+    1 | 8", "saw -5"] {
        assert!(feedback.contains(shown), "no {shown:?} in {feedback}");
    }
    for secret in ["8123", "12690"] {
        assert!(!feedback.contains(secret) && !room.read("out.xml").contains(secret));
        assert!(room.read("out/report.json").contains(secret));
    }
}

#[test]
fn our_fault_is_a_blank_and_the_next_run_tries_again() {
    let room = Classroom::new();
    room.write(
        "config.toml",
        "[problems.sum]\n[languages.cpp]\nbuild = 'absent-compiler {sources}'\n",
    );
    room.hand_in(&[("a.c", RIGHT), ("b.cpp", RIGHT)]);
    room.grade("class").exits(2).says("Not judged, so left blank: b").says("absent-compiler");
    assert_eq!(room.marks(), ["a,100,AC,,false", "b,,JE,,false"]);
    assert!(room.read("out/feedback/b.txt").contains("not a zero"));
    room.write("config.toml", "[problems.sum]\n");
    room.grade("class").exits(0);
    assert_eq!(room.marks()[1], "b,100,AC,,false");
}

#[test]
fn a_student_cannot_read_an_answer_or_another_submission() {
    let room = Classroom::new();
    let include = |path: &str| format!("#include \"{}\"\n", room.path(path).display());
    let answer = format!("int answer =\n{};", include("cases/sum/4/expected.txt"));
    room.hand_in(&[("a.c", RIGHT), ("copier.c", &include("class/a.c"))]);
    room.hand_in(&[("peeker.c", &format!("{answer}{RIGHT}"))]);
    room.grade("class").exits(0);
    assert_eq!(room.marks(), ["a,100,AC,,false", "copier,0,CE,,false", "peeker,0,CE,,false"]);
}

#[test]
fn what_a_stress_test_saved_changes_no_mark() {
    let room = Classroom::new();
    room.case("found/1", "1 1\n", "3\n");
    room.hand_in(&[("a.c", RIGHT)]);
    room.grade("class").exits(0);
    assert_eq!(room.marks(), ["a,100,AC,,false"]);
}

#[test]
fn the_teachers_own_files_among_the_submissions_are_not_students() {
    let room = Classroom::new();
    room.write("a.c", RIGHT);
    for folder in ["graded/week 1", "graded/week 1", "out"] {
        room.run(&format!("grade . --config config.toml -p sum -o '{folder}'")).exits(0);
        assert_eq!(room.rows(&format!("{folder}/grades.csv")).len(), 1);
    }
    room.run("grade . -p sum -o out").exits(2).says("add --config config.toml");
    room.run("grade . -p sum -o .").exits(2).says("-o");
}

#[test]
fn stale_feedback_goes_and_the_teachers_notes_stay() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", RIGHT), ("b.c", RIGHT)]);
    room.grade("class").exits(0);
    room.write("out/feedback/notes.txt", "mine");
    fs::remove_file(room.path("class/b.c")).unwrap();
    room.grade("class").exits(0);
    assert_eq!(room.names_in("out/feedback"), ["a.txt", "notes.txt"]);
}

#[test]
fn a_file_that_cannot_be_written_leaves_the_earlier_gradebook_whole() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", RIGHT)]);
    room.grade("class").exits(0);
    let files = ["out/grades.csv", "out/report.html", "out/feedback/a.txt"];
    let earlier = files.map(|file| room.read(file));
    room.hand_in(&[("b.pdf", "")]);
    // A limit on a file's size stands in for a full disk: the feedback fits, and the page does not.
    let script = "ulimit -f 16 && exec \"$0\" grade class -p sum -o out";
    let run = Run::of(room.program("bash").args(["-c", script, BINARY]));
    run.exits(2).says("cannot write out/report.html");
    assert_eq!(room.names_in("out/feedback"), ["a.txt"]);
    assert_eq!(files.map(|file| room.read(file)), earlier);
}

#[test]
fn two_runs_do_not_share_a_folder() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", RIGHT)]);
    room.write("out/.gradelight/lock", "");
    let other_run = fs::File::open(room.path("out/.gradelight/lock")).unwrap();
    other_run.lock().unwrap();
    room.grade("class").exits(2).says("another gradelight is writing in out");
}
