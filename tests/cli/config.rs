//! `config.toml`, and which setting wins.

use crate::support::{Folder, Run, needs, repository};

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

#[test]
fn the_manual_names_every_key_of_a_problem() {
    let manual = std::fs::read_to_string(repository("docs/configuration.md")).unwrap();
    let run = Folder::new().write("config.toml", "[problems.p]\nzzzzzzzz = 1\n").run("problems");
    let keys = run.stderr.split_once("use one of: ").unwrap().1.lines().next().unwrap();
    for key in keys.split(", ") {
        assert!(manual.contains(&format!("`{key}`")), "docs/configuration.md lacks `{key}`");
    }
}

const PERSONAL: &str = ".config/gradelight/config.toml";

#[test]
fn the_users_own_file_lies_under_the_folders() {
    let folder = Folder::new();
    let language = "[languages.mine]\nextensions = ['m']\nrun = 'bin/say {main} ~/b'\n";
    let readable = "[sandbox]\nreadable = ['a', '~/b']\n";
    folder.write(PERSONAL, format!("[defaults]\ntime = 5\nmemory = 99\n{readable}{language}"));
    let script = "#!/bin/sh\ncat \"${0%/bin/say}/a\" \"$2\"\n";
    folder.script(".config/gradelight/bin/say", script).write(".config/gradelight/a", "1\n");
    folder.write("b", "2\n").write("work/x.m", "").case("work/t/1", "", "1\n2\n");
    let run = |line: &str| {
        let mut command = folder.command(line);
        command.env_remove("XDG_CONFIG_HOME").env("HOME", folder.root());
        Run::of(command.current_dir(folder.path("work")))
    };
    run("test x.m -d t").exits(0).says("(5 s, 99 MiB");
    let other = "[languages.other]\nextensions = ['m']\nrun = 'echo other'\n";
    folder.write("work/config.toml", format!("[defaults]\ntime = 3\n{other}"));
    run("test x.m -d t").exits(1).says("(3 s, 99 MiB").says("+ other");

    for (mistake, said) in [
        ("\n[defaults]\ntiem = 1\n", ", line 3: unknown key"),
        ("[languages.new]\n", ": [languages.new] needs `run`"),
        ("[problems.p]\n", ": [problems.p] would hold in every folder"),
    ] {
        folder.write(PERSONAL, mistake);
        run("test x.m -d t").exits(2).says(&format!("{PERSONAL}{said}"));
    }
}

#[test]
fn grade_names_the_users_own_file_and_a_kit_is_made_without_it() {
    let folder = Folder::new();
    folder.case("cases/p/1", "", "").script("class/ann.sh", "#!/bin/sh\n");
    folder.write("config.toml", "[problems.p]\n");
    folder.run("grade class -o out").exits(0).never_says("your own");
    folder.write(PERSONAL, "[defaults]\ntime = 77\n");
    folder.run("grade class -o out").exits(0).says(PERSONAL).never_says("Kept the results");
    folder.run("kit -o kit").exits(0).says("made without your own");
    assert!(!folder.read("kit/config.toml").contains("77"));
    folder.write(PERSONAL, "not TOML").run("kit -o kit").exits(0);
}
