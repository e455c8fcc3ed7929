//! From a [`ProgramSpec`] to a [`BuildPlan`].

use std::path::Path;

use anyhow::{Context, anyhow};

use super::plan::{BuildCommands, CopyPlan, InPlace, Placement};
use super::toolchain::first_bytes;
use super::{BuildError, BuildPlan, Builder, Role, table};
use crate::config::{Language, Template};
use crate::files::folder_of;
use crate::model::Reading;
use crate::sandbox::Purpose;
use crate::sandbox::permissions::is_executable;
use crate::sandbox::system::is_native_binary;
use crate::source::{
    self, Access, Choice, Layout, ProgramFiles, ProgramSpec, Source, SourceFile, Undecided, Wanted,
};
use crate::text;

impl Builder<'_> {
    pub fn plan(&self, spec: &ProgramSpec, role: Role<'_>) -> Result<BuildPlan, BuildError> {
        let mut kind = match &spec.source {
            Source::Command { words, base } => Placement::InPlace(self.command(words, base)?),
            Source::Files(files) => {
                let (own, notes) = (files.clone(), spec.notes.clone());
                let files = ProgramFiles { own, notes, ..ProgramFiles::default() };
                Placement::Copied(self.plan_copy(spec, files, role)?.into())
            }
            Source::Path(path) => self.read(spec, path, role)?,
        };
        let is_candidate = matches!(role, Role::Candidate(_));
        if let Placement::Copied(copy) = &mut kind {
            self.add_header_options(copy)?;
            let folder = |path: &Path| if path.is_dir() { path } else { folder_of(path) }.into();
            copy.origin = spec.path().map(folder);
            if self.debug
                && is_candidate
                && let Some(debugged) = self.debugged(copy)
            {
                **copy = debugged;
            }
        }
        let purpose = if is_candidate { Purpose::Candidate } else { Purpose::Helper };
        let mut plan = self.fingerprinted(&spec.name, purpose, kind);
        if let Role::Candidate(rule) = role {
            self.add_variants(&mut plan, rule.variants.iter().copied());
        }
        Ok(plan)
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
        let is_built_here = role.rule().is_some_and(|rule| rule.is_assignment());
        if !is_built_here
            && spec.language.is_none()
            && found.is_file()
            && is_executable(path)
            && is_native_binary(&first_bytes(path))
        {
            let files = vec![super::command::full_path(path)];
            let program = InPlace { words: files.clone(), files, ..InPlace::default() };
            return Ok(Placement::InPlace(program));
        }
        let access = match role {
            Role::Candidate(rule) if rule.is_reference(path) => Access::Trusted,
            Role::Candidate(_) => Access::Without(&self.secrets),
            Role::Reference(_) | Role::Helper => Access::Trusted,
        };
        let files = source::read_path(path, self.config, spec.language.as_deref(), access)?;
        Ok(Placement::Copied(self.plan_copy(spec, files, role)?.into()))
    }

    fn plan_copy(
        &self,
        spec: &ProgramSpec,
        mut files: ProgramFiles,
        role: Role<'_>,
    ) -> Result<CopyPlan, BuildError> {
        if let Some(rule) = role.rule() {
            if !rule.submit.is_empty() {
                files.own.append(&mut files.neighbours);
                let picked = rule.submit.pick(files.own, &spec.sent_again, &mut files.notes);
                files.own = picked.map_err(BuildError::rejected)?;
            }
            files.notes.extend(rule.drop_reserved(&mut files.own));
            rule.drop_reserved(&mut files.neighbours);
            if rule.lines().next().is_some() {
                return self.plan_with_lines(spec, files, rule, role);
            }
        }
        let has = |name: &str| files.own.iter().any(|file| file.path == name);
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
            return Ok(CopyPlan { files: files.own, recipe, ..CopyPlan::default() });
        }
        self.plan_by_language(spec, files, role, true)
    }

    /// Plans by the language of the files. Unless it `compiles`, its compiler need not be there.
    pub(super) fn plan_by_language(
        &self,
        spec: &ProgramSpec,
        ProgramFiles { mut own, mut neighbours, mut notes, .. }: ProgramFiles,
        role: Role<'_>,
        compiles: bool,
    ) -> Result<CopyPlan, BuildError> {
        let Some(mut choice) = self.choose(spec, &mut own, role)? else {
            let plan = self.plan_executable(own)?;
            return role.admit(None, &spec.source).map(|()| plan);
        };
        let provided = self.provided(Some(choice.key), role);
        self.settle_table(&mut choice, &own, spec, role)?;
        neighbours.retain(|file| provided.iter().all(|other| other.path != file.path));
        let (key, language, entry) = (choice.key, choice.language, own[choice.entry].path.clone());
        let own_count = own.len();
        own.extend(neighbours);
        let layout = source::lay_out(own, &choice, self.config, own_count, self.encoding);
        let Layout { files, input, mut data, notes: more } =
            layout.map_err(BuildError::rejected)?;
        // A case may name a provided file that no source does.
        let is_data = |file: &&SourceFile| !self.config.is_code(file.path.as_ref());
        source::lay_over(&mut data, &Vec::from_iter(provided.iter().filter(is_data).cloned()));
        notes.extend(choice.notes.into_iter().chain(more));
        let reading = Reading {
            entry: Some(entry).filter(|_| !language.starts_by_class() || !input.class.is_empty()),
            notes,
            disputable: choice.is_disputable,
        };
        let mut recipe = BuildCommands { input, ..self.commands((key, language), compiles)? };
        recipe.limits = role.rule().map(|rule| rule.limits).unwrap_or_default();
        let title = Some(language.title.as_deref().unwrap_or(key).to_owned());
        let language = Some(Language { title, ..language.clone() });
        let mut copy = CopyPlan { files, recipe, language, data, reading, origin: None };
        table::fit_project(&mut copy)?;
        Ok(copy)
    }

    /// Adds the problem's files for the language that is found. `None` if no file is a source.
    fn choose(
        &self,
        spec: &ProgramSpec,
        own: &mut Vec<SourceFile>,
        role: Role<'_>,
    ) -> Result<Option<Choice<'_>>, BuildError> {
        let wanted = role.wanted(spec);
        let mut choice = source::choose(own, self.config, wanted);
        let key = match &choice {
            Ok(choice) => Some(choice.key.to_owned()),
            Err(Undecided::Several { language, .. }) => Some(language.clone()),
            Err(_) => None,
        };
        let provided = self.provided(key.as_deref(), role);
        // With no source of its own, a submission must be what `submit` asks for, such as a header.
        let is_asked_for = role.rule().is_some_and(|rule| !rule.submit.is_empty());
        if !provided.is_empty() && (key.is_some() || is_asked_for) {
            source::lay_over(own, provided);
            let wanted = Wanted { language: key.as_deref(), provided, ..wanted };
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
            is_native_binary(&file.bytes) || source::shebang(&file.bytes).is_some()
        };
        let [file] = files.iter().filter(is_runnable).collect::<Vec<&SourceFile>>()[..] else {
            return Err(self.nothing_to_run(&files));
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
        Ok(CopyPlan { files: vec![file], recipe, data, reading, ..CopyPlan::default() })
    }
}
