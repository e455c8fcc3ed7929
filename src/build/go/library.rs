//! Go's standard library, compiled once for all builds.
//!
//! Go compiles the library into its build cache, which is empty in a new scratch folder. A cache
//! that all builds could write would let one student change another's program, or read it. So only
//! a program of ours, which holds nothing but imports, ever adds to the shared files. A student's
//! build gets a cache of its own, with links to those files, which it can only read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::build::Builder;
use crate::build::copy::write_files;
use crate::build::plan::{BuildCommands, CopyPlan, Shortcuts};
use crate::build::toolchain::family;
use crate::config::LimitSettings;
use crate::digest::Digest;
use crate::files::{stays_inside, write_json, write_whole};
use crate::sandbox::permissions::symlink;
use crate::sandbox::system::{USER_CACHES, USER_SETTINGS};
use crate::source::{CompilerInput, SourceFile, without_comments};
use crate::sync::lock;

/// Ends the name of a file among the shared ones that holds the [`Contents`] of one addition.
const LIST: &str = ".json";
/// Compiling the library is no student's doing, so their limit does not hold for it.
const TIME: Duration = Duration::from_secs(600);

/// A second worker would only compile the same packages.
static COMPILING: Mutex<()> = Mutex::new(());

pub struct GoLibrary {
    pub folder: PathBuf,
    contents: Contents,
}

#[derive(Default, Serialize, Deserialize)]
struct Contents {
    packages: BTreeSet<String>,
    sizes: BTreeMap<String, u64>,
}

impl Builder<'_> {
    /// The shared files, with the standard packages that `copy` imports, if it is in Go.
    pub(in crate::build) fn go_library(&self, copy: &CopyPlan) -> Option<GoLibrary> {
        let language = copy.language.as_ref().filter(|it| !it.env.contains_key("GOCACHE"))?;
        let go = self.toolchain(language.build.executable().filter(|it| family(it) == "go")?)?;
        let key = Digest::default().settings(&(&language.build, &go, &language.env)).finish();
        let folder = self.cache.growing(&key).ok()?;
        let wanted = standard_imports(&copy.files, &super::root(&go)?.join("src"));
        let is_enough = |library: &GoLibrary| library.contents.packages.is_superset(&wanted);
        if let Some(library) = GoLibrary::read(&folder).filter(is_enough) {
            return Some(library);
        }
        let _turn = lock(&COMPILING);
        let library = GoLibrary::read(&folder).or_else(|| {
            fs::remove_dir_all(&folder).ok()?;
            GoLibrary::read(&self.cache.growing(&key).ok()?)
        })?;
        let missing = &wanted - &library.contents.packages;
        if missing.is_empty() {
            return Some(library);
        }
        let imports = String::from_iter(missing.iter().map(|it| format!("import _ \"{it}\"\n")));
        let bytes = format!("package main\n{imports}func main() {{}}\n").into_bytes();
        let main = "imports.go".to_owned();
        let job = CopyPlan {
            files: vec![SourceFile { path: main.clone(), bytes }],
            recipe: BuildCommands {
                input: CompilerInput { sources: vec![main.clone()], main, ..Default::default() },
                build: language.build.clone(),
                compiler: Some(go),
                limits: LimitSettings { time: Some(TIME), ..LimitSettings::default() },
                ..BuildCommands::default()
            },
            language: Some(language.clone()),
            ..CopyPlan::default()
        };
        // If this fails, the student's build compiles what it lacks.
        let shortcuts = Shortcuts { go_library: Some(&library), ..Shortcuts::default() };
        let _ =
            self.compile(&job, shortcuts, |scratch| share(&own_cache(scratch), missing, &folder));
        GoLibrary::read(&folder)
    }
}

/// The packages under `library` that the sources import. Every program needs the runtime.
fn standard_imports(files: &[SourceFile], library: &Path) -> BTreeSet<String> {
    let is_standard = |path: &&str| {
        let is_plain =
            |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'/';
        path.bytes().all(is_plain) && stays_inside(path) && library.join(path).is_dir()
    };
    let is_declaration =
        |line: &str| ["func ", "type ", "var ", "const "].iter().any(|it| line.starts_with(it));
    let mut packages = BTreeSet::from(["runtime".to_owned()]);
    for file in files.iter().filter(|it| it.extension() == "go" && !it.stem().ends_with("_test")) {
        let text = without_comments(&file.text(), Some("//"));
        let head = text.lines().take_while(|line| !is_declaration(line));
        let quoted = head.flat_map(|line| line.split('"').skip(1).step_by(2));
        packages.extend(quoted.filter(|it| !it.is_empty()).filter(is_standard).map(str::to_owned));
    }
    packages
}

/// Where Go keeps a build's own cache, since the scratch folder is its `HOME`.
fn own_cache(scratch: &Path) -> PathBuf {
    scratch.join(USER_CACHES).join("go-build")
}

/// Go's cache has outputs, named `…-d`, and an index to them, named `…-a`.
fn is_cached(name: &str) -> bool {
    name.len() == 66 && name.is_ascii() && (name.ends_with("-d") || name.ends_with("-a"))
}

/// Copies what a build of ours, which compiled `packages`, added to its `own` cache.
fn share(own: &Path, packages: BTreeSet<String>, folder: &Path) -> Result<()> {
    let mut added = Contents { packages, sizes: BTreeMap::new() };
    for entry in WalkDir::new(own).min_depth(2).max_depth(2).into_iter().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type().is_file() && is_cached(&name) {
            write_whole(&folder.join(&name), |out| {
                added.sizes.insert(name, io::copy(&mut File::open(entry.path())?, out)?);
                Ok(())
            })?;
        }
    }
    // Last, since a file counts only once it is listed.
    write_json(&folder.join(Digest::default().settings(&added).finish() + LIST), &added)
}

impl GoLibrary {
    /// `None` if it is damaged, as by a power cut or a cleaning tool.
    fn read(folder: &Path) -> Option<Self> {
        let mut contents = Contents::default();
        for path in fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()) {
            if path.to_string_lossy().ends_with(LIST) {
                let list: Contents = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
                contents.packages.extend(list.packages);
                contents.sizes.extend(list.sizes);
            }
        }
        let is_whole = |(name, size): (&String, &u64)| {
            is_cached(name) && fs::metadata(folder.join(name)).is_ok_and(|it| it.len() == *size)
        };
        contents.sizes.iter().all(is_whole).then(|| Self { folder: folder.to_owned(), contents })
    }

    /// Makes a build's own cache in `scratch`.
    pub fn link_into(&self, scratch: &Path) -> Result<()> {
        let mut made = BTreeSet::new();
        for name in self.contents.sizes.keys() {
            let own = own_cache(scratch).join(&name[..2]);
            if made.insert(&name[..2]) {
                fs::create_dir_all(&own)?;
            }
            symlink(self.folder.join(name), own.join(name))?;
        }
        // Or Go would start a second process to count its own use.
        let path = format!("{USER_SETTINGS}/go/telemetry/mode");
        write_files(&[SourceFile { path, bytes: "off".into() }], scratch)
    }
}

/// Removes what Go wrote for itself, which is no part of the program.
pub fn remove_leftovers(scratch: &Path) {
    for folder in [USER_CACHES, USER_SETTINGS] {
        let _ = fs::remove_dir_all(scratch.join(folder));
    }
}
