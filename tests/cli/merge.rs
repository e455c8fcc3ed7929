//! Shards, and joining them.

use serde_json::Value;

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT};

fn class_of_nine() -> Classroom {
    let room = Classroom::new();
    let mut roster = "Student,ID,Section,Sum (7)\nPoints Possible,,,10\nAbsent,99,,\n".to_owned();
    for id in 1..=8 {
        let source = [RIGHT, HALF_RIGHT, "not C"][id % 3];
        room.hand_in(&[(&format!("student{}_{id}_90{id}_a.c", id / 2), source)]);
        roster += &format!("Student {},{id},,\n", id / 2);
    }
    room.write("roster.csv", roster);
    room
}

fn grade_shard(room: &Classroom, shard: &str, folder: &str, flags: &str) {
    let command = format!("grade class -p sum --roster roster.csv --shard {shard} -o {folder}");
    room.run(&format!("{command} {flags}")).exits(0);
}

fn without_measurements(mut report: Value) -> Value {
    for submission in report["submissions"].as_array_mut().unwrap() {
        for case in submission["cases"].as_array_mut().unwrap() {
            for figure in ["cpu_ms", "wall_ms", "memory_kb"] {
                case[figure].take();
            }
        }
    }
    report
}

#[test]
fn merged_shards_give_what_one_run_gives() {
    let room = class_of_nine();
    room.grade("class --roster roster.csv").exits(0);
    // With twelve, some shards are empty.
    for count in [3, 12] {
        let folders: Vec<String> = (1..=count).rev().map(|index| format!("s{index}")).collect();
        for index in 1..=count {
            grade_shard(&room, &format!("{index}/{count}"), &format!("s{index}"), "");
        }
        assert!(!room.path("s1/canvas.csv").exists(), "a part of a sheet could be imported");
        room.run(&format!("merge {} -o merged", folders.join(" "))).exits(0).says("9 students");
        assert_eq!(room.names_in("merged/feedback"), room.names_in("out/feedback"));
        let feedback =
            room.names_in("out/feedback").into_iter().map(|name| format!("feedback/{name}"));
        for file in feedback.chain(["grades.csv".to_owned(), "canvas.csv".to_owned()]) {
            assert_eq!(room.read(&format!("merged/{file}")), room.read(&format!("out/{file}")));
        }
        let merged = room.json("merged/report.json");
        assert_eq!(without_measurements(merged), without_measurements(room.report()));
    }
}

#[test]
fn a_missing_doubled_or_mismatched_shard_is_refused() {
    let room = class_of_nine();
    let refuses = |shards: &str, reason: &str| {
        room.run(&format!("merge {shards} -o merged")).exits(2).says(reason);
        assert!(!room.path("merged/grades.csv").exists());
    };
    grade_shard(&room, "1/2", "first", "");
    grade_shard(&room, "2/2", "second", "");
    refuses("first", "missing shard 2/2");
    refuses("first second first", "both shard 1/2");
    refuses("first nowhere", "nowhere/report.json");
    room.run("merge first second -o first").exits(2).says("one of the shards");
    room.grade("class").exits(0);
    refuses("first out", "not a shard's report");
    let whole = room.read("second/report.json");
    room.write("cut/report.json", &whole[..whole.len() / 2]);
    refuses("first cut", "not a whole report");

    for (shard, flags) in [("2/3", ""), ("2/2", "-t 3"), ("2/2", "--case 1"), ("2/2", "--points 5")]
    {
        grade_shard(&room, shard, "other", flags);
        refuses("first other", "not shards of one run");
    }
    room.hand_in(&[("student0_1_901_a.c", RIGHT)]);
    grade_shard(&room, "2/2", "other", "");
    refuses("first other", "not shards of one run");
    for shard in ["0/2", "3/2", "1", "1/0"] {
        room.grade(&format!("class --shard {shard}")).exits(2).says("I/N");
    }
}

#[test]
fn an_unjudged_student_in_one_shard_fails_the_merge_and_keeps_the_other_marks() {
    let room = Classroom::new();
    room.write(
        "config.toml",
        "[problems.sum]\n[languages.rust]\nbuild = 'absent-compiler {main}'\n",
    );
    room.hand_in(&[("a.c", RIGHT), ("b.rs", "fn main() {}")]);
    room.run("grade class -p sum --shard 1/1 -o only").exits(2);
    room.run("merge only -o out").exits(2);
    assert_eq!(room.marks(), ["a,100,AC,,false", "b,,JE,,false"]);
}
