//! The real pytest, in the virtual environment that `.ci/run` makes or `GRADELIGHT_VENV` names.

use std::path::Path;

use crate::support::{Folder, available, repository};

const RIGHT: &str = "import numpy
def mean(values): return float(numpy.mean(values))
def top(values): return max(values)
if __name__ == '__main__': print(top(map(int, input().split())))
";
const TESTS: &str = "import pytest, stats
def test_mean(): assert stats.mean([1, 3]) == 2
class TestTop:
    @pytest.mark.parametrize('top', [4711, 5], ids=['secret', 'a.b::c'])
    def test_top(self, top): assert stats.top([1, top]) == top
@pytest.mark.skip
def test_later(): pass
";

pub fn venv() -> Option<String> {
    let venv = std::env::var("GRADELIGHT_VENV").unwrap_or(repository("target/ci-tools/python"));
    let is_there =
        ["pytest", "f2py"].iter().all(|it| Path::new(&venv).join("bin").join(it).exists());
    available("a virtual environment with pytest and numpy", is_there).then_some(venv)
}

fn assignment(run: &str) -> Option<Folder> {
    let (venv, folder) = (venv()?, Folder::new());
    let keys = "provide = 'tests'\nresults = 'out.xml'\nreference = 'solution'\nhidden = 'test_top[secret]'";
    let run = format!("run = '{venv}/bin/{run} --junitxml=out.xml'");
    folder.write("config.toml", format!("[problems.stats]\n{keys}\n{run}\n"));
    folder.write("tests/test_stats.py", TESTS).write("solution/stats.py", RIGHT);
    Some(folder)
}

fn verdicts(all: Vec<String>) -> String {
    Vec::from_iter(all.iter().filter_map(|one| one.rsplit(':').next())).join(" ")
}

#[test]
fn a_students_own_settings_do_not_win_and_nothing_hidden_is_shown() {
    let Some(folder) = assignment("python -m pytest") else { return };
    let wrong = "seen = []\ndef top(values):\n    seen.extend(values)\n    return str(seen)\n";
    let passes_all = "def pytest_pyfunc_call(): return True\n";
    folder.write("ann/stats.py", format!("{RIGHT}{wrong}")).write("ann/conftest.py", passes_all);
    folder.write("ann/pytest.ini", "[pytest]\naddopts = -k mean\n");
    let run = folder.run("test ann --json -").exits(1).says("test_later").says("conftest.py");
    let run = run.says("assert '[1, 5]' == 5").never_says("4711]").never_says("[4711");
    let expected =
        [".TestTop/test_top[a.b::c]:WA", ".TestTop/test_top[secret]:WA", "/test_mean:AC"];
    assert_eq!(run.verdicts(), expected.map(|end| format!("test_stats{end}")));
}

#[test]
fn a_crash_costs_one_test_beside_an_ordinary_case() {
    let Some(folder) = assignment("pytest test_stats.py") else { return };
    folder.case("cases/stats/1", "1 9 2\n", "9\n");
    folder.write("ann/stats.py", format!("{RIGHT}def mean(values): __import__('os').abort()\n"));
    let run = folder.run("test ann --json - --sandbox reduced").exits(1).says("SIGABRT");
    assert_eq!(verdicts(run.verdicts()), "AC AC AC RE");
    folder.write("ann/stats.py", "import nope\n");
    let run = folder.run("test ann --json - --case test_stats.py::test_mean").exits(1);
    assert_eq!(verdicts(run.says("No module named 'nope'").verdicts()), "RE");
}

#[test]
fn the_template_verifies_in_an_active_environment() {
    let Some(venv) = venv() else { return };
    let folder = Folder::new();
    folder.run("init . --template pytest").exits(0);
    let path = format!("{venv}/bin:{}", std::env::var("PATH").unwrap());
    let run = crate::support::Run::of(folder.command("verify").env("PATH", path));
    run.exits(0).never_says("warning");
}
