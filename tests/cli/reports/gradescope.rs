//! The autograder under examples/, in the folders that Gradescope gives it.

use std::path::Path;

use serde_json::{Value, json};

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT};
use crate::support::{BINARY, Run, repository};

fn autograde(config: &str, submission: &[(&str, &str)]) -> Value {
    let room = Classroom::new();
    room.write("source/config.toml", format!("[problems.sum]\ncases = '../cases/sum'\n{config}"));
    for (name, text) in submission {
        room.write(&format!("submission/{name}"), text);
    }
    let script = std::fs::read_to_string(repository("examples/gradescope/run_autograder")).unwrap();
    room.write("run_autograder", script.replace("problem=mirror-install", "problem=sum"));
    let installed = Path::new(BINARY).parent().unwrap().display();
    let path = format!("{installed}:{}", std::env::var("PATH").unwrap());
    let run = Run::of(room.program("bash").arg("run_autograder").env("PATH", path));
    let results = room.json("results/results.json");
    run.exits(if results.get("score").is_some() { 0 } else { 2 });
    assert_eq!([&results["output_format"], &results["test_output_format"]], ["text", "text"]);
    results
}

fn column(results: &Value, field: &str) -> Value {
    results["tests"].as_array().unwrap().iter().map(|test| test[field].clone()).collect()
}

#[test]
fn cases_share_a_hundred_points_and_a_submission_cannot_bring_its_own_rules() {
    let lenient = ("config.toml", "[defaults]\nepsilon = 1e9\n");
    let results = autograde("hidden = '4'", &[("main.c", HALF_RIGHT), lenient]);
    assert_eq!(results["score"], 50.0);
    assert_eq!(column(&results, "score"), json!([25.0, 25.0, 0.0, 0.0]));
    assert_eq!(column(&results, "status"), json!(["passed", "passed", "failed", "failed"]));
    assert!(results["tests"][2]["output"].as_str().unwrap().contains("-5 3"));
    assert_eq!(results["tests"][3]["output"], "WA: wrong answer: hidden case");
}

#[test]
fn groups_bring_their_own_points() {
    let groups = "groups = [{ name = 'small', cases = ['1', '2'], points = 3 }, \
                            { name = 'negative', cases = ['3', '4'], points = 7 }]";
    let results = autograde(groups, &[("main.c", HALF_RIGHT)]);
    assert_eq!(results["score"], 3.0);
    assert_eq!(column(&results, "max_score"), json!([3.0, 7.0, null, null, null, null]));
}

#[test]
fn a_compile_error_is_a_zero_and_our_fault_is_no_score() {
    let results = autograde("", &[("main.c", "int main(void) { return x; }")]);
    assert_eq!(results["score"], 0.0);
    assert!(results["output"].as_str().unwrap().contains("undeclared"));
    for broken in ["[languages.c]\nbuild = 'absent-compiler {sources}'", "misspelt = 1"] {
        let results = autograde(broken, &[("main.c", RIGHT)]);
        assert!(!results.to_string().contains("score\":"), "{results}");
        assert_eq!(results["tests"][0]["status"], "failed");
    }
}
