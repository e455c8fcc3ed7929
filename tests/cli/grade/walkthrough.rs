//! The made-up class of docs/grading.md.

use super::classroom::Classroom;
use crate::support::{Run, needs, repository};

const VERDICTS: &str = "AC WA AC WA TLE AC WA CE AC WA RE WA AC CE WA \
                        AC MLE WA AC WA WA CE AC OLE WA AC TLE CE WA AC";

#[test]
fn thirty_mixed_submissions_give_thirty_right_rows() {
    needs!("python3", "g++", "javac", "rustc");
    let room = Classroom::new();
    Run::of(room.program("python3").arg(repository("examples/make_class.py"))).exits(0);
    // Each mistake in the class shows on one of these.
    let cases = "--case smallest --case 'first-arrival-*' --case 'ray-stops-*' --case 'touching-*' --case 'leaves-*'";
    let grade = format!(
        "grade submissions.zip -p mirror-install --roster roster.csv -o out -t 0.5 {cases}"
    );
    room.run(&grade).exits(0).says("30 students");

    let (rows, sheet) = (room.rows("out/grades.csv"), room.rows("out/canvas.csv"));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &*row["verdict"])).join(" "), VERDICTS);
    assert_eq!(rows.iter().filter(|row| row["late"] == "true").count(), 3);
    assert_eq!(room.names_in("out/feedback").len(), 30);
    for (row, in_sheet) in rows.iter().zip(&sheet[1..]) {
        let passed =
            row.values().filter(|cell| *cell == "AC").count() - usize::from(row["verdict"] == "AC");
        let share =
            passed as f64 / row.keys().filter(|title| title.starts_with("case ")).count() as f64;
        let is_near = |cell: &str, value: f64| (cell.parse::<f64>().unwrap() - value).abs() < 0.006;
        assert_eq!(row["id"], in_sheet["ID"]);
        assert!(is_near(&row["score"], share * 100.0), "{row:?}");
        assert!(is_near(&in_sheet["Mirror lab (501)"], share * 20.0), "{in_sheet:?}");
    }
}
