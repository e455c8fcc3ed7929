//! From a [`BuildPlan`] to a [`Program`], by way of the cache.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::anyhow;

use super::cache::{Cache, cache_folder};
use super::copy::{copy_files, write_files};
use super::lines::find_start;
use super::plan::{CopyPlan, Placement, ProblemLines, Shortcuts};
use super::stamps::Stamps;
use super::toolchain::{Toolchain, family};
use super::{BuildError, BuildPlan, Program, all_headers, dotnet, go};
use crate::config::{Config, Language, Template};
use crate::model::SandboxLevel;
use crate::sandbox::system::SYSTEM_PATH;
use crate::sandbox::{Sandbox, View};
use crate::source::{ProgramSpec, Source, SourceFile};
use crate::sync::lock;
use crate::text::Encoding;

#[rustfmt::skip]
const ENVIRONMENT: [&str; 5] = [
    "LANG=C.UTF-8", "ONLINE_JUDGE=true", "CCACHE_DISABLE=1",
    // Finding leaks needs ptrace, and the usual quarantine alone would fill the memory limit.
    "ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=16:handle_abort=1:print_legend=0",
    "UBSAN_OPTIONS=print_stacktrace=1",
];

pub struct Builder<'a> {
    pub(super) config: &'a Config,
    pub(super) sandbox: Arc<Sandbox>,
    pub(super) debug: bool,
    /// The stated encoding of the sources that are not UTF-8.
    pub(super) encoding: Option<Encoding>,
    pub(super) secrets: HashSet<PathBuf>,
    pub(super) readable: Vec<PathBuf>,
    pub(super) cache: Cache,
    pub(super) stamps: Stamps,
    pub(super) should_precompile: AtomicBool,
    pub(super) has_used_headers: AtomicBool,
    toolchains: Mutex<HashMap<String, Option<Toolchain>>>,
    /// The build commands that have been seen to build an empty program.
    proven: Mutex<HashSet<Vec<String>>>,
}

impl<'a> Builder<'a> {
    /// With `debug`, candidates are built by their language's `debug_build`.
    pub fn new(
        config: &'a Config,
        sandbox: Arc<Sandbox>,
        debug: bool,
        encoding: Option<Encoding>,
    ) -> Self {
        let readable = config.sandbox.readable.iter().map(|path| config.base.join(path));
        Self {
            config,
            debug,
            encoding,
            secrets: sandbox.secrets().cloned().collect(),
            readable: readable.filter_map(|path| std::path::absolute(path).ok()).collect(),
            cache: Cache::default(),
            stamps: Stamps::new(sandbox.secrets().cloned().chain(cache_folder())),
            should_precompile: AtomicBool::new(false),
            has_used_headers: AtomicBool::new(false),
            toolchains: Mutex::default(),
            proven: Mutex::default(),
            sandbox,
        }
    }

    /// Says that enough builds are coming to repay precompiling a header.
    pub fn expect_many(&self) {
        self.should_precompile.store(true, Ordering::Relaxed);
    }

    /// From now on, neither this run nor a later one uses a build that was made before.
    pub fn distrust_earlier_builds(&self) {
        self.cache.start_afresh();
    }

    /// Whether [`Self::build`] has nothing to compile.
    pub fn is_built(&self, plan: &BuildPlan) -> bool {
        matches!(plan.kind, Placement::InPlace(_)) || self.cache.find(&plan.fingerprint).is_some()
    }

    pub fn build(&self, plan: &BuildPlan) -> Result<Program, BuildError> {
        let (words, toolchain, files, mut view) = match &plan.kind {
            Placement::InPlace(program) => {
                let view = View {
                    readable: program.files.clone(),
                    listable: program.listable.clone(),
                    purpose: plan.purpose,
                };
                let words = program.words.iter().map(OsString::from).collect();
                (words, &program.toolchain, program.files.clone(), view)
            }
            Placement::Copied(copy) => {
                let (recipe, folder) = (&copy.recipe, self.built_folder(plan, copy)?);
                recipe.check_entry()?;
                let place = if recipe.lines.is_some() { Path::new(".") } else { &folder };
                let mut words = recipe.expand(&recipe.run, recipe.runtime.as_ref(), place);
                words.first_mut().map(|start| find_start(start, &folder, copy)).transpose()?;
                let files = recipe.input.sources.iter().map(|file| folder.join(file)).collect();
                let view =
                    View { readable: vec![folder], listable: Vec::new(), purpose: plan.purpose };
                (words, &recipe.runtime, files, view)
            }
        };
        let folder =
            view.readable.first().filter(|_| matches!(plan.kind, Placement::Copied(_))).cloned();
        view.readable.extend(self.readable_with(toolchain.as_ref(), plan.lines()));
        let memory_tool = plan.copy().and_then(|copy| copy.recipe.memory_tool.clone());
        let checker = memory_tool.as_ref().and_then(|tool| tool.toolchain());
        view.readable.extend(checker.into_iter().flat_map(|it| it.readable.clone()));
        let mut env = self.environment(plan.language(), toolchain.as_ref(), plan.lines());
        env.extend(plan.is_debug().then(|| "RUST_BACKTRACE=1".into()));
        Ok(Program {
            name: plan.name.clone(),
            language: plan.language().cloned(),
            could_debug: !plan.is_debug()
                && plan.language().is_some_and(|one| !one.debug_build.0.is_empty()),
            view: Arc::new(view),
            data: plan.copy().map(|copy| copy.data.clone()).unwrap_or_default(),
            sources: plan.copy().map(|copy| copy.files.clone()).unwrap_or_default(),
            line: plan.lines().and_then(|lines| Some(lines.run.clone()?.0)),
            is_shell: plan.lines().is_some_and(|lines| lines.runs_in_shell),
            test_lines: plan.lines().map(|lines| lines.tests.clone()).unwrap_or_default(),
            runs_in_copy: plan.lines().is_some(),
            case_lines: plan.lines().map(|lines| lines.of_cases.clone()).unwrap_or_default(),
            variants: self.build_variants(plan),
            memory_tool,
            words,
            env,
            files,
            folder,
            redirect: OnceLock::new(),
        })
    }

    fn built_folder(&self, plan: &BuildPlan, copy: &CopyPlan) -> Result<PathBuf, BuildError> {
        if let Some(folder) = self.cache.find(&plan.fingerprint) {
            return Ok(folder);
        }
        if copy.recipe.build.0.is_empty() {
            return Ok(self
                .cache
                .store(&plan.fingerprint, |entry| write_files(&copy.files, entry))?);
        }
        let key = self.key(plan)?;
        if let Some(folder) = self.cache.find(&key) {
            return Ok(folder);
        }
        let keep = |scratch: &Path| {
            self.cache.store(&key, |entry| {
                copy_files(scratch, entry)?;
                copy.recipe.memory_tool.iter().try_for_each(|tool| tool.wrap(entry, &copy.files))
            })
        };
        let built = self.compile_quickly(copy, keep, |_| false);
        let built = built.or_else(|failure| {
            let mended = all_headers::supplied(copy, &failure).ok_or(failure)?;
            self.compile(&mended, Shortcuts::default(), keep)
        });
        if matches!(built, Err(BuildError::Rejected { .. })) && copy.recipe.build_line().is_none() {
            self.prove_toolchain(copy)?;
        }
        built.map_err(|error| self.explain_missing_header(error, copy))
    }

    /// Builds with the shortcuts, and then without if they may explain a failure that is not `known`.
    fn compile_quickly(
        &self,
        copy: &CopyPlan,
        keep: impl Fn(&Path) -> anyhow::Result<PathBuf>,
        is_known: impl Fn(&BuildError) -> bool,
    ) -> Result<PathBuf, BuildError> {
        let (headers, library) = (self.precompiled(copy), self.go_library(copy));
        let keep = |scratch: &Path| {
            library.iter().for_each(|_| go::remove_leftovers(scratch));
            keep(scratch)
        };
        let shortcuts = Shortcuts {
            headers: headers.as_deref(),
            static_runtime: copy.recipe.build.uses("{static}"),
            go_library: library.as_ref(),
            guessed_usings: copy.files.iter().any(|file| file.path == dotnet::GUESSED_USINGS),
        };
        match self.compile(copy, shortcuts, keep) {
            Err(failure) if shortcuts.may_explain(&failure) && !is_known(&failure) => {
                self.compile(copy, Shortcuts::default(), keep)
            }
            built => built,
        }
    }

    fn key(&self, plan: &BuildPlan) -> anyhow::Result<String> {
        // An unconfined build may have included an answer, so no confined run may find it.
        let suffix = if self.sandbox.level()? == SandboxLevel::Off { "-unconfined" } else { "" };
        Ok(format!("{}{suffix}", plan.fingerprint))
    }

    /// Whether the build fails for `reason`, as it did in an earlier run. That run has already ruled
    /// out the shortcuts and the toolchain, so this takes one compilation and not three.
    pub fn is_rejected_again(&self, plan: &BuildPlan, reason: &str) -> bool {
        let is_same = |error: &BuildError| matches!(error, BuildError::Rejected { reason: now, .. } if now == reason);
        if let Placement::Copied(copy) = &plan.kind
            && !copy.recipe.build.0.is_empty()
            && !self.is_built(plan)
        {
            let keep = |scratch: &Path| {
                self.cache.store(&self.key(plan)?, |entry| copy_files(scratch, entry))
            };
            if self.compile_quickly(copy, keep, is_same).is_err_and(|error| is_same(&error)) {
                return true;
            }
        }
        self.build(plan).is_err_and(|error| is_same(&error))
    }

    /// A compiler that rejects everything is our fault, and must not be a student's zero.
    fn prove_toolchain(&self, failed: &CopyPlan) -> Result<(), BuildError> {
        let proven = || lock(&self.proven);
        let Some(language) =
            failed.language.as_ref().filter(|_| !proven().contains(&failed.recipe.build.0))
        else {
            return Ok(());
        };
        let Some(file) = empty_source(language) else { return Ok(()) };
        let mut recipe = failed.recipe.clone();
        (recipe.input.sources, recipe.input.main) = (vec![file.path.clone()], file.path.clone());
        // No submission has hidden files, so those are what we added for the compiler.
        let added = failed.files.iter().filter(|file| file.path.starts_with('.')).cloned();
        let (files, its_language) = (added.chain([file]).collect(), Some(language.clone()));
        let empty = CopyPlan { files, recipe, language: its_language, ..CopyPlan::default() };
        let library = self.go_library(&empty);
        let shortcuts = Shortcuts { go_library: library.as_ref(), ..Shortcuts::default() };
        match self.compile(&empty, shortcuts, |_| Ok(())) {
            Ok(()) => drop(proven().insert(empty.recipe.build.0)),
            Err(BuildError::Rejected { reason, output }) => {
                let title = language.title.as_deref().unwrap_or_default();
                let why = output.unwrap_or(reason);
                return Err(anyhow!("{title} cannot build even an empty program here; see `gradelight doctor`\n{why}").into());
            }
            Err(other) => return Err(other),
        }
        Ok(())
    }

    /// The least program in a language, to see whether the language works here.
    pub fn empty_program(&self, key: &str) -> Option<ProgramSpec> {
        let file = empty_source(self.config.languages.get(key)?)?;
        Some(ProgramSpec {
            language: Some(key.to_owned()),
            ..ProgramSpec::new(key, Source::Files(vec![file]))
        })
    }

    pub(super) fn toolchain(&self, name: &str) -> Option<Toolchain> {
        let find = || Toolchain::find(name, self.locator(name));
        lock(&self.toolchains).entry(name.to_owned()).or_insert_with(find).clone()
    }

    pub(super) fn locator(&self, name: &str) -> Option<&Template> {
        let mut all = self.config.languages.values().map(|language| &language.locate);
        all.find(|locate| locate.executable().is_some_and(|own| family(own) == family(name)))
    }

    pub(super) fn readable_with(
        &self,
        toolchain: Option<&Toolchain>,
        lines: Option<&ProblemLines>,
    ) -> Vec<PathBuf> {
        let of_lines = lines.iter().flat_map(|lines| lines.tools.readable());
        let own = toolchain.iter().flat_map(|it| &it.readable);
        self.readable.iter().chain(own).chain(of_lines).cloned().collect()
    }

    pub(super) fn environment<'t>(
        &self,
        language: Option<&Language>,
        toolchains: impl IntoIterator<Item = &'t Toolchain>,
        lines: Option<&ProblemLines>,
    ) -> Vec<OsString> {
        let mut path = OsString::from("PATH=");
        let of_lines = lines.iter().flat_map(|lines| lines.tools.folders());
        let of_tools =
            Vec::from_iter(toolchains.into_iter().filter_map(|it| it.executable.parent()));
        for folder in of_lines.chain(of_tools) {
            path.extend([folder.as_os_str(), ":".as_ref()]);
        }
        path.push(SYSTEM_PATH);
        // First, since the first of two settings of a name is the one that counts.
        let own = language.into_iter().flat_map(|language| &language.env);
        let own = own.map(|(name, value)| format!("{name}={value}").into());
        own.chain(ENVIRONMENT.map(OsString::from)).chain([path]).collect()
    }
}

fn empty_source(language: &Language) -> Option<SourceFile> {
    let path = format!("Main.{}", language.usual_extension()?);
    Some(SourceFile { path, bytes: language.empty_program.clone()?.into_bytes() })
}
