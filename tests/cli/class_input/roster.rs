use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT};

/// Grades go where the `@` are, in the order of the rows.
const CANVAS: &str = "Student,ID,SIS User ID,Section,Lab 0 (70),Lab 1 (71),Current Score\r\n\
    ,,,,,Manual Posting,\r\n    Points Possible,,,,5.00,20.00,(read only)\r\n\
    \"A, Student\",11,2401,\"Lab \"\"A\"\"\",4.50,@,90.00\r\n\
    \"A, Student\",12,2402,Lab B,,@,\r\n\
    \"B, Student\",13,2403,Lab B,5.00,@,100.00\r\n\
    \"C, Student\",14,2404,Lab B,5.00,EX,100.00\r\n\
    \"Student, Test\",15,,Lab B,,@,\r\n";

fn filled(sheet: &str, grades: &[&str]) -> String {
    grades.iter().fold(sheet.to_owned(), |sheet, grade| sheet.replacen('@', grade, 1))
}

fn canvas_class() -> Classroom {
    let room = Classroom::new();
    room.hand_in(&[("astudent_11_901_a.c", RIGHT), ("astudent_12_902_a.c", HALF_RIGHT)]);
    room.write("roster.csv", CANVAS.replace('@', ""));
    room
}

#[test]
fn the_canvas_sheet_gets_its_grades_and_nothing_else_changes() {
    let room = canvas_class();
    room.grade("class --roster roster.csv").exits(0).says("Lab 1 (71), which has none yet");
    assert_eq!(room.read("out/canvas.csv"), filled(CANVAS, &["20", "10", "0", ""]));
    let absent = ["B, Student,0,CE,13,false", "C, Student,0,CE,14,false"];
    assert_eq!(room.marks()[2..], absent);
    assert_eq!(room.row("B, Student")["note"], "nothing was handed in");

    room.grade("class --roster roster.csv --points 7 --assignment 'lab 1'").exits(0);
    assert_eq!(room.read("out/canvas.csv"), filled(CANVAS, &["7", "3.5", "0", ""]));
    room.grade("class").exits(0);
    assert!(!room.path("out/canvas.csv").exists(), "a sheet with older marks was left");
}

#[test]
fn another_assignments_grades_are_never_written_over() {
    let room = canvas_class();
    room.write("roster.csv", CANVAS.replace('@', "1"));
    room.grade("class --roster roster.csv").exits(0).says("a new column, sum");
    let rows = room.rows("out/canvas.csv");
    let column = |title: &str| Vec::from_iter(rows.iter().map(|row| &*row[title])).join("|");
    assert_eq!(column("sum"), "|100|100|50|0|0|");
    assert_eq!(column("Lab 1 (71)"), "Manual Posting|20.00|1|1|1|EX|1");
    room.grade("class --roster roster.csv --assignment Lab")
        .exits(2)
        .says("Lab 0 (70), Lab 1 (71)");
}

#[test]
fn a_score_that_we_could_not_give_leaves_the_cell_as_it_was() {
    let room = canvas_class();
    room.write(
        "config.toml",
        "[problems.sum]\n[languages.rust]\nbuild = 'absent-compiler {main}'\n",
    );
    room.hand_in(&[("bstudent_13_903_a.rs", "fn main() {}")]);
    room.write("roster.csv", CANVAS.replace('@', "3"));
    room.grade("class --roster roster.csv --assignment 71").exits(2);
    assert_eq!(room.read("out/canvas.csv"), filled(CANVAS, &["20", "10", "3", "3"]));
}

#[test]
fn the_moodle_sheet_is_filled_in_any_language_and_encoding() {
    let room = Classroom::new();
    room.hand_in(&[("학생_501_assignsubmission_file/a.c", HALF_RIGHT)]);
    let english = "\u{feff}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n\
        \"Participant 501\",학생,\"Submitted for grading - 2 hours late\",@,15.00,-\n\
        \"Participant 502\",\"Student B\",\"No submission\",@,15.00,-\n";
    room.write("roster.csv", english.replace('@', ""));
    room.grade("class --roster roster.csv").exits(0);
    assert_eq!(room.read("out/moodle.csv"), filled(english, &["7.5", "0"]).replace('"', ""));
    assert_eq!(room.marks(), ["Student B,0,CE,502,false", "학생,50,WA,501,true"]);

    let korean = "식별자;이름;학번;상태;성적;최고 성적;변경 가능;최종 수정;피드백\n\
        참가자501;학생;2401;제출함;@;15,00;예;-;\n참가자502;결석;2402;없음;@;15,00;예;-;\n";
    room.write("roster.csv", encoding_rs::EUC_KR.encode(&korean.replace('@', "15,00")).0);
    room.grade("class --roster roster.csv").exits(0);
    assert_eq!(
        room.read("out/moodle.csv"),
        format!("\u{feff}{}", filled(korean, &["7,5", "15,00"]))
    );
    assert_eq!(room.marks()[0], "결석,0,CE,502,false");
}

#[test]
fn a_moodle_teams_mark_goes_to_its_members_and_not_to_whoever_has_its_number() {
    let room = Classroom::new();
    room.hand_in(&[("Team 1_3_assignsubmission_file/a.c", RIGHT)]);
    let sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n\
        Participant 1,A,,Team 1,@,10\nParticipant 2,B,,Team 1,@,10\nParticipant 3,C,,Team 2,@,10\n";
    room.write("roster.csv", sheet.replace('@', ""));
    room.grade("class --roster roster.csv").exits(0);
    assert_eq!(room.read("out/moodle.csv"), filled(sheet, &["10", "10", "0"]));
}

#[test]
fn a_plain_list_gives_a_row_to_whoever_sent_nothing() {
    let room = Classroom::new();
    room.hand_in(&[("student_a.c", RIGHT), ("학생.c", RIGHT), ("visitor.c", RIGHT)]);
    let utf16 = "\u{feff}Student A\r\n학생\r\nAbsent\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for list in [
        b"Student A\n\n\xc7\xd0\xbb\xfd\nAbsent".to_vec(),
        "\"A, Student\"\n\u{1112}\u{1161}\u{11a8}\u{1109}\u{1162}\u{11bc}\nAbsent\n".into(),
        "Week 1;\nName;Email\nSTUDENT A;a@example.org\n학생;\nAbsent;\n;\n".into(),
        utf16.collect(),
    ] {
        room.write("class/roster.csv", list);
        room.grade("class --roster class/roster.csv").exits(0).says("visitor.c");
        let graded = ["student_a", "visitor", "학생"].map(|name| format!("{name},100,AC,,false"));
        assert_eq!(room.marks()[0], "Absent,0,CE,,false");
        assert_eq!(room.marks()[1..], graded);
    }
}

#[test]
fn a_roster_that_cannot_be_matched_safely_is_refused() {
    let room = Classroom::new();
    room.write("roster.csv", CANVAS.replace('@', ""));
    room.hand_in(&[("other_99_901_a.c", RIGHT)]);
    room.grade("class --roster roster.csv").exits(2).says("matches none of the submissions");
    room.hand_in(&[("hw_2403.c", RIGHT)]);
    room.grade("class --roster roster.csv").exits(0);
    assert_eq!(room.row("hw_2403")["id"], "13");
    room.hand_in(&[("Student A.c", RIGHT)]);
    room.grade("class --roster roster.csv").exits(2).says("lines 4 and 5: Student A.c");
    room.write("roster.xlsx", b"PK\x03\x04");
    room.grade("class --roster roster.xlsx").exits(2).says("save the roster as CSV");
}
