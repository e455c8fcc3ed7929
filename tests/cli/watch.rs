//! `test --watch`. Each step waits for what it expects, so nothing here is timed.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::{Folder, needs};

struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(folder: &Folder, line: &str) -> Self {
        fs::create_dir(folder.path(".tmp")).unwrap();
        let mut command = folder.command(line);
        command.env("TMPDIR", folder.path(".tmp")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let (out, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(out).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self { child, lines }
    }

    /// All that is printed up to the line with `text`.
    #[track_caller]
    fn until(&self, text: &str) -> String {
        let mut said = String::new();
        while !said.contains(text) {
            match self.lines.recv_timeout(Duration::from_secs(100)) {
                Ok(line) => said += &(line + "\n"),
                Err(_) => panic!("no `{text}` in:\n{said}"),
            }
        }
        said
    }

    #[track_caller]
    fn runs_to(&self, text: &str) -> String {
        self.until(text) + &self.until("Waiting for a change")
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// As most editors do.
fn save(folder: &Folder, name: &str, contents: &str) {
    folder.write(".saving", contents);
    fs::rename(folder.path(".saving"), folder.path(name)).unwrap();
}

#[test]
fn it_runs_again_for_a_source_a_header_or_a_case() {
    needs!("gcc");
    let folder = Folder::new();
    let right = "#include <stdio.h>\n#include <far.h>\n#include \"near.h\"\n\
        int main() { printf(\"%d\", FAR + NEAR); }";
    folder.case("t/1", "", "3\n").write("a.c", "broken");
    folder.write("lib/far.h", "#define FAR 1\n").write("near.h", "#define NEAR 1\n");
    let watching = Watching::start(&folder, "test a.c --watch -d t -I lib");
    watching.runs_to("CE");
    save(&folder, "a.c", right);
    assert!(watching.runs_to("got 2").contains("test a.c -d t -I lib --case 1"));
    save(&folder, "near.h", "#define NEAR 2\n");
    watching.runs_to("1 of 1 case passed");
    save(&folder, "lib/far.h", "#define FAR 5\n");
    watching.runs_to("got 7");
    folder.write("t/1.out", "7\n");
    watching.runs_to("1 of 1 case passed");
    folder.case("new/deep/2", "", "7\n");
    fs::remove_dir_all(folder.path("t")).unwrap();
    fs::rename(folder.path("new"), folder.path("t")).unwrap();
    watching.runs_to("AC   deep/2");
    folder.case("t/deep/3", "", "7\n");
    watching.runs_to("2 of 2 cases passed");
}

#[test]
fn a_save_ends_the_run_a_report_starts_none_and_an_interrupt_leaves_nothing() {
    let folder = Folder::new();
    let sleeps = "#!/bin/sh\n# r.json\nsleep 150\n";
    folder.case("t/1", "", "").write("a.sh", sleeps);
    let mut watching = Watching::start(&folder, "test . -d t --watch -t 200 --json r.json");
    watching.until("sandbox");
    save(&folder, "a.sh", "#!/bin/sh\n# r.json\n");
    assert!(!watching.runs_to("1 of 1 case passed").contains("TLE"));
    assert_eq!(folder.json("r.json")["submissions"][0]["verdict"], "AC");
    folder.write("notes.log", "");
    save(&folder, "a.sh", sleeps);
    assert!(watching.until("sandbox").contains("Changed: a.sh\n"));

    let stop = format!("kill -TERM {}", watching.child.id());
    assert!(folder.program("sh").args(["-c", &stop]).status().unwrap().success());
    assert_eq!(watching.child.wait().unwrap().code(), Some(130));
    // The output closes only when every process that has it is gone.
    let end = || watching.lines.recv_timeout(Duration::from_secs(100)).err();
    assert_eq!((0..).find_map(|_| end()), Some(mpsc::RecvTimeoutError::Disconnected));
}
