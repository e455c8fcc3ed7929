use super::{Host, on_every_host};
use crate::support::needs;

on_every_host!(every_language);

fn every_language(host: &Host) {
    needs!("g++", "python3", "javac", "node");
    host.case("t/1", "21\n", "42\n");
    let programs = [
        (
            "a.cpp",
            "#include <cstdio>\n#include <thread>\nint main() { int n; std::thread([&] { scanf(\"%d\", &n); }).join(); printf(\"%d\", 2 * n); }",
        ),
        (
            "a.py",
            "import subprocess\nsubprocess.run(['true'], start_new_session=True)\nprint(2 * int(input()))",
        ),
        (
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
        ),
        ("a.js", "console.log(2 * require('fs').readFileSync('/dev/stdin', 'utf8'))"),
        (
            "a.rs",
            "fn main() { println!(\"{}\", 2 * std::io::stdin().lines().next().unwrap().unwrap().parse::<i32>().unwrap()); }",
        ),
    ];
    // The Rust toolchain is in the home folder of whoever runs the tests.
    for (name, source) in programs.iter().filter(|(name, _)| host.user == "-" || *name != "a.rs") {
        host.write(name, source);
        host.run(&format!("test {name} -d t")).exits(0).says(&format!("sandbox {}", host.level()));
    }
}

#[test]
fn a_refusal_at_any_step_means_reduced_and_is_said_once() {
    for refused in ["namespaces", "mounts"] {
        let Some(host) = Host::new(false, refused) else { return };
        host.case("t/1", "", "").case("t/2", "", "");
        let run = host.run("test -c true -d t --json -").exits(0).says("which files exist");
        assert_eq!(run.json()["sandbox"], "reduced");
        assert_eq!(run.stderr.matches("warning").count(), 1, "{}", run.stderr);
        host.run("test -c true -d t --sandbox full")
            .exits(2)
            .says("`--sandbox full` does not work here");
        host.run("test -c true -d t --sandbox reduced").exits(0).never_says("warning");
        host.write("class/a.c", "int main() {}")
            .run("grade class -d t -o out --sandbox full")
            .exits(2);
        host.is_left_clean();
    }
}

#[test]
fn with_no_sandbox_test_warns_and_grade_refuses() {
    let Some(host) = Host::new(false, "landlock,namespaces") else { return };
    host.case("t/1", "", "").write("class/a.c", "int main() {}");
    host.run("test -c true -d t").exits(0).says("there is no sandbox").says("sandbox off");
    host.run("test -c true -d t --sandbox reduced").exits(2).says("Landlock");
    host.run("grade class -d t -o out").exits(2).says("--sandbox off");
    host.run("grade class -d t -o out --sandbox off").exits(0);
    host.judges("-t 0.3", &[("loop", "TLE"), ("daemon", "AC")]);
    host.is_left_clean();
}

#[test]
fn doctor_names_each_gap_with_a_remedy() {
    let Some(host) = Host::new(false, "namespaces") else { return };
    host.write(
        "config.toml",
        "[languages.java]\nbuild = 'no-such-javac {sources}'\n[languages.cpp]\nbuild = 'false'\n",
    );
    let run =
        host.run("doctor").exits(0).says("Sandbox: reduced").says("remedy: allow user namespaces");
    let state = |title: &str| {
        run.stdout
            .lines()
            .find(|line| line.split_whitespace().nth(1) == Some(title))
            .unwrap()
            .split_whitespace()
            .next()
    };
    assert_eq!(
        [state("C"), state("C++"), state("Java")],
        [Some("ok"), Some("broken"), Some("missing")]
    );
}
