//! `--adjust`.

use super::{GRADE, column, hand_in_three, homework};

const SHEET: &str = "Appeals\n\nStudent;Excuse late;Score;Comment\nBo Kim;Yes;;\"=1+1 <b>\nill\"\n;;;\n14;;\"42,5 %\";\n";

#[test]
fn an_adjustment_reaches_every_sheet_with_or_without_shards() {
    let room = homework("late_penalty = 20");
    hand_in_three(&room);
    room.write("adjust.csv", SHEET);
    room.run(&format!("{GRADE} --adjust adjust.csv")).exits(0).never_says("warning");
    assert_eq!(column(&room, "out/grades.csv", "score"), "62.5 100 42.5 75");
    assert_eq!(column(&room, "out/canvas.csv", "hw1 (5)"), "20 20 12.5 15 8.5");
    assert_eq!(room.row("kimbo")["comment"], "'=1+1 <b> ill");
    assert!(room.read("out/feedback/kimbo_12.txt").contains("comment:\n  =1+1 <b>\n  ill"));

    let shard = |number: u32, flags: &str| {
        let command = GRADE.replace("-o out", &format!("-o s{number} --shard {number}/2 {flags}"));
        room.run(&command).exits(0);
    };
    shard(1, "");
    shard(2, "");
    room.run("merge s1 s2 -o after").exits(0);
    room.run("merge s1 s2 -o after --adjust adjust.csv").exits(0).says("kimbo (12): 50 -> 62.5");
    shard(1, "--adjust adjust.csv");
    room.run("merge s1 s2 -o before").exits(2).says("adjustments");
    shard(2, "--adjust adjust.csv");
    room.run("merge s1 s2 -o before").exits(0);
    for file in ["grades.csv", "canvas.csv", "feedback/kimbo_12.txt"] {
        let [whole, before, after] =
            ["out", "before", "after"].map(|it| room.read(&format!("{it}/{file}")));
        assert_eq!([&before, &after], [&whole; 2]);
    }
}

#[test]
fn a_bad_row_stops_the_run_before_any_grading() {
    let room = homework("");
    hand_in_three(&room);
    room.write("roster.csv", room.read("roster.csv") + "\"Ng, Cy\",15,A,\n");
    for (sheet, said) in [
        ("student,score\n11,5\nnobody,5", "line 3: `nobody` matches no student"),
        ("student,score\nCy Ng,5", "line 2: `Cy Ng` could be Ng, Cy (15) or ngcy (13)"),
        ("student,id,score\nAnn Lee,12,5", "line 2: `12` could be kimbo (12) or leeann (11)"),
        ("student,score\n11,5\nleeann,6", "lines 2 and 3: both are for leeann (11)"),
        ("student,score\n11,17/20", "line 2: the score is `17/20`"),
        ("student,score\n11,101", "line 2: the score is `101`"),
        ("student,score\n11,42,5", "line 2: there are more cells than titles"),
        ("student,excuse_late\n11,maybe", "line 2: excuse_late is `maybe`"),
        ("student,scroe,comment\n11,5,", "line 1: unknown title `scroe`"),
        ("student,comment\n11,\"good\n12,poor", "line 2: the comment runs on"),
        ("11,5", "line 1: expected the titles"),
    ] {
        room.write("adjust.csv", sheet);
        room.run(&format!("{GRADE} --adjust adjust.csv")).exits(2).says("adjust.csv").says(said);
    }
    assert!(!room.path("out").exists());
}
