//! A homework: several problems, one download and one mark.

mod adjust;
mod late;

use serde_json::json;

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT, zip};

/// Right on `twice`, whose input is one number.
pub const TWICE: &str = r#"#include <stdio.h>
int main(void) { int a; scanf("%d", &a); printf("%d\n", 2 * a); }"#;

/// The homework `hw1`: `twice` for 5 points and `sum` for 15. `keys` are more of its table.
pub fn homework(keys: &str) -> Classroom {
    let room = Classroom::new();
    let table = "[homework.hw1]\nproblems = { twice = 5, sum = 15 }";
    room.write("config.toml", format!("[problems.sum]\n[problems.twice]\n{table}\n{keys}"));
    room.write("cases/twice/1.in", "4\n").write("cases/twice/1.out", "8\n");
    room
}

/// A Canvas download in which Ann earns 100, Bo 62.5 and late, and Cy 75 by leaving `twice` out.
pub fn hand_in_three(room: &Classroom) {
    room.hand_in(&[
        ("leeann_11_901_Twice-1.c", TWICE),
        ("leeann_11_902_hw1_sum.c", RIGHT),
        ("kimbo_LATE_12_903_twice.c", TWICE),
        ("kimbo_LATE_12_904_sum.c", HALF_RIGHT),
        ("ngcy_13_905_sum.c", RIGHT),
    ]);
    let students = "\"Lee, Ann\",11,A,\n\"Kim, Bo\",12,A,\n\"Ng, Cy\",13,A,\n\"Ng, Di\",14,A,\n";
    room.write(
        "roster.csv",
        format!("Student,ID,Section,hw1 (5)\nPoints Possible,,,20\n{students}"),
    );
}

pub const GRADE: &str = "grade class -p hw1 -o out --roster roster.csv";

pub fn column(room: &Classroom, file: &str, title: &str) -> String {
    Vec::from_iter(room.rows(file).iter().map(|row| row[title].clone())).join(" ")
}

#[test]
fn a_student_has_one_row_one_mark_and_one_feedback_file() {
    let room = homework("late_penalty = 20");
    hand_in_three(&room);
    room.run(&format!("{GRADE} --junit out.xml")).exits(0).says("late -20%");
    assert_eq!(
        room.marks(),
        [
            "kimbo,50,WA,12,true",
            "leeann,100,AC,11,false",
            "Ng, Di,0,CE,14,false",
            "ngcy,75,CE,13,false"
        ]
    );
    let columns = ["earned", "twice", "sum"].map(|title| column(&room, "out/grades.csv", title));
    assert_eq!(columns, ["62.5 100 0 75", "5 5 0 0", "7.5 15 0 15"]);
    assert_eq!(column(&room, "out/canvas.csv", "hw1 (5)"), "20 20 10 15 0");

    let feedback = room.read("out/feedback/kimbo_12.txt");
    for line in
        ["7.5 of 15 points", "12.5 of 20 points = 62.5%", "-12.5% (20% of", "Mark    50%", "-5 3"]
    {
        assert!(feedback.contains(line), "no {line:?} in {feedback}");
    }
    assert!(
        room.read("out/feedback/ngcy_13.txt").contains("nothing was handed in for this problem")
    );
    assert!(room.read("out.xml").contains("name=\"twice/build\""));

    let report = room.report();
    let bo = &report["submissions"][0];
    assert_eq!(
        [&report["version"], &bo["score"], &bo["earned"]],
        [&json!(1), &json!(50.0), &json!(62.5)]
    );
    assert_eq!([&bo["cases"][3]["name"], &report["cases"][3]["name"]], ["sum/3"; 2]);
    assert_eq!(bo["problems"][1]["score"], 50.0);
    room.run(GRADE).exits(0).says("Kept the results of 3").says("No mark changed");
}

#[test]
fn zips_go_by_their_names_and_a_zero_from_a_stray_file_is_listed() {
    let room = homework("");
    room.hand_in(&[("a/twice.c", TWICE), ("b/twice.c", TWICE), ("b/q2.c", RIGHT)]);
    room.write("class/a/Sum.zip", zip(&[("project/main.c", RIGHT)]));
    room.write("class/c/sum.zip", zip(&[("main.c", RIGHT)])).write("class/c/twice.zip", "PK");
    room.run("grade class -o out").exits(0).says("look at these: b\n");
    assert_eq!(column(&room, "out/grades.csv", "score"), "100 25 75");
    assert_eq!(room.row("b")["note"], "sum: no file or folder is named sum; found q2.c");
    assert!(room.row("c")["note"].contains("twice.zip is not a zip"));
    room.hand_in(&[("b/sum.c", HALF_RIGHT)]);
    room.run("grade class -o out").exits(0).says("their feedback names them: b\n");
    room.run("grade class/a -o one").exits(0).says("1 student on hw1: 1 accepted");
}

#[test]
fn our_fault_in_one_problem_leaves_no_mark() {
    let room = homework("[languages.odd]\nextensions = ['odd']\nrun = 'no-such-runtime {main}'");
    room.hand_in(&[("a/sum.c", RIGHT), ("a/twice.odd", "x"), ("b/sum.c", RIGHT)]);
    room.run("grade class -p hw1 -o out").exits(2).says("no-such-runtime");
    assert_eq!(room.marks(), ["a,,JE,,false", "b,75,CE,,false"]);
    assert_eq!(column(&room, "out/grades.csv", "sum"), "15 15");
    let run = room.run("test class/a -p hw1 --gradescope -").exits(2).says("no-such-runtime");
    assert_eq!(run.json().get("score"), None);
}

#[test]
fn test_adds_the_problems_up_and_repeats_one_case() {
    let room = homework("");
    room.hand_in(&[("sum/main.c", HALF_RIGHT), ("twice.c", TWICE)]);
    let run = room.run("test class -p hw1 --gradescope -").exits(1);
    let results = run.says("12.5 of 20 points = 62.5%").says("-p hw1 --case sum/3").json();
    assert_eq!([&results["score"], &results["tests"][1]["score"]], [12.5, 7.5]);
    assert_eq!(
        room.run("test class -p hw1 --case sum/3 --json -").exits(1).verdicts(),
        ["sum/3:WA"]
    );
    room.run("test class -p hw1 --case 1").exits(0).says("20 of 20 points");
    room.run("test class/sum -p hw1").exits(1).says("7.5 of 20 points");
    room.run("test -c true -p hw1").exits(2).says("hw1 is a homework");
}

#[test]
fn the_other_commands_know_a_homework() {
    let room = homework("");
    room.write("reference/sum/accepted/a.c", RIGHT).write("reference/twice/accepted/a.c", TWICE);
    assert_eq!(room.run("verify -p hw1 --json -").exits(0).json()["problem"], "twice, sum");
    assert_eq!(room.run("verify -p hw1 --case sum/3 --json -").exits(0).verdicts(), ["3:AC"]);
    room.run("problems").exits(0).says("a homework: twice, sum");
    room.run("problems hw1").exits(0).says("sum: 15 points");
    for command in ["gen", "solve", "stress reference/sum/accepted/a.c"] {
        room.run(&format!("{command} -p hw1")).exits(2).says("name one with -p: twice, sum");
    }
}

#[test]
fn a_bad_table_is_refused_with_its_line() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", RIGHT)]);
    for (keys, said) in [
        (
            "[homework.hw1.problems]\nsum = 1\nsun = 2",
            "line 5: [homework.hw1] there is no problem `sun`",
        ),
        ("problems = { sum = 0 }", "line 3: expected points above 0"),
        ("problems = { sum = -1 }", "line 3: expected points above 0"),
        ("problems = {}", "line 3: [homework.hw1] needs from 1"),
        ("problems = { sum = 1 }\nlate_penalty = 110", "line 4: expected a percentage"),
    ] {
        room.write("config.toml", format!("[problems.sum]\n[homework.hw1]\n{keys}"));
        room.run("grade class -p hw1 -o out").exits(2).says(said);
    }
    assert!(!room.path("out").exists());
}

#[test]
fn a_regrade_says_what_changed_each_mark() {
    let room = homework("late_penalty = 20");
    hand_in_three(&room);
    room.run(GRADE).exits(0).never_says("since the last run");
    room.hand_in(&[("ngcy_13_906_twice.c", TWICE), ("ngdi_14_907_sum.c", RIGHT)]);
    room.case("3", "5 3\n", "8\n");
    room.write("adjust.csv", "student,score,excuse_late\n12,,yes\n11,90,\n");
    let run = room.run(&format!("{GRADE} --adjust adjust.csv")).exits(0);
    let changes = "4 marks changed since the last run:
  kimbo (12): 50 -> 81.25 (sum: case or check changed: sum/3 WA to AC; lateness is excused)
  leeann (11): 100 -> 90 (set by the adjustments)
  ngcy (13): 75 -> 100 (twice: the student's files changed)
  ngdi (14): 0 -> 75 (handed in since)\n";
    assert!(run.stdout.ends_with(changes), "{}", run.stdout);
}
