//! Python started warm against Python started cold: no program may tell them apart.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use super::{Host, on_every_host};
use crate::support::{Folder, Run, needs, repository};

/// The kernel marks a process that was forked and has not executed a program since.
const IS_WARM: &str = "int(open('/proc/self/stat').read().split()[8]) & 0x40 != 0";
const COLD: &str = "[languages.python3]\nwarm = false\n";
/// An interpreter's first runs are cold anyway.
const FIRST_RUNS: usize = 2;

on_every_host!(misbehaving_programs_end_alike, the_interpreter_is_out_of_reach);

/// Writes a case for each of `acts`, after those that are cold anyway, and a program that runs its input.
fn write_acts(folder: &Folder, acts: &[&str], answer: &str) {
    folder.write("act/main.py", "import colorsys, sys\nexec(sys.stdin.read())\n");
    folder.write("act/colorsys.py", "OWN = 1\n").write("act/bisect.py", "OWN = 1\n");
    let _ = fs::remove_dir_all(folder.path("acts"));
    for (number, act) in ["print(True)"; FIRST_RUNS].iter().chain(acts).enumerate() {
        folder.case(&format!("acts/{number}"), act, answer);
    }
}

fn results(run: &Run) -> Vec<Value> {
    let cases = run.json()["submissions"][0]["cases"].as_array().cloned();
    cases.unwrap_or_else(|| panic!("{}", run.both())).split_off(FIRST_RUNS)
}

/// Runs `line` warm and cold, and returns the results, which must differ only in their figures.
#[track_caller]
fn alike(host: &Host, line: &str) -> Vec<Value> {
    // It depends on the language's table.
    let build_name = regex_lite::Regex::new("builds/[0-9a-f]*").unwrap();
    let [warm, cold] = ["", COLD].map(|config| {
        let mut run = host.write("config.toml", config).run(line);
        run.stdout = build_name.replace_all(&run.stdout, "BUILD").into_owned();
        let mut results = results(&run);
        for result in &mut results {
            let fields = result.as_object_mut().unwrap();
            fields.retain(|name, _| !["cpu_ms", "wall_ms", "memory_kb"].contains(&name.as_str()));
        }
        results
    });
    assert_eq!(warm.len(), cold.len());
    for (warm, cold) in warm.iter().zip(&cold) {
        assert!(warm == cold, "{line}\nwarm: {warm:#}\ncold: {cold:#}");
    }
    warm
}

fn misbehaving_programs_end_alike(host: &Host) {
    needs!("python3");
    let all = fs::read_to_string(repository("tests/programs/python_acts.txt")).unwrap();
    let acts = Vec::from_iter(all.split("\n## ").skip(1).map(|act| act.split_once('\n').unwrap()));
    write_acts(host, &Vec::from_iter(acts.iter().map(|act| act.1)), "no act prints this");
    let results = alike(host, "test act -d acts -j 1 -t 20 -m 128 --output-limit 2 --json -");
    assert_eq!(results.len(), acts.len());
    for ((title, _), result) in acts.iter().zip(results) {
        assert!(title.ends_with(result["verdict"].as_str().unwrap()), "{title}: {result:#}");
    }
}

pub(super) fn the_interpreter_is_out_of_reach(host: &Host) {
    needs!("python3");
    // Signal 0 only asks, and the one process that is tried is this sandbox's own.
    let reach = format!(
        "import ctypes, os
def is_sibling(pid):
    try: return pid != os.getpid() and int(open(f'/proc/{{pid}}/stat').read().split()[3]) == os.getppid()
    except (OSError, ValueError): return False
[origin] = [int(name) for name in os.listdir('/proc') if name.isdigit() and is_sibling(int(name))]
def is_refused(attempt):
    try: attempt()
    except OSError: return True
print({IS_WARM} and ctypes.CDLL(None).ptrace(16, origin, 0, 0) == -1 and all(map(is_refused, [
    lambda: os.kill(origin, 0), lambda: os.killpg(origin, 0), lambda: open(f'/proc/{{origin}}/mem', 'rb'),
    lambda: os.readlink(f'/proc/{{origin}}/fd/4'), lambda: open(f'/proc/{{origin}}/oom_score_adj', 'w'),
    lambda: __import__('resource').prlimit(origin, 0), lambda: os.sched_setaffinity(origin, [0]),
])))"
    );
    write_acts(host, &[&reach, "import os; os.kill(0, 0); print(True)", &reach], "True");
    for abi in ["99", "4"] {
        let mut command = host.command("test act -d acts -j 1");
        Run::of(command.env("GRADELIGHT_LANDLOCK_ABI", abi)).exits(0);
    }
}

#[test]
fn every_python_program_in_the_repository_ends_alike() {
    needs!("python3");
    let folders = ["reference", "examples", "src/commands/init"].map(repository);
    let files = folders.iter().flat_map(walkdir::WalkDir::new).map(|one| one.unwrap().into_path());
    let programs = Vec::from_iter(files.filter(|file| file.extension() == Some("py".as_ref())));
    assert!(programs.len() >= 10, "{programs:?}");
    let sample =
        |problem: &str| fs::read(repository(&format!("{problem}/sample/input.txt"))).unwrap();
    let problems =
        ["cases/mirror-install", "cases/mirror-room", "src/commands/init/templates/contest/cases"];
    let inputs = vec![Vec::new(); FIRST_RUNS].into_iter().chain(problems.map(sample));
    for host in ["-", "namespaces"].into_iter().filter_map(|refused| Host::new(false, refused)) {
        for (number, input) in inputs.clone().enumerate() {
            host.case(&format!("t/{number}"), input, "no program prints this");
        }
        for program in &programs {
            host.write("program.py", fs::read(program).unwrap());
            assert_eq!(alike(&host, "test program.py -d t -j 1 --json -").len(), problems.len());
        }
    }
}

#[test]
fn a_run_is_warm_only_where_nothing_could_tell() {
    needs!("python3");
    let Some(host) = Host::new(false, "-") else { return };
    write_acts(&host, &[&format!("print({IS_WARM})")], "True");
    // It passes for Python, and would run the program where we expect it to wait.
    host.script("odd/python3", "#!/bin/sh\nunset PYTHONPATH; exec /usr/bin/python3 \"$@\"\n");
    let odd = format!("locate = ''\nrun = '{} {{main}}'", host.path("odd/python3").display());
    for (table, flags, is_warm) in [
        ("", "act", true),
        ("run = 'python3 -u -X utf8 {main} argument'", "act", true),
        ("warm = false", "act", false),
        ("run = 'python3 -S {main}'", "act", false),
        ("run = 'env python3 {main}'", "act", false),
        ("env = { PYTHONHASHSEED = 'random' }", "act", false),
        (&odd, "act", false),
        ("", "act --sandbox off", false),
        ("", "-c 'python3 act/main.py'", false),
    ] {
        host.write("config.toml", format!("[languages.python3]\n{table}"));
        let run = host.run(&format!("test {flags} -d acts -j 1 --json -"));
        let verdict = if is_warm { "AC" } else { "WA" };
        assert_eq!(results(&run)[0]["verdict"], verdict, "{table} {flags}: {}", run.both());
    }
}

#[test]
fn time_limits_hold_and_a_doubtful_run_is_settled_cold() {
    needs!("python3");
    let Some(host) = Host::new(false, "-") else { return };
    let spin = |seconds: f64| format!("import time\nwhile time.process_time() < {seconds}: pass");
    let slow_if_warm = format!("if {IS_WARM}: exec({:?})\nprint(True)", spin(1.02));
    write_acts(&host, &[&slow_if_warm, &spin(20.0)], "True");
    let results = results(&host.run("test act -d acts -j 1 -t 1 --json -"));
    assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["AC", "TLE"]);
}

#[test]
fn a_peak_near_the_memory_limit_is_settled_cold() {
    needs!("python3");
    let folder = Folder::new();
    let fill = "held = b'x' * ((62 << 20) - 1024 * int(open('/proc/self/status').read().split('VmRSS:')[1].split()[0]))";
    write_acts(&folder, &[&format!("{fill}\nprint(not {IS_WARM})")], "True");
    folder.run("test act -d acts -j 1 -m 64").exits(0);
}

#[test]
fn each_copy_has_its_own_arguments_and_random_state() {
    needs!("python3");
    let folder = Folder::new();
    let generator = format!(
        "import random, sys\nwords = open('/proc/self/cmdline').read().split('\\0')[:-1]
assert words[1:] == sys.argv and getattr(sys, 'orig_argv', words) == words and len(words) == 4
print({IS_WARM}, random.random())"
    );
    folder.write("generator.py", generator).write("answer.py", "print(1)");
    folder
        .write("config.toml", "[problems.p]\ngenerator = 'generator.py'\nreference = 'answer.py'");
    // It shows its input by failing on it.
    folder.write("show.py", "print(input())");
    for seed in 0..8 {
        folder.write(&format!("cases/p/{seed}/case.toml"), format!("size = 3\nseed = {seed}"));
    }
    let report = folder.run("test show.py -p p -j 1 --json -").json();
    let inputs =
        report["cases"].as_array().unwrap().iter().map(|case| case["input"].as_str().unwrap());
    let warm = std::collections::BTreeSet::from_iter(inputs.filter(|one| one.starts_with("True")));
    assert!(warm.len() >= 8 - FIRST_RUNS, "{report:#}");
}

#[test]
fn an_interactor_and_its_candidate_start_warm() {
    needs!("python3");
    let folder = Folder::new();
    let tell = format!("import sys\nprint({IS_WARM}, sys.stdin.seekable(), flush=True)\n");
    folder.write("ask.py", format!("{tell}assert input() == 'True False' and {IS_WARM}"));
    folder.write("reply.py", format!("{tell}input()"));
    folder.write("config.toml", "[problems.p]\ninteractor = 'ask.py'");
    for number in 0..4 {
        folder.write(&format!("cases/p/{number}/input.txt"), "1\n");
    }
    assert_eq!(folder.run("test reply.py -p p -j 1 --json -").verdicts()[2..], ["2:AC", "3:AC"]);
}

#[test]
fn a_run_outlives_the_death_of_its_interpreter() {
    needs!("python3");
    let Some(host) = Host::new(false, "namespaces") else { return };
    let wait = "import os, time\nopen('waiting', 'w').write(f'{os.getppid()} {os.getpid()}\\n')
for _ in range(6000):
    if os.path.exists('waiting'): time.sleep(0.01)\nprint(True)";
    write_acts(&host, &[wait, "print(True)", &format!("print({IS_WARM})")], "True");
    let mut command = host.command("test act -d acts -j 1 -t 60");
    let running = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut found = None;
    super::wait_until(|| {
        let files = fs::read_dir(host.path("tmp")).unwrap().flatten();
        let mut files = files.map(|scratch| scratch.path().join("waiting"));
        found = files.find_map(|file| Some((fs::read_to_string(&file).ok()?, file)));
        found.as_ref().is_some_and(|(ids, _)| ids.ends_with('\n'))
    });
    let (ids, file) = found.unwrap();
    let (launcher, copy) = ids.trim().split_once(' ').unwrap();
    let is_origin = |pid: &String| {
        let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        pid != copy && stat.split(' ').nth(3) == Some(launcher)
    };
    let mut pids =
        fs::read_dir("/proc").unwrap().flatten().flat_map(|one| one.file_name().into_string());
    host.tool("sh", &["-c", &format!("kill -9 {}", pids.find(is_origin).unwrap())]);
    fs::remove_file(file).unwrap();
    Run::from(running.wait_with_output().unwrap()).exits(0);
    host.is_left_clean();
}
