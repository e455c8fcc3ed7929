//! Problems that `config.toml` defines. The problem here is to add two numbers.

mod checkers;
mod interactive;

use std::fs;

use serde_json::json;

use crate::support::{BINARY, Folder, Run, needs, repository};

pub const RIGHT: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";
/// Right only while the first number is under 10.
pub const SMALL_ONLY: &str = "#!/bin/sh\nread a b\necho $((a % 10 + b))\n";

/// With `table` as the rest of its table.
pub fn sum(table: &str) -> Folder {
    let folder = Folder::new();
    folder.write("config.toml", format!("[problems.sum]\ntime = 10\n{table}"));
    folder.case("cases/sum/small-1", "1 2\n", "3\n").case("cases/sum/small-2", "2 2\n", "4\n");
    folder.case("cases/sum/wide-1", "5 700\n", "705\n").case(
        "cases/sum/wide-2",
        "31 400\n",
        "431\n",
    );
    folder.script("right.sh", RIGHT).script("small.sh", SMALL_ONLY);
    folder
}

fn groups(wide: &str) -> String {
    let group = |name: &str, points: u32| {
        format!("[[problems.sum.groups]]\nname = '{name}'\ncases = '{name}-*'\npoints = {points}\n")
    };
    format!("{}{}{wide}", group("small", 20), group("wide", 60))
}

#[test]
fn a_group_shares_its_points_or_gives_all_or_nothing() {
    for (rule, score, wide) in [("", 62.5, 30.0), ("all_or_nothing = true", 25.0, 0.0)] {
        let report = sum(&groups(rule)).run("test small.sh -p sum --json -").exits(1).json();
        let submission = &report["submissions"][0];
        assert_eq!((&submission["verdict"], &submission["score"]), (&json!("WA"), &json!(score)));
        assert_eq!(submission["groups"][0]["points"], 20.0);
        assert_eq!(submission["groups"][1]["points"], wide);
    }
}

#[test]
fn narrowing_to_one_group_scores_that_group() {
    let run = sum(&groups("")).run("test small.sh -p sum --case small-* --json -").exits(0);
    assert_eq!(run.json()["submissions"][0]["score"], 100.0);
}

#[test]
fn a_hidden_case_shows_only_its_verdict() {
    for table in [groups("hidden = true"), "hidden = ['wide-2']".to_owned()] {
        let run = sum(&table).run("test small.sh -p sum --json -").exits(1);
        assert_eq!(run.verdicts()[3], "wide-2:WA");
        run.never_says("31 400").never_says("expected 431");
    }
}

#[test]
fn a_mistake_in_the_table_names_its_place() {
    for (table, error) in [
        ("hidden = 'wied-*'".to_owned(), "\"wied-*\" matches no case"),
        ("checker = 'check.py'".to_owned(), "[problems.sum] checker: there is no program"),
        (groups("").replace("wide-*", "small-1"), "group \"wide\" has no case"),
        (groups("").replace("name = 'wide'", "name = 'small'"), "two groups are named"),
        (groups("").replace("60", "-1"), "expected points"),
    ] {
        sum(&table).run("test right.sh -p sum").exits(2).says(error);
    }
}

#[test]
fn init_overwrites_nothing() {
    let folder = Folder::new();
    folder.write("mine/statement.md", "precious");
    folder.run("init mine").exits(2).says("statement.md exists already");
    assert_eq!(folder.read("mine/statement.md"), "precious");
    assert!(!folder.path("mine/config.toml").exists());
}

#[test]
fn init_names_the_problem_after_any_folder() {
    let folder = Folder::new();
    for (given, name) in [("'week 1.2'", "week-1-2"), ("거울", "거울"), ("2151", "my-2151")] {
        folder.run(&format!("init {given}")).exits(0);
        folder
            .run(&format!("problems {name} --config {given}/config.toml"))
            .exits(0)
            .says("Best streak");
    }
}

#[test]
fn the_manual_leads_from_an_empty_folder_to_a_graded_class() {
    needs!("python3");
    let manual = fs::read_to_string(repository("docs/problems.md")).unwrap();
    let blocks = manual.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let script = format!("gradelight() {{ \"$BINARY\" \"$@\"; }}\n{}", blocks.collect::<String>());
    let folder = Folder::new();
    let run = Run::of(folder.program("sh").args(["-ec", &script]).env("BINARY", BINARY));
    run.exits(0).says("Verified: 3 of 3");
    let grades = folder.read("streak/results/grades.csv");
    assert!(grades.contains("student1,100,AC") && grades.contains("student2,85,WA"), "{grades}");
}
