//! A language's table, and the commands in it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Factor;
use crate::model::Bytes;
use crate::text;

/// A `[languages.NAME]` table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub title: Option<String>,
    /// The key of the table that gives this one the keys that it lacks.
    pub like: Option<String>,
    /// The key of the table to use where this one's compiler is not installed.
    pub fallback: Option<String>,
    pub extensions: Vec<String>,
    /// The extensions of the files that a source may include or import.
    pub modules: Vec<String>,
    /// The keys of other languages whose sources its build takes too.
    pub links: Vec<String>,
    /// What starts a comment. `//` brings `/* */` with it.
    pub comment: Option<String>,
    /// Patterns for a source that can start a program, and for one that a test framework runs.
    pub entry: Option<String>,
    pub test: Option<String>,
    /// A pattern whose first group that matches is a name that other sources can use without an import.
    pub defines: Option<String>,
    /// Patterns for code that reads standard input, and for code that opens a file.
    pub reads_input: Option<String>,
    pub opens_files: Option<String>,
    /// Which file states its extensions, from 0 for the built-in one. A later file's beat an earlier's.
    #[serde(skip)]
    pub extensions_rank: u8,
    pub build: Template,
    pub debug_build: Template,
    /// Folders of headers. Their paths differ between machines, so they are in no digest of a table.
    #[serde(skip_serializing)]
    pub include: Vec<PathBuf>,
    pub define: Vec<Macro>,
    pub run: Template,
    /// Prints where the real toolchain is, when the one on `PATH` is a version manager's shim.
    pub locate: Template,
    pub env: BTreeMap<String, String>,
    /// With `false`, its interpreter is started afresh for each run.
    pub warm: Option<bool>,
    /// If even this does not build, the toolchain is at fault and not the candidate.
    pub empty_program: Option<String>,
    /// A header that is worth precompiling for a class.
    pub precompile: Option<String>,
    /// What the runtime prints when it is refused memory.
    pub out_of_memory: Vec<String>,
    /// Seconds that a slow compiler gets on top of `[build] time`.
    pub extra_build_time: Option<Factor>,
    pub time_factor: Option<Factor>,
    pub extra_time: Option<Factor>,
    pub memory_factor: Option<Factor>,
}

impl Language {
    pub fn starts_by_class(&self) -> bool {
        self.run.uses("{class}")
    }

    /// Whether all sources in the language become one program, which can then have only one entry point.
    pub fn links_all(&self) -> bool {
        !self.starts_by_class() && !self.build.uses("{main}") && !self.run.uses("{main}")
    }

    /// Whether its compiler takes `-I` and `-D`.
    pub fn includes_headers(&self) -> bool {
        self.build.names_c_compiler() || self.modules.iter().any(|extension| extension == "h")
    }

    /// Checks the table that all files make together. `stated` is one file's part of it.
    pub(super) fn check_complete(&self, stated: &Self) -> Result<(), String> {
        if self.run.0.is_empty() {
            return Err("needs `run`, the command that starts a program".to_owned());
        } else if stated.include.len() + stated.define.len() > 0 && !self.includes_headers() {
            return Err("has no C or C++ compiler to take `include` or `define`; \
                 use `build` or `env`, with [sandbox] `readable`"
                .to_owned());
        }
        Ok(())
    }

    /// The error names the key of a pattern that is no regular expression.
    pub(super) fn check_patterns(&self) -> Result<(), String> {
        let keys = ["entry", "test", "defines", "reads_input", "opens_files"];
        let all = [&self.entry, &self.test, &self.defines, &self.reads_input, &self.opens_files];
        for (key, pattern) in keys.into_iter().zip(all) {
            let compiled = pattern.as_deref().map(regex_lite::Regex::new).transpose();
            compiled.map_err(|error| format!("`{key}` is not a regular expression: {error}"))?;
        }
        Ok(())
    }

    /// The extension that its compiler expects of a source.
    pub fn usual_extension(&self) -> Option<&str> {
        self.extensions.first().or(self.modules.first()).map(String::as_str)
    }

    pub fn allowed_build_time(&self, time: Duration) -> Duration {
        time + Duration::from_secs_f64(self.extra_build_time.map_or(0.0, |seconds| seconds.0))
    }

    pub fn allowed_time(&self, time: Duration) -> Duration {
        let extra = Duration::from_secs_f64(self.extra_time.map_or(0.0, |seconds| seconds.0));
        time.mul_f64(self.time_factor.map_or(1.0, |factor| factor.0)) + extra
    }

    pub fn allowed_memory(&self, memory: Bytes) -> Bytes {
        Bytes((memory.0 as f64 * self.memory_factor.map_or(1.0, |factor| factor.0)) as u64)
    }
}

/// `NAME` or `NAME=VALUE`, as a compiler's `-D` takes it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Macro(pub String);

impl Macro {
    pub fn name(&self) -> &str {
        self.0.split(['=', '(']).next().unwrap_or_default()
    }
}

impl TryFrom<String> for Macro {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let stated = Self(text);
        let is_valid = stated.name().starts_with(|first: char| !first.is_ascii_digit())
            && stated.name().chars().all(|one| one.is_alphanumeric() || one == '_')
            && !stated.0.contains(['\n', '\0']);
        is_valid.then_some(stated).ok_or("expected NAME or NAME=VALUE, as in LOCAL or MAX_N=100")
    }
}

impl FromStr for Macro {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.to_owned().try_into()
    }
}

/// The words of a command, which may hold placeholders. Empty for no command.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(pub Vec<String>);

#[rustfmt::skip]
const PLACEHOLDERS: [&str; 12] = [
    "sources", "main", "program", "folder", "class", "static", "memory_mb", "heap_mb", "stack_kb",
    "heap_hex", "package", "csc",
];

impl Template {
    pub fn uses(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }

    /// Whether the command is a C or C++ compiler's, as are `g++-14 …` and `ccache clang …`.
    pub fn names_c_compiler(&self) -> bool {
        self.0.iter().take(2).filter(|word| !word.starts_with('-')).any(|word| {
            let mut parts = word.rsplit('/').next().unwrap_or_default().split('-');
            parts.any(|it| ["cc", "c++", "gcc", "g++", "clang", "clang++"].contains(&it))
        })
    }

    /// The program that the command starts, unless that is what was built.
    pub fn executable(&self) -> Option<&str> {
        self.0.first().map(String::as_str).filter(|word| !word.contains('{'))
    }
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(command: String) -> Result<Self, String> {
        let is_name = |name: &&str| {
            name.len() > 2 && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        };
        let braced = command.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        for name in braced.filter(is_name).filter(|name| !PLACEHOLDERS.contains(name)) {
            if !command.contains(&format!("${{{name}}}")) {
                let meant = text::nearest(name, PLACEHOLDERS).unwrap_or("main");
                return Err(format!("unknown placeholder {{{name}}}; did you mean {{{meant}}}?"));
            }
        }
        shlex::split(&command).map(Self).ok_or_else(|| "a quote is not closed".to_owned())
    }
}
