//! `config.toml`, and which setting wins.

use crate::support::{Folder, needs};

#[test]
fn a_mistake_is_named_with_its_line() {
    let folder = Folder::new();
    folder.case("t/1", "", "");
    for (config, said) in [
        (
            "[defaults]\n\ntiem = 1\n",
            "config.toml, line 3: unknown key `tiem`; did you mean `time`?",
        ),
        ("[default]\n", "did you mean `defaults`?"),
        ("[defaults]\ntime = \"2\"\n", "line 2: invalid type"),
        ("[defaults]\nmemory = -1\n", "line 2: expected MiB"),
        ("[defaults]\ntime = nan\n", "line 2: expected seconds"),
        ("[defaults]\ncompare = \"token\"\n", "did you mean `tokens`?"),
        ("[languages.c]\nbuild = \"gcc {source}\"\n", "did you mean {sources}?"),
        ("[languages.new]\nextensions = [\"n\"]\n", "[languages.new] needs `run`"),
        ("[defaults\n", "config.toml, line 1"),
    ] {
        folder.write("config.toml", config).run("test -c cat -d t").exits(2).says(said);
    }
    folder.write("config.toml", "\u{feff}[defaults]\r\ntime = 7\r\n");
    folder.run("test -c cat -d t").exits(0).says("(7 s, 256 MiB");
    folder.run("test -c cat -d t --config none.toml").exits(2).says("none.toml");
    folder.run("test -c cat -d t -t 0").exits(2).says("expected seconds");
}

#[test]
fn a_flag_beats_the_problem_which_beats_the_defaults() {
    needs!("python3");
    let folder = Folder::new();
    folder.case("cases/p/1", "", "").write("a.py", "");
    folder.write("config.toml", "[defaults]\ntime = 5\nmemory = 100\n[problems.p]\ntime = 1\n");
    folder.run("test -c cat -p p").exits(0).says("(1 s, 100 MiB");
    folder.run("test a.py -p p").exits(0).says("(5 s, 200 MiB");
    folder.run("test a.py -p p -t 1.5 -m 90").exits(0).says("(1.5 s, 90 MiB");
}

#[test]
fn a_language_is_a_table() {
    let folder = Folder::new();
    folder.write(
        "config.toml",
        "[languages.shell]\nextensions = ['sh']\nbuild = 'sh -n {main}'\nrun = 'sh {main}'\n",
    );
    folder.case("t/1", "", "hi\n").write("a.sh", "echo hi\n").write("b.sh", "if then\n");
    folder.run("test a.sh -d t").exits(0);
    folder.run("test b.sh -d t").exits(1).says("CE");
}

#[test]
fn a_config_inside_the_submission_is_not_obeyed() {
    needs!("gcc");
    let folder = Folder::new();
    folder
        .write("config.toml", "[defaults]\ntime = 99\n")
        .write("a.c", "int main() {}")
        .case("t/1", "", "");
    folder.run("test . -d t").exits(0).says("(2 s");
}
