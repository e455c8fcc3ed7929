//! What goes back to the platform, and what a teacher gets to look for copies with.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT, zip};

/// `RIGHT`, with other names, spacing and comments.
const COPY: &str = r#"#include <stdio.h>
/* All my own work. */
int main(void) {
    int x, y;
    scanf("%d %d", &x, &y);
    printf("%d\n", x + y);
}"#;
const MOODLE: &str = "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,\
    Last modified (submission),Last modified (grade),Feedback comments\n";

fn unzipped(room: &Classroom, file: &str) -> BTreeMap<String, String> {
    let mut archive = zip::ZipArchive::new(File::open(room.path(file)).unwrap()).unwrap();
    let entry = |index| {
        let file = archive.by_index(index).unwrap();
        (file.enclosed_name().unwrap().display().to_string(), io::read_to_string(file).unwrap())
    };
    let count = zip::ZipArchive::new(File::open(room.path(file)).unwrap()).unwrap().len();
    (0..count).map(entry).collect()
}

/// Grades in three shards, and checks that `merge` writes these files as the run in `out` did.
fn merges_alike(room: &Classroom, flags: &str, files: &[&str]) {
    for shard in 1..=3 {
        room.run(&format!("grade {flags} --shard {shard}/3 -o s{shard}")).exits(0);
    }
    room.run("merge s1 s2 s3 -o merged").exits(0);
    for file in files {
        assert!(!room.path(&format!("s1/{file}")).exists(), "a shard has a part of {file}");
        let read = |folder: &str| fs::read(room.path(&format!("{folder}/{file}"))).unwrap();
        assert_eq!(read("merged"), read("out"), "{file}");
    }
}

#[test]
fn canvas_gets_one_file_a_student_under_both_ids() {
    let room = Classroom::new();
    room.hand_in(&[
        ("kim_1_901_linked_list.c", RIGHT),
        ("kim_1_902_notes.txt", "two files"),
        ("lee_2_903_a.c", RIGHT),
        ("lee_LATE_2_950_a.c", HALF_RIGHT),
        ("team_1_3_904_a.c", RIGHT),
        ("LATE_anon_x7Gq2_905_a.c", RIGHT),
        ("park_4_text.html", "typed"),
        ("visitor.c", RIGHT),
    ]);
    room.write("out/feedback.zip", "mine");
    room.grade("class").exits(0).says("for a file): park (4)").says("download): visitor");
    assert_eq!(room.read("out/feedback.kept-1.zip"), "mine");
    let expected = [
        ("LATE_anon_x7Gq2_905_feedback.txt", "anon_x7Gq2"),
        ("kim_1_902_feedback.txt", "kim_1"),
        ("lee_LATE_2_950_feedback.txt", "lee_2"),
        ("team_1_3_904_feedback.txt", "team_1_3"),
    ];
    let with_text = |(name, stem): (&str, &str)| {
        (name.to_owned(), room.read(&format!("out/feedback/{stem}.txt")))
    };
    assert_eq!(unzipped(&room, "out/feedback.zip"), BTreeMap::from(expected.map(with_text)));
    merges_alike(&room, "class -p sum", &["feedback.zip", "similar.csv"]);
    room.grade("class").exits(0).never_says("kept as");
}

#[test]
fn moodle_gets_a_folder_a_student_and_one_for_a_team() {
    let room = Classroom::new();
    let download = [
        ("김 민_5_assignsubmission_file/a.c", RIGHT),
        ("김 민_5_assignsubmission_onlinetext/onlinetext.html", "see the file"),
        ("Participant_6_assignsubmission_file_a.c", RIGHT),
        ("Old Site_7_assignsubmission_file_/a.c", RIGHT),
    ];
    room.write("class.zip", zip(&download));
    room.grade("class.zip").exits(0).never_says("not in feedback.zip");
    let names = [
        "Old Site_7_assignsubmission_file_/feedback.txt",
        "Participant_6_assignsubmission_file/feedback.txt",
        "김 민_5_assignsubmission_file/feedback.txt",
    ];
    assert_eq!(Vec::from_iter(unzipped(&room, "out/feedback.zip").into_keys()), names);

    room.hand_in(&[
        ("Owls_31_assignsubmission_file/a.c", RIGHT),
        ("Default group_assignsubmission_file/a.c", HALF_RIGHT),
    ]);
    let sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n\
        Participant 1,Ann,,Owls,,10\nParticipant 2,Bo,,Owls,,10\nParticipant 3,Cy,,Default group,,10\n";
    room.write("roster.csv", sheet);
    room.grade("class --roster roster.csv --export sources").exits(0).says("for a team): Cy (3)");
    let files = Vec::from_iter(unzipped(&room, "out/feedback.zip"));
    let [(name, text)] = &files[..] else { panic!("{files:?}") };
    assert_eq!(name, "Owls_31_assignsubmission_file/feedback.txt");
    assert!(text.starts_with("sum: Owls\n"), "{text}");
    assert!(room.rows("out/similar.csv").is_empty(), "a team is no copy of itself");
    assert_eq!(room.names_in("sources"), [".gradelight-files", "Ann_1", "Cy_3"]);
    merges_alike(&room, "class -p sum --roster roster.csv", &["feedback.zip"]);
}

#[test]
fn moodles_comment_gets_a_line_unless_it_is_the_teachers() {
    let room = Classroom::new();
    let hand_in = |source| {
        room.hand_in(&[
            ("A_1_assignsubmission_file/a.c", source),
            ("B_2_assignsubmission_file/a.c", source),
        ])
    };
    let comments = |title: &str| {
        Vec::from_iter(room.rows("out/moodle.csv").into_iter().map(|row| row[title].clone()))
    };
    hand_in(HALF_RIGHT);
    let students = "Participant 1,A,,,10,Yes,-,-,\nParticipant 2,B,,,10,Yes,-,-,\"See me,\n\"\"B\"\"\"\n\
        Participant 3,C,,,10,Yes,-,-,\nParticipant 4,D,,7,10,Yes,-,-,\n";
    room.write("roster.csv", format!("{MOODLE}{students}"));
    room.grade("class --roster roster.csv")
        .exits(0)
        .says("Your own comments")
        .says("B (2): See me");
    let first = comments("Feedback comments");
    assert!(
        first[0].starts_with("Score 50%") && first[2].contains("Nothing was handed in"),
        "{first:?}"
    );
    assert_eq!([&first[1], &first[3]], ["See me,\n\"B\"", ""]);
    merges_alike(&room, "class -p sum --roster roster.csv", &["moodle.csv"]);

    hand_in(RIGHT);
    room.write("roster.csv", room.read("out/moodle.csv"));
    room.grade("class --roster roster.csv").exits(0).says("now replaced").says("A (1): Score 50%");
    assert!(comments("Feedback comments")[0].starts_with("Score 100%"));

    let german = "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Abgegeben,Bewertet";
    room.write("roster.csv", format!("{german},Kommentar\nTeilnehmer/in1,A,,,10,Ja,-,-,\n"));
    room.grade("class --roster roster.csv").exits(0);
    assert!(comments("Kommentar")[0].starts_with("Score 100%"));
    room.write("roster.csv", format!("{german}\nTeilnehmer/in1,A,,,10,Ja,-,-\n"));
    room.grade("class --roster roster.csv").exits(0).never_says("comments");
    assert_eq!(comments("Bewertet"), ["-"]);
}

#[test]
fn copies_are_shown_to_the_teacher_alone_and_change_no_mark() {
    let room = Classroom::new();
    room.hand_in(&[
        ("=ann_1_901_a.c", RIGHT),
        ("bo_2_902_b.c", COPY),
        ("cy_3_903_a.c", HALF_RIGHT),
    ]);
    room.grade("class --gradescope scope.json --junit junit.xml").exits(0).says("similar.csv");
    let rows = room.rows("out/similar.csv");
    let rows =
        rows.iter().map(|row| ["group", "problem", "student"].map(|key| &*row[key]).join(" "));
    assert_eq!(Vec::from_iter(rows), ["1 sum '=ann", "1 sum bo"]);
    assert_eq!(room.row("bo")["score"], "100");
    assert!(room.read("out/report.html").contains("Similar sources"));
    let files = ["scope.json", "junit.xml", "out/grades.csv"].map(|file| room.read(file));
    for text in unzipped(&room, "out/feedback.zip").into_values().chain(files) {
        assert!(!text.to_lowercase().contains("similar"), "{text}");
    }
    let first = room.read("out/similar.csv");
    room.grade("class").exits(0).says("Kept the results of 3");
    assert_eq!(room.read("out/similar.csv"), first);
}

#[test]
fn an_export_has_what_was_judged_and_replaces_only_its_own_files() {
    let room = Classroom::new();
    room.hand_in(&[
        ("a_1_901_sum-1.c", RIGHT),
        ("a_1_902_essay.pdf", "%PDF"),
        ("c_3_904_a.c", COPY),
    ]);
    room.write("class/b_2_903_all.zip", zip(&[("main.c", HALF_RIGHT)]));
    room.write("class/sources/notes.txt", "mine");
    let grade = || room.grade("class --export class/sources");
    grade().exits(0).says("the sources of 3 submissions").says("3 students");
    assert_eq!(room.names_in("class/sources/a_1"), ["sum.c"]);
    assert_eq!(room.read("class/sources/b_2/main.c").trim_end(), HALF_RIGHT);

    room.hand_in(&[("a_1_901_sum-1.c", COPY)]);
    fs::remove_file(room.path("class/c_3_904_a.c")).unwrap();
    grade().exits(0);
    assert_eq!(room.read("class/sources/a_1/sum.c").trim_end(), COPY);
    assert_eq!(room.names_in("class/sources"), [".gradelight-files", "a_1", "b_2", "notes.txt"]);

    room.write("class/sources/b_2/main.c", "annotated");
    room.hand_in(&[("a_1_901_sum-1.c", RIGHT)]);
    grade().exits(2).says("b_2/main.c would replace a file that you wrote or edited");
    assert_eq!(room.read("class/sources/b_2/main.c"), "annotated");
    assert_eq!(room.read("class/sources/a_1/sum.c").trim_end(), COPY);
    room.grade("class --export class").exits(2).says("a folder of its own");
}

#[test]
fn a_homework_is_compared_and_exported_by_problem_without_the_teachers_files() {
    let room = Classroom::new();
    let config = "[homework.hw]\nproblems = { sum = 1, add = 1 }\n[problems.sum]\n\
        [problems.add]\ncases = 'cases/sum'\nsubmit = 'add.c'\nprovide = 'given'\n";
    let driver =
        RIGHT.replace("int main", "int add(int, int);\nint main").replace("a + b", "add(a, b)");
    room.write("config.toml", config).write("given/main.c", driver);
    room.hand_in(&[("ann/sum.c", RIGHT), ("bo/sum.c", COPY), ("cy/sum.c", HALF_RIGHT)]);
    room.hand_in(&[
        ("ann/add.c", "int add(int a, int b) { return b + a; }"),
        ("bo/add.c", "int add(int a, int b) { return a + b; }"),
        ("cy/add.c", "int add(int x, int y) { return x+y; }"),
    ]);
    room.run("grade class -p hw -o out --export sources").exits(0);
    let rows = room.rows("out/similar.csv");
    let rows = rows.iter().map(|row| format!("{} {}", row["problem"], row["student"]));
    assert_eq!(Vec::from_iter(rows), ["sum ann", "sum bo", "add bo", "add cy"]);
    assert_eq!(room.names_in("sources/ann/add"), ["add.c"]);
    merges_alike(&room, "class -p hw", &["similar.csv"]);
}

#[test]
fn one_members_adjustment_is_not_shown_to_the_team_and_stays_text() {
    let room = Classroom::new();
    room.hand_in(&[
        ("Owls_31_assignsubmission_file/a.c", RIGHT),
        ("Bats_32_assignsubmission_file/a.c", RIGHT),
    ]);
    let sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Feedback comments\n\
        Participant 1,Ann,,Owls,,10,\nParticipant 2,Bo,,Owls,,10,\nParticipant 3,Cy,,Bats,,10,\n";
    room.write("roster.csv", sheet)
        .write("adjust.csv", "student,score,comment\nBo,50,\"<b>;=1\"\n");
    room.grade("class --roster roster.csv --adjust adjust.csv")
        .exits(0)
        .says("differ): Ann (1); Bo (2)");
    let names = Vec::from_iter(unzipped(&room, "out/feedback.zip").into_keys());
    assert_eq!(names, ["Bats_32_assignsubmission_file/feedback.txt"]);
    let comment = &room.rows("out/moodle.csv")[1]["Feedback comments"];
    assert!(comment.starts_with("Score 50%") && comment.contains("&lt;b&gt;;&#61;1"), "{comment}");
}
