//! Finding a compiler or an interpreter, and what must be readable for it to work.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Serialize, Serializer};

use crate::config::Template;
use crate::sandbox::permissions::is_executable;
use crate::sandbox::{FileStamp, is_system_path};

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The path keeps its links: many programs go by the name that they were called by.
    pub executable: PathBuf,
    pub readable: Vec<PathBuf>,
    stamp: FileStamp,
}

/// A toolchain goes into fingerprints. An `OsStr`, unlike a `Path`, need not be UTF-8.
impl Serialize for Toolchain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.executable.as_os_str(), self.stamp).serialize(serializer)
    }
}

impl Toolchain {
    /// `locate` is run, outside the sandbox, only if what `PATH` offers may be a shim.
    pub fn find(name: &str, locate: Option<&Template>) -> Option<Self> {
        let found = if name.contains('/') {
            std::path::absolute(name).ok().filter(|path| is_executable(path))?
        } else {
            on_path(name)?
        };
        match locate.filter(|locate| !locate.0.is_empty() && may_be_shim(&found)) {
            Some(locate) => Self::at(ask_shim(&found, locate)?),
            None => Self::at(found),
        }
    }

    pub fn at(executable: PathBuf) -> Option<Self> {
        let real = executable.canonicalize().ok()?;
        let stamp = FileStamp::of(&fs::metadata(&real).ok()?);
        let mut readable = vec![executable.clone()];
        readable.extend([&executable, &real].into_iter().flat_map(|path| installation(path)));
        readable.extend(dotnet_root(&real));
        if let Some(base) = base_python(&executable) {
            readable.extend(base.canonicalize().iter().flat_map(|real| installation(real)));
            readable.extend(installation(&base).into_iter().chain([base]));
        }
        Some(Self { executable, readable, stamp })
    }

    /// What conda sets as it activates the environment that this is in. Its scripts depend on that.
    pub fn conda_setting(&self) -> Option<OsString> {
        let prefix = self.executable.parent()?.parent()?;
        let setting = || OsString::from_iter(["CONDA_PREFIX=".as_ref(), prefix.as_os_str()]);
        prefix.join("conda-meta").is_dir().then(setting)
    }

    /// The program of this name that was installed with this one, as `java` is with `javac`.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        let sibling = self.executable.canonicalize().ok()?.with_file_name(name);
        is_executable(&sibling).then(|| Self::at(sibling))?
    }
}

/// Finds a program on `PATH`. A relative folder there could be a student's, so it does not count.
pub fn on_path(name: &str) -> Option<PathBuf> {
    which::which_all_global(name).ok()?.find(|path| path.is_absolute())
}

/// A program's name without its version, as `python` is for `/usr/bin/python3.11`.
pub fn family(name: &str) -> &str {
    let name = name.rsplit('/').next().unwrap_or(name);
    name.trim_end_matches(|character: char| character.is_ascii_digit() || ".-".contains(character))
}

pub fn is_system_folder(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|real| is_system_path(&real))
}

pub fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::with_capacity(256);
    let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    start
}

/// The Python that made the virtual environment which `executable` is in, if it is in one.
fn base_python(executable: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(executable.parent()?.parent()?.join("pyvenv.cfg")).ok()?;
    let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
    let home = Path::new(pairs.find(|(key, _)| key.trim() == "home")?.1.trim());
    let linked = fs::canonicalize(executable.with_file_name("python")).ok()?;
    [home.join(linked.file_name()?), home.join("python3")].into_iter().find(|it| it.exists())
}

/// `dotnet` lies among all that it needs, and not in a `bin`.
fn dotnet_root(executable: &Path) -> Vec<PathBuf> {
    let root = executable.parent().filter(|root| root.join("host/fxr").is_dir());
    let parts =
        root.iter().flat_map(|root| ["host", "packs", "sdk", "shared"].map(|it| root.join(it)));
    // conda keeps the libraries that it was linked with in the folder above.
    let above = root.and_then(Path::parent).filter(|it| it.with_file_name("conda-meta").is_dir());
    parts.chain(above.map(Path::to_owned)).collect()
}

fn may_be_shim(found: &Path) -> bool {
    let Ok(real) = found.canonicalize() else { return false };
    let keeps_its_name = family(&real.to_string_lossy()) == family(&found.to_string_lossy());
    !is_system_path(&real) || !keeps_its_name || first_bytes(&real).starts_with(b"#!")
}

fn ask_shim(shim: &Path, locate: &Template) -> Option<PathBuf> {
    // From the root, since a file in the current folder, which may be a student's, can make a
    // version manager run a program of that student's choice.
    let mut command = Command::new(shim);
    command.args(&locate.0[1..]).current_dir("/").stdin(Stdio::null()).stderr(Stdio::null());
    let output = command.output().ok().filter(|output| output.status.success())?;
    let answer = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim());
    let real = if answer.is_dir() { answer.join("bin").join(shim.file_name()?) } else { answer };
    (real.is_absolute() && is_executable(&real)).then_some(real)
}

/// What belongs with `PREFIX/bin/tool`: the whole prefix, unless other things live there too.
fn installation(executable: &Path) -> Vec<PathBuf> {
    let bin = executable.parent().filter(|folder| folder.ends_with("bin"));
    let Some(prefix) = bin.filter(|bin| !is_system_folder(bin)).and_then(Path::parent) else {
        return Vec::new();
    };
    if !prefix.join("lib").is_dir() {
        return Vec::new();
    }
    let holds = |path: Option<PathBuf>| path.is_some_and(|path| path.starts_with(prefix));
    let is_shared = prefix.ends_with(".local")
        || prefix.components().count() <= 2
        || holds(std::env::home_dir())
        || holds(std::env::current_dir().ok());
    if is_shared {
        ["bin", "lib", "lib64", "libexec", "include"].map(|part| prefix.join(part)).to_vec()
    } else {
        vec![prefix.to_owned()]
    }
}
