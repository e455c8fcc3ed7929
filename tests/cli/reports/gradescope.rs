//! The autograder under examples/, in the folders that Gradescope gives it.

use std::path::Path;

use serde_json::{Value, json};

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT};
use crate::support::{BINARY, Folder, Run, repository};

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
    // With no score there must be no file, and the instructor reads the reason in the output.
    let has_file = room.path("results/results.json").exists();
    let results = match run.stdout.find("{\n") {
        Some(start) if !has_file => serde_json::from_str(&run.stdout[start..]).unwrap(),
        _ => room.json("results/results.json"),
    };
    assert_eq!(results.get("score").is_some(), has_file);
    run.exits(if has_file { 0 } else { 2 });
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

#[test]
fn a_student_who_loops_keeps_the_marks_from_before() {
    let looping = "#include <stdio.h>\n#include <time.h>\nint main(void) { long a, b; \
                   scanf(\"%ld %ld\", &a, &b); while (a < 0 && clock() < 5 * CLOCKS_PER_SEC) {} \
                   printf(\"%ld\\n\", a + b); }";
    let results = autograde("time = 0.2", &[("main.c", looping)]);
    assert_eq!(results["tests"][2]["output"].as_str().unwrap()[..3], *"TLE");
    assert!(results["score"].as_f64().unwrap() >= 50.0, "{results}");
}

/// The step of `setup.sh` that installs Node, with a `curl` that serves a folder.
#[test]
fn setup_installs_the_node_that_its_checksum_names() {
    let folder = Folder::new();
    let setup = std::fs::read_to_string(repository("examples/gradescope/setup.sh")).unwrap();
    let step = setup.split("\n\n").find(|step| step.contains("SHASUMS256")).unwrap();
    let publish = "for cpu in x64 arm64; do name=node-v22.1.0-linux-$cpu; cp -r node $name; \
                   tar -czf $name.tar.gz $name; done; sha256sum *.gz > SHASUMS256.txt";
    let curl = r#"curl() { local url=${!#}; if [[ $* = *--output* ]];
                  then cp "$TMPDIR/${url##*/}" .; else cat "$TMPDIR/${url##*/}"; fi; }"#;
    folder.script("node/bin/node", "#!/bin/sh\necho new node\n").write("local/bin/other", "");
    let install = |damage: &str| {
        let step = step.replace("/usr/local", "$TMPDIR/local");
        let script = format!("set -euo pipefail\n{publish}\n{damage}\n{curl}\n{step}");
        Run::of(folder.program("bash").args(["-c", &script]).env("TMPDIR", folder.root()))
    };
    install("echo x | tee -a *.gz").exits(1).never_says("new node");
    install("").exits(0).says("new node");
}
