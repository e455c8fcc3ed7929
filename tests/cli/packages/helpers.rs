//! Checkers, interactors and validators with a package, and who hears what they say.

use super::{CURRENT, judged, package};
use crate::support::Folder;

/// All that a student is shown of `candidate`, and the teacher's page.
fn shown(folder: &Folder, candidate: &str) -> ([String; 3], String) {
    let reports = "--gradescope scope.json --junit junit.xml";
    folder.script("class/a.sh", candidate).run(&format!("test class/a.sh -p p -t 10 {reports}"));
    folder.run("grade class -p p -t 10 -o out --html page.html");
    let file = std::fs::read_dir(folder.path("out/feedback")).unwrap().next().unwrap().unwrap();
    let feedback = std::fs::read_to_string(file.path()).unwrap();
    ([feedback, folder.read("scope.json"), folder.read("junit.xml")], folder.read("page.html"))
}

#[test]
fn students_read_the_team_message_and_never_the_judges() {
    for (says, told) in [
        ("seq -f classified%g 3 > $3judgemessage.txt; seq -f tip%g 3 > $3teammessage.txt", "tip2"),
        ("echo classified1 > $3judgemessage.txt", "sample/1"),
        ("echo classified1 >&2", "sample/1"),
        ("echo classified1 > $3judgemessage.txt; exit 1", "sample/1"),
    ] {
        let folder = package("validation: custom");
        folder.script("p/output_validators/v.sh", &format!("#!/bin/sh\n{says}\nexit 43\n"));
        let (student, teacher) = shown(&folder, "#!/bin/sh\necho 0\n");
        for text in student {
            assert!(text.contains(told) && !text.contains("classified"), "{says}\n{text}");
        }
        assert!(teacher.contains("classified1"), "{says}");
    }
}

#[test]
fn students_never_read_an_interactors_input() {
    let folder = package("validation: custom interactive");
    folder.write("p/data/sample/1.in", "classified\n");
    folder.script("p/output_validators/v.sh", "#!/bin/sh\necho guess; read got; exit 43\n");
    let (student, teacher) = shown(&folder, "#!/bin/sh\nread word; echo 0\n");
    for text in student {
        assert!(text.contains("guess") && !text.contains("classified"), "{text}");
    }
    assert!(teacher.contains("classified"));
}

#[test]
fn a_program_that_a_flag_names_is_called_as_the_help_says() {
    let folder = package("validator_flags: case_sensitive");
    folder.script("check.sh", "#!/bin/sh\n[ $# = 3 ] && cmp -s $2 $3\n");
    folder.script("talk.sh", "#!/bin/sh\ncat $1; read got; [ $got = $(cat $3) ]\n");
    for flag in ["--checker check.sh", "--interactor talk.sh"] {
        assert_eq!(judged(&folder, &format!("right.sh {flag}"))["verdict"], "AC");
        assert_eq!(judged(&folder, &format!("small.sh {flag}"))["verdict"], "WA");
    }
    // The package's own programs keep its convention.
    folder.script("p/input_validators/v.sh", "#!/bin/sh\nexit 42\n");
    folder.script("gen.sh", "#!/bin/sh\necho 1 2\n");
    for flag in ["--checker check.sh", "--validator true"] {
        folder.run(&format!("stress right.sh -p p -t 10 --gen gen.sh --runs 2 {flag}")).exits(0);
    }
    folder.write("p/problem.yaml", format!("{CURRENT}type: interactive"));
    folder.script("p/output_validator/v.sh", "#!/bin/sh\nexit 42\n");
    folder.run("test right.sh -p p --checker check.sh").exits(2).says("use --interactor");
}

#[test]
fn a_flags_checker_gives_the_points_that_a_package_needs() {
    let folder = package("type: scoring\nvalidation: custom score");
    folder.script("p/output_validators/v.sh", "#!/bin/sh\nexit 43\n");
    folder.script("check.sh", "#!/bin/sh\nprintf 'n=3' >&2; echo points 5 >&2; exit 7\n");
    assert_eq!(judged(&folder, "right.sh --checker check.sh")["points"], 20.0);
    assert_eq!(judged(&folder, "right.sh --checker true")["verdict"], "JE");
}
