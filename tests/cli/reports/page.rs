//! The web page, used in a real browser.

use serde_json::{Value, json};

use super::HOSTILE;
use crate::grade::classroom::Classroom;
use crate::support::{needs, repository};

const HELPERS: &str = r##"
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((node) => node.textContent.trim());
    const click = (selector, text) => all(selector).find((node) => node.textContent.includes(text)).click();
    const names = () => texts("td.who button").join(" ");
    const search = (text) => {
        all("#search")[0].value = text;
        all("#search")[0].dispatchEvent(new Event("input"));
    };"##;

/// What `steps`, the body of a function, returns in the page.
fn browse(room: &Classroom, page: &str, steps: &str) -> Value {
    // As numbers, which come through the browser's printing of the page unchanged.
    let driver = format!(
        "<script>{{ {HELPERS} let seen; \
         try {{ seen = (() => {{ {steps} }})(); }} catch (error) {{ seen = error.stack; }} \
         const bytes = new TextEncoder().encode(JSON.stringify(seen)); \
         document.documentElement.textContent = bytes.join(' '); }}</script>"
    );
    room.write("driven.html", room.read(page) + &driver);
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --dump-dom \
                 --disable-background-networking --disable-component-update";
    let mut browser = room.program("chromium");
    browser.args(flags.split_whitespace());
    browser.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", room.path("profile").display()));
    let shown = browser.arg(room.path("driven.html")).output().unwrap();
    let dom = String::from_utf8_lossy(&shown.stdout);
    let bytes: Vec<u8> = dom.split([' ', '<', '>']).filter_map(|word| word.parse().ok()).collect();
    serde_json::from_slice(&bytes).unwrap_or_else(|_| panic!("{shown:?}"))
}

fn mirror_solution(path: &str) -> String {
    std::fs::read_to_string(repository(&format!("reference/mirror-install/{path}"))).unwrap()
}

#[test]
fn a_teacher_can_sort_search_and_open_a_diff() {
    needs!("chromium", "g++");
    let room = Classroom::new();
    let (right, wrong) = ("accepted/solution.cpp", "wrong_answer/first_arrival.cpp");
    let [right, wrong] = [right, wrong].map(mirror_solution);
    room.hand_in(&[("a.cpp", &wrong), ("b.cpp", &right), ("c.pdf", ""), ("학생.cpp", &wrong)]);
    room.hand_in(&[("<img>.c", HOSTILE)]);
    room.run("grade class -p mirror-install --case sample --case first-arrival-1 -o out").exits(0);
    let steps = r##"
        const seen = { first: names(), hardest: texts("#hardest .name"), spread: texts("#spread b") };
        seen.alike = texts("#mistakes .people button");
        click("th", "Score"), click("th", "Score");
        seen.best = names();
        search("학"), (seen.found = names()), search("");
        click("#filters button", "CE"), (seen.filtered = names()), click("#filters button", "CE");
        click(".cell button", "WA");
        seen.diff = all("#panel[open] .diff div").map((line) => line.className);
        seen.beam = all("#panel svg .light").map((light) => light.getTotalLength() > 0);
        click("td.who button", "<img>");
        seen.asText = all("#panel")[0].textContent.includes("</scr" + "ipt><img src=x");
        click("#hardest button", "first-arrival-1");
        seen.outputs = texts("#panel summary b");
        seen.loaded = all("img, link, [src]").length + performance.getEntriesByType("resource").length;
        return seen;"##;
    let expected = json!({
        "first": "<img> a b c 학생", "hardest": ["first-arrival-1", "sample"], "spread": ["2", "2", "1"],
        "alike": ["a", "학생"], "best": "b a 학생 <img> c", "found": "학생", "filtered": "c",
        "diff": ["expected", "actual"], "beam": [true], "asText": true,
        "outputs": ["2 students", "1 student"], "loaded": 0,
    });
    assert_eq!(browse(&room, "out/report.html", steps), expected);

    room.run("test class/a.cpp -p mirror-install --case first-arrival-1 --html one.html").exits(1);
    let steps = r##"return [texts("#single .title .verdict"), all("#single .diff div").length];"##;
    assert_eq!(browse(&room, "one.html", steps), json!([["WA"], 2]));
}

#[test]
fn a_large_class_draws_few_rows_at_first_and_still_finds_everyone() {
    needs!("chromium");
    let room = Classroom::new();
    (1..=1000).for_each(|number| room.hand_in(&[(&format!("student{number}.pdf"), "")]));
    room.run("grade class -p mirror-install -o out").exits(0);
    let steps = r##"
        const atFirst = all("td.who").length;
        all(".more")[0].click();
        const grew = all("td.who").length > atFirst;
        search("student1000");
        return [atFirst > 0 && atFirst < 200, grew, names()];"##;
    assert_eq!(browse(&room, "out/report.html", steps), json!([true, true, "student1000"]));
}
