//! The web page, used in a real browser.

mod browser;
mod homework;

use serde_json::json;

use super::HOSTILE;
use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT};
use crate::support::{needs, repository};
use browser::Browser;

/// The address, whose panel is open, and which of their cases.
const OPEN: &str = "[location.hash, ...texts('#panel[open] [open] summary b')].join(' ')";
const FOCUSED: &str = "document.activeElement.ariaLabel ?? document.activeElement.textContent";

fn mirror_solution(path: &str) -> String {
    std::fs::read_to_string(repository(&format!("reference/mirror-install/{path}"))).unwrap()
}

/// Grades a Canvas download in which Alice is right, and Boris and Céline fail the cases 3 and 4.
fn grade_four(room: &Classroom) {
    room.hand_in(&[
        ("alice_11_901_a.c", RIGHT),
        ("boris_LATE_12_902_a.c", HALF_RIGHT),
        ("boris_LATE_12_905_a_old.c", RIGHT),
        ("bruno_13_903_a.pdf", ""),
        ("céline_14_904_a.c", HALF_RIGHT),
    ]);
    room.grade("class").exits(0);
}

#[test]
fn a_teacher_can_sort_search_and_open_a_diff() {
    needs!("chromium", "g++");
    let room = Classroom::new();
    let (right, wrong) = ("accepted/solution.cpp", "wrong_answer/first_arrival.cpp");
    let [right, wrong] = [right, wrong].map(mirror_solution);
    room.hand_in(&[("a.cpp", &wrong), ("b.cpp", &right), ("c.pdf", ""), ("학생.cpp", &wrong)]);
    room.hand_in(&[("<img>&#.c", HOSTILE)]);
    room.run("grade class -p mirror-install --case sample --case first-arrival-1 -o out").exits(0);
    let mut page = Browser::new(&room);
    page.open("out/report.html");
    page.shows("names()", "<img>&# a b c 학생");
    page.shows("texts('#hardest .name')", json!(["first-arrival-1", "sample"]));
    page.shows("texts('#spread b')", json!(["2", "2", "1"]));
    page.shows("texts('#mistakes .people a')", json!(["a", "학생"]));
    page.click("th button", "Score");
    page.click("th button", "Score");
    page.shows("names()", "b a 학생 <img>&# c");
    page.click("#filters button", "CE");
    page.shows("names()", "c");
    page.click("#filters button", "CE");

    page.click(".cell a", "WA");
    page.shows(
        "all('#panel .diff div').map((line) => line.className)",
        json!(["expected", "actual"]),
    );
    page.shows(
        "all('#panel svg .light').map((light) => light.getTotalLength() > 0)",
        json!([true]),
    );
    page.press("Escape");
    page.shows(OPEN, "");
    page.click("td.who a", "<img>");
    page.shows("texts('#panel')[0].includes('</script><img src=x')", true);
    page.shows(
        "all('img, link, [src]').length + performance.getEntriesByType('resource').length",
        0,
    );
    page.open("out/report.html#case=first-arrival-1");
    page.shows("texts('#panel summary b')", json!(["2 students", "1 student"]));

    room.run("test class/a.cpp -p mirror-install --case first-arrival-1 --html one.html").exits(1);
    page.open("one.html");
    page.shows(
        "[texts('#single .title .verdict'), all('#single .diff div').length]",
        json!([["WA"], 2]),
    );
}

#[test]
fn a_printed_case_is_whole_and_names_no_other_student() {
    needs!("chromium", "pdftotext", "gcc");
    let room = Classroom::new();
    let lines: String = (1..=150).map(|number| format!("row{number}x\n")).collect();
    let input = format!("-1 -2\n{lines}{}end\n", "wide".repeat(100));
    room.case("long", &input, "-3\n");
    grade_four(&room);
    let mut page = Browser::new(&room);
    page.open("out/report.html#student=12&case=long");
    page.shows("texts('#panel .people a')", json!(["céline (14)"]));
    page.shows("texts('#similar .people a')", json!(["boris (12)", "céline (14)"]));
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let printed = page.print();
    for once in [&input, "sum boris (12)", "Score 40%", "expected line 1 -3", "printed line 1 3"] {
        assert_eq!(squeezed(&printed).matches(&squeezed(once)).count(), 1, "{once} in {printed}");
    }
    assert!(printed.contains("Program: a.c") && printed.contains("a_old.c"), "{printed}");
    for other in ["alice", "bruno", "céline", "Similar"] {
        assert!(!printed.contains(other), "{printed}");
    }

    page.press("Escape");
    page.shows(OPEN, "");
    let printed = page.print();
    assert_eq!(squeezed(&printed).matches("wronganswer:3,4,long").count(), 2, "{printed}");
}

#[test]
fn a_case_is_reached_by_address_mouse_keyboard_and_on_a_phone() {
    needs!("chromium", "gcc");
    let room = Classroom::new();
    grade_four(&room);
    let mut page = Browser::new(&room);
    page.open("out/report.html");
    page.shows("texts('th.case')", json!(["3", "4", "1", "2"]));
    page.shows("texts('#legend')[0].includes('WAwrong answer')", true);

    // The keyboard: the search, then one stop for the table, and back to it from the panel.
    page.press("Tab Enter Tab ArrowDown ArrowRight ArrowRight");
    page.shows(FOCUSED, "boris, 4: wrong answer");
    page.press("ArrowDown ArrowDown Enter");
    page.shows(OPEN, "#student=14&case=4 4");
    page.shows("document.activeElement.id", "panel-title");
    page.press("Escape");
    page.shows(OPEN, "");
    page.shows(FOCUSED, "céline, 4: wrong answer");
    page.shows("all('#table :is(a, button)').filter((stop) => stop.tabIndex === 0).length", 1);
    page.search("nobody");
    page.shows("texts('#nobody')[0]", "No student matches “nobody”.");
    page.search("Celine (14)");
    page.press("Enter");
    page.shows(OPEN, "#student=14 3");
    page.shows("texts('#panel summary b')", json!(["3", "4", "1", "2"]));

    // A case's panel leads to the same case, and Back and a reload keep their places.
    page.open("out/report.html");
    page.click("#hardest a", "4");
    page.shows(OPEN, "#case=4 2 students");
    page.click("#panel .people a", "boris");
    page.shows(OPEN, "#student=12&case=4 4");
    page.click("#panel summary b", "3");
    page.shows(OPEN, "#student=12&case=3 4 3");
    page.run("location.reload()");
    page.shows(OPEN, "#student=12&case=3 3");
    for earlier in ["#case=4 2 students", ""] {
        page.run("history.back()");
        page.shows(OPEN, earlier);
    }

    // Neither a double click nor a selection that ends outside closes the panel.
    let name = page.click("td.who a", "boris");
    page.shows(OPEN, "#student=12 3");
    page.drag(name, name, 2);
    let input = page.find("#panel pre", "-5 3");
    page.drag(input, name, 1);
    page.shows(OPEN, "#student=12 3");
    page.drag(name, name, 1);
    page.shows(OPEN, "");

    page.resize(390);
    page.shows("texts('.failures a')", json!(["WA3", "WA4", "WA3", "WA4"]));
    page.find(".tag", "late");
    let boxes = "all('#table :is(td a, .tag)').map((node) => [node, node.getBoundingClientRect()])";
    let is_fit = "([node, box]) => box.right <= 390 && (node.matches('.tag') || box.height >= 44)";
    page.shows(&format!("{boxes}.every({is_fit})"), true);

    page.open("out/report.html#student=99");
    page.shows("texts('#panel .notice')[0]", "This report has nobody named “99”.");
}

#[test]
fn a_large_class_draws_few_rows_at_first_and_still_finds_and_prints_everyone() {
    needs!("chromium", "pdftotext");
    let room = Classroom::new();
    (1..=200).for_each(|number| room.hand_in(&[(&format!("pupil{number}.pdf"), "")]));
    room.grade("class").exits(0);
    let mut page = Browser::new(&room);
    page.open("out/report.html");
    page.shows("all('#table td.who').length", 30);
    assert_eq!(page.print().matches("pupil").count(), 200 * 2, "each is in a name and a reason");
    page.press("/ ArrowDown PageDown PageDown PageDown PageDown");
    page.shows(FOCUSED, "pupil41");
    page.search("pupil200");
    page.shows("names()", "pupil200");
}
