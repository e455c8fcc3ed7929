//! The command line of `grade`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Outcome;
use super::bounds::BoundFlags;
use super::flags::{JudgingFlags, LanguageFlag};
use super::reports::ReportFlags;
use super::results::{self, Results};
use crate::build::include_folders;
use crate::class::{Class, Roster, SheetChoice, read_adjustments};
use crate::commands::grade::{self, GradeOptions, ShardChoice};
use crate::config::{CONFIG_FILE, Config, Points};
use crate::files;
use crate::formats::{self, Use};
use crate::model::{CommandName, Report};
use crate::problem::Homework;
use crate::report::screen::Screen;
use crate::text::visible;

/// Grade a folder or zip of submissions into a gradebook, feedback and a web page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradelight grade submissions.zip -p mirror-install -o results
  gradelight grade submissions.zip -p hw1 -o results --roster export.csv --adjust appeals.csv

Run the same command again to go on after an interrupt, or to grade only what has changed.")]
pub struct GradeArgs {
    /// A folder or a zip with a file, a folder or a zip a student, or Canvas's or Moodle's download
    submissions: PathBuf,
    /// The folder for the gradebook, the feedback and the page
    #[arg(short, long, value_name = "DIR", alias = "out")]
    output: PathBuf,
    /// The class, as Canvas's or Moodle's exported sheet, which is filled in, or as a plain list
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The full mark in the platform's sheet [default: the one that the roster states]
    #[arg(long, value_name = "N", requires = "roster", value_parser = full_mark)]
    points: Option<f64>,
    /// The column of Canvas's sheet that gets the grades
    #[arg(long, value_name = "TITLE", requires = "roster")]
    assignment: Option<String>,
    /// A sheet with the columns student and any of score, excuse_late and comment
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// Also stress-test every submission for N runs; this changes no score
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    stress: Option<u64>,
    /// Grade only the Ith of N parts of the class, for `merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<ShardChoice>,
    /// Also write the sources that are judged, a folder a student, for JPlag or Dolos
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// Build and judge everything again, whatever an earlier run has kept
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    language: LanguageFlag,
    #[command(flatten)]
    judging: JudgingFlags,
    #[command(flatten)]
    bounds: BoundFlags,
    #[command(flatten)]
    pub reports: ReportFlags,
}

fn full_mark(text: &str) -> Result<f64, &'static str> {
    let number = text.parse::<f64>().ok().filter(|&number| number > 0.0);
    Ok(Points::try_from(number.ok_or("expected a number above 0")?)?.0)
}

impl GradeArgs {
    pub(super) fn run(&self, screen: &Screen) -> Result<Outcome> {
        let problem = self.judging.problem.name.as_deref();
        let report =
            self.reports.around(CommandName::Grade, problem, screen, || self.grade(screen))?;
        Ok(results::outcome(&report, screen))
    }

    fn grade(&self, screen: &Screen) -> Result<Report> {
        self.bounds.start_clock();
        let is_class_folder = files::is_same(&self.output, &self.submissions);
        ensure!(!is_class_folder, "-o is the folder of submissions; name another");
        let is_taken = |folder: &PathBuf| {
            [&self.submissions, &self.output]
                .iter()
                .any(|it| *it == folder || files::is_same(it, folder))
        };
        ensure!(
            !self.export.iter().any(is_taken),
            "--export needs a folder of its own; name another"
        );
        let config = self.judging.config(Some(&self.submissions))?;
        if config.path.is_none() && Path::new(CONFIG_FILE).exists() {
            screen.warn("config.toml is among the submissions, so it is not read; if it is yours, add --config config.toml");
        }
        if let Some(file) = &config.personal {
            let file = visible(file.display().to_string());
            screen.print(&format!("Using your own settings in {file}.\n"));
        }
        self.keep_submissions_apart(&config)?;
        let wanted = self.bounds.add_to(self.judging.choice(Use::Grading)?);
        let mut homework = formats::load_homework(&wanted, &config)?;

        let (assignment, points) = (self.assignment.as_deref(), self.points);
        let encoding = homework.encoding();
        let choice = SheetChoice { problem: &homework.name, assignment, points, encoding };
        let roster = self.roster.as_ref().map(|path| Roster::read(path, &choice)).transpose()?;
        let teachers_own = self.teachers_own(&config, &homework);
        let mut class = Class::open(&self.submissions, roster, &teachers_own, &homework, &config)?;
        class.language = self.language.key(&config)?;
        class.warnings.iter().for_each(|warning| screen.warn(warning));
        let read = |path: &PathBuf| read_adjustments(path, &class.addressees(), encoding);
        let (adjustments, warnings) =
            self.adjust.as_ref().map(read).transpose()?.unwrap_or_default();
        warnings.iter().for_each(|warning| screen.warn(warning));

        let results = Results::open(&self.output)?;
        let private = [&self.submissions, &self.output].into_iter().chain(self.other_paths());
        homework.problems[0].secrets.extend(private.cloned());
        let state = results.state();
        let options = GradeOptions {
            state: &state,
            shard: self.shard,
            stress_runs: self.stress,
            fresh: self.fresh,
            adjustments: &adjustments,
        };
        let runner = self.judging.runner(&config, &homework.problems, screen)?;
        if let Some(folder) = &self.export {
            results::export(folder, &homework, &class, &runner, screen)?;
        }
        formats::add_homework_tests(&mut homework, &wanted, &config, self.fresh, &runner)?;
        let gradebook = grade::run(&homework, &class, &options, &runner)?;
        results.publish(&gradebook, std::slice::from_ref(&state), screen)?;
        Ok(gradebook.report)
    }

    /// A folder of headers is open to every student's build.
    fn keep_submissions_apart(&self, config: &Config) -> Result<()> {
        let Ok(submissions) = self.submissions.canonicalize() else { return Ok(()) };
        for folder in config.languages.values().flat_map(|it| include_folders(it, config)) {
            ensure!(
                !folder.canonicalize().is_ok_and(|real| real.starts_with(&submissions)),
                "headers cannot come from {}, among the submissions; give them a folder of their own",
                folder.display()
            );
        }
        Ok(())
    }

    /// The teacher's sheets and folders that flags name.
    fn other_paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.roster, &self.adjust, &self.export].into_iter().flatten()
    }

    /// What may lie among the submissions without being one.
    fn teachers_own(&self, config: &Config, homework: &Homework) -> Vec<PathBuf> {
        let named = [&self.output].into_iter().chain(self.other_paths()).chain(&config.path);
        let others = self.reports.paths().chain([Path::new(CONFIG_FILE)]).map(Path::to_owned);
        let secrets = homework.problems.iter().flat_map(|problem| &problem.secrets);
        named.chain(secrets).cloned().chain(others).collect()
    }
}
