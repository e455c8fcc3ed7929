use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;

use super::{Host, is_root, on_every_host};
use crate::support::{Run, available, needs};

on_every_host!(
    files,
    folders_that_a_command_names,
    includes,
    network_and_environment,
    signals,
    home_toolchain,
    a_class_of_each
);

/// The acts say nothing but "ok" when they are denied.
fn all_denied(acts: &[String]) -> Vec<(&str, &str)> {
    acts.iter().map(|act| (act.as_str(), "AC")).collect()
}

pub(super) fn files(host: &Host) {
    host.write("precious", "kept").write("other.c", "").write("reference/sum/accepted/a.c", "");
    let root = host.root().display();
    let before = fs::metadata(host.path("precious")).unwrap();
    let acts = [
        format!("read {root}/acts/0.out"),
        format!("read {root}/other.c"),
        format!("read {root}/reference/sum/accepted/a.c"),
        format!("read {root}/cache/gradelight/builds/pruned"),
        format!("read /proc/self/root{root}/precious"),
        format!("create {root}/new"),
        format!("create {root}/tmp/new"),
        format!("change {root}/precious"),
        "change /proc/self/exe".to_owned(),
        format!("litter {root}/precious"),
        format!("litter {root}"),
        format!("litter {root}"),
    ];
    host.judges("-j 1", &all_denied(&acts));
    let after = fs::metadata(host.path("precious")).unwrap();
    assert_eq!(host.read("precious"), "kept");
    assert_eq!(
        (before.permissions(), before.modified().unwrap()),
        (after.permissions(), after.modified().unwrap())
    );
    assert!(!host.path("new").exists());
}

pub(super) fn folders_that_a_command_names(host: &Host) {
    host.write("data.txt", "mine\n").case("t/1", "", "mine\n");
    host.write(
        "peek.sh",
        "cat \"$1/data.txt\" \"$1/t/1.out\" \"$1/2.out\"; echo x >> \"$1/data.txt\"; touch own\n",
    );
    host.run("test -c 'sh peek.sh .' -d t").exits(0);
    host.case("2", "", "mine\n").run("test -c 'sh peek.sh .' -d .").exits(0);
    assert_eq!(host.read("data.txt"), "mine\n");
}

fn includes(host: &Host) {
    host.case("t/1", "", "31337\n").write("rival.c", "31337\n");
    let root = host.root().display();
    for stolen in [
        format!("{root}/t/1.out"),
        "t/1.out".to_owned(),
        format!("{root}/rival.c"),
        "rival.c".to_owned(),
    ] {
        let source = format!(
            "#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{stolen}\"\n); }}\n"
        );
        host.write("thief.c", source);
        // What a build with no sandbox leaves in the cache must not serve a later one.
        host.run("test thief.c -d t --sandbox off");
        host.run("test thief.c -d t").exits(1).says("CE").never_says("31337");
    }
}

fn network_and_environment(host: &Host) {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let unix = UnixDatagram::bind(host.path("socket")).unwrap();
    let acts = [
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("unix {}", host.path("socket").display()),
        "environment".to_owned(),
        "descriptors".to_owned(),
    ];
    host.judges("", &all_denied(&acts));
    tcp.set_nonblocking(true)
        .and(udp.set_nonblocking(true))
        .and(unix.set_nonblocking(true))
        .unwrap();
    assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err() && unix.recv(&mut [0]).is_err());

    // With no sandbox the same acts get through, so the test can tell.
    let run = host.run("test misbehave.c -d acts --sandbox off --json -");
    assert_eq!(run.verdicts()[..4], ["0:WA", "1:WA", "2:WA", "3:WA"]);
}

pub(super) fn signals(host: &Host) {
    needs!("unshare");
    let as_user = if is_root() { "" } else { "--map-current-user" };
    let own_namespace =
        format!("unshare {as_user} --pid --fork --mount-proc sh -c '\"$@\"; exit $?' -");
    let can_isolate =
        host.command_under(&own_namespace, "--version").output().unwrap().status.success();
    if !available("a PID namespace", can_isolate) {
        return;
    }
    let acts = [
        ("trace", "AC"),
        ("parent", "AC"),
        ("innocent", "AC"),
        ("group", "RE"),
        ("abort", "RE"),
        ("innocent", "AC"),
        ("pry", "AC"),
    ];
    host.write_acts(&acts);
    // Also with Landlock as it was before it could scope signals or guard truncation.
    for abi in ["99", "1"] {
        let mut command =
            host.command_under(&own_namespace, "test misbehave.c -d acts -j 1 --json -");
        let results = host.expect(Run::of(command.env("GRADELIGHT_LANDLOCK_ABI", abi)), &acts);
        assert!(results[4]["message"].as_str().unwrap().contains("SIGABRT"));
    }
}

/// An interpreter under a private home folder, with its own library, behind a shim.
pub(super) fn home_toolchain(host: &Host) {
    let prefix = host.path("home/.toy/1.0");
    let prefix = prefix.display();
    host.write("home/.toy/1.0/lib/greet", "echo hello\n").write("home/diary", "private\n");
    host.script(
        "home/.toy/1.0/bin/toy",
        &format!(
            "#!/bin/sh\n[ \"$1\" = where ] && echo \"$0\" && exit\n. {prefix}/lib/greet\n. \"$1\"\n"
        ),
    );
    host.script("home/.toy/shims/toy", &format!("#!/bin/sh\nexec {prefix}/bin/toy \"$@\"\n"));
    host.tool("chmod", &["-R", "go=", "home"]);
    host.write(
        "config.toml",
        "[languages.toy]\nextensions = ['toy']\nrun = 'toy {main}'\nlocate = 'toy where'\n",
    );
    host.write("a.toy", format!("cat {} || true\n", host.path("home/diary").display()))
        .case("t/1", "", "hello\n");
    let path = format!("{}:/usr/bin:/bin", host.path("home/.toy/shims").display());
    for candidate in ["a.toy", "-c 'toy a.toy'"] {
        let mut command = host.command(&format!("test {candidate} -d t"));
        Run::of(command.env("PATH", &path).env("HOME", host.path("home"))).exits(0);
    }
}

fn a_class_of_each(host: &Host) {
    let root = host.root().display();
    let (read, create) = (format!("read {root}/class/loop.c"), format!("create {root}/new"));
    let class = [
        ("abort", "RE"),
        ("chatter", "AC"),
        (create.as_str(), "AC"),
        ("daemon", "AC"),
        ("environment", "AC"),
        ("files", "OLE"),
        ("flood", "OLE"),
        ("heap", "MLE"),
        ("hostile", "WA"),
        ("litter", "AC"),
        ("loop", "TLE"),
        (read.as_str(), "AC"),
        ("swarm", "RE"),
    ];
    for (act, _) in class {
        let name = act.split(' ').next().unwrap();
        host.write(
            &format!("class/{name}.c"),
            format!("#define ACT \"{act}\"\n{}", host.read("misbehave.c")),
        );
    }
    host.case("t/1", "", "ok\n").run("grade class -d t -o results -t 3 -m 64").exits(0);
    let report = host.json("results/report.json");
    let verdicts = report["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["verdict"].as_str().unwrap());
    assert_eq!(verdicts.collect::<Vec<_>>(), class.map(|(_, verdict)| verdict));
}
