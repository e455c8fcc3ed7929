//! The real JUnit 5 console launcher, as Debian installs it.

use std::path::Path;

use crate::support::{Folder, available, needs};

const LAUNCHER: &str = "/usr/share/java/junit-platform-console-standalone.jar";

fn template() -> Option<Folder> {
    let folder = available("junit5", Path::new(LAUNCHER).exists()).then(Folder::new)?;
    folder.run("init . --template junit").exits(0);
    Some(folder)
}

#[test]
fn the_template_verifies() {
    needs!("javac");
    let Some(folder) = template() else { return };
    folder.run("verify").exits(0).never_says("warning");
}

#[test]
fn an_exit_costs_one_run_of_one_test() {
    needs!("javac");
    let Some(folder) = template() else { return };
    let right = folder.read("solutions/accepted/array/IntStack.java");
    let exits = "if (size == 20) System.exit(0); return size + 1;";
    folder.write("ann/IntStack.java", right.replace("return size;", exits));
    let run = folder.run("test ann --json - --sandbox reduced --case counts* --case pops*");
    let run = run.exits(1).says("expected: <3> but was: <4>").says("IntStackTest.java:");
    let expected =
        ["countsItsValues(int)[1]:WA", "countsItsValues(int)[2]:RE", "popsTheLastFirst:AC"];
    assert_eq!(run.verdicts(), expected.map(|end| format!("IntStackTest/{end}")));
}

#[test]
fn a_class_with_no_main_loses_only_the_ordinary_cases() {
    needs!("javac");
    let Some(folder) = template() else { return };
    let config = folder.read("config.toml") + "cases = 'cases'\n";
    folder.write("config.toml", config).case("cases/plain", "1", "1");
    folder.write("ann/IntStack.java", folder.read("solutions/accepted/array/IntStack.java"));
    let run = folder.run("test ann --json - --case plain --case pops*").exits(1);
    assert_eq!(run.verdicts(), ["plain:RE", "IntStackTest/popsTheLastFirst:AC"]);
    run.says("no class has a `main` method");
}
