//! A folder with a small problem in it, adding two numbers, and ways to hand work in.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::ops::Deref;

use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::support::{Folder, Run};

pub const RIGHT: &str = r#"#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }"#;
/// Right on the cases `1` and `2`, which have no negative number.
pub const HALF_RIGHT: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", abs(a) + abs(b)); }"#;
/// Wrong in a new way each time, which shows whether a case ran again.
pub const STAMP: &str = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    printf("%ld.%09ld\n", now.tv_sec, now.tv_nsec);
}"#;

pub type Row = BTreeMap<String, String>;

pub struct Classroom(Folder);

impl Deref for Classroom {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Classroom {
    pub fn new() -> Self {
        let room = Self(Folder::new());
        room.write("config.toml", "[problems.sum]\n");
        for (name, a, b) in [("1", 1, 2), ("2", 30, 40), ("3", -5, 3), ("4", -8123, -4567)] {
            room.case(name, &format!("{a} {b}\n"), &format!("{}\n", a + b));
        }
        room
    }

    pub fn case(&self, name: &str, input: &str, answer: &str) {
        self.write(&format!("cases/sum/{name}/input.txt"), input);
        self.write(&format!("cases/sum/{name}/expected.txt"), answer);
    }

    /// Into the folder `class`.
    pub fn hand_in(&self, files: &[(&str, &str)]) {
        for (name, text) in files {
            self.write(&format!("class/{name}"), text);
        }
    }

    /// Into the folder `out`.
    pub fn grade(&self, submissions_and_flags: &str) -> Run {
        self.run(&format!("grade {submissions_and_flags} -p sum -o out"))
    }

    pub fn rows(&self, file: &str) -> Vec<Row> {
        let rows = csv::Reader::from_path(self.path(file)).unwrap().into_deserialize();
        rows.collect::<Result<_, _>>().unwrap()
    }

    /// The first five columns of `out/grades.csv`.
    pub fn marks(&self) -> Vec<String> {
        let mark = |row: Row| {
            ["student", "score", "verdict", "id", "late"].map(|key| &*row[key]).join(",")
        };
        self.rows("out/grades.csv").into_iter().map(mark).collect()
    }

    pub fn row(&self, student: &str) -> Row {
        let mut rows = self.rows("out/grades.csv").into_iter();
        rows.find(|row| row["student"] == student).unwrap_or_else(|| panic!("no row for {student}"))
    }

    pub fn report(&self) -> Value {
        self.json("out/report.json")
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|one| one.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }
}

pub fn zip<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (name, bytes) in files {
        archive.start_file(*name, options).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
