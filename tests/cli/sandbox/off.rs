//! The level `off`, whose back end is also the one on macOS.

use super::{Host, wait_until};
use crate::support::{Folder, Run, available, needs};

/// A machine with none of what the other levels are made of, and no pidfd.
fn plain_host() -> Option<Host> {
    Host::new(false, "landlock,namespaces,newer")
}

#[test]
fn each_limit_holds() {
    needs!("ps");
    let Some(host) = plain_host() else { return };
    let slow = ["loop", "stubborn", "threads", "children", "sleep"].map(|act| (act, "TLE"));
    let results = host.judges("-t 0.3", &slow);
    assert!(results[0]["cpu_ms"].as_f64().unwrap() < 900.0, "{}", results[0]);
    assert!(results[4]["message"].as_str().unwrap().contains("idle"), "{}", results[4]);
    let acts = [
        ("heap", "MLE"),
        ("tiny", "AC"),
        ("moment", "MLE"),
        ("bottomless", "MLE"),
        ("shared", "AC"),
        ("reserve", "AC"),
        ("deep", "AC"),
        ("flood", "OLE"),
        ("files", "OLE"),
        ("crumbs", "OLE"),
        ("forks", "RE"),
        ("segv", "RE"),
        ("pipe", "RE"),
        ("group", "RE"),
        ("descriptors", "AC"),
        ("daemon", "AC"),
    ];
    let results = host.judges("-t 20 -m 128 -j 1", &acts);
    assert!(results[1]["memory_kb"].as_u64().unwrap() < 32 << 10, "{}", results[1]);
    host.is_left_clean();
}

#[test]
fn a_killed_harness_leaves_nothing() {
    let Some(host) = plain_host() else { return };
    let mut harness = super::disturbed::busy(&host);
    harness.kill().unwrap();
    harness.wait().unwrap();
    wait_until(|| host.leftovers().is_empty());
}

#[test]
fn it_needs_neither_proc_nor_ps() {
    needs!("unshare");
    let Some(host) = Host::new(true, "landlock,namespaces") else { return };
    let bare = "unshare -m sh -c 'mount -t tmpfs none /proc && exec \"$@\"' -";
    let can_hide = host.command_under(bare, "--version").output().unwrap().status.success();
    if !available("a mount namespace", can_hide) {
        return;
    }
    let acts = [("innocent", "AC"), ("loop", "TLE"), ("hold 40", "MLE")];
    host.write_acts(&acts);
    let run =
        Run::of(&mut host.command_under(bare, "test misbehave.c -d acts -t 0.3 -m 32 --json -"));
    host.expect(run.says("judged, but not stopped"), &acts);
    host.is_left_clean();
}

#[test]
fn a_macs_compiler_builds_a_contestants_program() {
    needs!("clang++");
    let folder = Folder::new();
    folder.write("probe.cpp", "#include <cstddef>\nint main() {}");
    let probe = folder.program("clang++").args(["-stdlib=libc++", "probe.cpp"]).output().unwrap();
    if !available("libc++", probe.status.success()) {
        return;
    }
    let build = "clang++ -stdlib=libc++ -std=gnu++20 {sources} -o {program} {static}";
    folder.write("config.toml", format!("[languages.cpp]\nbuild = '{build}'\n"));
    let source = "#include <bits/stdc++.h>\n\
                  int main() { std::map<int, int> m; std::cin >> m[0]; std::cout << std::gcd(m[0], 6); }";
    folder
        .case("t/1", "9\n", "3\n")
        .write("a.cpp", source)
        .write("b.cpp", source.replace("gcd", "gdc"));
    folder.run("test a.cpp -d t --sandbox off").exits(0);
    folder.run("test b.cpp -d t --sandbox off").exits(1).says("gdc").never_says("not found");
}
