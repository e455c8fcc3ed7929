use serde_json::Value;

use super::{Host, on_every_host};
use crate::support::{Folder, Run, needs, repository};

on_every_host!(time, starvation, memory, crashes, streams, floods, builds);

fn message(result: &Value) -> &str {
    result["message"].as_str().unwrap()
}

fn time(host: &Host) {
    let acts = ["loop", "stubborn", "spin 0.36", "threads", "children", "unreaped"];
    // On a busy machine, the usual wall limit could come before the CPU limit.
    let results = host.judges("-t 0.3 --wall-time 20", &acts.map(|act| (act, "TLE")));
    for result in &results {
        assert!(message(result).contains("CPU limit"), "{result}");
        assert!(result["cpu_ms"].as_f64().unwrap() > 300.0, "{result}");
    }
    assert!(results[0]["cpu_ms"].as_f64().unwrap() < 10_000.0, "it was not stopped");
    let results = host.judges("-t 0.3", &[("sleep", "TLE")]);
    assert!(message(&results[0]).contains("idle until the wall limit of 1.6 s"));
}

/// Twelve at once on one core take longer than the wall limit, through no fault of theirs.
fn starvation(host: &Host) {
    needs!("taskset");
    let acts = [("spin 0.06", "AC"); 12];
    host.write_acts(&acts);
    let allowed = std::fs::read_to_string("/proc/self/status").unwrap();
    let core =
        allowed.split("Cpus_allowed_list:").nth(1).unwrap().trim().split([',', '-', '\n']).next();
    let line = "test misbehave.c -d acts --json - -t 0.3 --wall-time 0.5 -j 12";
    host.expect(
        Run::of(&mut host.command_under(&format!("taskset -c {}", core.unwrap()), line)),
        &acts,
    );
}

fn memory(host: &Host) {
    let results = host.judges(
        "-t 20 -m 128 -j 1",
        &[
            ("heap", "MLE"),
            ("tiny", "AC"),
            ("headless", "MLE"),
            ("global", "MLE"),
            ("moment", "MLE"),
            ("spread", "MLE"),
            ("bottomless", "MLE"),
            ("shared", "AC"),
            ("reserve", "AC"),
            ("deep", "AC"),
            ("stream", "AC"),
        ],
    );
    let mib = |index: usize| results[index]["memory_kb"].as_u64().unwrap() / 1024;
    assert!(mib(0) < 1500 && mib(2) < 1500, "they were not stopped: {} {}", mib(0), mib(2));
    assert!(mib(1) < 6 && mib(10) < 8, "{} {}", mib(1), mib(10));
}

fn crashes(host: &Host) {
    let acts = ["segv", "abort", "suicide", "pipe", "three"];
    let results = host.judges("", &acts.map(|act| (act, "RE")));
    for (result, cause) in
        results.iter().zip(["SIGSEGV", "SIGABRT", "SIGKILL", "SIGPIPE", "exit code 3"])
    {
        assert!(message(result).contains(cause), "{result}");
    }
    assert_eq!(results[1]["detail"]["stderr"], "last words");
}

fn streams(host: &Host) {
    let unread = format!("unread x\n{}", "123456789\n".repeat(1 << 20));
    let acts =
        [("flood", "OLE"), ("chatter", "AC"), (&unread, "AC"), ("daemon", "AC"), ("hostile", "WA")];
    let results = host.judges("-t 20 --junit junit.xml --html page.html", &acts);
    assert!(serde_json::to_string(&results).unwrap().len() < 10_000);
    let shown =
        host.run("test misbehave.c -d acts --case 4").exits(1).says("\\xff\\x00\\x1b[2J<script>");
    for text in [shown.both(), host.read("junit.xml"), host.read("page.html")] {
        assert!(!text.contains(['\x1b', '\0']) && !text.contains("##[error]"), "{text}");
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::error")), "{text}");
    }
    assert!(!host.read("page.html").contains("<script>]]>"));
}

fn floods(host: &Host) {
    let acts = [
        ("forks", "RE"),
        ("innocent", "AC"),
        ("swarm", "RE"),
        ("files", "OLE"),
        ("unlinked", "OLE"),
        ("crumbs", "OLE"),
        ("shared", "AC"),
    ];
    let results = host.judges("-t 20 -m 1024 -j 2", &acts);
    assert!(message(&results[0]).contains("256 processes"), "{}", results[0]);
}

fn builds(host: &Host) {
    let mut doubling = "#define A0 1+\n".to_owned();
    doubling.extend((1..=25).map(|level| format!("#define A{level} A{0} A{0}\n", level - 1)));
    host.case("t/1", "", "")
        .write("grows.c", format!("{doubling}int x = A25 1;\nint main() {{}}\n"));
    host.write("config.toml", "[build]\nmemory = 100\n");
    host.run("test grows.c -d t").exits(1).says("CE").says("memory limit of 100 MiB");
    host.write("hangs.c", "#include \"/dev/stdout\"\n");
    host.write("config.toml", "[build]\ntime = 1.5\n");
    host.run("test hangs.c -d t").exits(1).says("CE");
}

#[test]
fn only_a_run_that_ends_a_little_over_the_limit_is_repeated() {
    needs!("gcc");
    let folder = Folder::new();
    Run::of(folder.program("gcc").args([
        "-w",
        "-pthread",
        &repository("tests/programs/misbehave.c"),
    ]))
    .exits(0);
    // Slow only the first time, which it can tell because there is no sandbox.
    folder.script("once.sh", "#!/bin/sh\nread act\necho >> \"$1/runs\"\n[ $(wc -l < \"$1/runs\") = 1 ] || act=quick\necho $act | \"$1/a.out\"\n");
    for (act, verdict, runs) in [("spin 1.1", "1:AC", 2), ("loop", "1:TLE", 1)] {
        folder.case("t/1", format!("{act}\n"), "ok\n").write("runs", "");
        let run =
            folder.run("test -c './once.sh .' -d t -t 1 --wall-time 60 --sandbox off --json -");
        assert_eq!((run.verdicts()[0].as_str(), folder.read("runs").len()), (verdict, runs));
    }
}

#[test]
fn figures_are_the_programs_own() {
    needs!("gcc");
    let folder = Folder::new();
    folder.case("t/1", "spin 0.5\n", "ok\n").case("t/2", "hold 100\n", "ok\n");
    let report = folder
        .run(&format!("test {} -d t -t 20 --json -", repository("tests/programs/misbehave.c")))
        .exits(0)
        .json();
    // The first spins by its own CPU clock, so load does not move this.
    let cpu_ms = report["submissions"][0]["cases"][0]["cpu_ms"].as_f64().unwrap();
    let mib = report["submissions"][0]["cases"][1]["memory_kb"].as_f64().unwrap() / 1024.0;
    assert!(
        (495.0..750.0).contains(&cpu_ms) && (99.5..104.0).contains(&mib),
        "{cpu_ms} ms, {mib} MiB"
    );
}
