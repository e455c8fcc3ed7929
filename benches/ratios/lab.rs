//! A folder to measure in, and the ways to measure.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub const GRADELIGHT: &str = env!("CARGO_BIN_EXE_gradelight");

pub struct Lab(TempDir);

impl Lab {
    pub fn new() -> Result<Self> {
        Ok(Self(tempfile::Builder::new().prefix("gradelight-bench-").tempdir()?))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        fs::create_dir_all(self.path(name).parent().context("a file has a folder")?)?;
        Ok(fs::write(self.path(name), contents)?)
    }

    pub fn remove(&self, name: &str) {
        let _ = fs::remove_dir_all(self.path(name));
    }

    /// Without cargo's environment, whose library path would slow every dynamic program down.
    pub fn command(&self, program: impl AsRef<Path>, args: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args.split_whitespace()).current_dir(self.0.path()).env_clear();
        command.envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "HOME"));
        command.env("XDG_CACHE_HOME", self.path("cache"));
        command.env("XDG_CONFIG_HOME", self.path("settings"));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    pub fn gradelight(&self, args: &str) -> Command {
        self.command(GRADELIGHT, &format!("{args} --sandbox full"))
    }

    pub fn compile(&self, compiler: &str, file: &str, source: &str) -> Result<()> {
        self.write(file, source)?;
        let program = file.split('.').next().unwrap_or(file);
        seconds(&mut self.command(compiler, &format!("-O2 {file} -o {program}"))).map(drop)
    }

    /// The least that any judge must do: start the program on each input, read its output, wait.
    pub fn bare_loop(
        &self,
        program: &str,
        args: &str,
        inputs: impl Iterator<Item = String>,
    ) -> Result<f64> {
        let start = Instant::now();
        for input in inputs {
            let mut command = Command::new(self.path(program));
            command.args(args.split_whitespace()).current_dir(self.0.path());
            command.env_clear().stdin(File::open(self.path(&input))?).stdout(Stdio::piped());
            let mut child = command.spawn()?;
            child.stdout.take().context("it has a pipe")?.read_to_end(&mut Vec::new())?;
            ensure!(child.wait()?.success(), "{program} failed");
        }
        Ok(start.elapsed().as_secs_f64())
    }
}

pub fn seconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let status = command.status().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(start.elapsed().as_secs_f64())
}

/// The seconds, and the peak of its own resident memory in MB, which leaves its children out.
pub fn seconds_and_peak(command: &mut Command) -> Result<(f64, f64)> {
    let start = Instant::now();
    let mut child = command.spawn()?;
    let status_file = format!("/proc/{}/status", child.id());
    let read_peak = move || -> Option<f64> {
        let status = fs::read_to_string(&status_file).ok()?;
        status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
    };
    let watcher = std::thread::spawn(move || {
        let mut kib = 0.0;
        while let Some(peak) = read_peak() {
            kib = peak;
            std::thread::sleep(Duration::from_millis(10));
        }
        kib * 1024.0 / 1e6
    });
    ensure!(child.wait()?.success(), "{command:?} failed");
    Ok((start.elapsed().as_secs_f64(), watcher.join().unwrap_or(f64::NAN)))
}

/// The two in turn, `rounds` times. Returns the round with the median ratio, since a noisy moment
/// moves both of a round alike.
pub fn interleave(
    rounds: usize,
    mut ours: impl FnMut() -> Result<f64>,
    mut theirs: impl FnMut() -> Result<f64>,
) -> Result<(f64, f64)> {
    let mut pairs: Vec<(f64, f64)> =
        (0..rounds).map(|_| Ok((ours()?, theirs()?))).collect::<Result<_>>()?;
    pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    Ok(pairs[rounds / 2])
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file())
}
