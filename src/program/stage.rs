//! From a [`ProgramSpec`] to a [`Plan`].

use std::path::Path;

use anyhow::{Context, anyhow};

use super::gather::Gatherer;
use super::plan::{InPlace, Kind, Recipe, Staged};
use super::toolchain::{Tool, first_bytes, is_executable};
use super::{BuildError, Builder, Plan, ProgramSpec, Role, Source, SourceFile, arrange};
use crate::config::{Language, Template};
use crate::sandbox::Purpose;
use crate::{files, text};

/// A larger file beside the sources, such as a report, is left out of the build.
const MAX_DATA_FILE: usize = 1 << 20;
const ELF: &[u8] = b"\x7fELF";

impl Builder<'_> {
    pub fn plan(&self, spec: &ProgramSpec, role: Role<'_>) -> Result<Plan, BuildError> {
        let kind = match &spec.source {
            Source::Command { words, base } => Kind::InPlace(self.command(words, base)?),
            Source::Files(files) => self.stage(spec, files.clone(), Vec::new(), role)?,
            Source::Path(path) => self.read(spec, path, role)?,
        };
        let (content, fingerprint) = self.fingerprints(&kind);
        let purpose = if matches!(role, Role::Tool) { Purpose::Tool } else { Purpose::Candidate };
        Ok(Plan { name: spec.name.clone(), content, fingerprint, purpose, kind })
    }

    fn read(&self, spec: &ProgramSpec, path: &Path, role: Role<'_>) -> Result<Kind, BuildError> {
        let found = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let confined = matches!(role, Role::Candidate(_));
        let mut gatherer = Gatherer::new(&self.secrets);
        if found.is_dir() {
            let wanted =
                |file: &Path| !confined || self.config.is_code(file) || is_executable(file);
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
                    || self.config.is_code(file.path.as_ref())
                    || spec.language.is_some()
            });
            for file in include.get(key).or_else(|| include.get("default")).into_iter().flatten() {
                own.retain(|other| other.path != file.path);
                own.push(file.clone());
            }
        }
        let (files, mut recipe) =
            arrange::arrange(own, neighbours, language, spec.entry.as_deref(), self.encoding)?;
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
            file.bytes.starts_with(ELF) || arrange::shebang(&file.bytes).is_some()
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
        if let Some(words) = arrange::shebang(&file.bytes) {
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
