//! What users stored with an earlier release opens whole.

use std::fs;

use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Folder, repository};

const GRADE: &str = "grade class -p sum --roster roster.csv";

fn version_1() -> Folder {
    let (folder, root) = (Folder::new(), repository("tests/fixtures/version-1"));
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
            folder.write(name, fs::read(entry.path()).unwrap());
        }
    }
    folder
}

/// Each student's mark and verdicts, in the report and then in the gradebook.
fn marks(folder: &Folder, results: &str) -> Vec<String> {
    let pick = |one: &Value, keys: &[&str]| {
        Vec::from_iter(keys.iter().map(|&key| &one[key]).map(Value::to_string)).join(" ")
    };
    let mut marks = Vec::new();
    for one in folder.json(&format!("{results}/report.json"))["submissions"].as_array().unwrap() {
        marks.push(pick(one, &["name", "id", "late", "verdict", "score"]));
        let cases = one["cases"].as_array().unwrap().iter();
        marks.extend(cases.map(|case| pick(case, &["name", "verdict", "hidden", "output_hash"])));
    }
    let mut book = csv::Reader::from_path(folder.path(&format!("{results}/grades.csv"))).unwrap();
    for row in book.deserialize::<std::collections::BTreeMap<String, String>>() {
        let row = row.unwrap();
        let columns = ["student", "score", "verdict", "id", "group positive", "group negative"];
        marks.push(columns.map(|column| &*row[column]).join(" "));
    }
    marks
}

#[test]
fn shards_merge_with_the_same_marks() {
    let folder = version_1();
    folder.run("merge shard-1 shard-2 -o merged").exits(0).says("5 students");
    assert_eq!(marks(&folder, "merged"), marks(&folder, "results"));
    assert_eq!(folder.read("merged/canvas.csv"), folder.read("results/canvas.csv"));
}

#[test]
fn a_results_folder_resumes_with_the_same_marks() {
    let folder = version_1();
    let (earlier, sheet) = (marks(&folder, "results"), folder.read("results/canvas.csv"));
    folder.run(&format!("{GRADE} -o results")).exits(0);
    assert_eq!(marks(&folder, "results"), earlier);
    assert_eq!(folder.read("results/canvas.csv"), sheet);
    folder.run(&format!("{GRADE} -o results")).exits(0).says("Kept the results of 4 submissions");
    assert_eq!(marks(&folder, "results"), earlier);
}

#[test]
fn each_student_stays_in_their_shard() {
    let folder = version_1();
    let places = || folder.json("shard-1/report.json")["shard"]["places"].clone();
    let earlier = places();
    assert_eq!(earlier, serde_json::json!([4]));
    folder.run(&format!("{GRADE} --shard 1/2 -o shard-1")).exits(0);
    assert_eq!(places(), earlier);
}

#[test]
fn seeds_give_the_same_bytes() {
    let folder = version_1();
    for (problem, shapes) in
        [("mirror-install", ["staircase", "chambers"]), ("mirror-room", ["snake", "maze"])]
    {
        for shape in shapes {
            // It answers only if it is given the very bytes that were generated then.
            let case = format!("seeds/{problem}/{shape}");
            let script = format!(
                "#!/bin/sh\n[ \"$(cat; echo .)\" = '{}.' ] && printf %s '{}'\n",
                folder.read(&format!("{case}/generated.txt")),
                folder.read(&format!("{case}/expected.txt")),
            );
            folder.script("same.sh", &script);
            let line =
                format!("test same.sh -p {problem} -d seeds/{problem} --case {shape} --json -");
            assert_eq!(folder.run(&line).exits(0).verdicts(), [format!("{shape}:AC")]);
        }
    }
}
