//! Reading a program's files from disk.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use walkdir::WalkDir;

use super::{BuildError, SourceFile};
use crate::files;
use crate::model::Bytes;

const MAX_BYTES: Bytes = Bytes::mib(64);
const MAX_FILES: usize = 2000;
const MAX_DEPTH: usize = 16;
/// What package managers and build tools make.
const GENERATED: [&str; 4] = ["target", "node_modules", "venv", "CMakeFiles"];

pub struct Gatherer<'a> {
    /// Without symbolic links.
    secrets: &'a HashSet<PathBuf>,
    pub files: Vec<SourceFile>,
    bytes: u64,
}

impl<'a> Gatherer<'a> {
    pub fn new(secrets: &'a HashSet<PathBuf>) -> Self {
        Self { secrets, files: Vec::new(), bytes: 0 }
    }

    pub fn file(&mut self, path: &Path, name: &Path) -> Result<(), BuildError> {
        let size =
            fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?.len();
        self.bytes += size;
        if self.files.len() == MAX_FILES || self.bytes > MAX_BYTES.0 {
            let limit = format!("{MAX_FILES} files or {MAX_BYTES}");
            return Err(BuildError::rejected(format!("it has more than {limit}, the limit")));
        }
        let bytes = files::read_at_most(path, MAX_BYTES)?;
        self.files.push(SourceFile { path: name.to_string_lossy().into_owned(), bytes });
        Ok(())
    }

    /// The `wanted` files under `start`, named from `root`. With `confined`, a link may not lead
    /// out of `root`, since that is a way to hand in the reference solution.
    pub fn folder(
        &mut self,
        root: &Path,
        start: &Path,
        confined: bool,
        wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<(), BuildError> {
        let real_root =
            root.canonicalize().with_context(|| format!("cannot read {}", root.display()))?;
        let mut walk = WalkDir::new(start)
            .follow_links(true)
            .max_depth(MAX_DEPTH)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walk.next() {
            // A dangling link or a loop is no part of the program.
            let Ok(entry) = entry else { continue };
            let (name, is_folder) =
                (entry.file_name().to_string_lossy(), entry.file_type().is_dir());
            let real = entry.path().canonicalize().unwrap_or_default();
            let is_foreign =
                confined && (!real.starts_with(&real_root) || self.secrets.contains(&real));
            let is_noise = files::is_clutter(&name) || (is_folder && GENERATED.contains(&&*name));
            if entry.path() != root && (is_noise || is_foreign) {
                if is_folder {
                    walk.skip_current_dir();
                }
            } else if entry.file_type().is_file() && wanted(entry.path()) {
                self.file(entry.path(), entry.path().strip_prefix(root).unwrap_or(entry.path()))?;
            }
        }
        Ok(())
    }

    /// The headers or modules in `folder` that the files so far mention, and those that they do.
    /// The rest of the folder stays out, so that it cannot break the build or outdate the cache.
    pub fn neighbours(
        &mut self,
        folder: &Path,
        extensions: &[String],
        confined: bool,
    ) -> Result<(), BuildError> {
        let is_module = |path: &Path| {
            extensions.iter().any(|one| path.extension().is_some_and(|it| it == &**one))
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut unseen: Vec<PathBuf> = entries
            .filter(|entry| self.files.iter().all(|file| entry.file_name() != *file.path))
            .filter(|entry| {
                is_module(&entry.path()) || entry.file_type().is_ok_and(|kind| !kind.is_file())
            })
            .map(|entry| entry.path())
            .collect();
        unseen.sort();
        let mut scanned = 0;
        while let Some(file) = self.files.get(scanned) {
            let source = String::from_utf8_lossy(&file.bytes).into_owned();
            let is_java = file.extension() == "java";
            for path in unseen
                .extract_if(.., |path| mentions(&source, path, is_java))
                .collect::<Vec<PathBuf>>()
            {
                let is_secret = path.canonicalize().is_ok_and(|real| self.secrets.contains(&real));
                if path.is_dir() && !(confined && is_secret) {
                    self.folder(folder, &path, false, &is_module)?;
                } else if path.is_file() && is_module(&path) && !(confined && is_secret) {
                    self.file(&path, Path::new(path.file_name().unwrap_or_default()))?;
                }
            }
            scanned += 1;
        }
        Ok(())
    }
}

/// Whether a line that brings in other code names this file or folder. In Java any line may.
pub fn mentions(source: &str, path: &Path, is_java: bool) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let imports = |line: &&str| {
        (is_java && path.extension().is_some())
            || ["include", "import", "require", "from", "mod ", "use ", "path"]
                .iter()
                .any(|word| line.contains(word))
    };
    source.lines().filter(|line| line.contains(&*stem)).filter(imports).any(|line| {
        line.match_indices(&*stem).any(|(at, _)| {
            !line[..at].ends_with(is_word) && !line[at + stem.len()..].starts_with(is_word)
        })
    })
}
