//! A homework on the page.

use serde_json::json;

use super::browser::Browser;
use crate::homework::{GRADE, hand_in_three, homework};
use crate::support::needs;

#[test]
fn a_printout_defends_a_homeworks_mark_with_a_large_input_whole() {
    needs!("chromium", "pdftotext");
    let room = homework("late_penalty = 20");
    hand_in_three(&room);
    let padding = format!("{}\n", "0 ".repeat(40)).repeat(700);
    room.case("3", &format!("-5 3\n{padding}the-last-line\n"), "-2\n");
    room.write("adjust.csv", "student,score,comment\n12,,<img src=x> see me\n13,80,\n");
    room.run(&format!("{GRADE} --adjust adjust.csv")).exits(0);

    let mut page = Browser::new(&room);
    page.open("out/report.html");
    page.shows("texts('th.points, th.case')", json!(["twice", "sum", "1", "3", "4", "1", "2"]));
    page.shows("all('th.first').map((it) => it.dataset.problem)", json!(["twice", "sum"]));
    page.shows("texts('td.who .tag')", json!(["late -20%", "missing", "adjusted"]));
    page.open("out/report.html#student=12&case=sum/3");
    page.shows("texts('#panel .problem b')", json!(["twice", "sum"]));
    page.shows("all('img').length", 0);
    let printed = page.print();
    for shown in ["12.5 of 20 points = 62.5%", "-12.5%", "<img src=x> see me", "the-last-line"] {
        assert!(printed.contains(shown), "no {shown:?} in {printed}");
    }
    assert!(!printed.contains("leeann") && !printed.contains("ngcy"));
}
