//! Sources, cases and rosters that are not UTF-8.

use std::fs::File;

use encoding_rs::{EUC_KR, WINDOWS_1252};

use crate::grade::classroom::{Classroom, RIGHT};
use crate::support::{BINARY, Folder, Run};

fn prints(text: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ puts(\"{text}\"); }}\n")
}

#[test]
fn a_western_source_prints_what_its_author_saw() {
    let folder = Folder::new();
    folder.case("t/1", "", "Größe\n").write("a.c", WINDOWS_1252.encode(&prints("Größe")).0);
    folder.run("test a.c -d t").exits(0);
    folder.run("test a.c -d t --encoding koi8-r").exits(1);
    folder.run("test a.c -d t --encoding klingon").exits(2).says("such as utf-8");
}

#[test]
fn an_answer_in_another_encoding_is_named_and_a_stated_one_spares_utf8() {
    let room = Classroom::new();
    let (answer, source) = ("안녕하세요\n", prints("안녕하세요"));
    room.write("t/1.in", "").write("t/1.out", EUC_KR.encode(answer).0);
    room.write("t/2.in", "").write("t/2.out", answer);
    room.write("class/new.c", &source).write("class/old.c", EUC_KR.encode(&source).0);
    let both = |mark: &str| ["new", "old"].map(|name| format!("{name},{mark},,false"));
    for (config, flags) in [
        ("[problems.sum]\nencoding = 'euc-kr'", ""),
        ("[defaults]\nencoding = 'cp949'\n[problems.sum]", "--compare exact"),
        ("[problems.sum]\nencoding = 'big5'", "--encoding euc-kr"),
    ] {
        // Into one folder, so that a result kept from the other encoding would show.
        room.write("config.toml", "[problems.sum]");
        room.grade("class -d t").exits(0).says("t/1.out").says("encoding = \"euc-kr\"");
        assert_eq!(room.marks(), both("50,WA"));
        room.write("config.toml", config);
        room.grade(&format!("class -d t {flags}")).exits(0).never_says("not UTF-8");
        assert_eq!(room.marks(), both("100,AC"));
    }
}

#[test]
fn a_binary_case_is_left_as_it_is_or_refused() {
    let folder = Folder::new();
    folder.case("t/1", b"\xff\0\xb1\n", b"\xff\0\xb1\n");
    folder.run("test -c cat -d t --encoding utf-8").exits(0).never_says("not UTF-8");
    folder.run("test -c cat -d t --encoding euc-kr").exits(2).says("neither UTF-8 nor euc-kr");
}

#[test]
fn a_western_roster_matches_its_students() {
    let room = Classroom::new();
    room.hand_in(&[("Ángel Ruiz.c", RIGHT)]);
    for list in ["Ángel Ruiz\n", "Vorname;Nachname\nÁngel;Ruiz\n", "Nom\tPrénom\nRuiz\tÁngel\n"]
    {
        room.write("roster.csv", WINDOWS_1252.encode(list).0);
        room.grade("class --roster roster.csv").exits(0).says("roster.csv is read as windows-");
        assert_eq!(room.marks(), ["Ángel Ruiz,100,AC,,false"], "{list}");
    }
    room.write("roster.csv", "Etunimi;Sukunimi\nÁngel;Ruiz\n");
    room.grade("class --roster roster.csv").exits(0).says("line 1: `Etunimi, Sukunimi`");
}

#[test]
fn an_input_on_one_line_is_never_held_whole() {
    let folder = Folder::new();
    folder.write("t/1.out", format!("{}\n", (200 << 20) + 1));
    File::create(folder.path("t/1.in")).unwrap().set_len(200 << 20).unwrap();
    let limited = "ulimit -d 150000 && exec \"$0\" test -c 'wc -c' -d t -j 1 -m 100";
    Run::of(folder.program("sh").args(["-c", limited, BINARY])).exits(0);
}
