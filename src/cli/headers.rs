//! `-I` and `-D`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::config::{Config, Macro};
use crate::files::from_home;
use crate::run::Runner;

#[derive(clap::Args)]
#[command(next_help_heading = "C and C++")]
pub struct HeaderFlags {
    /// Look for headers in DIR too, which the compiler may then read; may be repeated
    #[arg(short = 'I', long, value_name = "DIR")]
    include: Vec<PathBuf>,
    /// Define a macro; may be repeated
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<Macro>,
}

impl HeaderFlags {
    /// A flag beats a key: its folders are searched first, and its macros replace their namesakes.
    pub fn add_to(&self, mut config: Config) -> Result<Config> {
        let mut folders = Vec::new();
        for stated in &self.include {
            // A shell leaves the `~` of `-I~/lib` as it is.
            let folder = stated.to_str().and_then(from_home).unwrap_or(stated.clone());
            ensure!(folder.is_dir(), "-I: there is no folder {}", stated.display());
            folders.push(std::path::absolute(&folder).context("-I")?);
        }
        for language in config.languages.values_mut().filter(|it| it.includes_headers()) {
            language.include.splice(..0, folders.iter().cloned());
            language.define.retain(|old| self.define.iter().all(|new| new.name() != old.name()));
            language.define.extend_from_slice(&self.define);
        }
        Ok(config)
    }

    /// For when every program has been planned.
    pub fn warn_if_unused(&self, runner: &Runner<'_>) {
        if self.include.len() + self.define.len() > 0 && !runner.builder.has_used_headers() {
            runner.warn("-I and -D changed nothing, since no C or C++ source was built");
        }
    }
}
