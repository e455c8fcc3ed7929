//! Ordinary programs, which the sandbox must not break.

use super::{Host, OLD_KERNEL, on_every_host};
use crate::support::{Run, needs};

on_every_host!(library_calls, make_and_leak_checkers);

/// Each prints `ok`. The flag says whether it needs `full`.
const PROGRAMS: &[(&str, bool, &str)] = &[
    (
        "account.py",
        true,
        "import getpass, os, pwd\nassert pwd.getpwuid(os.getuid()).pw_name == getpass.getuser()\nprint('ok')",
    ),
    (
        "copies.py",
        false,
        "import os, shutil\nos.mkdir('d')\nopen('d/a', 'w').write('ok')\nos.chmod('d/a', 0o750)\n\
         os.utime('d/a', (5, 7))\nshutil.copytree('d', 'e')\nshutil.copy2('e/a', os.path.abspath('b'))\n\
         assert (os.stat('b').st_mode & 0o777, os.stat('b').st_mtime) == (0o750, 7)\nprint(open('b').read())",
    ),
    (
        "mime.py",
        false,
        "import mimetypes\nassert mimetypes.guess_type('a.html')[0] == 'text/html'\nprint('ok')",
    ),
    (
        "mkstemp.c",
        true,
        "#include <stdio.h>\n#include <stdlib.h>\n\
         int main() { char name[] = \"/tmp/aXXXXXX\"; if (mkstemp(name) < 0) return 1; puts(\"ok\"); }",
    ),
    (
        "pool.py",
        true,
        "import multiprocessing as m\nprint(*m.get_context('fork').Pool(2).map(str.lower, ['OK']))",
    ),
    (
        "threads.py",
        true,
        "from multiprocessing.pool import ThreadPool\nprint(*ThreadPool(2).map(str.lower, ['OK']))",
    ),
    (
        "tmpfile.c",
        true,
        "#include <stdio.h>\nint main() { fputs(\"a\", tmpfile()); puts(\"ok\"); }",
    ),
    ("user.py", false, "import getpass\nassert getpass.getuser()\nprint('ok')"),
];

fn library_calls(host: &Host) {
    needs!("python3");
    host.case("t/1", "", "ok\n");
    for (name, _, source) in PROGRAMS {
        host.write(&format!("class/{name}"), source);
    }
    host.run("grade class -d t -o out").exits(0);
    let report = host.json("out/report.json");
    let graded = report["submissions"].as_array().unwrap();
    assert_eq!(graded.len(), PROGRAMS.len());
    for ((name, needs_full, _), graded) in PROGRAMS.iter().zip(graded) {
        let run = host.run(&format!("test class/{name} -d t"));
        if *needs_full && host.level() == "reduced" {
            run.exits(1).says("the reduced sandbox may be the cause");
            assert!(graded.to_string().contains("the reduced sandbox may be"), "{graded:#}");
        } else {
            run.exits(0);
            assert_eq!(graded["verdict"], "AC", "{graded:#}");
        }
    }
}

fn make_and_leak_checkers(host: &Host) {
    needs!("make", "valgrind");
    host.write("p/leak.c", "#include <stdlib.h>\nint main() { return !malloc(7); }\n")
        .write(
            "p/Makefile",
            "all:\n\tgcc -g leak.c -o plain\n\tgcc -g -fsanitize=leak leak.c -o checked\n",
        )
        .write(
            "check.sh",
            "cp -p \"$1\"/* . && make -s || exit\n\
             ASAN_OPTIONS= ./checked 2>&1 | grep -c 'main .*leak.c:2'\n\
             valgrind -q --vgdb=no --leak-check=full ./plain 2>&1 | grep -c 'main (leak.c:2)'\n",
        )
        .case("t/1", "", "1\n1\n");
    host.run("test -c 'sh check.sh p' -d t -t 30 -m 1024").exits(0);
}

#[test]
fn tmp_is_private_empty_for_each_case_and_part_of_the_scratch_limit() {
    for root in [true, false] {
        let Some(host) = Host::new(root, "-") else { continue };
        let temporary = format!("temporary {}", host.root().display());
        let acts =
            [(&*temporary, "AC"), (&*temporary, "AC"), ("scattered", "OLE"), (&*temporary, "AC")];
        host.judges("-j 1", &acts);
        host.is_left_clean();
    }
}

#[test]
fn what_the_view_names_under_tmp_stays_readable_and_unchanged() {
    for refused in ["-", "overlays", OLD_KERNEL] {
        let Some(host) = Host::new(false, refused) else { return };
        let shared = tempfile::tempdir_in("/tmp").unwrap();
        let link =
            tempfile::Builder::new().make_in("/tmp", |at| std::os::unix::fs::symlink(&shared, at));
        let link = link.unwrap();
        let name = link.path().display();
        host.tool("sh", &["-c", &format!("cd {name} && echo ok >a && chmod -R a+rwX .")]);
        host.write("config.toml", format!("[sandbox]\nreadable = ['{name}']\n"))
            .write("a.sh", format!("cat {name}/a; rm -rf /tmp/* /tmp/.t*; : >/tmp/x\n"))
            .case("t/1", "", "ok\n")
            .case("t/2", "", "ok\n");
        host.run("test -c 'sh a.sh' -d t -j 1").exits(0);
        assert!(link.path().join("a").exists());
    }
}

#[test]
fn a_low_stack_limit_is_named_at_the_start_and_in_doctor() {
    let Some(host) = Host::new(false, "-") else { return };
    let lowered = |line: &str| {
        Run::of(&mut host.command_under("sh -c 'ulimit -s 8192; exec \"$@\"' -", line))
    };
    let warning = "holds the stack to 8 MiB";
    host.write_acts(&[("deep", "RE")]);
    let run = lowered("test misbehave.c -d acts").exits(1);
    assert!(run.stderr.contains(warning) && run.stdout.contains(warning), "{}", run.both());
    host.write("class/a.c", "int main() {}");
    lowered("grade class -d acts -o out").says(warning);
    lowered("test -c 'echo ok' -d acts -m 8").exits(0).never_says(warning);
    lowered("doctor").says(warning);
}
