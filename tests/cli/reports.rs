//! The formats that other programs read.

mod gradescope;
mod page;

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT};

/// Prints what would be a command to a terminal, a browser, an XML parser or a CI log.
const HOSTILE: &str = r#"#include <stdio.h>
int main(void) {
    const char text[] = "</script><img src=x onerror=document.title=1>]]>\033[2J\0\xff ##[error]\n::error::x\n```|";
    fwrite(text, 1, sizeof text - 1, stdout);
    fwrite(text, 1, sizeof text - 1, stderr);
}"#;

fn junit(room: &Classroom, arguments: &str, exit: i32) -> String {
    room.run(&format!("{arguments} --junit out.xml")).exits(exit);
    room.read("out.xml")
}

fn totals(xml: &str) -> String {
    let total = |name: &str| xml.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next();
    ["tests", "failures", "errors"].map(|name| total(name).unwrap()).join(" ")
}

#[test]
fn junit_tells_a_failure_from_our_fault_and_never_hides_either() {
    let room = Classroom::new();
    room.hand_in(&[("a.c", RIGHT), ("b.c", HALF_RIGHT), ("c.c", "not C")]);
    assert_eq!(totals(&junit(&room, "test class/a.c -p sum", 0)), "4 0 0");
    let wrong = junit(&room, "test class/b.c -p sum", 1);
    assert_eq!(totals(&wrong), "4 2 0");
    assert!(wrong.contains("type=\"WA\"") && wrong.contains("+    1 | 8"), "{wrong}");
    assert_eq!(totals(&junit(&room, "test class/c.c -p sum", 1)), "5 1 0");
    assert_eq!(totals(&junit(&room, "test class/a.c -p absent", 2)), "1 0 1");
    room.write("crash.c", "int main(void) { return 99; }");
    assert_eq!(totals(&junit(&room, "test class/a.c -p sum --checker crash.c", 2)), "4 0 4");
    assert_eq!(totals(&junit(&room, "grade class -p sum -o out", 0)), "13 3 0");
}

#[test]
fn a_programs_text_stays_text_in_every_file() {
    let room = Classroom::new();
    room.hand_in(&[("\x1b[2J<b>##[error].c", HOSTILE)]);
    let run = room.grade("class --junit out.xml").exits(0);
    let feedback = format!("out/feedback/{}", room.names_in("out/feedback")[0]);
    let files =
        ["out.xml", "out/grades.csv", "out/report.html", &feedback].map(|file| room.read(file));
    for text in files.iter().chain([&run.stdout]) {
        assert!(text.contains("x1b[2J"), "{text}");
        assert!(!text.contains(['\x1b', '\0']), "{text}");
    }
    assert!(!files[0].contains("##[error]") && !run.stdout.contains("##[error]"));
    assert!(!files[0].contains("<img") && !files[2].contains("<img"));
}

/// The annotations in the log, and the job's summary.
fn under_github(room: &Classroom, arguments: &str) -> (Vec<String>, String) {
    room.write("summary.md", "");
    let mut command = room.command(arguments);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", room.path("summary.md"));
    let log = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(!log.contains("##[error]"));
    let commands = log.lines().filter(|line| line.trim_start().starts_with("::"));
    (commands.map(str::to_owned).collect(), room.read("summary.md"))
}

#[test]
fn github_gets_annotations_and_a_summary_with_no_flag() {
    let room = Classroom::new();
    room.hand_in(&[
        ("a.c", RIGHT),
        ("b,1.c", HOSTILE),
        ("c.c", "\n\nint main(void) { return x; }"),
    ]);
    let (annotations, summary) = under_github(&room, "test class/a.c -p sum");
    assert!(annotations.is_empty() && summary.contains("✅ passed"), "{summary}");

    let (annotations, summary) = under_github(&room, "test class/b,1.c -p sum");
    assert_eq!(annotations.len(), 4);
    assert!(annotations[0].starts_with("::error file=class/b%2C1.c,title=b%2C1.c%2C 1%3A WA::"));
    assert!(summary.contains("❌ failed") && summary.contains("````text"), "{summary}");
    assert!(summary.lines().all(|line| !line.starts_with('|') || !line.contains('<')));

    let (annotations, _) = under_github(&room, "test class/c.c -p sum");
    assert!(annotations[0].starts_with("::error file=class/c.c,line=3,"), "{annotations:?}");
    let (annotations, summary) = under_github(&room, "test class/a.c -p absent");
    assert!(annotations.len() == 1 && summary.contains("could not judge"), "{summary}");
    let (annotations, summary) = under_github(&room, "grade class -p sum -o out");
    assert!(annotations.is_empty() && summary.contains("| a | AC | 100 |"), "{summary}");
}
