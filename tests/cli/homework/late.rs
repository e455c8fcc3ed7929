//! Late penalties.

use super::{GRADE, column, hand_in_three, homework};
use crate::grade::classroom::{Classroom, RIGHT};

#[test]
fn moodle_says_how_many_days_were_begun() {
    let room = Classroom::new();
    room.write("config.toml", "[problems.sum]\nlate_penalty = 5\nlate_penalty_per_day = 10");
    let mut sheet = "Identifier,Full name,Status,Grade,Maximum Grade\n".to_owned();
    let lateness = [
        "",
        " - 5 mins 3 secs late",
        " - 1 day 1 hour late - Graded",
        " - 2 days late",
        " - 1 year late",
    ];
    for (number, late) in (1..).zip(lateness) {
        room.write(&format!("class/S{number}_{number}_assignsubmission_file/a.c"), RIGHT);
        sheet += &format!("Participant {number},S{number},Submitted for grading{late},,10\n");
    }
    room.write("sheet.csv", sheet);
    room.grade("class --roster sheet.csv").exits(0).never_says("warning");
    assert_eq!(column(&room, "out/grades.csv", "score"), "100 85 75 75 0");
    assert_eq!(column(&room, "out/moodle.csv", "Grade"), "10 8.5 7.5 7.5 0");
    assert!(room.read("out/feedback/S3_3.txt").contains("Late by 2 days"));
    room.grade("class").exits(0).says("nothing here says who is late").says("S2 (2): 85 -> 100");
}

#[test]
fn canvas_counts_one_day_and_says_so() {
    let room = homework("late_penalty_per_day = 20");
    hand_in_three(&room);
    room.run(GRADE).exits(0).says("counts one day: kimbo");
    assert_eq!(room.row("kimbo")["score"], "50");
}
