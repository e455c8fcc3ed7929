//! `-c COMMAND`: words that run as they are, on files that stay where they are.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use walkdir::WalkDir;

use super::plan::InPlace;
use super::toolchain::first_bytes;
use super::{BuildError, Builder};
use crate::digest::Digest;
use crate::files;
use crate::model::Bytes;
use crate::sandbox::FileStamp;
use crate::sandbox::permissions::is_executable;
use crate::source::{self, Access, ProgramSpec, SourceFile, shebang};

/// A file that a command names is known by its stamp past this size.
const MAX_HASHED: Bytes = Bytes::mib(4);
const MAX_HASHED_FILES: usize = 2000;

impl Builder<'_> {
    pub(super) fn command(&self, words: &[String], base: &Path) -> Result<InPlace, BuildError> {
        let mut program = InPlace::default();
        for word in words {
            let path = full_path(&base.join(word));
            let is_first = program.words.is_empty();
            if word.is_empty() || !path.exists() || (is_first && !is_executable(&path)) {
                program.words.push(word.into());
                continue;
            }
            self.add_neighbours(&path, &mut program)?;
            program.files.push(path.clone());
            program.words.push(path);
        }
        let first = program.words.first().context("the command is empty")?.clone();
        // The kernel would start a script's interpreter itself, but that may be a shim.
        if let Some(interpreter) = shebang(&first_bytes(&first))
            .filter(|_| first.is_absolute() && !self.is_toolchain(&first))
        {
            program.words.splice(..0, interpreter.into_iter().map(PathBuf::from));
        }
        let name = program.words[0].to_string_lossy().into_owned();
        let toolchain = self.toolchain(&name).ok_or_else(|| {
            BuildError::NotInstalled(format!("`{name}` is neither an executable file nor on PATH"))
        })?;
        program.words[0].clone_from(&toolchain.executable);
        program.toolchain = Some(toolchain);
        Ok(program)
    }

    fn is_toolchain(&self, path: &Path) -> bool {
        self.locator(&path.to_string_lossy()).is_some()
    }

    fn add_neighbours(&self, path: &Path, program: &mut InPlace) -> Result<(), BuildError> {
        let mut file = SourceFile::named(&ProgramSpec::at(path).name);
        let language = self.config.language_of(file.extension()).ok().flatten();
        let Some((_, language)) = language.filter(|_| path.is_file()) else { return Ok(()) };
        file.bytes = files::read_at_most(path, Bytes::mib(64))?;
        let folder = files::folder_of(path);
        for neighbour in
            source::neighbours(&file, folder, language, Access::Without(&self.secrets))?
        {
            program.files.push(folder.join(&neighbour.path));
            program.listable.push(folder.to_owned());
        }
        Ok(())
    }
}

/// An absolute path with no `..`, which would pass through folders that the sandbox does not have.
/// The file itself may stay a link, since a program can depend on the name that it is called by.
pub(super) fn full_path(path: &Path) -> PathBuf {
    let full = std::path::absolute(path).unwrap_or_default();
    let climbing = full.ancestors().find(|part| part.ends_with(".."));
    let direct =
        |start: &Path| Some(start.canonicalize().ok()?.join(full.strip_prefix(start).ok()?));
    climbing.and_then(direct).unwrap_or(full)
}

impl InPlace {
    pub fn content(&self) -> Digest {
        let names = self.words.iter().map(|word| {
            if word.is_absolute() { word.file_name().unwrap_or_default() } else { word.as_os_str() }
        });
        let digest =
            names.fold(Digest::default(), |digest, name| digest.part(name.as_encoded_bytes()));
        let walks = self.files.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name());
        let files = walks.flatten().take(MAX_HASHED_FILES).filter(|entry| entry.path().is_file());
        files.fold(digest, |digest, entry| match files::read_at_most(entry.path(), MAX_HASHED) {
            Ok(bytes) => digest.part(bytes),
            Err(_) => digest.settings(&fs::metadata(entry.path()).ok().as_ref().map(FileStamp::of)),
        })
    }
}
