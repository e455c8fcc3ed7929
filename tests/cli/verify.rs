use crate::own_problem::{RIGHT, SMALL_ONLY, sum};
use crate::support::Folder;

const VALIDATOR: &str =
    "#!/bin/sh\nread a b\n[ $a -gt 0 ] || { echo a must be positive >&2; exit 1; }\n";

fn sound() -> Folder {
    let folder = sum("reference = 'right.sh'\nvalidator = 'valid.sh'\n");
    folder.script("valid.sh", VALIDATOR).script("reference/sum/accepted/right.sh", RIGHT);
    folder.script("reference/sum/wrong_answer/small.sh", SMALL_ONLY);
    folder.script("reference/sum/run_time_error/quits.sh", "#!/bin/sh\nexit 1\n");
    folder
}

#[test]
fn a_sound_problem_passes_with_its_table() {
    let run = sound().run("verify").exits(0).says("Verified: 3 of 3 solutions").says("4 wide-2");
    let row = run.stdout.lines().find(|line| line.contains("small.sh")).unwrap();
    assert!(row.starts_with("ok") && row.ends_with("...W"), "{row}");
    run.never_says("warning").never_says("mirror");
}

#[test]
fn each_kind_of_fault_is_named() {
    for (path, content, fault) in [
        ("reference/sum/wrong_answer/sly.sh", RIGHT, "sly.sh must get WA, but no case catches it"),
        ("reference/sum/accepted/bad.sh", SMALL_ONLY, "must be accepted, but gets WA on wide-2"),
        ("reference/sum/time_limit_exceeded/a.sh", SMALL_ONLY, "must get TLE, but gets WA"),
        ("reference/sum/partially_accepted/a.sh", RIGHT, "gets full marks"),
        ("cases/sum/small-1.in", "0 3\n", "small-1 is invalid; valid.sh says: a must be positive"),
        ("cases/sum/small-1.out", "4\n", "the reference solution disagrees with"),
    ] {
        sound().script(path, content).run("verify -p sum").exits(1).says(fault);
    }
}

#[test]
fn a_misspelt_verdict_folder_is_not_passed_over() {
    let folder = sound();
    folder.script("reference/sum/wrong-answer/sly.sh", RIGHT);
    folder.run("verify").exits(2).says("did you mean wrong_answer?");
}

#[test]
fn a_missing_validator_is_only_a_warning() {
    sum("").run("verify").exits(0).says("warning: no input validator").says("no solution to try");
}

#[test]
fn a_checker_is_checked_too() {
    let folder = sound();
    folder.script("lax.sh", "#!/bin/sh\n").script("broken.sh", "#!/bin/sh\nexit 9\n");
    folder.run("verify --checker lax.sh").exits(1).says("accepts nonsense").says("no case catches");
    folder.run("verify --checker broken.sh").exits(2).says("Not verified");
}

#[test]
fn a_bad_case_of_a_built_in_problem_is_a_fault() {
    let folder = Folder::new();
    folder.write("mine/short/input.txt", "2\n##\n.\n");
    folder.write("mine/lie/input.txt", "2\n##\n..\n").write("mine/lie/expected.txt", "7\n");
    folder.run("verify -p mirror-install -d mine").exits(1).says("line 3").says("disagrees");
}

#[test]
fn several_problems_make_one_report() {
    let folder = sound();
    folder.write("config.toml", folder.read("config.toml") + "[problems.other]\n");
    folder.case("cases/other/1", "1 1\n", "2\n").script("reference/other/wrong_answer/a.sh", RIGHT);
    let report = folder.run("verify --json -").exits(1).json();
    let submissions = report["submissions"].as_array().unwrap();
    assert_eq!(submissions[0]["name"], "other/wrong_answer/a.sh");
    assert_eq!(submissions[0]["as_expected"], false);
    assert_eq!(submissions[1]["cases"][1]["name"], "sum/small-1");
    assert!(submissions.iter().all(|one| one["cases"].as_array().unwrap().len() == 5));
}
