//! Deciding what a program is, and how it will be built, without building it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::gather::Gatherer;
use super::toolchain::{Tool, first_bytes, is_executable};
use super::{BuildError, Builder, ProgramSpec, Source, SourceFile, sources};
use crate::config::{Language, Template};
use crate::digest::Digest;
use crate::sandbox::Purpose;
use crate::{files, text};

/// A larger file beside the sources, such as a report, is left out of the build.
const MAX_DATA_FILE: usize = 1 << 20;
const ELF: &[u8] = b"\x7fELF";

#[derive(Clone, Copy)]
pub enum Role<'a> {
    /// With the problem's files to lay over it, by language or under `default`.
    Candidate(&'a BTreeMap<String, Vec<SourceFile>>),
    /// One of the problem's own programs. It may bring `build` and `run` scripts.
    Tool,
}

pub struct Plan {
    pub name: String,
    /// Of its own files or words alone, so the same on every machine.
    pub content: String,
    /// Changes with anything that could change how it runs: files, flags or toolchain.
    pub fingerprint: String,
    pub(super) purpose: Purpose,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    InPlace(InPlace),
    Staged(Box<Staged>),
}

/// Runs from where the user keeps it.
#[derive(Debug, Default)]
pub(super) struct InPlace {
    pub words: Vec<PathBuf>,
    pub tool: Option<Tool>,
    /// The user's own files among what it reads.
    pub files: Vec<PathBuf>,
    pub listable: Vec<PathBuf>,
}

/// Is copied, built if need be, and runs from the cache.
pub(super) struct Staged {
    pub files: Vec<SourceFile>,
    pub recipe: Recipe,
    pub language: Option<Language>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Recipe {
    pub sources: Vec<String>,
    pub main: String,
    pub class: String,
    pub build: Template,
    pub run: Template,
    pub build_tool: Option<Tool>,
    pub run_tool: Option<Tool>,
    pub debug: bool,
}

impl Plan {
    pub fn language(&self) -> Option<&Language> {
        match &self.kind {
            Kind::InPlace(_) => None,
            Kind::Staged(staged) => staged.language.as_ref(),
        }
    }

    /// The compiler, or the interpreter.
    pub fn tool(&self) -> Option<&Path> {
        let tool = match &self.kind {
            Kind::InPlace(program) => program.tool.as_ref(),
            Kind::Staged(staged) => {
                staged.recipe.build_tool.as_ref().or(staged.recipe.run_tool.as_ref())
            }
        };
        tool.map(|tool| tool.executable.as_path())
    }

    pub fn is_debug(&self) -> bool {
        matches!(&self.kind, Kind::Staged(staged) if staged.recipe.debug)
    }
}

impl Builder<'_> {
    pub fn plan(&self, spec: &ProgramSpec, role: Role<'_>) -> Result<Plan, BuildError> {
        let kind = match &spec.source {
            Source::Command { words, base } => Kind::InPlace(self.command(words, base)?),
            Source::Files(files) => self.stage(spec, files.clone(), Vec::new(), role)?,
            Source::Path(path) => self.read(spec, path, role)?,
        };
        let (content, setting) = match &kind {
            Kind::InPlace(program) => (program.content(), Digest::default().settings(program)),
            Kind::Staged(staged) => {
                let add =
                    |digest: Digest, file: &SourceFile| digest.part(&file.path).part(&file.bytes);
                let setting = Digest::default().settings(&staged.recipe).settings(&staged.language);
                (staged.files.iter().fold(Digest::default(), add), setting)
            }
        };
        let content = content.finish();
        let setting = setting.settings(&self.readable).part(env!("CARGO_PKG_VERSION"));
        let purpose = if matches!(role, Role::Tool) { Purpose::Tool } else { Purpose::Candidate };
        let fingerprint = setting.part(&content).finish();
        Ok(Plan { name: spec.name.clone(), content, fingerprint, purpose, kind })
    }

    fn read(&self, spec: &ProgramSpec, path: &Path, role: Role<'_>) -> Result<Kind, BuildError> {
        let found = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let confined = matches!(role, Role::Candidate(_));
        let mut gatherer = Gatherer::new(&self.secrets);
        if found.is_dir() {
            let wanted = |file: &Path| !confined || self.is_code(file) || is_executable(file);
            gatherer.folder(path, path, confined, &wanted)?;
            return self.stage(spec, gatherer.files, Vec::new(), role);
        }
        if !found.is_file() {
            return Err(anyhow!("{} is neither a file nor a folder", path.display()).into());
        }
        if is_executable(path) && first_bytes(path).starts_with(ELF) {
            let executable = std::path::absolute(path).context("cannot tell the current folder")?;
            let files = vec![executable.clone()];
            return Ok(Kind::InPlace(InPlace {
                words: vec![executable],
                files,
                ..InPlace::default()
            }));
        }
        gatherer.file(path, Path::new(path.file_name().unwrap_or_default()))?;
        if let Some((_, language)) = self.language_of(spec, &gatherer.files)? {
            gatherer.neighbours(files::folder_of(path), &language.modules, confined)?;
        }
        let neighbours = gatherer.files.split_off(1);
        self.stage(spec, gatherer.files, neighbours, role)
    }

    fn is_code(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let known = self
            .config
            .languages
            .values()
            .flat_map(|one| one.extensions.iter().chain(&one.modules));
        known.into_iter().any(|one| one.eq_ignore_ascii_case(&extension))
    }

    fn stage(
        &self,
        spec: &ProgramSpec,
        mut own: Vec<SourceFile>,
        neighbours: Vec<SourceFile>,
        role: Role<'_>,
    ) -> Result<Kind, BuildError> {
        let has = |name: &str| own.iter().any(|file| file.path == name);
        if matches!(role, Role::Tool) && (has("build") || has("run")) {
            let build =
                Template(if has("build") { vec!["{folder}/build".to_owned()] } else { Vec::new() });
            let recipe = Recipe {
                build,
                run: Template(vec!["{folder}/run".to_owned()]),
                ..Recipe::default()
            };
            return Ok(Kind::Staged(Box::new(Staged { files: own, recipe, language: None })));
        }
        let Some((key, language)) = self.language_of(spec, &own)? else {
            return self.stage_executable(own);
        };
        if let Role::Candidate(include) = role {
            own.retain(|file| {
                file.bytes.len() <= MAX_DATA_FILE
                    || self.is_code(file.path.as_ref())
                    || spec.language.is_some()
            });
            for file in include.get(key).or_else(|| include.get("default")).into_iter().flatten() {
                own.retain(|other| other.path != file.path);
                own.push(file.clone());
            }
        }
        let (files, mut recipe) =
            sources::arrange(own, neighbours, language, spec.entry.as_deref())?;
        recipe.debug =
            self.debug && matches!(role, Role::Candidate(_)) && !language.debug_build.0.is_empty();
        recipe.build = if recipe.debug { &language.debug_build } else { &language.build }.clone();
        recipe.run = language.run.clone();
        let title = language.title.as_deref().unwrap_or(key);
        let need = |tool: &str, found: Option<Tool>| {
            let missing = || {
                format!(
                    "{title} needs `{tool}`, which is not on PATH; install it, or set [languages.{key}] in config.toml"
                )
            };
            found.ok_or_else(|| BuildError::NotInstalled(missing()))
        };
        recipe.build_tool =
            recipe.build.tool().map(|tool| need(tool, self.tool(tool))).transpose()?;
        // What one version of a toolchain has built, the same version must run.
        let beside = |tool: &str| {
            recipe.build_tool.as_ref().filter(|_| recipe.build.tool() != Some(tool))?.sibling(tool)
        };
        let run_tool =
            recipe.run.tool().map(|tool| need(tool, beside(tool).or_else(|| self.tool(tool))));
        recipe.run_tool = run_tool.transpose()?;
        let language = Language { title: Some(title.to_owned()), ..language.clone() };
        Ok(Kind::Staged(Box::new(Staged { files, recipe, language: Some(language) })))
    }

    /// No source in a known language, so one binary or one `#!` script is all that can run.
    fn stage_executable(&self, files: Vec<SourceFile>) -> Result<Kind, BuildError> {
        let is_runnable = |file: &&SourceFile| {
            file.bytes.starts_with(ELF) || sources::shebang(&file.bytes).is_some()
        };
        let [file] = files.iter().filter(is_runnable).collect::<Vec<&SourceFile>>()[..] else {
            let names: Vec<&str> = files.iter().take(5).map(SourceFile::name).collect();
            let known = self.config.languages.values().filter_map(|one| one.extensions.first());
            let known: Vec<String> = known.map(|extension| format!(".{extension}")).collect();
            let found = if names.is_empty() {
                "no source file".to_owned()
            } else {
                text::shorten(&names.join(", "), 200)
            };
            return Err(BuildError::NothingToRun(format!(
                "nothing to run: found {found}; expected {}",
                known.join(", ")
            )));
        };
        let mut file = file.clone();
        let mut recipe = Recipe { main: file.path.clone(), ..Recipe::default() };
        if let Some(words) = sources::shebang(&file.bytes) {
            file.bytes = text::clean(&file.bytes).into_owned();
            // By name alone: a path that a stranger chose must not become readable.
            let name = words[0].rsplit('/').next().unwrap_or_default();
            let missing = || {
                BuildError::NothingToRun(format!(
                    "nothing to run: {} needs `{name}`, which is not on PATH",
                    file.path
                ))
            };
            recipe.run_tool = Some(self.tool(name).ok_or_else(missing)?);
            recipe.run.0 = words;
        }
        recipe.run.0.push("{main}".to_owned());
        Ok(Kind::Staged(Box::new(Staged { files: vec![file], recipe, language: None })))
    }
}
