//! `-c COMMAND`: words that run as they are, on files that stay where they are.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use walkdir::WalkDir;

use super::arrange::shebang;
use super::gather::Gatherer;
use super::plan::InPlace;
use super::toolchain::{first_bytes, is_executable};
use super::{BuildError, Builder, ProgramSpec};
use crate::digest::Digest;
use crate::files;
use crate::model::Bytes;
use crate::sandbox::FileStamp;

/// A file that a command names is known by its stamp past this size.
const MAX_HASHED: Bytes = Bytes::mib(4);
const MAX_HASHED_FILES: usize = 2000;

impl Builder<'_> {
    pub(super) fn command(&self, words: &[String], base: &Path) -> Result<InPlace, BuildError> {
        let mut program = InPlace::default();
        for word in words {
            let path = std::path::absolute(base.join(word)).unwrap_or_default();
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
        if let Some(interpreter) =
            shebang(&first_bytes(&first)).filter(|_| first.is_absolute() && !self.is_tool(&first))
        {
            program.words.splice(..0, interpreter.into_iter().map(PathBuf::from));
        }
        let name = program.words[0].to_string_lossy().into_owned();
        let tool = self.tool(&name).ok_or_else(|| {
            BuildError::NotInstalled(format!("`{name}` is neither an executable file nor on PATH"))
        })?;
        program.words[0].clone_from(&tool.executable);
        program.tool = Some(tool);
        Ok(program)
    }

    fn is_tool(&self, path: &Path) -> bool {
        self.locator(&path.to_string_lossy()).is_some()
    }

    fn add_neighbours(&self, path: &Path, program: &mut InPlace) -> Result<(), BuildError> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().into_owned();
        let mut languages = self.config.languages.values();
        let Some(language) =
            languages.find(|one| one.extensions.contains(&extension) && path.is_file())
        else {
            return Ok(());
        };
        let folder = files::folder_of(path);
        let mut gatherer = Gatherer::new(&self.secrets);
        gatherer.file(path, Path::new(&ProgramSpec::at(path).name))?;
        gatherer.neighbours(folder, &language.modules, true)?;
        for neighbour in &gatherer.files[1..] {
            program.files.push(folder.join(&neighbour.path));
            program.listable.push(folder.to_owned());
        }
        Ok(())
    }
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
