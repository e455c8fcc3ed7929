//! From a [`ProgramSpec`] to a [`BuildPlan`].

use std::path::Path;

use anyhow::{Context, anyhow};

use super::plan::{BuildCommands, CopyPlan, InPlace, Placement};
use super::toolchain::{Toolchain, first_bytes};
use super::{BuildError, BuildPlan, BuildRule, Builder, Role};
use crate::config::{Language, Template};
use crate::model::Reading;
use crate::sandbox::Purpose;
use crate::sandbox::permissions::is_executable;
use crate::source::{
    self, Access, Choice, Layout, ProgramFiles, ProgramSpec, Source, SourceFile, Undecided, Wanted,
};
use crate::text;

const ELF: &[u8] = b"\x7fELF";

impl Builder<'_> {
    pub fn plan(&self, spec: &ProgramSpec, role: Role<'_>) -> Result<BuildPlan, BuildError> {
        let kind = match &spec.source {
            Source::Command { words, base } => Placement::InPlace(self.command(words, base)?),
            Source::Files(files) => {
                let (own, notes) = (files.clone(), spec.notes.clone());
                Placement::Copied(
                    self.plan_copy(
                        spec,
                        ProgramFiles { own, notes, ..ProgramFiles::default() },
                        role,
                    )?
                    .into(),
                )
            }
            Source::Path(path) => self.read(spec, path, role)?,
        };
        let (content, fingerprint) = self.fingerprints(&kind);
        let purpose =
            if matches!(role, Role::Helper) { Purpose::Helper } else { Purpose::Candidate };
        Ok(BuildPlan { name: spec.name.clone(), content, fingerprint, purpose, kind })
    }

    fn read(
        &self,
        spec: &ProgramSpec,
        path: &Path,
        role: Role<'_>,
    ) -> Result<Placement, BuildError> {
        let found = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        if !found.is_file() && !found.is_dir() {
            return Err(anyhow!("{} is neither a file nor a folder", path.display()).into());
        }
        if found.is_file() && is_executable(path) && first_bytes(path).starts_with(ELF) {
            let files = vec![super::command::full_path(path)];
            let program = InPlace { words: files.clone(), files, ..InPlace::default() };
            return Ok(Placement::InPlace(program));
        }
        let access = match role {
            Role::Candidate(_) => Access::Without(&self.secrets),
            Role::Helper => Access::Trusted,
        };
        let files = source::read_path(path, self.config, spec.language.as_deref(), access)?;
        Ok(Placement::Copied(self.plan_copy(spec, files, role)?.into()))
    }

    fn plan_copy(
        &self,
        spec: &ProgramSpec,
        files: ProgramFiles,
        role: Role<'_>,
    ) -> Result<CopyPlan, BuildError> {
        let ProgramFiles { mut own, neighbours, mut notes } = files;
        let has = |name: &str| own.iter().any(|file| file.path == name);
        if matches!(role, Role::Helper) && (has("build") || has("run")) {
            let build =
                Template(if has("build") { vec!["{folder}/build".to_owned()] } else { Vec::new() });
            // A `run` that is a link to what `build` makes leads nowhere yet, so it was not read.
            let target = spec.path().and_then(|folder| folder.join("run").read_link().ok());
            let run = target.filter(|_| !has("run")).unwrap_or_else(|| "run".into());
            let recipe = BuildCommands {
                build,
                run: Template(vec![format!("{{folder}}/{}", run.display())]),
                ..BuildCommands::default()
            };
            return Ok(CopyPlan { files: own, recipe, ..CopyPlan::default() });
        }
        let Some(choice) = self.choose(spec, &mut own, role)? else {
            return self.plan_executable(own);
        };
        let (key, language, entry) = (choice.key, choice.language, own[choice.entry].path.clone());
        let own_count = own.len();
        own.extend(neighbours);
        let layout = source::lay_out(own, &choice, self.config, own_count, self.encoding);
        let Layout { files, input, data, notes: more } = layout.map_err(BuildError::rejected)?;
        notes.extend(choice.notes.into_iter().chain(more));
        let reading = Reading {
            entry: Some(entry).filter(|_| !language.starts_by_class() || !input.class.is_empty()),
            notes,
            disputable: choice.is_disputable,
        };
        let mut recipe = BuildCommands { input, ..BuildCommands::default() };
        recipe.debug =
            self.debug && matches!(role, Role::Candidate(_)) && !language.debug_build.0.is_empty();
        recipe.build = if recipe.debug { &language.debug_build } else { &language.build }.clone();
        recipe.run = language.run.clone();
        let title = language.title.as_deref().unwrap_or(key);
        let need = |name: &str, found: Option<Toolchain>| {
            let missing = || {
                format!(
                    "{title} needs `{name}`, which is not on PATH; install it, or set [languages.{key}] in config.toml"
                )
            };
            found.ok_or_else(|| BuildError::NotInstalled(missing()))
        };
        let (compiler, runtime) = (recipe.build.executable(), recipe.run.executable());
        recipe.compiler = compiler.map(|name| need(name, self.toolchain(name))).transpose()?;
        // What one version of a toolchain has built, the same version must run.
        let beside = recipe.compiler.as_ref().filter(|_| compiler != runtime);
        let find = |name| beside.and_then(|it| it.sibling(name)).or_else(|| self.toolchain(name));
        recipe.runtime = runtime.map(|name| need(name, find(name))).transpose()?;
        if let Role::Candidate(rule) = role {
            rule.refusal(key, &spec.source).map_or(Ok(()), |why| Err(BuildError::rejected(why)))?;
            recipe.limits = rule.limits;
        }
        let language = Language { title: Some(title.to_owned()), ..language.clone() };
        Ok(CopyPlan { files, recipe, language: Some(language), data, reading })
    }

    /// Adds the problem's files for the language that is found. `None` if no file is a source.
    fn choose(
        &self,
        spec: &ProgramSpec,
        own: &mut Vec<SourceFile>,
        role: Role<'_>,
    ) -> Result<Option<Choice<'_>>, BuildError> {
        let wanted = Wanted {
            language: spec.language.as_deref(),
            entry: spec.entry.as_deref(),
            problem: if let Role::Candidate(rule) = role { &rule.likely_name } else { "" },
            sent_again: &spec.sent_again,
            provided: &[],
        };
        let mut choice = source::choose(own, self.config, wanted);
        let key = match &choice {
            Ok(choice) => Some(choice.key.to_owned()),
            Err(Undecided::Several { language, .. }) => Some(language.clone()),
            Err(_) => None,
        };
        if let (Role::Candidate(BuildRule { include, .. }), Some(key)) = (role, key)
            && let Some(provided) = include.get(&key).or_else(|| include.get("default"))
        {
            own.retain(|file| provided.iter().all(|other| other.path != file.path));
            own.extend_from_slice(provided);
            let wanted = Wanted { language: Some(&key), provided, ..wanted };
            choice = source::choose(own, self.config, wanted);
        }
        match choice {
            Ok(choice) => Ok(Some(choice)),
            Err(Undecided::NoSource) => Ok(None),
            Err(Undecided::Several { reason, .. }) => Err(BuildError::Undecided(reason)),
            Err(Undecided::Config(reason)) => Err(BuildError::NotInstalled(reason)),
        }
    }

    /// Plans files with no source among them, of which only one binary or `#!` script can run.
    fn plan_executable(&self, files: Vec<SourceFile>) -> Result<CopyPlan, BuildError> {
        let is_runnable = |file: &&SourceFile| {
            file.bytes.starts_with(ELF) || source::shebang(&file.bytes).is_some()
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
        let mut recipe = BuildCommands::default();
        recipe.input.main.clone_from(&file.path);
        if let Some(words) = source::shebang(&file.bytes) {
            file.bytes = text::clean(&file.bytes).into_owned();
            // By name alone: a path that a stranger chose must not become readable.
            let name = words[0].rsplit('/').next().unwrap_or_default();
            let missing = || {
                BuildError::NothingToRun(format!(
                    "nothing to run: {} needs `{name}`, which is not on PATH",
                    file.path
                ))
            };
            recipe.runtime = Some(self.toolchain(name).ok_or_else(missing)?);
            recipe.run.0 = words;
        }
        recipe.run.0.push("{main}".to_owned());
        let reading = Reading { entry: Some(file.path.clone()), ..Reading::default() };
        let data = source::named_by(&file, files);
        Ok(CopyPlan { files: vec![file], recipe, language: None, data, reading })
    }
}
