//! A right student's unit tests, against one run of their framework.

use anyhow::Result;

use crate::lab::{Lab, interleave, seconds};
use crate::{Target, against, row};

const TESTS: usize = 50;
const ARGS: &str = "-m pytest --junitxml=out.xml";

pub fn pytest(lab: &Lab) -> Result<()> {
    let work = format!("{TESTS} pytest tests of a right student");
    let usual = concat!(env!("CARGO_MANIFEST_DIR"), "/target/ci-tools/python");
    let python = std::env::var("GRADELIGHT_VENV").unwrap_or(usual.into()) + "/bin/python";
    if seconds(&mut lab.command(&python, "-m pytest --version")).is_err() {
        println!("| {work} | not measured | | | `GRADELIGHT_VENV` has no pytest |");
        return Ok(());
    }
    let test =
        |number| format!("def test_{number}():\n    assert twice({number}) == 2 * {number}\n");
    let tests = format!("from twice import twice\n{}", String::from_iter((0..TESTS).map(test)));
    for folder in ["solution", "student", "bare"] {
        let source = format!("# {folder}\ndef twice(x):\n    return 2 * x\n");
        lab.write(&format!("{folder}/twice.py"), source)?;
    }
    lab.write("tests/test_twice.py", &tests)?;
    lab.write("bare/test_twice.py", &tests)?;
    let keys =
        "submit = ['twice.py']\nprovide = 'tests'\nresults = 'out.xml'\nreference = 'solution'";
    lab.write("config.toml", format!("[problems.twice]\n{keys}\nrun = '{python} {ARGS}'\n"))?;

    let ours = || seconds(&mut lab.gradelight("test student"));
    // With no bytecode kept, since each student's run is pytest's first in its folder.
    let bare = || {
        let mut command = lab.command(&python, ARGS);
        seconds(command.current_dir(lab.path("bare")).env("PYTHONDONTWRITEBYTECODE", "1"))
    };
    ours()?;
    let (ours, bare) = interleave(11, ours, bare)?;
    row(&work, ours / bare, "times one bare pytest run", Target::AtMost(1.5), &against(ours, bare));
    Ok(())
}
