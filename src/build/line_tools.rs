//! The tools that a problem's shell lines name: where they are, and what they must read.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::command::full_path;
use super::fingerprint::paths_in;
use super::toolchain::{Toolchain, is_system_folder};
use super::variants::is_c_compiler;
use super::{BuildError, BuildRule, Builder};
use crate::config::ShellLine;
use crate::files::{self, from_home};
use crate::source::SourceFile;

#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct LineTools {
    /// Their folders come first on `PATH`, in this order.
    pub programs: Vec<Toolchain>,
    /// The files that the lines name by an absolute path, such as a jar.
    pub files: Vec<PathBuf>,
}

impl LineTools {
    pub fn readable(&self) -> impl Iterator<Item = &PathBuf> {
        self.programs.iter().flat_map(|it| &it.readable).chain(&self.files)
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let folders = self.programs.iter().filter_map(|it| it.executable.parent());
        folders.filter(|it| !is_system_folder(it))
    }
}

impl Builder<'_> {
    /// Whether every tool that the lines of `rule` name is installed.
    pub fn has_tools_for(&self, rule: &BuildRule) -> bool {
        rule.lines().all(|line| self.find_tools(line, &mut LineTools::default()).is_ok())
    }

    /// Adds the tools of `line` to `tools`, and gives the line with each tool's full path.
    pub(super) fn find_tools(
        &self,
        line: &ShellLine,
        tools: &mut LineTools,
    ) -> Result<ShellLine, BuildError> {
        let (mut resolved, mut copied, mut activated) = (String::new(), 0, None::<PathBuf>);
        for word in line.words() {
            let name = word.text.as_str();
            let in_environment = self.in_virtual_environment(name);
            let tool = match &in_environment {
                Some(path) if path.ends_with("activate") => {
                    activated = path.parent().map(Path::to_owned);
                    Toolchain::at(path.with_file_name("python"))
                }
                Some(path) if word.is_program => Toolchain::find(&path.to_string_lossy(), None),
                _ if !word.is_program => {
                    tools.files.extend(paths_in(name).flat_map(|path| self.shared_files(path)));
                    continue;
                }
                // The submission, the provided files or the build bring it.
                _ if name.contains('/') && !name.starts_with(['/', '~']) && !is_venv(name) => {
                    continue;
                }
                _ => {
                    let own = activated.as_ref().and_then(|bin| Toolchain::at(bin.join(name)));
                    own.or_else(|| self.line_tool(name))
                }
            };
            let tool = tool.ok_or_else(|| {
                BuildError::NotInstalled(format!(
                    "`{}` needs `{name}`, which is not installed; install it, or correct the line",
                    line.0
                ))
            })?;
            let path = in_environment.as_ref().unwrap_or(&tool.executable).to_string_lossy();
            // A compiler is left to `PATH`, where a variant puts its own first.
            if name.contains('/') || !is_c_compiler(name) {
                resolved.extend([&line.0[copied..word.place.start], &*quoted(&path)]);
                copied = word.place.end;
            }
            tools.programs.push(tool);
        }
        Ok(ShellLine(resolved + &line.0[copied..]))
    }

    /// Adds the tools that start the recipes of `makefiles`, or that their variables name. One that
    /// is missing may belong to a target that is not made.
    pub(super) fn add_recipe_tools(&self, makefiles: &[SourceFile], tools: &mut LineTools) {
        for text in makefiles.iter().map(SourceFile::text) {
            let lines = text.lines().filter_map(|line| {
                line.strip_prefix('\t').or_else(|| Some(line.split_once('=')?.1))
            });
            for line in lines.map(|line| line.trim_start_matches(['@', '-', ' '])) {
                let _ = self.find_tools(&ShellLine(line.to_owned()), tools);
            }
        }
    }

    /// The tool that a failed build lacked, if the problem's own files name it, as a Makefile does.
    pub(super) fn missing_tool(said: &str, provided: &[SourceFile]) -> Option<String> {
        let ends = [": not found", ": command not found", ": No such file or directory"];
        let is_from_starter =
            |line: &&str| ["make", "/bin/sh", "sh:"].iter().any(|it| line.starts_with(it));
        let mut names = said.lines().filter(is_from_starter).filter_map(|line| {
            ends.iter().find_map(|end| line.strip_suffix(end))?.rsplit(": ").next()
        });
        let is_named = |name: &str| {
            let is_in = |file: &SourceFile| {
                file.text().split([' ', '\t', '\n', '=', '@']).any(|it| it == name)
            };
            provided.iter().any(is_in)
        };
        // Make says the same of a missing source.
        names
            .find(|name| !name.contains('.') && said.contains("Error 127") && is_named(name))
            .map(str::to_owned)
    }

    /// The full path of `word`, if that is in a Python virtual environment's folder of programs.
    fn in_virtual_environment(&self, word: &str) -> Option<PathBuf> {
        let path = full_path(&self.config.base.join(from_home(word).unwrap_or(word.into())));
        let prefix = path.parent().filter(|_| word.contains('/'))?.parent()?;
        prefix.join("pyvenv.cfg").is_file().then_some(path)
    }

    /// A version manager's shim that no language locates stands for a program beside one that is.
    fn line_tool(&self, name: &str) -> Option<Toolchain> {
        let found = self.toolchain(&from_home(name).unwrap_or(name.into()).to_string_lossy())?;
        let folder = found.executable.parent()?;
        let located = self.config.languages.values().filter_map(|it| it.locate.executable());
        let mut beside = located.filter(|other| {
            self.locator(name).is_none() && !is_system_folder(folder) && folder.join(other).exists()
        });
        let real = beside.find_map(|other| {
            let other = self.toolchain(&folder.join(other).to_string_lossy())?;
            Toolchain::at(other.executable.with_file_name(found.executable.file_name()?))
        });
        real.or(Some(found))
    }

    /// `path` if it is a file that holds no answer; for a folder, the jars in it.
    fn shared_files(&self, path: &Path) -> Vec<PathBuf> {
        let jars =
            files::entries(path).filter(|file| file.extension().is_some_and(|it| it == "jar"));
        let is_shared = |file: &PathBuf| {
            let real =
                file.canonicalize().ok().filter(|it| it.is_file() && !it.starts_with("/proc"));
            real.is_some_and(|real| !real.ancestors().any(|it| self.secrets.contains(it)))
        };
        let mut files = Vec::from_iter(jars.chain([path.to_owned()]).filter(is_shared));
        files.sort();
        files
    }
}

/// Whether a path is by its name in a virtual environment, which no submission can bring.
fn is_venv(path: &str) -> bool {
    path.contains("venv/bin/")
}

pub(super) fn quoted(word: &str) -> std::borrow::Cow<'_, str> {
    shlex::try_quote(word).unwrap_or_default()
}
