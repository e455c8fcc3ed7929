use std::collections::BTreeMap;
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
    pub extensions: Vec<String>,
    /// The extensions of the files that a source may include or import.
    pub modules: Vec<String>,
    pub build: Template,
    pub debug_build: Template,
    pub run: Template,
    /// Prints where the real toolchain is, when the one on `PATH` is a version manager's shim.
    pub locate: Template,
    pub env: BTreeMap<String, String>,
    /// If even this does not build, the toolchain is at fault and not the candidate.
    pub empty_program: Option<String>,
    /// A header that is worth precompiling for a class.
    pub precompile: Option<String>,
    /// What the runtime prints when it is refused memory.
    pub out_of_memory: Vec<String>,
    pub time_factor: Option<Factor>,
    pub extra_time: Option<Factor>,
    pub memory_factor: Option<Factor>,
}

impl Language {
    pub fn allowed_time(&self, time: Duration) -> Duration {
        let extra = Duration::from_secs_f64(self.extra_time.map_or(0.0, |seconds| seconds.0));
        time.mul_f64(self.time_factor.map_or(1.0, |factor| factor.0)) + extra
    }

    pub fn allowed_memory(&self, memory: Bytes) -> Bytes {
        Bytes((memory.0 as f64 * self.memory_factor.map_or(1.0, |factor| factor.0)) as u64)
    }
}

/// The words of a command, which may hold placeholders. Empty for no command.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(pub Vec<String>);

#[rustfmt::skip]
const PLACEHOLDERS: [&str; 9] = [
    "sources", "main", "program", "folder", "class", "static", "memory_mb", "heap_mb", "stack_kb",
];

impl Template {
    pub fn uses(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }

    /// The program that it starts, unless that is what was built.
    pub fn tool(&self) -> Option<&str> {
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
