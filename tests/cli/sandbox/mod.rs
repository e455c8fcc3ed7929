//! Every guard, at both levels, as root and as an ordinary user, and on a kernel with no Landlock.

mod disturbed;
mod honest;
mod levels;
mod limits;
mod off;
mod old_kernels;
mod trespass;
mod warm;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{BINARY, Folder, Run, available, has, repository};

const NOBODY: &str = "65534";
/// What `host.c` refuses to stand for Linux 4.18.
const OLD_KERNEL: &str = "newer,overlays";

/// A kind of machine, with a folder to work in that holds `misbehave.c`.
pub struct Host {
    folder: Folder,
    user: &'static str,
    refused: &'static str,
}

/// Declares a test for each level and user.
macro_rules! on_every_host {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            $crate::sandbox::on_every_host!(@one $test, full_as_root, true, "-");
            $crate::sandbox::on_every_host!(@one $test, full_as_user, false, "-");
            $crate::sandbox::on_every_host!(@one $test, reduced_as_root, true, "namespaces");
            $crate::sandbox::on_every_host!(@one $test, reduced_as_user, false, "namespaces");
            $crate::sandbox::on_every_host!(
                @one $test, full_on_an_old_kernel, false, $crate::sandbox::OLD_KERNEL
            );
        }
    )+};
    (@one $test:ident, $name:ident, $root:expr, $refused:expr) => {
        #[test]
        fn $name() {
            if let Some(host) = $crate::sandbox::Host::new($root, $refused) {
                super::$test(&host);
                host.is_left_clean();
            }
        }
    };
}
pub(crate) use on_every_host;

fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

fn works(level: &str) -> bool {
    static WORKING: OnceLock<Vec<&str>> = OnceLock::new();
    let tried = |level: &&str| {
        let folder = Folder::new();
        folder.case("t/1", "", "");
        let line = ["test", "-c", "true", "-d", "t", "--sandbox", level];
        folder.program(BINARY).args(line).output().unwrap().status.success()
    };
    WORKING.get_or_init(|| ["full", "reduced"].into_iter().filter(tried).collect()).contains(&level)
}

fn level_without(refused: &str) -> &'static str {
    match (refused.contains("namespaces") || refused == "mounts", refused.contains("landlock")) {
        (false, _) => "full",
        (true, false) => "reduced",
        (true, true) => "off",
    }
}

impl Host {
    fn new(root: bool, refused: &'static str) -> Option<Self> {
        let can_run = has("gcc")
            && available("root", is_root() || !root)
            && available("Landlock", works("reduced"))
            && available("user namespaces", level_without(refused) != "full" || works("full"));
        if !can_run {
            return None;
        }
        let user = if is_root() && !root { NOBODY } else { "-" };
        let host = Self { folder: Folder::new(), user, refused };
        host.write("misbehave.c", fs::read(repository("tests/programs/misbehave.c")).unwrap());
        fs::create_dir(host.path("tmp")).unwrap();
        host.tool("gcc", &[&repository("tests/programs/host.c"), "-o", "host"]);
        // Where an ordinary user can reach it.
        host.tool("cp", &[BINARY, "gradelight"]);
        Some(host)
    }

    fn level(&self) -> &'static str {
        level_without(self.refused)
    }

    fn tool(&self, name: &str, args: &[&str]) -> Run {
        Run::of(self.program(name).args(args)).exits(0)
    }

    /// `wrapper` runs as we do, and starts gradelight as this host's user.
    fn command_under(&self, wrapper: &str, line: &str) -> Command {
        if self.user == NOBODY {
            self.tool("chown", &["-R", "65534:65534", "."]);
        }
        let words = shlex::split(&format!(
            "{wrapper} ./host {} {} ./gradelight {line}",
            self.user, self.refused
        ))
        .unwrap();
        let mut command = self.program("env");
        command.args(words).env("TEST_SECRET", "1");
        command.env("XDG_CACHE_HOME", self.path("cache")).env("TMPDIR", self.path("tmp"));
        if self.user == NOBODY {
            // Root's own toolchains are out of this user's reach.
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin").env("HOME", self.root());
        }
        command
    }

    fn command(&self, line: &str) -> Command {
        self.command_under("", line)
    }

    fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    // These return the host, not its folder, so that a chained `run` is still the host's.
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        self.folder.write(name, contents);
        self
    }

    fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.folder.case(name, input, answer);
        self
    }

    fn write_acts(&self, acts: &[(&str, &str)]) {
        let _ = fs::remove_dir_all(self.path("acts"));
        for (number, (act, _)) in acts.iter().enumerate() {
            self.case(&format!("acts/{number}"), format!("{act}\n"), "ok\n");
        }
    }

    /// Judges `misbehave.c` on a case an act, and checks each verdict. Returns the results.
    #[track_caller]
    fn judges(&self, flags: &str, acts: &[(&str, &str)]) -> Vec<Value> {
        self.write_acts(acts);
        self.expect(self.run(&format!("test misbehave.c -d acts --json - {flags}")), acts)
    }

    #[track_caller]
    fn expect(&self, run: Run, acts: &[(&str, &str)]) -> Vec<Value> {
        let report = run.json();
        assert_eq!(report["sandbox"], self.level(), "{}", run.both());
        let results = report["submissions"][0]["cases"].as_array().unwrap().clone();
        assert_eq!(results.len(), acts.len());
        for ((act, verdict), result) in acts.iter().zip(&results) {
            assert_eq!(result["verdict"], *verdict, "{act}: {result:#}\n{}", run.stderr);
        }
        results
    }

    /// The processes that run a file in this folder, with their names.
    fn processes(&self) -> Vec<String> {
        let executables = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|entry| fs::read_link(entry.path().join("exe")).ok());
        executables
            .filter(|path| path.starts_with(self.root()))
            .map(|path| path.display().to_string())
            .collect()
    }

    fn leftovers(&self) -> Vec<String> {
        let files =
            fs::read_dir(self.path("tmp")).unwrap().map(|entry| format!("{:?}", entry.unwrap()));
        files.chain(self.processes()).collect()
    }

    fn is_left_clean(&self) {
        assert_eq!(self.leftovers(), [""; 0]);
    }
}

impl std::ops::Deref for Host {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.folder
    }
}

/// The deadline only keeps a broken test from hanging.
#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}
