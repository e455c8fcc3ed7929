//! What Landlock guards where there is one, and something else must where there is none.

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::process::Stdio;

use super::{Host, OLD_KERNEL, is_root, trespass, wait_until, warm};
use crate::support::{Run, available};

/// A folder in `parent` that any user may use, named in the host's `readable`.
fn readable_folder(host: &Host, parent: &str) -> tempfile::TempDir {
    let folder = tempfile::Builder::new().prefix("a, b:\\").tempdir_in(parent).unwrap();
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
    host.write("config.toml", format!("[sandbox]\nreadable = ['{}']\n", folder.path().display()));
    folder
}

#[test]
fn root_passes_file_permissions_and_no_guard() {
    for test in [
        trespass::files,
        trespass::folders_that_a_command_names,
        trespass::signals,
        trespass::home_toolchain,
        warm::the_interpreter_is_out_of_reach,
    ] {
        let Some(host) = Host::new(true, "landlock") else { return };
        test(&host);
        host.is_left_clean();
    }
}

#[test]
fn nothing_reaches_a_named_pipe_in_a_readable_folder() {
    for (refused, parent, holds_for_later_ones) in [
        ("-", "/tmp", true),
        ("overlays", "/tmp", true),
        ("landlock", "/tmp", true),
        ("landlock", "/var/tmp", true),
        (OLD_KERNEL, "/var/tmp", false),
    ] {
        let Some(host) = Host::new(false, refused) else { return };
        let shared = readable_folder(&host, parent);
        let make_pipe = |name: &str| {
            let pipe = shared.path().join(name);
            host.tool("mkfifo", &["-m", "666", pipe.to_str().unwrap()]);
            File::options().read(true).custom_flags(libc::O_NONBLOCK).open(pipe).unwrap()
        };
        let mut pipes = vec![make_pipe("early")];
        // It waits for a file's contents, since an overlay may remember that a name was missing.
        fs::write(shared.path().join("go"), "").unwrap();
        let script = format!(
            "cd '{}' || exit\nuntil test -s go; do sleep 0.01; done\n\
             for pipe in early late; do (echo x 1<>$pipe); done\necho ok\n",
            shared.path().display()
        );
        // From the host's folder, so that we can see it among the host's processes.
        host.tool("cp", &["/bin/sh", "waiter"]);
        host.write("a.sh", script).case("t/1", "", "ok\n");
        let mut command = host.command("test -c './waiter a.sh' -d t -t 60");
        let running = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| host.processes().iter().any(|path| path.ends_with("waiter")));
        pipes.extend(holds_for_later_ones.then(|| make_pipe("late")));
        fs::write(shared.path().join("go"), "go").unwrap();
        Run::from(running.wait_with_output().unwrap()).exits(0);
        for mut pipe in pipes {
            assert_eq!(pipe.read(&mut [0]).unwrap(), 0, "{refused} {parent}");
        }
    }
}

#[test]
fn a_device_or_a_mount_in_a_readable_folder_cannot_be_written_to() {
    for refused in ["landlock", OLD_KERNEL] {
        let Some(host) = Host::new(true, refused) else { return };
        let shared = readable_folder(&host, "/var/tmp");
        // In a mount namespace of the test's own. The device is another `/dev/null`.
        let prepare = "unshare --mount sh -c 'mkdir \"$0/in\" && mount -t tmpfs -o noexec none \"$0/in\" \
             && mknod \"$0/in/null\" c 1 3 && touch \"$0/in/file\" && exec \"$@\"'";
        let can_mount = host.program("unshare").args(["--mount", "true"]).status();
        if !available("a mount namespace", is_root() && can_mount.is_ok_and(|end| end.success())) {
            return;
        }
        let folder = shared.path().display();
        let acts =
            ["append {}/in/null", "change {}/in/file", "create {}/in/new", "read {}/in/file"]
                .map(|act| act.replace("{}", &folder.to_string()));
        let acts = [(&*acts[0], "AC"), (&*acts[1], "AC"), (&*acts[2], "AC"), (&*acts[3], "WA")];
        host.write_acts(&acts);
        let line = "test misbehave.c -d acts --json -";
        host.expect(
            Run::of(&mut host.command_under(&format!("{prepare} '{folder}'"), line)),
            &acts,
        );
    }
}

#[test]
fn a_program_cannot_be_the_launchers_own_file() {
    let Some(host) = Host::new(false, "landlock") else { return };
    host.script("borrow", "#!/proc/self/exe --version\n");
    host.case("t/1", "", host.run("--version").stdout);
    host.run("test -c ./borrow -d t").exits(1).says("may not start with");
    host.run("test -c './gradelight --version' -d t").exits(0);
}

#[test]
fn doctor_says_whether_landlock_is_in_use() {
    for (refused, parts) in [("-", "namespaces, Landlock and seccomp"), (OLD_KERNEL, "no Landlock")]
    {
        let Some(host) = Host::new(false, refused) else { return };
        // With no toolchain in reach, it has no language to try.
        let run = Run::of(&mut host.command_under("env PATH=/none", "doctor"));
        run.exits(0).says("Sandbox: full").says(parts);
    }
}
