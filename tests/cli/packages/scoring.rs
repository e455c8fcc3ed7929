use super::{CURRENT, judged, package};
use crate::own_problem::SMALL_ONLY;
use crate::support::Folder;

#[track_caller]
fn assert_result(folder: &Folder, candidate: &str, verdict: &str, score: f64) {
    let submission = judged(folder, candidate);
    let got = (submission["verdict"].as_str(), submission["score"].as_f64());
    assert_eq!(got, (Some(verdict), Some(score)), "{submission:#}");
}

/// Accepts a right sum, and writes `score` to `file`.
fn scoring_validator(file: &str, score: &str) -> String {
    format!(
        "#!/bin/sh\nread got\n[ $got = $(cat $2) ] || exit 43\necho {score} > $3{file}\nexit 42\n"
    )
}

#[test]
fn legacy_subtasks_are_accepted_with_part_of_the_points() {
    let folder = package("type: scoring\ngrading: {show_test_data_groups: yes}");
    folder.write(
        "p/data/testdata.yaml",
        "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample",
    );
    folder.write("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted");
    for (group, points) in [("a", 30), ("b", 70)] {
        let yaml = format!(
            "on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min"
        );
        folder.write(&format!("p/data/secret/{group}/testdata.yaml"), yaml);
    }
    assert_result(&folder, "right.sh", "AC", 100.0);
    assert_result(&folder, "small.sh", "AC", 30.0);
    assert_result(&folder, "-c true", "WA", 0.0);
    folder.run("test small.sh -p p -t 10").exits(1);
    folder.script("p/submissions/partially_accepted/small.sh", SMALL_ONLY);
    folder.run("verify -p p -t 10").exits(0).says("2 of 2");
}

#[test]
fn a_legacy_validator_may_give_the_score() {
    let folder = package("type: scoring\nvalidation: custom score");
    folder.write("p/data/testdata.yaml", "range: 0 50\ngrader_flags: ignore_sample max");
    folder.script("p/output_validators/score.sh", &scoring_validator("score.txt", "$got"));
    assert_result(&folder, "right.sh", "AC", 70.0);
    folder.write(
        "p/problem.yaml",
        "type: scoring\nvalidation: custom score\ngrading: {objective: min}",
    );
    assert_result(&folder, "right.sh", "AC", 30.0);
    folder.script("p/output_validators/score.sh", "#!/bin/sh\nexit 42");
    folder.run("test right.sh -p p -t 10").exits(2).says("wrote no score.txt");
}

#[test]
fn current_groups_add_up_as_each_says() {
    let folder = package(&format!("{CURRENT}type: scoring"));
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 20");
    for (aggregation, score) in [("pass-fail", 20.0), ("min", 20.0), ("sum", 60.0)] {
        let yaml = format!("max_score: 80\nscore_aggregation: {aggregation}");
        folder.write("p/data/secret/b/test_group.yaml", yaml);
        assert_result(&folder, "right.sh", "AC", 100.0);
        assert_result(&folder, "small.sh", "WA", score);
    }
    folder.script("p/submissions/rejected/small.sh", SMALL_ONLY);
    for (rule, code) in
        [("score: 60", 0), ("secret/b: {score: [30, 50]}", 0), ("score: [0, 59]", 1)]
    {
        folder.write("p/submissions/submissions.yaml", format!("rejected/*:\n  {rule}"));
        folder.run("verify -p p -t 10").exits(code);
    }
}

#[test]
fn a_group_whose_requirement_failed_is_skipped() {
    let folder = package(&format!("{CURRENT}type: scoring"));
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 20");
    folder.write("p/data/secret/b/test_group.yaml", "max_score: 80\nrequire_pass: secret/a");
    folder.write("p/data/secret/a/1.ans", "5\n");
    assert_result(&folder, "right.sh", "WA", 0.0);
    assert_eq!(judged(&folder, "right.sh")["cases"][2]["verdict"], "SKIP");
}

#[test]
fn a_multiplier_scales_a_cases_worth() {
    let folder = package(&format!("{CURRENT}type: scoring"));
    folder.script("p/output_validator/half.sh", &scoring_validator("score_multiplier.txt", "0.5"));
    assert_result(&folder, "right.sh", "AC", 50.0);
    folder.write("p/problem.yaml", CURRENT);
    folder.run("test right.sh -p p -t 10").exits(2).says("a case that takes none");
}

#[test]
fn a_legacy_package_scores_only_what_it_accepts() {
    let folder = package("type: scoring");
    folder.write("p/data/testdata.yaml", "on_reject: continue");
    assert_result(&folder, "small.sh", "WA", 0.0);
    assert_eq!(judged(&folder, "small.sh")["points"], 0.0);
    folder.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: always_accept");
    assert_result(&folder, "small.sh", "AC", 75.0);
}
