//! `solve` and `gen`, and what ships with the built-in problems.

use std::fs::{self, File};

use crate::support::{Folder, Run, needs, repository};

const PROBLEMS: [&str; 2] = ["mirror-install", "mirror-room"];

#[test]
fn solve_reads_a_file_or_standard_input_however_it_was_saved() {
    let folder = Folder::new();
    folder.write("house", "\u{feff}5\r\n***#*\r\n*.!.*\r\n*!.!* \r\n*.!.*\r\n*#***");
    assert_eq!(folder.run("solve -p 2151 house").exits(0).stdout, "2\n");
    let rooms = File::open(repository("cases/mirror-room/sample/input.txt")).unwrap();
    let run = Run::of(folder.command("solve -p mirror-room").stdin(rooms)).exits(0);
    assert_eq!(run.stdout, "Case #1\n3\nCase #2\n5\nCase #3\n8\n");
}

#[test]
fn solve_names_the_place_and_the_rule_of_an_invalid_input() {
    let folder = Folder::new();
    folder.write("house", "3\n#.!\n..\n..#\n");
    let run = folder.run("solve -p mirror-install house").exits(2);
    assert_eq!(run.both(), "error: house, line 3: this row has 2 cells, but N is 3\n");
    folder.run("solve -p mirror-room").exits(2).says("standard input, line 1");
    folder.run("solve -p mirror-room absent").exits(2).says("cannot read absent");
}

#[test]
fn explain_draws_the_beam_unless_the_room_is_huge() {
    let folder = Folder::new();
    folder.write("house", "3\n#!!\n.*.\n..#\n");
    let picture = [
        "1",
        "",
        "the doors see each other with 1 mirror",
        "#───!──→\\",
        "        │",
        ".   *   │",
        "        ↓",
        ".   .   #",
    ];
    let run = folder.run("solve -p mirror-install --explain house").exits(0);
    assert_eq!(run.stdout.lines().collect::<Vec<_>>(), picture);
    folder.write("room", folder.run("gen -p mirror-room --shape snake --size 101").stdout);
    let run = folder.run("solve -p mirror-room --explain room").exits(0);
    run.says("201 mirrors (not drawn").never_says("→");
}

#[test]
fn a_seed_repeats_an_input() {
    let folder = Folder::new();
    let run = folder.run("gen -p mirror-install --shape detour --size 6 --seed 1").exits(0);
    assert_eq!(run.both(), "6\n******\n***!#!\n**!!*.\n*!!**.\n*#...!\n******\n");
    let unseeded = folder.run("gen -p mirror-room").exits(0);
    let seed = unseeded.stderr.trim().trim_matches(['(', ')']);
    assert_eq!(folder.run(&format!("gen -p mirror-room {seed}")).stdout, unseeded.stdout);
}

#[test]
fn gen_writes_cases_that_test_runs_whatever_the_jobs() {
    needs!("python3");
    let folder = Folder::new();
    folder.run("gen -p mirror-room --seed 5 --count 6 -o one -j 1").exits(0).says("6 cases");
    folder.run("gen -p mirror-room --seed 5 --count 6 -o many -j 4").exits(0);
    for seed in 5..11 {
        let printed = folder.run(&format!("gen -p mirror-room --seed {seed}")).stdout;
        assert_eq!(folder.read(&format!("one/seed-{seed}/input.txt")), printed);
        assert_eq!(folder.read(&format!("many/seed-{seed}/input.txt")), printed);
    }
    let solution = repository("reference/mirror-room/accepted/solution.py");
    folder.run(&format!("test '{solution}' -d many")).exits(0).says("6 of 6");
}

#[test]
fn gen_overwrites_no_case() {
    let folder = Folder::new();
    folder.run("gen -p mirror-room --seed 1 -o out").exits(0);
    folder.run("gen -p mirror-room --seed 1 -o out").exits(0);
    folder.write("out/seed-1/input.txt", "mine");
    folder.run("gen -p mirror-room --seed 1 -o out").exits(2).says("already holds another case");
    assert_eq!(folder.read("out/seed-1/input.txt"), "mine");
}

#[test]
fn gen_says_which_shapes_and_sizes_there_are() {
    let folder = Folder::new();
    folder.run("gen -p mirror-install --size 51").exits(2).says("from 2 to 50");
    folder.run("gen -p mirror-room --shape stairs").exits(2).says("snake, spiral");
    folder.run("gen -p mirror-room --count 3").exits(2).says("--output");
}

#[test]
fn the_manual_gives_a_reason_for_every_case() {
    let manual = fs::read_to_string(repository("docs/builtin-problems.md")).unwrap();
    for problem in PROBLEMS {
        for case in fs::read_dir(repository(&format!("cases/{problem}"))).unwrap() {
            let name = case.unwrap().file_name().into_string().unwrap();
            let family = name.trim_end_matches(|last: char| last.is_ascii_digit());
            let is_listed =
                [&name, &format!("{family}*")].map(|name| manual.contains(&format!("`{name}`")));
            assert!(is_listed.contains(&true) || name == "found", "{problem}/{name}");
        }
    }
}
