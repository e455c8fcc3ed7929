//! The command line of `init`.

use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use crate::commands::init;
use crate::report::screen::Screen;
use crate::report::style::BOLD;
use crate::text;

/// Start a problem of your own: a small working one, to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradelight init streak && cd streak && gradelight verify")]
pub struct InitArgs {
    /// The folder to write it in, which also names the problem
    dir: PathBuf,
    /// The kind of problem or assignment
    #[arg(long, value_enum, default_value_t, value_name = "NAME")]
    template: init::ProblemKind,
}

impl InitArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let name = init::write(&self.dir, self.template)?;
        let wrong = self.template.wrong_solution();
        let trial = wrong.map(|path| format!("  gradelight test {} -p {name}\n", path.display()));
        let folder = self.dir.to_string_lossy();
        let folder = text::visible(&*shlex::try_quote(&folder)?);
        screen.print(&format!(
            "Wrote the problem {BOLD}{name}{BOLD:#}. Its config.toml says what each file is for. Next:\n\n  \
             cd {folder}\n  \
             gradelight verify\n{}",
            trial.unwrap_or_default()
        ));
        Ok(Outcome::Passed)
    }
}
