//! One build, in the sandbox.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::copy::write_files;
use super::dotnet::GUESSED_USINGS;
use super::plan::{BuildCommands, CopyPlan, Shortcuts};
use super::toolchain::Toolchain;
use super::{BuildError, Builder, cause, fill_memory, machine_faults};
use crate::blob::Blob;
use crate::config::Template;
use crate::model::{Bytes, Limits};
use crate::sandbox::system::HAS_STATIC_RUNTIME;
use crate::sandbox::{Command, End, HeadAndTail, Limit, Purpose, View, Workspace};
use crate::source::SourceFile;
use crate::text;

/// What `{program}` is called. No source has a reason to be.
pub(super) const EXECUTABLE: &str = "program.out";
const MESSAGE_LINES: usize = 60;
const MESSAGE_WIDTH: usize = 240;
/// What `{static}` stands for. Loading the C++ library is half the cost of starting a program.
const STATIC_RUNTIME: [&str; 3] = ["-static-libstdc++", "-static-libgcc", "-s"];

impl BuildCommands {
    pub fn build_line(&self) -> Option<&str> {
        Some(&self.lines.as_ref()?.build.as_ref()?.0)
    }

    /// The words of `template`, for the files in `folder`; an empty one is the current folder.
    pub fn expand(
        &self,
        template: &Template,
        toolchain: Option<&Toolchain>,
        folder: &Path,
    ) -> Vec<OsString> {
        let place = |file: &str| {
            // A bare name must not read as an option, or as a file of options.
            let is_plain = file.starts_with(|first: char| first.is_alphanumeric());
            folder.join(if is_plain { file.to_owned() } else { format!("./{file}") })
        };
        let here = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let mut words: Vec<OsString> = Vec::new();
        for word in &template.0 {
            match word.as_str() {
                "{sources}" if self.input.has_c_linkage => {
                    for file in &self.input.sources {
                        let language = if file.ends_with(".c") { "c" } else { "none" };
                        words.extend(["-x".into(), language.into(), place(file).into()]);
                    }
                    words.extend(["-x".into(), "none".into()]);
                }
                "{sources}" => {
                    words.extend(self.input.sources.iter().map(|file| place(file).into()))
                }
                "{package}" => {
                    let folder = Path::new(&self.input.main).parent();
                    let sources = self.input.sources.iter();
                    let own = sources.filter(|file| Path::new(file).parent() == folder);
                    words.extend(own.map(|file| place(file).into()))
                }
                "{main}" => words.push(place(&self.input.main).into()),
                "{static}" => {}
                _ => words.push(
                    word.replace("{program}", &place(EXECUTABLE).to_string_lossy())
                        .replace("{folder}", &here.to_string_lossy())
                        .replace("{class}", &self.input.class)
                        .replace("{main}", &place(&self.input.main).to_string_lossy())
                        .into(),
                ),
            }
        }
        if let Some((toolchain, first)) = toolchain.zip(words.first_mut()) {
            *first = toolchain.executable.clone().into();
        }
        words
    }
}

impl Builder<'_> {
    /// Builds in a scratch folder, and hands that folder to `keep`.
    pub(super) fn compile<T>(
        &self,
        copy: &CopyPlan,
        Shortcuts { headers, static_runtime, go_library, guessed_usings }: Shortcuts<'_>,
        keep: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<T, BuildError> {
        let recipe = &copy.recipe;
        let mut readable = self.readable_with(recipe.compiler.as_ref(), recipe.lines.as_ref());
        readable.extend(
            headers.into_iter().chain(go_library.map(|it| &*it.folder)).map(Path::to_owned),
        );
        // A compiler may be a program for the runtime, as Kotlin's is.
        let runtime = recipe.runtime.as_ref().filter(|_| recipe.compiler.is_some());
        readable.extend(runtime.iter().flat_map(|it| it.readable.clone()));
        readable.extend_from_slice(&recipe.headers.folders);
        // A script or a Makefile starts its compilers itself, so those on `PATH` add the options.
        let (mut direct, mut indirect) = (recipe.headers.words(), Vec::new());
        if !recipe.build.names_c_compiler() {
            std::mem::swap(&mut direct, &mut indirect);
        }
        let checks = recipe.added_flags.as_deref();
        let is_wrapped = checks.is_some() || !indirect.is_empty();
        let compilers = is_wrapped.then(|| self.compilers_with(checks, &indirect)).transpose()?;
        readable.extend(compilers.iter().flat_map(|(_, readable)| readable.clone()));
        let view = Arc::new(View { readable, listable: Vec::new(), purpose: Purpose::Build });
        let mut words = recipe.expand(&recipe.build, recipe.compiler.as_ref(), Path::new(""));
        words.extend(direct.into_iter().map(OsString::from));
        words.extend(headers.into_iter().flat_map(|folder| ["-I".into(), folder.into()]));
        if static_runtime && HAS_STATIC_RUNTIME {
            words.extend(STATIC_RUNTIME.map(OsString::from));
        }
        if go_library.is_some() && recipe.build_line().is_some() {
            // As in Go's table, whose setting a shell would pass over for the sandbox's own.
            words.splice(..0, ["/usr/bin/env", "-u", "TMPDIR", "TMPDIR=."].map(OsString::from));
        }
        let usual = self.config.build.time.0;
        let usual = copy.language.as_ref().map_or(usual, |it| it.allowed_build_time(usual));
        let time = recipe.limits.time.unwrap_or(usual);
        let limits = Limits {
            cpu: time,
            wall: time,
            memory: recipe.limits.memory.unwrap_or(self.config.build.memory.0),
            output: Bytes::mib(64),
        };
        let mut env = self.environment(
            copy.language.as_ref(),
            recipe.compiler.iter().chain(runtime),
            recipe.lines.as_ref(),
        );
        if let Some(((folder, _), path)) = compilers.zip(env.last_mut()) {
            *path =
                path.to_string_lossy().replacen('=', &format!("={}:", folder.display()), 1).into();
        }
        add_header_folders(&mut env, &recipe.input.header_folders);
        env.extend(recipe.compiler.as_ref().and_then(Toolchain::conda_setting));
        let env = env.iter().map(|setting| fill_memory(setting, limits.memory)).collect();
        let command = Command { words, env, limits, patient: true, warm: false };
        let built = self.sandbox.workspace(&view).map_err(Into::into).and_then(|mut workspace| {
            write_files(&copy.files, &workspace.scratch())?;
            go_library.map(|library| library.link_into(&workspace.scratch())).transpose()?;
            if !guessed_usings && copy.files.iter().any(|file| file.path == GUESSED_USINGS) {
                write_files(&[SourceFile::named(GUESSED_USINGS)], &workspace.scratch())?;
            }
            self.run_compiler(&mut workspace, &command, copy)?;
            Ok(keep(&workspace.scratch())?)
        });
        self.sandbox.release(&view);
        built
    }

    fn run_compiler(
        &self,
        workspace: &mut Workspace<'_>,
        command: &Command,
        CopyPlan { files, recipe, .. }: &CopyPlan,
    ) -> Result<(), BuildError> {
        let mut stdout = HeadAndTail::default();
        let run = workspace.run(command, &Blob::default(), &mut stdout)?;
        let name = Path::new(&command.words[0]).file_name().unwrap_or_default().to_string_lossy();
        let name = recipe.build_line().map_or(name.into_owned(), |line| {
            format!("`{}`", text::excerpt(line.as_bytes(), 1, 60))
        });
        let limits = &command.limits;
        if run.end == End::Exit(0) {
            return Ok(());
        }
        machine_faults::rule_out_shortage(
            &self.sandbox,
            Purpose::Build,
            limits,
            &run,
            stdout.start(),
        )?;
        machine_faults::rule_out_interference(&name, limits, &run, files)?;
        let said = String::from_utf8_lossy(run.stderr.end());
        let missing = recipe.lines.as_ref().and_then(|it| Self::missing_tool(&said, &it.makefiles));
        let reason = match run.end {
            End::Unstarted(errno) => {
                let why = io::Error::from_raw_os_error(errno);
                return Err(anyhow!("cannot start {name}: {why}").into());
            }
            End::Exit(_) if missing.is_some() => {
                let tool = missing.unwrap_or_default();
                return Err(BuildError::NotInstalled(format!(
                    "{name} needs `{tool}`, which is not installed; install it"
                )));
            }
            End::Exit(_) => match cause::of_build(&run.stderr, &stdout) {
                Some(cause) => format!("{cause} ({name} rejected it)"),
                None => format!("{name} rejected it"),
            },
            End::Signal(signal) => format!("{name} died of {signal}"),
            End::Stopped(Limit::Cpu | Limit::Wall) => {
                format!("the build ran past its time limit of {} s", limits.wall.as_secs_f64())
            }
            End::Stopped(Limit::Memory) => {
                format!("the build passed its memory limit of {}", limits.memory)
            }
            End::Stopped(Limit::Tasks) => "the build passed its limit of processes".to_owned(),
            End::Stopped(_) => {
                format!("the build wrote more than its limit of {}", Purpose::Build.scratch())
            }
        };
        let output = text::excerpt(
            &[run.stderr.start(), stdout.start()].concat(),
            MESSAGE_LINES,
            MESSAGE_WIDTH,
        );
        Err(BuildError::Rejected { reason, output: (!output.is_empty()).then_some(output) })
    }
}

/// Adds folders to search as `-I` would, since the language's command has no place for that.
fn add_header_folders(env: &mut Vec<OsString>, folders: &[String]) {
    if folders.is_empty() {
        return;
    }
    let stated = env.iter().find_map(|setting| setting.to_str()?.strip_prefix("CPATH="));
    let path =
        Vec::from_iter(stated.into_iter().chain(folders.iter().map(String::as_str))).join(":");
    env.retain(|setting| !setting.as_encoded_bytes().starts_with(b"CPATH="));
    env.push(format!("CPATH={path}").into());
}
