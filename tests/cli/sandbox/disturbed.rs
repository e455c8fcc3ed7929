use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use super::{Host, on_every_host, wait_until};
use crate::support::Run;

on_every_host!(interrupts, a_kill, a_closed_pipe, unwritable_reports, a_shared_cache);

/// Started, with a candidate and its children asleep and files in the scratch folder.
pub fn busy(host: &Host) -> Child {
    host.case("t/1", "", "").write("nap.c", "#include <stdio.h>\n#include <unistd.h>\nint main() { fopen(\"x\", \"w\"); fork(); fork(); sleep(100); }\n");
    let mut command = host.command("test nap.c -d t -t 100 --json report.json");
    let harness = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| {
        host.processes().iter().filter(|path| path.ends_with("program.out")).count() == 4
    });
    harness
}

fn interrupts(host: &Host) {
    for signal in ["INT", "TERM"] {
        let harness = busy(host);
        host.tool("sh", &["-c", &format!("kill -{signal} {}", harness.id())]);
        Run::from(harness.wait_with_output().unwrap()).exits(130).never_says("passed");
        assert!(!host.path("report.json").exists());
        wait_until(|| host.leftovers().is_empty());
    }
}

fn a_kill(host: &Host) {
    let mut harness = busy(host);
    harness.kill().unwrap();
    harness.wait().unwrap();
    wait_until(|| host.leftovers().is_empty());
    host.run("test -c true -d t").exits(0);
}

fn a_closed_pipe(host: &Host) {
    // More output than a pipe holds, so that some of it is written after the pipe has closed.
    for number in 0..400 {
        host.case(&format!("t/{number:0>240}"), "", "");
    }
    for line in ["test -c true -d t", "test -c true -d t --json -"] {
        let mut harness = host
            .command(line)
            .stdout(Stdio::piped())
            .stderr(fs::File::create(host.path("log")).unwrap())
            .spawn()
            .unwrap();
        BufReader::with_capacity(16, harness.stdout.take().unwrap())
            .read_line(&mut String::new())
            .unwrap();
        assert_eq!(harness.wait().unwrap().code(), Some(141));
        assert!(!host.read("log").contains("error:") && !host.read("log").contains("panic"));
    }
}

fn unwritable_reports(host: &Host) {
    host.case("t/1", "", "").write("report.json", "earlier");
    host.run("test -c true -d t --json /dev/full").exits(2).says("cannot write /dev/full");
    host.run("test -c true -d t --json t/1.in/report.json").exits(2).says("t/1.in/report.json");
    let mut one_block = host.command_under(
        "sh -c 'ulimit -f 8; exec \"$@\"' -",
        "test -c true -d t --html report.json",
    );
    Run::of(&mut one_block).exits(2).says("cannot write report.json");
    assert_eq!(host.read("report.json"), "earlier");
}

fn a_shared_cache(host: &Host) {
    host.write_acts(&[("innocent", "AC")]);
    let mut commands = [(); 3].map(|()| host.command("test misbehave.c -d acts"));
    let runs = commands
        .each_mut()
        .map(|command| command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    for run in runs {
        Run::from(run.wait_with_output().unwrap()).exits(0);
    }
}
