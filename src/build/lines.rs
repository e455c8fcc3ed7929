//! Planning a program whose problem has its own `build` or `run` line.

use std::ffi::OsString;
use std::path::Path;

use super::compile::EXECUTABLE;
use super::copy::made_programs;
use super::line_tools::{LineTools, quoted};
use super::memory_tool::WRAPPED;
use super::plan::{BuildCommands, CopyPlan, ProblemLines};
use super::{BuildError, BuildRule, Builder, Program, Role};
use crate::config::{Language, ShellLine, Template};
use crate::model::Reading;
use crate::source::{self, ProgramFiles, ProgramSpec, Undecided};

pub(super) const SHELL: &str = "/bin/sh";
/// The placeholders that stand for what a language finds among the files.
const FOUND: [&str; 3] = ["{sources}", "{main}", "{class}"];

impl Builder<'_> {
    pub(super) fn plan_with_lines(
        &self,
        spec: &ProgramSpec,
        mut files: ProgramFiles,
        rule: &BuildRule,
        role: Role<'_>,
    ) -> Result<CopyPlan, BuildError> {
        let mut tools = LineTools::default();
        let mut resolve = |line| self.find_tools(line, &mut tools);
        let run = rule.run.as_ref().map(&mut resolve).transpose()?;
        let build = rule.build.as_ref().map(&mut resolve).transpose()?;
        let tests = rule.test_lines.iter().map(&mut resolve).collect::<Result<Vec<_>, _>>()?;
        let of_cases = rule.case_lines.iter().map(|line| Ok((line.clone(), resolve(line)?)));
        let of_cases = of_cases.collect::<Result<_, BuildError>>()?;

        let (key, is_decided) = match source::choose(&files.own, self.config, role.wanted(spec)) {
            Ok(choice) => (Some(choice.key.to_owned()), true),
            Err(Undecided::Several { language, .. }) => (Some(language), false),
            Err(_) => (None, false),
        };
        let found = key.and_then(|key| self.config.language(&key).ok());
        let found = found.map(|found| self.admitted(found, spec, role)).transpose()?;
        // Headers alone, or files that only the problem's lines understand, are in no language.
        if found.is_none() && rule.submit.is_empty() {
            role.admit(None, &spec.source)?;
        }
        let (key, language) = found.map(|(key, table)| (key.to_owned(), table)).unzip();
        let uses = |line: &ShellLine, names: &[&str]| names.iter().any(|it| line.0.contains(it));
        let is_linked = build.is_some() && language.is_none_or(|it| it.run.uses("{program}"));
        let names_entry = rule.lines().any(|line| uses(line, &FOUND));
        let needs_entry = names_entry
            || (!is_linked && run.as_ref().is_none_or(|line| uses(line, &["{program}"])));
        // An interpreter's build only checks the syntax of the entry point, which need not exist.
        let is_compiled = language.is_some_and(|it| !it.run.uses("{main}"));
        let needs_compiler = build.is_none() && is_compiled;
        if build.is_some() && rule.submit.is_empty() {
            files.notes.extend(source::drop_built(&mut files.own));
        }
        let mut all = [&files.own[..], &files.neighbours].concat();
        source::decode_code(&mut all, self.config, self.encoding);
        let provided = rule.provided(key.as_deref());
        source::lay_over(&mut all, provided);

        let reading = Reading { notes: files.notes.clone(), ..Reading::default() };
        let mut plan = CopyPlan { reading, ..CopyPlan::default() };
        let takes_all = !names_entry && !needs_compiler;
        if needs_entry || needs_compiler {
            let is_optional = takes_all && !tests.is_empty();
            let found = self.plan_by_language(spec, files, role, build.is_none());
            let starts = |it: CopyPlan| it.recipe.check_entry().map(|()| it);
            match if is_optional { found.and_then(starts) } else { found } {
                // Unit tests need no entry point, so only the ordinary cases fail for want of one.
                Err(BuildError::Rejected { reason, .. } | BuildError::Undecided(reason))
                    if is_optional =>
                {
                    let words = [SHELL, "-c", r#"echo "$0" >&2; exit 1"#, &reason];
                    plan.recipe.run = Template(words.map(str::to_owned).to_vec());
                    plan.reading.disputable = true;
                }
                found if takes_all => {
                    let (notes, found) = (plan.reading.notes, found?);
                    plan = CopyPlan { reading: Reading { notes, ..found.reading }, ..found };
                }
                found => plan = found?,
            }
        }
        if plan.language.is_none() {
            let titled = |it: &Language| Language { title: it.title.clone().or(key), ..it.clone() };
            plan.language = language.map(titled);
        }
        if !needs_entry && !needs_compiler && build.is_none() && is_decided {
            // The syntax check still makes a typo a `CE`, where there is one file to check.
            let own = all.iter().filter(|file| !provided.contains(file)).cloned().collect();
            let alone = ProgramFiles { own, ..ProgramFiles::default() };
            plan.recipe = self.plan_by_language(spec, alone, Role::Helper, true)?.recipe;
        }
        if needs_compiler {
            // The language has put the sources where its compiler wants them.
            all.retain(|file| !self.config.is_source(file.path.as_ref()));
            source::lay_over(&mut all, &plan.files);
        } else if needs_entry {
            let moved = plan.files.iter().filter(|it| all.iter().all(|file| file.path != it.path));
            all.extend(Vec::from_iter(moved.filter(|_| build.is_none()).cloned()));
        }
        (plan.files, plan.data) = (all, Vec::new());

        let recipe = &mut plan.recipe;
        recipe.limits = rule.limits;
        // Ordinary cases need the packages that the unit tests have.
        if let Some(name) = recipe.run.executable().filter(|_| !tests.is_empty()) {
            let mut folders = tools.folders().filter(|it| it.with_file_name("pyvenv.cfg").exists());
            let own = folders.find_map(|it| self.toolchain(&it.join(name).to_string_lossy()));
            recipe.runtime = own.or(recipe.runtime.take());
        }
        // A Makefile or a script may start the language's tools too.
        let own_tools = plan.language.iter().flat_map(|it| [&it.build, &it.run]);
        let own_tools = own_tools.filter_map(Template::executable);
        tools.programs.extend(own_tools.filter_map(|name| self.toolchain(name)));
        let makefiles =
            Vec::from_iter(provided.iter().filter(|it| source::is_makefile(it)).cloned());
        self.add_recipe_tools(&makefiles, &mut tools);
        let mut lines = ProblemLines { tools, of_cases, makefiles, ..ProblemLines::default() };
        let built = Template(vec!["{program}".to_owned()]);
        if is_linked && !needs_entry {
            recipe.run = built.clone();
        }
        lines.tests = tests.iter().map(|line| recipe.fill(line, &recipe.run).0).collect();
        if let Some(line) = build {
            let script = recipe.fill(&line, &built).0;
            recipe.build = Template(vec![SHELL.to_owned(), "-ec".to_owned(), script]);
            (recipe.compiler, lines.build) = (None, rule.build.clone());
        }
        if let Some(line) = run {
            let shown = BuildCommands { runtime: None, ..recipe.clone() };
            lines.run = rule.run.as_ref().map(|line| shown.fill(line, &recipe.run));
            let line = recipe.fill(&line, &recipe.run);
            let words = line.as_command();
            lines.runs_in_shell = words.is_none();
            recipe.run = Template(words.unwrap_or_else(|| with_arguments(&line)));
            lines.tools.programs.extend(recipe.runtime.take());
        }
        recipe.lines = Some(lines);
        Ok(plan)
    }
}

/// Checks `start`, the first word of a run, against the built `folder`. Where the problem has no
/// `run` and its `build` made one executable, that is the program.
pub(super) fn find_start(
    start: &mut OsString,
    folder: &Path,
    copy: &CopyPlan,
) -> Result<(), BuildError> {
    let path = Path::new(start);
    if path.is_absolute() || folder.join(path).is_file() {
        return Ok(());
    } else if !path.ends_with(EXECUTABLE) {
        return Err(BuildError::rejected(format!(
            "there is no {} to run after the build",
            path.display()
        )));
    }
    if let [only] = &made_programs(folder, &copy.files)[..] {
        *start = format!("./{}", only.path.trim_end_matches(WRAPPED)).into();
    }
    Ok(())
}

impl Program {
    /// Fails if the problem does not say which of the files that it builds is the program.
    pub fn ensure_made(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.built_folder().is_none_or(|folder| folder.join(&self.words[0]).exists()),
            "the problem's `build` makes no single program, so its `run` must say what to start"
        );
        Ok(())
    }

    /// A case's shell line, with the full paths of its tools if it is a group's.
    pub fn resolved(&self, line: &str) -> String {
        let found = self.case_lines.iter().find(|(stated, _)| stated.0 == line);
        found.map_or(line, |(_, resolved)| &resolved.0).to_owned()
    }
}

impl BuildCommands {
    pub(super) fn check_entry(&self) -> Result<(), BuildError> {
        if self.run.uses("{class}") && self.input.class.is_empty() {
            return Err(BuildError::rejected("no class has a `main` method"));
        }
        Ok(())
    }

    /// `line` with its placeholders filled for the working folder, and `program` as `{program}`.
    fn fill(&self, line: &ShellLine, program: &Template) -> ShellLine {
        let words = |template: &Template, toolchain| {
            let words = self.expand(template, toolchain, Path::new("."));
            let words = words.iter().map(|word| quoted(&word.to_string_lossy()).into_owned());
            Vec::from_iter(words).join(" ")
        };
        let runtime = self.runtime.as_ref().filter(|_| program.executable().is_some());
        let mut text =
            line.0.replace("{program}", &words(program, runtime)).replace("{static}", "");
        for name in FOUND.into_iter().chain(["{folder}"]) {
            text = text.replace(name, &words(&Template(vec![name.to_owned()]), None));
        }
        ShellLine(text)
    }
}

/// The words that run `line` with a case's arguments at its end, unless it places them itself.
fn with_arguments(ShellLine(line): &ShellLine) -> Vec<String> {
    let is_placed = ["$@", "$*", "$1", "${1"].iter().any(|mark| line.contains(mark));
    let is_closed = [")", "}", "done", "fi", "esac"].iter().any(|end| line.ends_with(end));
    let script = match is_placed || is_closed {
        true => line.clone(),
        false => format!("{} \"$@\"", line.trim_end_matches(';')),
    };
    [SHELL, "-c", &script, "sh"].map(str::to_owned).to_vec()
}
