//! What teachers download, and what students put in it.

mod roster;

use std::io::Cursor;
use std::os::unix::fs::symlink;

use zip::write::SimpleFileOptions;

use crate::grade::classroom::{Classroom, HALF_RIGHT, RIGHT, zip};

const TWO_FILES: [&str; 2] = [
    "#include <stdio.h>\n#include \"add.h\"\n\
     int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }",
    "static int add(int a, int b) { return a + b; }",
];

/// The zip with every `from` in it replaced, to make what no well-behaved writer would.
fn patched(mut zip: Vec<u8>, from: &[u8], to: &[u8]) -> Vec<u8> {
    let places: Vec<usize> = memchr::memmem::find_iter(&zip, from).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| zip[at..at + to.len()].copy_from_slice(to));
    zip
}

/// A zip of one file, with a field of its entry in the central directory replaced.
fn with_field(name: &str, bytes: &[u8], offset: usize, value: &[u8]) -> Vec<u8> {
    let mut zip = zip(&[(name, bytes)]);
    let at = memchr::memmem::rfind(&zip, b"PK\x01\x02").unwrap() + offset;
    zip[at..at + value.len()].copy_from_slice(value);
    zip
}

#[test]
fn every_packing_of_a_class_gives_the_same_marks() {
    let room = Classroom::new();
    let expected = ["a,100,AC,,false", "b,100,AC,,false", "학생,50,WA,,false"];
    room.hand_in(&[("a.c", RIGHT), ("학생.c", HALF_RIGHT), (".DS_Store", "")]);
    room.hand_in(&[("b/main.c", TWO_FILES[0]), ("b/add.h", TWO_FILES[1])]);
    room.grade("class").exits(0);
    assert_eq!(room.marks(), expected);

    let of_b = zip(&[("hw/src/main.c", TWO_FILES[0]), ("hw/src/add.h", TWO_FILES[1])]);
    let from_a_mac = zip(&[
        ("week 1/all/a.c", RIGHT.as_bytes()),
        ("week 1/all/b.ZIP", &zip(&[("again.zip", &of_b)])),
        ("week 1/all/\u{1112}\u{1161}\u{11a8}\u{1109}\u{1162}\u{11bc}.c", HALF_RIGHT.as_bytes()),
        ("week 1/.DS_Store", b""),
        ("__MACOSX/week 1/all/._a.c", b"\0\x05\x16\x07"),
    ]);
    let from_windows = zip(&[
        ("a\\sum.c", RIGHT.as_bytes()),
        ("a\\CMakeFiles\\probe.c", b"int main(void) {}"),
        ("b.zip", &of_b),
        ("b.pdf", b"%PDF"),
        ("NAME.c", HALF_RIGHT.as_bytes()),
    ]);
    for packed in [from_a_mac, patched(from_windows, b"NAME", b"\xc7\xd0\xbb\xfd")] {
        room.write("class.zip", packed);
        room.grade("class.zip").exits(0);
        assert_eq!(room.marks(), expected);
    }
}

#[test]
fn two_different_files_at_one_path_are_noted() {
    let room = Classroom::new();
    let longer = format!("{HALF_RIGHT}{}", "\n".repeat(RIGHT.len()));
    room.write("class/a.zip", zip(&[("hw/sum.c", RIGHT), ("hw\\sum.c", &longer)]));
    room.write("class/b.zip", zip(&[("hw/sum.c", RIGHT), ("hw\\sum.c", RIGHT)]));
    room.grade("class").exits(0);
    let note = "left out, as a second, different file of that name: ";
    assert_eq!(
        ["a", "b"].map(|who| room.read(&format!("out/feedback/{who}.txt")).contains(note)),
        [true, false]
    );
}

#[test]
fn a_class_of_one_is_not_taken_for_a_wrapping_folder() {
    let room = Classroom::new();
    room.hand_in(&[("a/main.c", TWO_FILES[0]), ("a/add.h", TWO_FILES[1])]);
    room.grade("class").exits(0);
    assert_eq!(room.marks(), ["a,100,AC,,false"]);
}

#[test]
fn canvas_names_are_taken_apart_and_renames_undone() {
    let room = Classroom::new();
    let download = zip(&[
        ("studenta_11_901_main-3.c", TWO_FILES[0]),
        ("studenta_11_902_add-0b9c8d7e-1a2b-4c3d-8e9f-001122334455.h", TWO_FILES[1]),
        ("studenta_LATE_12_903_sum.c", HALF_RIGHT),
        ("studentb_13_904_sum.c", HALF_RIGHT),
        ("studentb_13_905_sum-1.c", RIGHT),
        ("studentc_14_text.html", "<p>int main</p>"),
        ("LATE_anon_k3Xq9_906_sum.c", RIGHT),
    ]);
    room.write("class.zip", download);
    room.grade("class.zip").exits(0);
    let expected = [
        "anon,100,AC,k3Xq9,true",
        "studenta,100,AC,11,false",
        "studenta,50,WA,12,true",
        "studentb,100,AC,13,false",
        "studentc,0,CE,14,false",
    ];
    assert_eq!(room.marks(), expected);
    assert!(room.row("studentc")["note"].contains("typed text"));
    assert_eq!(room.names_in("out/feedback")[1..3], ["studenta_11.txt", "studenta_12.txt"]);
}

#[test]
fn moodle_is_read_with_folders_or_without() {
    let room = Classroom::new();
    for joint in ["/", "_/", "_"] {
        let name = |owner: &str, kind: &str, file: &str| {
            format!("{owner}_assignsubmission_{kind}{joint}{file}")
        };
        let download = zip(&[
            (&name("Student A_501", "file", "main.c"), TWO_FILES[0]),
            (&name("Student A_501", "file", "add.h"), TWO_FILES[1]),
            (&name("Student A_501", "onlinetext", "onlinetext.html"), "see my files"),
            (&name("Student A_502", "file", "sum-1.c"), HALF_RIGHT),
        ]);
        room.write("class.zip", download);
        room.grade("class.zip").exits(0);
        assert_eq!(room.marks(), ["Student A,100,AC,501,false", "Student A,50,WA,502,false"]);
    }
}

#[test]
fn namesakes_without_ids_stay_two() {
    let room = Classroom::new();
    room.hand_in(&[
        ("a.c", RIGHT),
        ("a/sum.c", HALF_RIGHT),
        ("hw_1_2_x.c", RIGHT),
        ("hw_1_2_y.c", RIGHT),
    ]);
    room.grade("class").exits(0);
    assert_eq!(room.marks()[..2], ["a,50,WA,,false", "a,100,AC,,false"]);
    assert_eq!(room.names_in("out/feedback"), ["a-2.txt", "a.txt", "hw_1_2_x.txt", "hw_1_2_y.txt"]);
}

#[test]
fn what_cannot_be_run_is_that_students_zero_with_its_reason() {
    let room = Classroom::new();
    let mut with_link = zip::ZipWriter::new(Cursor::new(Vec::new()));
    with_link.add_symlink("main.c", "../right.c", SimpleFileOptions::default()).unwrap();
    let (flags, checksum, size) = (8, 16, 24);
    let nested = (0..20).fold(zip(&[("a.c", RIGHT)]), |inner, _| zip(&[("a.zip", inner)]));
    let handed_in = [
        ("essay.pdf", b"%PDF-1.7".to_vec(), "essay.pdf"),
        ("typo.c", b"int main(void) { return x; }".to_vec(), "undeclared"),
        ("cut.zip", zip(&[("a.c", RIGHT)])[..60].to_vec(), "broken"),
        ("flipped.zip", with_field("a.c", RIGHT.as_bytes(), checksum, &[0; 4]), "damaged"),
        ("locked.zip", with_field("a.c", RIGHT.as_bytes(), flags, &[1]), "password"),
        ("climber.zip", zip(&[("a.c", RIGHT), ("x/../../out/b.c", RIGHT)]), "leads out"),
        ("linker.zip", with_link.finish().unwrap().into_inner(), "is a link"),
        ("bomb.zip", with_field("a.txt", b"0", size, &[0, 0, 0, 0xf0]), "unpacks to"),
        ("liar.zip", with_field("a.c", &[b' '; 1 << 20], size, &[9, 0, 0, 0]), "unpacks to more"),
        ("huge.zip", zip(&[("a.c", vec![b' '; 17 << 20])]), "16 MiB"),
        ("nested.zip", nested, "16 zips"),
        ("empty/.DS_Store", Vec::new(), "no files"),
    ];
    for (name, bytes, _) in &handed_in {
        room.write(&format!("class/{name}"), bytes);
    }
    room.hand_in(&[("right.c", RIGHT)]);
    symlink("right.c", room.path("class/copier.c")).unwrap();
    room.grade("class").exits(0);
    let reasons = handed_in.iter().map(|(name, _, reason)| (*name, *reason));
    for (name, reason) in reasons.chain([("copier.c", "is a link")]) {
        let student = name.split(['.', '/']).next().unwrap();
        let row = room.row(student);
        assert_eq!([&row["score"], &row["verdict"]], ["0", "CE"], "{row:?}");
        assert!(row["note"].contains(reason), "{row:?}");
        assert!(room.read(&format!("out/feedback/{student}.txt")).contains(reason));
    }
    assert_eq!(room.row("right")["score"], "100");
}

#[test]
fn an_entry_that_climbs_out_of_the_download_costs_nobody_else() {
    let room = Classroom::new();
    let entries =
        [("all/a.c", RIGHT), ("../a.c", RIGHT), ("all/b/../../../b.c", RIGHT), ("all/c.c", RIGHT)];
    room.write("class.zip", zip(&entries));
    room.grade("class.zip").exits(0);
    let expected = ["a,0,CE,,false", "a,100,AC,,false", "b,0,CE,,false", "c,100,AC,,false"];
    assert_eq!(room.marks(), expected);
}

#[test]
fn a_damaged_download_is_never_a_students_zero() {
    let room = Classroom::new();
    room.write("class.zip", with_field("a.c", RIGHT.as_bytes(), 16, &[0; 4]));
    room.grade("class.zip").exits(2);
    assert_eq!(room.marks(), ["a,,JE,,false"]);

    room.write("class.zip", "<html>Please log in</html>");
    room.grade("class.zip").exits(2).says("class.zip is not a zip");
    room.write("class.zip", patched(zip(&[("a.c", RIGHT), ("Q.c", RIGHT)]), b"Q.c", b"a.c"));
    room.grade("class.zip").exits(2).says("two entries of one name");
    room.hand_in(&[(".DS_Store", "")]);
    room.grade("class").exits(2).says("holds no submissions");
}
