//! `grade --stress`.

use std::fs;

use super::classroom::{Classroom, HALF_RIGHT, RIGHT};

/// Its numbers are never negative, so the only cases that catch `HALF_RIGHT` are the problem's own.
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **argv) { printf("%d 7\n", (int)(strtoull(argv[1], 0, 10) % 100)); }"#;

/// `lucky` passes every case, and is wrong whenever the second number is 7.
fn class() -> Classroom {
    let room = Classroom::new();
    room.write("config.toml", "[problems.sum]\nreference = 'sum.c'\ngenerator = 'generator.c'\n");
    room.write("sum.c", RIGHT).write("generator.c", GENERATOR);
    let unlucky = |source: &str| source.replace("printf", "b += b == 7; printf");
    room.hand_in(&[("right.c", RIGHT), ("lucky.c", &unlucky(RIGHT)), ("typo.c", "not C")]);
    room.hand_in(&[("wrong.c", &unlucky(HALF_RIGHT))]);
    room
}

#[test]
fn it_names_who_is_still_wrong_changes_no_score_and_leaves_a_case_to_adopt() {
    let room = class();
    room.grade("class").exits(0);
    let marks = room.marks();
    room.grade("class --stress 20").exits(0).says("Passed every case, and still wrong: lucky\n");
    assert_eq!(room.marks(), marks);
    let found = Vec::from_iter(room.rows("out/grades.csv").iter().map(|row| row["stress"].clone()));
    assert_eq!(found, ["WA", "AC", "", "WA"]);
    assert!(room.read("out/feedback/right.txt").contains("passed 20 generated inputs"));

    let [case] = &room.names_in("out/new-cases")[..] else { panic!("not one new case") };
    let input = room.read(&format!("out/new-cases/{case}/input.txt"));
    assert!(input.ends_with(" 7\n") && room.read("out/feedback/lucky.txt").contains(&input));
    let first = room.read("out/report.json");
    room.grade("class --stress 20").exits(0);
    assert_eq!(room.read("out/report.json"), first, "the searches ran again");

    let [from, to] = ["out/new-cases", "cases/sum"].map(|folder| room.path(folder).join(case));
    fs::rename(from, to).unwrap();
    room.grade("class").exits(0);
    assert_eq!(room.row("lucky")["score"], "80");
    assert!(!room.path("out/new-cases").exists());
}

#[test]
fn shards_bring_their_finds_to_the_merge() {
    let room = class();
    room.grade("class --stress 20").exits(0);
    for index in 1..=2 {
        room.run(&format!("grade class -p sum --stress 20 --shard {index}/2 -o {index}")).exits(0);
        fs::remove_dir_all(room.path(&format!("{index}/.gradelight"))).unwrap();
    }
    room.run("merge 1 2 -o merged").exits(0).says("still wrong: lucky");
    let case = format!("new-cases/{}/expected.txt", room.names_in("out/new-cases")[0]);
    for file in ["grades.csv", "feedback/lucky.txt", &case] {
        assert_eq!(room.read(&format!("merged/{file}")), room.read(&format!("out/{file}")));
    }
}

#[test]
fn a_search_that_cannot_be_made_is_an_error_and_costs_no_mark() {
    let room = class();
    room.write("generator.c", "int main(void) { return 3; }");
    room.grade("class --stress 20").exits(2).says("cannot stress-test lucky");
    assert_eq!(room.marks()[0], "lucky,100,AC,,false");
    room.write("config.toml", "[problems.sum]\n");
    room.grade("class --stress 20").exits(2).says("--stress: sum has no generator");
}
