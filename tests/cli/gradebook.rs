//! No mark of the teacher's is lost or changed without a word.

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT};

const CANVAS: &str = "Student,ID,Section,Midterm (7)\nPoints Possible,,,20\n";
const MOODLE: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n";

/// The students' cells under `title`, with `|` between them.
fn column(room: &Classroom, file: &str, title: &str) -> String {
    let rows = room.rows(file);
    let students = rows.iter().skip(usize::from(file.ends_with("canvas.csv")));
    Vec::from_iter(students.map(|row| &*row[title])).join("|")
}

#[test]
fn marks_in_the_sheet_stay_or_are_listed_by_grade_and_merge_alike() {
    let room = Classroom::new();
    let config = "[problems.sum]\n[languages.rust]\nbuild = 'absent-compiler {main}'\n";
    room.write("config.toml", config);
    room.hand_in(&[("a_1_901_a.c", HALF_RIGHT), ("b_2_902_a.rs", "fn main() {}")]);
    room.hand_in(&[("d_4_904_a.c", RIGHT), ("e_5_905_a.c", RIGHT), ("visitor.c", RIGHT)]);
    let students = "A,1,,18\nB,2,,17\nC,3,,\"16,5\"\nD,4,,N/A\nE,5,,20.00\nF,6,,\n";
    room.write("roster.csv", format!("{CANVAS}{students}"));
    let graded = room.grade("class --roster roster.csv");
    for shard in [1, 2] {
        room.run(&format!("grade class -p sum --roster roster.csv --shard {shard}/2 -o s{shard}"));
    }
    for (run, folder) in [(graded, "out"), (room.run("merge s1 s2 -o merged"), "merged")] {
        run.exits(2)
            .says("in the column Midterm (7), out of 20")
            .says("A (1): 18 is now 10")
            .says("B (2): 17 stays (not judged)")
            .says("C (3): 16,5 stays (nothing was handed in)")
            .says("D (4): N/A stays")
            .never_says("E (5):")
            .says("not found in roster.csv: visitor.c");
        let cells = column(&room, &format!("{folder}/canvas.csv"), "Midterm (7)");
        assert_eq!(cells, "10|17|16,5|N/A|20|0");
    }
}

#[test]
fn a_column_with_only_n_a_is_still_ungraded() {
    let room = Classroom::new();
    room.hand_in(&[("a_1_901_a.c", RIGHT)]);
    let sheet = "Student,ID,Section,Lab 3 (7),Final essay (8)\nPoints Possible,,,20,50\n\
        A,1,,,\nB,2,,N/A,\n";
    room.write("roster.csv", sheet);
    room.grade("class --roster roster.csv").exits(0).says("a new column, sum");
    assert_eq!(column(&room, "out/canvas.csv", "Final essay (8)"), "|");

    room.write("roster.csv", room.read("out/canvas.csv"));
    room.grade("class --roster roster.csv").exits(0).says("in the column sum");
    assert_eq!(room.read("out/canvas.csv"), room.read("roster.csv"));

    room.write("roster.csv", sheet.replace("Lab 3", "Lab 3: sum"));
    room.grade("class --roster roster.csv").exits(0);
    assert_eq!(column(&room, "out/canvas.csv", "Lab 3: sum (7)"), "20|N/A");
}

#[test]
fn the_other_members_of_a_canvas_group_get_no_zero() {
    let room = Classroom::new();
    room.hand_in(&[("teamkim_1_901_a.c", RIGHT)]);
    room.write("roster.csv", format!("{CANVAS}\"Kim, A\",1,,\n\"Lee, B\",2,,\n\"Park, C\",3,,\n"));
    room.grade("class --roster roster.csv").exits(0).says("(teamkim)").says("Lee, B; Park, C");
    assert_eq!(column(&room, "out/canvas.csv", "Midterm (7)"), "20||");
    assert_eq!(room.marks(), ["teamkim,100,AC,1,false"]);
}

#[test]
fn a_moodle_team_is_matched_by_its_name_and_never_by_its_number() {
    let room = Classroom::new();
    room.hand_in(&[
        ("Qamp;A_31_assignsubmission_file/a.c", RIGHT),
        ("Default group_assignsubmission_file/a.c", HALF_RIGHT),
    ]);
    let students = "Participant 1,Ann,,Q&A,,10\nParticipant 2,Bo,,Q&A,,10\n\
        Participant 3,Cy,,Default group,,10\nParticipant 31,Di,,QA!,,10\n";
    room.write("roster.csv", format!("{MOODLE}{students}"));
    room.grade("class --roster roster.csv").exits(0);
    assert_eq!(column(&room, "out/moodle.csv", "Grade"), "10|10|5|0");

    room.write("roster.csv", format!("{MOODLE}{}", students.replace("Q&A", "Renamed")));
    room.grade("class --roster roster.csv").exits(0).says("Ann; Bo; Di");
    assert_eq!(column(&room, "out/moodle.csv", "Grade"), "||5|");
}

#[test]
fn a_sheet_that_we_did_not_write_is_kept() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", RIGHT)]);
    room.write("out/grades.csv", "mine,1\n").write("out/grades.kept-1.csv", "older\n");
    room.grade("class").exits(0).says("kept as out/grades.kept-2.csv");
    assert_eq!(room.read("out/grades.kept-2.csv"), "mine,1\n");
    assert_eq!(room.read("out/grades.kept-1.csv"), "older\n");
    room.hand_in(&[("a.c", HALF_RIGHT)]);
    room.grade("class").exits(0).never_says("kept as");
}

#[test]
fn what_the_teacher_edited_under_o_is_kept_and_named() {
    let room = Classroom::new();
    room.hand_in(&[("a_1_901_a.c", HALF_RIGHT)]);
    room.write("roster.csv", format!("{CANVAS}A,1,,\n"));
    room.grade("class --roster roster.csv").exits(0);
    let grades = room.read("out/grades.csv").replace("a,50,", "a,80,").replace("false", "FALSE");
    let canvas = room.read("out/canvas.csv").replace(",10\n", ",16\n");
    room.write("out/grades.csv", &grades).write("out/canvas.csv", &canvas);
    room.write("out/feedback/a_1.txt", "See me.\n");
    // With no roster, the filled sheet is stale and would be removed.
    room.grade("class")
        .exits(0)
        .says("(a: score from 50 to 80)")
        .says("(A: Midterm (7) from 10 to 16)");
    assert_eq!(room.read("out/grades.kept-1.csv"), grades);
    assert_eq!(room.read("out/canvas.kept-1.csv"), canvas);
    assert_eq!(room.read("out/feedback/a_1.kept-1.txt"), "See me.\n");
    room.grade("class").exits(0).never_says("edited");
}

#[test]
fn a_shard_whose_sheet_has_only_the_first_releases_fields_still_merges() {
    let room = Classroom::new();
    room.hand_in(&[("a_1_901_a.c", HALF_RIGHT)]);
    room.grade("class --shard 1/1").exits(0);
    let mut report = room.report();
    report["shard"]["sheet"] = serde_json::json!({
        "platform": "canvas", "full_mark": 15.0, "decimal_comma": true, "end": "\n",
        "gaps": [{"before": "Student;ID;Section;Sum (7)\nA;1;;", "id": "1"}],
    });
    room.write("out/report.json", report.to_string());
    room.run("merge out -o merged").exits(0).says("Check canvas.csv before you import it");
    assert_eq!(room.read("merged/canvas.csv"), "Student;ID;Section;Sum (7)\nA;1;;\"7,5\"\n");
}
