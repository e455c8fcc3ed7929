use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;

use zip::write::SimpleFileOptions;

use super::{CURRENT, package};
use crate::own_problem::RIGHT;
use crate::support::{Folder, Run};

/// A content that starts with `->` makes a link.
fn zipped(entries: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    let mut zip = zip::ZipWriter::new(File::create(folder.path("p.kpp")).unwrap());
    let options = SimpleFileOptions::default();
    for &(name, content) in entries {
        if let Some(target) = content.strip_prefix("->") {
            zip.add_symlink(name, target, options).unwrap();
        } else {
            zip.start_file(name, options).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
    folder.script("right.sh", RIGHT).write("outside.txt", "3\n").write("tmp/.keep", "");
    folder
}

/// Leaves nothing behind, whatever the result.
fn test_zip(folder: &Folder) -> Run {
    let mut command = folder.command("test right.sh -p p.kpp -t 10 --json -");
    let run = Run::of(command.env("TMPDIR", folder.path("tmp")));
    assert_eq!(fs::read_dir(folder.path("tmp")).unwrap().count(), 1);
    run
}

#[test]
fn a_zip_reads_as_its_folder() {
    let folder = zipped(&[
        ("sum/problem.yaml", "\u{feff}name: Sum\r\n"),
        ("sum/data/sample/1.in", "1 2\n"),
        ("sum/data/sample/1.ans", "3\n"),
        ("sum/data/secret/1.in", "->../sample/1.in"),
        ("sum/data/secret/1.ans", "->../sample/1.ans"),
        ("__MACOSX/sum/._problem.yaml", "junk"),
    ]);
    assert_eq!(test_zip(&folder).exits(0).verdicts(), ["sample/1:AC", "secret/1:AC"]);
}

#[test]
fn a_zip_cannot_reach_outside_itself() {
    let case = [("problem.yaml", ""), ("data/secret/1.in", "1 2\n")];
    for (entry, refusal) in [
        (("../escaped", ""), "points outside"),
        (("data/secret/1.ans", "->../../../../outside.txt"), "links to outside"),
        (("data", "->.."), "cannot unpack"),
    ] {
        test_zip(&zipped(&[entry, case[0], case[1]])).exits(2).says(refusal);
    }
}

#[test]
fn what_cannot_be_judged_faithfully_is_refused_by_name() {
    for (path, content, refusal) in [
        (
            "problem.yaml",
            format!("{CURRENT}type: [multi-pass]"),
            "multi-pass problems are not supported",
        ),
        ("problem.yaml", format!("{CURRENT}type: submit-answer"), "submit-answer problems are not"),
        ("problem.yaml", "problem_format_version: 2099-01".into(), "2099-01 is not supported"),
        ("problem.yaml", "validator_flag: case_sensitive".into(), "did you mean validator_flags?"),
        ("problem.yaml", "validator_flags: float_tolerance".into(), "needs a number"),
        ("problem.yaml", "validation: custom".into(), "needs an output validator"),
        ("problem.yaml", "limits: {memory: lots}".into(), "limits: memory: expected a number"),
        ("problem.yaml", "name: [".into(), "p/problem.yaml: "),
        ("data/testdata.yaml", "grading: custom".into(), "custom graders are not supported"),
        ("static_validator/a.py", String::new(), "static validators are not supported"),
    ] {
        let folder = package("");
        folder
            .write(&format!("p/{path}"), content)
            .run("test right.sh -p p")
            .exits(2)
            .says(refusal);
    }
}

#[test]
fn a_lost_input_is_a_warning_and_fails_verify() {
    let folder = package("house_style: plain");
    folder.write("p/data/secret/lost.ans", "1\n").write("p/data/secret/notes.txt", "");
    folder.run("test right.sh -p p -t 10").exits(0).says("data/secret/lost.ans");
    folder.run("verify -p p -t 10").exits(1).says("1 fault").says("house_style: unknown key");
}

#[test]
fn a_loop_of_links_ends() {
    let folder = package("");
    symlink(".", folder.path("p/data/secret/again")).unwrap();
    folder.run("test right.sh -p p").exits(2).says("loop of links");
}

#[test]
fn a_contests_folder_points_to_its_packages() {
    package("").run("test right.sh -p .").exits(2).says("name one, such as ./p");
}

#[test]
fn cases_that_were_never_generated_are_counted() {
    let folder = package("");
    let listing = |secret: &str| {
        let yaml = format!(
            "data:\n  sample:\n    data:\n      - ~: {{in: 1 2}}\n  secret:\n    data:\n{secret}"
        );
        folder.write("p/generators/generators.yaml", yaml);
    };
    listing("      b:\n        data:\n          - '': {generate: 'g {seed}', count: 2}\n");
    folder.run("verify -p p -t 10").exits(0).never_says("generators.yaml");
    listing("      big: g 9\n      b: {data: [{'': {generate: g, count: 1..=4}}]}\n");
    for command in ["verify", "test right.sh"] {
        let run = folder.run(&format!("{command} -p p -t 10")).exits(0);
        run.says("p/generators/generators.yaml lists 3 cases that data/ lacks");
    }
    fs::remove_dir_all(folder.path("p/data")).unwrap();
    folder.run("verify -p p -t 10").exits(2).says("lists 6 cases");
}

#[test]
fn verify_does_not_blame_a_dangling_link_on_a_compiler() {
    let folder = crate::own_problem::sum("");
    folder.script("reference/sum/accepted/right.sh", RIGHT);
    symlink("gone.py", folder.path("reference/sum/accepted/link.py")).unwrap();
    folder.run("verify -p sum").exits(2).says("link.py is a broken link").never_says("no compiler");
}
