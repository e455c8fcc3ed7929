//! Which language's table builds a program, and the commands and tools that it names.

use super::dotnet::Sdk;
use super::plan::{BuildCommands, CopyPlan};
use super::toolchain::Toolchain;
use super::{BuildError, Builder, Role, go};
use crate::config::{Language, table_to_add};
use crate::source::{Choice, ProgramSpec, SourceFile};
use crate::text;

/// Files that are handed in by mistake, which no table should be written for.
const NOT_CODE: [&str; 24] = [
    "txt", "md", "pdf", "doc", "docx", "odt", "rtf", "pages", "html", "png", "jpg", "jpeg", "csv",
    "json", "xml", "in", "out", "ans", "exe", "class", "jar", "rar", "7z", "gz",
];

impl Builder<'_> {
    /// Fails if the problem does not take the language of `choice`. Puts another table for the same
    /// language there, if the problem allows only that one, or only that one's tools are installed.
    pub(super) fn settle_table<'a>(
        &'a self,
        choice: &mut Choice<'a>,
        files: &[SourceFile],
        spec: &ProgramSpec,
        role: Role<'_>,
    ) -> Result<(), BuildError> {
        (choice.key, choice.language) = self.admitted((choice.key, choice.language), spec, role)?;
        let entry = &files[choice.entry];
        let is_own =
            entry.ends_in(&choice.language.extensions) || entry.ends_in(&choice.language.modules);
        if let Ok(Some((usual, _))) = self.config.language_of(entry.extension())
            && spec.language.is_some()
            && !is_own
            && !choice.language.links.iter().any(|key| key == usual)
            && choice.language.like.as_deref() != Some(usual)
        {
            choice.notes.push(format!("{} was taken for {}, as asked", entry.path, choice.key));
            choice.is_disputable = true;
        }
        let fallback = choice.language.fallback.as_ref();
        if let Some((key, language)) = fallback.and_then(|key| self.config.language(key).ok())
            && !self.has_compiler(choice.language)
            && self.has_compiler(language)
        {
            let tool = choice.language.build.executable().unwrap_or_default();
            let title = language.title.as_deref().unwrap_or(key);
            choice.notes.push(format!("built as {title}, as `{tool}` cannot build it here"));
            (choice.key, choice.language, choice.is_disputable) = (key, language, true);
        }
        Ok(())
    }

    /// `found`, or else a table that is like it and that the problem allows.
    pub(super) fn admitted<'a>(
        &'a self,
        found: (&'a str, &'a Language),
        spec: &ProgramSpec,
        role: Role<'_>,
    ) -> Result<(&'a str, &'a Language), BuildError> {
        let is_admitted = |key: &str| role.admit(Some(key), &spec.source).is_ok();
        if is_admitted(found.0) || found.1.like.as_deref().is_some_and(is_admitted) {
            return Ok(found);
        }
        let mut others = self.config.languages_like(found.0).filter(|_| spec.language.is_none());
        match others.find(|(key, _)| is_admitted(key)) {
            Some(other) => Ok(other),
            None => role.admit(Some(found.0), &spec.source).map(|()| found),
        }
    }

    /// The problem's files for the language of this key, or for the one that it is like.
    pub(super) fn provided<'r>(&self, key: Option<&str>, role: Role<'r>) -> &'r [SourceFile] {
        let Some(rule) = role.rule() else { return &[] };
        let base = key.and_then(|key| self.config.languages.get(key)?.like.as_deref());
        rule.provided(key.filter(|key| rule.include.contains_key(*key)).or(base))
    }

    fn has_compiler(&self, language: &Language) -> bool {
        let name = language.build.executable().or(language.run.executable());
        let found = name.and_then(|name| self.toolchain(name));
        found.is_some_and(|tool| !language.build.uses("{csc}") || Sdk::find(&tool).is_some())
    }

    /// The commands of a table, with their tools. Unless it `compiles`, its compiler need not be there.
    pub(super) fn commands(
        &self,
        (key, language): (&str, &Language),
        compiles: bool,
    ) -> Result<BuildCommands, BuildError> {
        let (build, run) = (language.build.clone(), language.run.clone());
        let mut recipe = BuildCommands { build, run, ..BuildCommands::default() };
        let title = language.title.as_deref().unwrap_or(key);
        let need = |name: &str, found: Option<Toolchain>| {
            found.ok_or_else(|| BuildError::NotInstalled(format!(
                    "{title} needs `{name}`, which is not on PATH; install it, or set [languages.{key}] in config.toml"
                )))
        };
        let (compiler, runtime) = (recipe.build.executable(), recipe.run.executable());
        recipe.compiler = compiler
            .filter(|_| compiles)
            .map(|name| need(name, self.toolchain(name)))
            .transpose()?;
        // What one version of a toolchain has built, the same version must run.
        let beside = recipe.compiler.as_ref().filter(|_| compiler != runtime);
        let find = |name| beside.and_then(|it| it.sibling(name)).or_else(|| self.toolchain(name));
        recipe.runtime = runtime.map(|name| need(name, find(name))).transpose()?;
        Ok(recipe)
    }

    /// The `CE` of files among which none is a source.
    pub(super) fn nothing_to_run(&self, files: &[SourceFile]) -> BuildError {
        let names: Vec<&str> = files.iter().take(5).map(SourceFile::name).collect();
        let known = self.config.languages.values().filter_map(|one| one.extensions.first());
        let known = Vec::from_iter(known.map(|extension| format!(".{extension}"))).join(", ");
        let found = match names.is_empty() {
            true => "no source file".to_owned(),
            false => text::shorten(&names.join(", "), 200),
        };
        let may_be_code = |file: &&SourceFile| {
            let extension = file.extension().to_ascii_lowercase();
            (1..=12).contains(&extension.len())
                && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && !NOT_CODE.contains(&extension.as_str())
                && !self.config.is_code(file.path.as_ref())
                && !file.bytes.contains(&0)
        };
        let teach = |is_guess| {
            let mut unknown = files.iter().filter(may_be_code).filter(|it| it.name() != "go.mod");
            unknown.find_map(|it| Some((it.extension(), table_to_add(it.extension(), is_guess)?)))
        };
        let advice = teach(false).or_else(|| teach(true));
        let advice = advice.map(|(extension, table)| format!("; for .{extension}, {table}"));
        BuildError::NothingToRun(format!(
            "nothing to run: found {found}; expected {known}{}",
            advice.unwrap_or_default()
        ))
    }
}

/// Does for `{package}` and `{csc}` what the language's own project tool would.
pub(super) fn fit_project(copy: &mut CopyPlan) -> Result<(), BuildError> {
    let Some(compiler) = &copy.recipe.compiler else { return Ok(()) };
    if copy.recipe.build.uses("{csc}") {
        let missing = || {
            BuildError::NotInstalled(format!(
                "C# needs the .NET SDK, 6 or later, and {} has none beside it; install it, or Mono",
                compiler.executable.display()
            ))
        };
        Sdk::find(compiler).ok_or_else(missing)?.prepare(copy);
    } else if copy.recipe.build.uses("{package}") {
        go::fit_module(copy);
        go::fit_sources(copy);
    }
    Ok(())
}
