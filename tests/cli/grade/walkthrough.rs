//! The made-up class of docs/grading.md.

use super::classroom::Classroom;
use crate::homework::column;
use crate::support::{Run, needs, repository};

/// The verdicts on mirror-install.
const VERDICTS: &str = "AC WA AC WA TLE AC WA CE AC WA RE WA AC CE WA \
                        AC MLE WA AC WA WA CE AC OLE WA AC TLE CE WA AC";

#[test]
fn thirty_mixed_submissions_give_thirty_right_rows() {
    needs!("python3", "g++", "javac", "rustc");
    let room = Classroom::new();
    let make = || Run::of(room.program("python3").arg(repository("examples/make_class.py")));
    make().exits(1).says("empty folder");
    std::fs::remove_dir_all(room.path("cases")).unwrap();
    std::fs::remove_file(room.path("config.toml")).unwrap();
    make().exits(0);
    // Each mistake in the class shows on one of these.
    let cases = "stairs/five stats smallest first-arrival-* ray-stops-* touching-* leaves-*";
    let cases = cases.replace(' ', " --case ");
    let grade =
        format!("grade submissions.zip -p hw1 --roster roster.csv -o out -t 0.5 --case {cases}");
    room.run(&grade).exits(0).says("30 students").says("look at these: student16 (1016)\n");

    let report = room.report();
    let students = report["submissions"].as_array().unwrap();
    let verdicts = students.iter().map(|one| one["problems"][2]["verdict"].as_str().unwrap());
    assert_eq!(Vec::from_iter(verdicts).join(" "), VERDICTS);
    assert!(column(&room, "out/grades.csv", "stats").starts_with("5 5 5 5 2.5 5 0 5"));
    assert_eq!(room.names_in("out/feedback").len(), 30);
    for (row, in_sheet) in room.rows("out/grades.csv").iter().zip(&room.rows("out/canvas.csv")[1..])
    {
        let number = |cell: &String| cell.parse::<f64>().unwrap();
        let points: f64 =
            ["stairs", "stats", "mirror-install"].iter().map(|it| number(&row[*it])).sum();
        let mark = points * if row["late"] == "true" { 0.9 } else { 1.0 };
        assert_eq!(row["id"], in_sheet["ID"]);
        assert!((number(&row["score"]) / 5.0 - mark).abs() < 0.02, "{row:?}");
        assert!((number(&in_sheet["Homework 1 (501)"]) - mark).abs() < 0.02, "{in_sheet:?}");
    }
}
