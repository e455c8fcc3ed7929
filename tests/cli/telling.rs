//! What is said about a run is true, whole, and only text.

use crate::support::{Folder, Run, needs};

#[test]
fn a_generator_that_repeats_itself_is_warned_of() {
    let folder = Folder::new();
    folder.case("cases/echo/1", "1\n", "1\n");
    folder.script("class/ann.sh", "#!/bin/sh\ncat\n").script("ref.sh", "#!/bin/sh\ncat\n");
    folder.write("config.toml", "[problems.echo]\ngenerator = 'gen.sh'\nreference = 'ref.sh'\n");
    let stress = "stress -c cat --runs 9 --size 3";
    let warning = "warning: the generator made only 1 distinct input in 9 runs";
    folder.script("gen.sh", "#!/bin/sh\necho 1\n");
    let grade = "grade class -o out --stress 9";
    for command in [stress, "gen --count 9 -o made", grade, grade] {
        folder.run(command).exits(0).says(warning);
    }
    folder.script("gen.sh", "#!/bin/sh\necho \"$@\"\n");
    folder.run(stress).exits(0).says("on 9 distinct inputs").never_says("made only");
}

#[test]
fn ci_markers_are_broken_in_a_log_and_nowhere_else() {
    let folder = Folder::new();
    let marker = "##teamcity[buildStatus]";
    folder.case("cases/echo/1", format!("{marker}\n::error::x\n"), "1\n");
    folder.write("config.toml", "[problems.echo]\n");
    folder.script(&format!("class/{marker}.sh"), "#!/bin/sh\ncat\n");
    for flags in ["", "--json -", "--junit -", "--html -", "--gradescope -"] {
        let mut command = folder.command(&format!("test 'class/{marker}.sh' {flags}"));
        let run = Run::of(command.env("GITHUB_ACTIONS", "true")).exits(1).never_says(marker);
        assert!(!run.both().lines().any(|line| line.trim_start().starts_with("::error::")));
        run.says("##teamcity\\[").says("\n::error file=");
    }
    folder.run("grade class -o out --json all.json").exits(0).never_says(marker);
    let message = &folder.json("all.json")["submissions"][0]["cases"][0]["message"];
    assert!(message.as_str().unwrap().contains(marker), "{message}");
    let feedback = std::fs::read_dir(folder.path("out/feedback")).unwrap().next().unwrap();
    assert!(std::fs::read_to_string(feedback.unwrap().path()).unwrap().contains(marker));
    assert!(!folder.read("out/report.html").contains("teamcity\\\\["));
}

#[test]
fn a_diff_by_tokens_shows_the_line_that_ends_early() {
    for (output, answer) in [("5\n", "5 6\n"), ("5 6\n", "5\n"), ("5\n7\n", "5 6\n7\n")] {
        let first = |text: &'static str| text.lines().next().unwrap();
        let run =
            Folder::new().case("t/1", output, answer).run("test -c cat -d t --compare tokens");
        run.exits(1).says(&format!("1 │ - {}\n       1 │ + {}\n", first(answer), first(output)));
    }
}

#[test]
fn an_empty_answer_is_not_said_to_be_there() {
    let run = Folder::new().case("t/1", "5\n", "").run("test -c cat -d t");
    run.exits(1).says("the answer is empty").never_says("right answer is there");
}

#[test]
fn a_file_that_the_case_provides_is_no_leftover() {
    needs!("python3");
    let folder = Folder::new();
    folder.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n");
    folder.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "1\n");
    folder.write("a/main.py", "print(open('words.txt').read())\n");
    folder.run("test a -p p").exits(1).says("it opens words.txt");
    folder.write("b/main.py", folder.read("a/main.py")).write("b/words.txt", "2");
    folder.run("test b -p p").exits(1).never_says("it opens");
    folder.write("p/data/secret/1.files/words.txt", "2");
    folder.run("test a -p p").exits(1).says("expected 1, got 2").never_says("it opens");
}
