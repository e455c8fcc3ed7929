//! The command line of `kit`.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Outcome;
use super::flags::{ProblemFlags, RunFlags};
use super::results::SharedFolder;
use crate::commands::kit::{Kit, KitPart};
use crate::config::{self, Config};
use crate::formats::{self, Use};
use crate::problem::Problem;
use crate::report::screen::Screen;
use crate::text::{count, some_of, visible};

/// Write what students need to test their own work, with nothing hidden in it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gradelight kit -p hw1 -o starter")]
pub struct KitArgs {
    /// The folder to hand out
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    problem: ProblemFlags,
    #[command(flatten)]
    running: RunFlags,
}

impl KitArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let config = self.problem.config.load_for_others()?;
        if let Some(file) = config::personal_file().filter(|file| file.exists()) {
            screen.warn(&format!(
                "the kit is made without your own {}; put what students need in config.toml",
                file.display()
            ));
        }
        let homework = formats::load_homework(&self.problem.choice(Use::Grading), &config)?;
        homework.problems.iter().try_for_each(|problem| self.check(problem, &config))?;
        let runner = self.running.runner(&config, &homework.problems, false, screen)?;

        let mut kit = Kit::new(&config, &|warning| screen.warn(warning))?;
        let (mut summary, mut points) = (String::new(), Vec::new());
        for (index, mut problem) in homework.problems.into_iter().enumerate() {
            let name = problem.name.clone();
            formats::add_unit_tests(&mut problem, &[], &config, false, &runner)?;
            let part = kit.add(problem, &runner).with_context(|| format!("no kit for {name}"))?;
            summary += &format!("{}: {}\n", visible(&name), describe(&part));
            let worth = homework.points.as_ref().filter(|_| part.cases > 0);
            points.extend(worth.map(|worth| (name, worth[index])));
        }
        kit.finish(&homework.name, points)?;

        let mut out = SharedFolder::open(&self.output)?;
        kit.files.iter().try_for_each(|name| out.add(name, &fs::read(kit.path(name))?))?;
        let edited = Vec::from_iter(out.finish()?.iter().map(|path| path.display().to_string()));
        ensure!(
            edited.is_empty(),
            "no longer in the kit and perhaps hidden now, but you edited it: {}; remove it before you hand the kit out",
            some_of(&edited, 10)
        );
        screen.end_progress();
        let folder = visible(self.output.display().to_string());
        screen.print(&format!(
            "{summary}Wrote the kit in {folder}. Its TESTING.md tells students how to use it.\n"
        ));
        Ok(Outcome::Passed)
    }

    fn check(&self, problem: &Problem, config: &Config) -> Result<()> {
        ensure!(
            !problem.shows_hidden,
            "{} is a package, whose settings a kit cannot state; make a problem in config.toml \
             whose `cases` is its data/sample",
            problem.name
        );
        let real = |path: &Path| path.canonicalize().or_else(|_| path::absolute(path));
        let output = real(&self.output)?;
        let provided = formats::table_of(&problem.name, config).and_then(|it| it.provide.as_ref());
        let provided = provided.map(|folder| config.base.join(folder));
        for own in problem.secrets.iter().chain(&config.path).chain(&provided) {
            if own
                .canonicalize()
                .is_ok_and(|own| own.starts_with(&output) || output.starts_with(own))
            {
                bail!("-o would mix the kit with your own {}; name another folder", own.display());
            }
        }
        Ok(())
    }
}

fn describe(part: &KitPart) -> String {
    if part.cases == 0 {
        return "left out, since every case is hidden".to_owned();
    }
    let mut text = format!(
        "{}, and {} left out",
        count(part.cases, "visible case"),
        count(part.hidden, "hidden case")
    );
    if !part.left_out.is_empty() {
        text +=
            &format!("\n  left out too, as only for hidden cases: {}", some_of(&part.left_out, 20));
    }
    for job in &part.programs {
        text += &format!("\n  the kit has your {job}'s source; see that it gives no solution away");
    }
    text
}
