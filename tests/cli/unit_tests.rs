//! Unit tests as cases, with a shell script for a framework. The real ones are in the modules.

mod junit;
pub mod pytest;

use crate::support::{Folder, Run};

/// Runs each test, or the one named, by calling the function of that name in the student's script.
const FRAMEWORK: &str = r#". ./answers.sh
xml='<testsuite>'
for name in ${1:-one secret two}; do
    said=$($name) || kill -SEGV $$
    case $said in
        ok) inside= ;;
        skip) inside='<skipped/>' ;;
        drop) continue ;;
        *) inside="<failure message='$said'/>" ;;
    esac
    xml="$xml<testcase classname='all' name='$name'>$inside</testcase>"
done
echo "$xml</testsuite>" >out.xml
finish
"#;
const RIGHT: &str =
    "one() { echo ok; }; secret() { echo ok; }; two() { echo ok; }; finish() { :; }";
const RUN_ONE: &str = "run_one = 'sh framework.sh {name}'";

fn assignment(keys: &str) -> Folder {
    let folder = Folder::new();
    let usual = "submit = ['answers.sh']\nprovide = 'tests'\nrun = 'sh framework.sh'\n\
                 results = 'out.xml'\nreference = 'solution'";
    folder.write("config.toml", format!("[problems.p]\n{usual}\n{keys}\n"));
    folder.write("tests/framework.sh", FRAMEWORK).write("solution/answers.sh", RIGHT);
    folder
}

fn student(name: &str, folder: &Folder, changes: &str) {
    folder.write(&format!("class/{name}/answers.sh"), format!("{RIGHT}\n{changes}\n"));
}

fn test(folder: &Folder, changes: &str, flags: &str) -> Run {
    student("ann", folder, changes);
    folder.run(&format!("test class/ann --json - {flags}"))
}

#[test]
fn a_test_that_fails_is_skipped_or_is_lacking_is_a_failure() {
    let folder = assignment(RUN_ONE);
    assert_eq!(
        test(&folder, "", "").exits(0).verdicts(),
        ["all/one:AC", "all/secret:AC", "all/two:AC"]
    );
    let changes = "one() { echo '1 &lt; 2'; }; secret() { echo skip; }; two() { echo drop; }";
    let run = test(&folder, changes, "").exits(1).says("1 < 2").says("the results lack it");
    assert_eq!(run.verdicts(), ["all/one:WA", "all/secret:WA", "all/two:RE"]);
    assert_eq!(test(&folder, "", "--case two").verdicts(), ["all/two:AC"]);
    test(&folder, "", "--case three").exits(2).says("matches no case");
}

#[test]
fn a_loop_or_a_crash_costs_one_test_where_one_can_run_alone() {
    let changes = "one() { false; }; two() { sleep 20; }";
    for level in ["auto", "reduced"] {
        let run = test(&assignment(RUN_ONE), changes, &format!("-t 0.1 --sandbox {level}"));
        assert_eq!(run.says("SIGSEGV").verdicts(), ["all/one:RE", "all/secret:AC", "all/two:TLE"]);
    }
    let run = test(&assignment(""), changes, "").says("set run_one");
    assert_eq!(run.verdicts(), ["all/one:RE", "all/secret:RE", "all/two:RE"]);
}

#[test]
fn a_bad_results_file_fails_the_students_tests() {
    let folder = assignment("");
    for (finish, cause) in [
        ("rm out.xml", "left no out.xml"),
        ("head -c 17000000 /dev/zero >>out.xml", "larger than 16 MiB"),
        ("echo '<testsuite>' >out.xml", "is not JUnit XML"),
        ("mv out.xml real.xml; ln -s real.xml out.xml", "is a link"),
    ] {
        let run = test(&folder, &format!("finish() {{ {finish}; }}"), "").exits(1).says(cause);
        assert_eq!(run.verdicts(), ["all/one:RE", "all/secret:RE", "all/two:RE"]);
    }
}

#[test]
fn results_that_are_handed_in_count_for_nothing() {
    let folder = assignment("");
    folder.write("config.toml", folder.read("config.toml").replace("['answers.sh']", "['*']"));
    let passed =
        ["one", "secret", "two"].map(|it| format!("<testcase classname='all' name='{it}'/>"));
    folder.write("class/ann/out.xml", format!("<testsuite>{}</testsuite>", passed.concat()));
    test(&folder, "exit 0", "").exits(1).says("left no out.xml");
    test(&folder, "", "").exits(0);
}

#[test]
fn a_hidden_test_leaks_nothing_through_another() {
    let changes = "secret() { echo 4711 | tee seen; }; two() { cat seen || echo plain; }";
    for (keys, shown) in [(RUN_ONE, "plain"), ("", "a hidden test ran before it")] {
        let folder = assignment(&format!("hidden = 'secret'\n{keys}"));
        test(&folder, changes, "").exits(1).says(shown).never_says("4711 ").never_says("\"4711");
        test(&folder, changes, "--show-hidden").says("\"4711");
    }
}

#[test]
fn a_faulty_reference_or_key_is_the_teachers_error() {
    for (change, cause) in [
        ("two() { echo 'off by one'; }", "all/two: off by one"),
        ("finish() { echo '<testsuite/>' >out.xml; }", "list no test"),
        ("exit 3", "exit code 3"),
    ] {
        let folder = assignment("");
        folder.write("solution/answers.sh", format!("{RIGHT}\n{change}"));
        ["ann", "bob"].iter().for_each(|name| student(name, &folder, ""));
        let run = folder.run("grade class -o results").exits(2);
        assert_eq!(run.both().matches(cause).count(), 1, "{}", run.both());
        assert!(!folder.path("results/grades.csv").exists());
    }
    for (keys, cause) in [
        ("run_one = 'sh framework.sh'", "run_one lacks {name}"),
        ("run_one = 'sh framework.sh #{name}'", "it ran 3 tests"),
        ("hidden = 'sekret'", "matches no case"),
    ] {
        test(&assignment(keys), "", "").exits(2).says(cause);
    }
}

#[test]
fn a_class_is_graded_by_groups_in_shards_and_again() {
    let groups = "[[problems.p.groups]]\nname = 'a'\ncases = ['all.one', 'two']\npoints = 2\n\
                  [[problems.p.groups]]\nname = 'b'\ncases = 'sec*'\npoints = 8\nhidden = true";
    let folder = assignment(&format!("{RUN_ONE}\n{groups}"));
    student("ann", &folder, "");
    student("bob", &folder, "one() { echo 'not one'; }");
    student("cy", &folder, "secret() { echo 'not told'; }; two() { false; }");
    folder.run("grade class -o whole --junit whole.xml").exits(0);
    let scores = |results: &str| {
        let report = folder.json(&format!("{results}/report.json"));
        let all = report["submissions"].as_array().unwrap().iter();
        Vec::from_iter(all.map(|one| one["score"].as_f64().unwrap().round()))
    };
    assert_eq!(scores("whole"), [100.0, 90.0, 10.0]);
    assert!(folder.read("whole/feedback/bob.txt").contains("not one"));
    assert!(!folder.read("whole/feedback/cy.txt").contains("not told"));
    folder.run("grade class -o whole").exits(0).says("Kept the results of 3 submissions");
    for part in 1..=2 {
        folder.run(&format!("grade class -o part{part} --shard {part}/2 --fresh")).exits(0);
    }
    folder.run("merge part1 part2 -o merged").exits(0);
    assert_eq!(scores("merged"), scores("whole"));
}

#[test]
fn the_list_is_kept_and_a_framework_that_has_gone_is_nobodys_zero() {
    let folder = assignment("");
    let log = folder.path("log");
    let note = format!("echo run >>{0}; [ ! -e {0}.gone ] || exit 1\n{FRAMEWORK}", log.display());
    folder.write("tests/framework.sh", note);
    let runs = || {
        test(&folder, "", "--sandbox off").exits(0);
        folder.read("log").lines().count()
    };
    assert_eq!([runs(), runs()], [2, 3]);
    folder.write("log.gone", "");
    test(&folder, "", "--sandbox off").exits(2).says("the reference solution");
}
