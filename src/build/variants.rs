//! Further builds of a program, for the groups that ask for sanitizers or for a check of memory.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::copy::write_files;
use super::line_tools::quoted;
use super::memory_tool::MemoryTool;
use super::plan::{BuildCommands, CopyPlan, Placement};
use super::toolchain::family;
use super::{BuildError, BuildPlan, Builder, Program};
use crate::digest::Digest;
use crate::source::SourceFile;

const C_COMPILERS: [&str; 6] = ["cc", "c++", "gcc", "g++", "clang", "clang++"];
const SANITIZERS: &str = "-g -fsanitize=address,undefined -fno-sanitize-recover=all";
/// Flags that would hide the lines or the allocations, or turn a new warning into an error.
const DROPPED_FLAGS: &str = "-s|-static|-Wl,-s|-Werror*";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Variant {
    Debug,
    Leaks,
}

/// A program's variants, or why one could not be built. It has none that would be no different.
pub type Variants = BTreeMap<Variant, Result<Arc<Program>, String>>;

pub(super) fn is_c_compiler(name: &str) -> bool {
    C_COMPILERS.contains(&family(name))
}

impl Builder<'_> {
    /// `copy` as `--debug` builds it, if that is different.
    pub(super) fn debugged(&self, copy: &CopyPlan) -> Option<CopyPlan> {
        let mut recipe = BuildCommands { debug: true, ..copy.recipe.clone() };
        let own = copy.language.as_ref().map(|language| &language.debug_build);
        if copy.recipe.debug || own.is_some_and(|build| build.0.is_empty()) {
            return None;
        } else if recipe.build_line().is_some() {
            recipe.added_flags = Some(SANITIZERS.to_owned());
        } else {
            recipe.build = own?.clone();
            recipe.compiler = recipe.build.executable().and_then(|name| self.toolchain(name));
        }
        Some(CopyPlan { recipe, ..copy.clone() })
    }

    /// `copy` built for a check of its memory, unless its language frees memory by itself.
    fn leak_checked(&self, copy: &CopyPlan) -> Option<CopyPlan> {
        let tool = self.memory_tool();
        let mut recipe = BuildCommands { debug: false, ..copy.recipe.clone() };
        if recipe.build_line().is_some() {
            recipe.added_flags = Some(tool.flags().to_owned());
        } else {
            recipe.build = copy.language.as_ref()?.build.clone();
            let compiler = recipe.build.executable().filter(|name| is_c_compiler(name))?;
            recipe.compiler = self.toolchain(compiler);
            let is_dropped = |word: &str| {
                let is_it = |flag: &str| {
                    flag.strip_suffix('*').map_or(flag == word, |it| word.starts_with(it))
                };
                word == "{static}" || DROPPED_FLAGS.split('|').any(is_it)
            };
            recipe.build.0.retain(|word| !is_dropped(word));
            recipe.build.0.extend(tool.flags().split(' ').map(str::to_owned));
        }
        recipe.memory_tool = Some(tool);
        Some(CopyPlan { recipe, ..copy.clone() })
    }

    /// Adds the plans of the `wanted` variants, on which the program's results then depend too.
    pub(super) fn add_variants(&self, plan: &mut BuildPlan, wanted: impl Iterator<Item = Variant>) {
        for variant in wanted {
            let copy = plan.copy().and_then(|copy| match variant {
                Variant::Debug => self.debugged(copy),
                Variant::Leaks => self.leak_checked(copy),
            });
            let Some(kind) = copy.map(|copy| Placement::Copied(copy.into())) else { continue };
            let own = self.fingerprinted(&plan.name, plan.purpose, kind);
            plan.fingerprint =
                Digest::default().part(&plan.fingerprint).part(&own.fingerprint).finish();
            plan.variants.push((variant, own));
        }
    }

    /// The program itself has built, so a variant that does not is no fault of its author's.
    pub(super) fn build_variants(&self, plan: &BuildPlan) -> Variants {
        let mut built = Variants::new();
        // The last first, so that a case may ask for both.
        for (variant, plan) in plan.variants.iter().rev() {
            let program = self.build(plan).map(|mut program| {
                // An exit code of 1 could be the one that a case expects, or be lost in a pipe.
                let options = program
                    .env
                    .iter_mut()
                    .filter(|it| it.to_string_lossy().contains("SAN_OPTIONS="));
                options.for_each(|setting| setting.push(":abort_on_error=1"));
                Arc::new(Program { variants: built.clone(), ..program })
            });
            let what = match variant {
                Variant::Debug => "the program with sanitizers",
                Variant::Leaks => "the program for the check of its memory",
            };
            built.insert(*variant, program.map_err(|error| format!("{:#}", error.of(what))));
        }
        built
    }

    /// A folder of scripts, named as the C compilers are, that add the flags for `checks` and
    /// the words of `options` to a Makefile's own.
    pub(super) fn compilers_with(
        &self,
        checks: Option<&str>,
        options: &[String],
    ) -> Result<(PathBuf, Vec<PathBuf>), BuildError> {
        let filter = checks.map_or(String::new(), |_| {
            format!(
                "for word do\n  shift\n  case $word in {DROPPED_FLAGS}) ;; *) set -- \"$@\" \"$word\" ;; esac\ndone\n"
            )
        });
        let options = options.iter().map(|word| quoted(word));
        let flags = Vec::from_iter(checks.map(Into::into).into_iter().chain(options)).join(" ");
        let listed = std::fs::read_dir("/usr/bin").into_iter().flatten().flatten();
        let listed = listed.filter_map(|entry| entry.file_name().into_string().ok());
        let names = listed.filter(|name| is_c_compiler(name)).chain(C_COMPILERS.map(str::to_owned));
        let found = BTreeMap::from_iter(
            names.filter_map(|name| Some((name.clone(), self.toolchain(&name)?))),
        );
        let scripts = Vec::from_iter(found.iter().map(|(name, compiler)| {
            let script = format!(
                "#!/bin/sh\n{filter}exec {} \"$@\" {flags}\n",
                quoted(&compiler.executable.to_string_lossy())
            );
            SourceFile { path: name.clone(), bytes: script.into_bytes() }
        }));
        let key = Digest::default().settings(&scripts).finish();
        let store = || self.cache.store(&key, |entry| write_files(&scripts, entry));
        let folder = self.cache.find(&key).map_or_else(store, Ok)?;
        let readable = found.into_values().flat_map(|compiler| compiler.readable);
        Ok((folder.clone(), readable.chain([folder]).collect()))
    }
}

impl Program {
    pub fn variant(&self, variant: Variant) -> Result<Option<&Self>> {
        let built = self.variants.get(&variant).map(|it| it.as_deref().map_err(Clone::clone));
        built.transpose().map_err(anyhow::Error::msg)
    }

    /// The tool that this variant runs under, if its build made anything for one to check.
    pub fn memory_tool(&self) -> Option<&MemoryTool> {
        self.memory_tool
            .as_ref()
            .filter(|_| self.folder.as_deref().is_some_and(MemoryTool::has_wrapped))
    }
}
