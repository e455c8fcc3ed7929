//! The flags that several commands share, and the problem and the runner that they ask for.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::headers::HeaderFlags;
use crate::compare::Mode;
use crate::config::{self, Config, Epsilon, LimitSettings, Megabytes, Seconds};
use crate::formats::{ProblemChoice, Use};
use crate::model::{Observer, SandboxLevel};
use crate::problem::Problem;
use crate::run::{RunOptions, Runner};
use crate::source::ProgramSpec;
use crate::text::Encoding;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct CandidateFlags {
    /// An executable, a source file or a folder of sources
    pub candidate: Option<PathBuf>,
    /// Run this command in place of a CANDIDATE; a word that names a path is made readable
    #[arg(short, long)]
    command: Option<String>,
}

impl CandidateFlags {
    pub fn spec(&self) -> Result<ProgramSpec> {
        let Some(path) = &self.candidate else {
            return ProgramSpec::command(
                self.command.as_deref().unwrap_or_default(),
                Path::new(""),
            );
        };
        ensure!(
            path.exists(),
            "there is no file or folder {}; to run a command, use -c",
            path.display()
        );
        Ok(ProgramSpec::at(path))
    }
}

#[derive(clap::Args)]
pub struct LanguageFlag {
    /// Build and run by this table of [languages], such as pypy3, whatever the extension
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
}

impl LanguageFlag {
    pub fn key(&self, config: &Config) -> Result<Option<String>> {
        self.language
            .as_ref()
            .map(|name| config.language_key(name))
            .transpose()
            .context("--language")
    }

    pub fn add_to(&self, spec: ProgramSpec, config: &Config) -> Result<ProgramSpec> {
        ensure!(
            self.language.is_none() || spec.path().is_some(),
            "--language is for sources, and -c runs a command as it is; name the file instead"
        );
        Ok(ProgramSpec { language: self.key(config)?, ..spec })
    }
}

#[derive(clap::Args)]
pub struct ConfigFlag {
    /// The settings to use over the built-in ones [default: config.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl ConfigFlag {
    /// Never one that lies inside `submission`, unless it is named.
    pub fn load(&self, submission: Option<&Path>) -> Result<Config> {
        Config::load_over(config::personal_file(), self.config.as_deref(), submission)
    }

    /// The files that settings are read from, whether or not they exist.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.config.clone().unwrap_or(config::CONFIG_FILE.into());
        [own].into_iter().chain(config::personal_file().filter(|file| file.exists()))
    }

    /// Without the user's own file, for what other people will run.
    pub fn load_for_others(&self) -> Result<Config> {
        Config::load(self.config.as_deref(), None)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub struct ProblemFlags {
    /// mirror-install, mirror-room, a problem or a homework in config.toml, or the path of a problem package
    #[arg(short = 'p', long = "problem", id = "problem", value_name = "PROBLEM")]
    pub name: Option<String>,
    /// The encoding of cases, sources and sheets that are not UTF-8, such as euc-kr
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    #[command(flatten)]
    pub config: ConfigFlag,
}

impl ProblemFlags {
    pub fn choice(&self, purpose: Use) -> ProblemChoice {
        let (name, encoding) = (self.name.clone(), self.encoding);
        ProblemChoice { name, encoding, purpose, ..ProblemChoice::default() }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Comparison")]
pub struct CheckFlags {
    /// How an output is compared with the answer [default: lines]
    #[arg(long, value_name = "MODE")]
    compare: Option<Mode>,
    /// Numbers may differ by this much, absolute or relative
    #[arg(short, long)]
    epsilon: Option<Epsilon>,
    /// Judge outputs with this program, called as `PROGRAM input output answer`
    #[arg(long, value_name = "PROGRAM")]
    checker: Option<String>,
    /// Let this program talk with the candidate
    #[arg(long, value_name = "PROGRAM")]
    interactor: Option<String>,
}

impl CheckFlags {
    pub fn add_to(&self, choice: ProblemChoice) -> Result<ProblemChoice> {
        Ok(ProblemChoice {
            compare: self.compare,
            epsilon: self.epsilon.map(|epsilon| epsilon.0),
            checker: program(self.checker.as_deref(), "--checker")?,
            interactor: program(self.interactor.as_deref(), "--interactor")?,
            ..choice
        })
    }
}

#[derive(clap::Args)]
pub struct RecipeFlags {
    /// The same seed gives the same inputs [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// One of the shapes that `gradelight problems NAME` lists [default: the seed picks]
    #[arg(long, value_name = "NAME")]
    pub shape: Option<String>,
}

impl RecipeFlags {
    /// A new one is short enough to type again.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub struct InputFlag {
    /// What a valid input looks like, as in 'N:1..2e5; A[N]:1..1e9', or a file that says so
    #[arg(long, value_name = "TEXT|FILE", allow_hyphen_values = true)]
    input: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Problem")]
pub struct PartFlags {
    #[command(flatten)]
    described: InputFlag,
    /// Make inputs with this program, called as `PROGRAM SEED SIZE` or as in 'gen.cpp {size} {seed}'
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
    /// Answer them with this program
    #[arg(long = "ref", value_name = "PROGRAM")]
    reference: Option<String>,
    /// This program reads an input, and exits with 0 if it is valid
    #[arg(long, value_name = "PROGRAM")]
    validator: Option<String>,
}

impl PartFlags {
    pub fn add_to(&self, choice: ProblemChoice) -> Result<ProblemChoice> {
        Ok(ProblemChoice {
            input: self.described.input.clone(),
            generator: program(self.generator.as_deref(), "--gen")?,
            reference: program(self.reference.as_deref(), "--ref")?,
            validator: program(self.validator.as_deref(), "--validator")?,
            ..choice
        })
    }
}

/// A flag's PROGRAM: a path, or else a command.
fn program(value: Option<&str>, flag: &str) -> Result<Option<ProgramSpec>> {
    value
        .map(|value| ProgramSpec::parse(value, Path::new("")))
        .transpose()
        .with_context(|| flag.to_owned())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// CPU time a case, for every language alike
    #[arg(short, long, value_name = "SECONDS")]
    time_limit: Option<Seconds>,
    /// Resident memory a case in MiB, for every language alike
    #[arg(short, long, value_name = "MB", alias = "memory")]
    memory_limit: Option<Megabytes>,
    /// Elapsed time a case [default: twice the CPU time plus 1]
    #[arg(long, value_name = "SECONDS")]
    wall_time: Option<Seconds>,
    /// Output a case in MiB [default: 64]
    #[arg(long, value_name = "MB")]
    output_limit: Option<Megabytes>,
    /// Build with debug information and sanitizers, so that a crash names its line
    #[arg(long)]
    pub debug: bool,
}

impl LimitFlags {
    pub fn settings(&self) -> LimitSettings {
        LimitSettings::new(self.time_limit, self.wall_time, self.memory_limit, self.output_limit)
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum SandboxChoice {
    /// The strongest that works here
    #[default]
    Auto,
    /// Namespaces, seccomp and, where the kernel has it, Landlock
    Full,
    /// Landlock and seccomp
    Reduced,
    /// Limits only
    Off,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// Cases at once [default: the cores available]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// A level that is named never falls back
    #[arg(long, value_name = "LEVEL", value_enum, default_value_t)]
    sandbox: SandboxChoice,
}

impl RunFlags {
    pub fn level(&self) -> Option<SandboxLevel> {
        match self.sandbox {
            SandboxChoice::Auto => None,
            SandboxChoice::Full => Some(SandboxLevel::Full),
            SandboxChoice::Reduced => Some(SandboxLevel::Reduced),
            SandboxChoice::Off => Some(SandboxLevel::Off),
        }
    }

    /// A runner for `problems`, whose warnings it shows.
    pub fn runner<'a>(
        &self,
        config: &'a Config,
        problems: &[Problem],
        debug: bool,
        observer: &'a dyn Observer,
    ) -> Result<Runner<'a>> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.map_or_else(cores, usize::from);
        let options = RunOptions { jobs, debug, sandbox: self.level(), shows_stderr: false };
        let secrets = Vec::from_iter(problems.iter().flat_map(|problem| problem.secrets.clone()));
        let encoding = problems.iter().find_map(|problem| problem.encoding);
        let runner = Runner::new(config, options, &secrets, encoding, observer);
        problems.iter().flat_map(|problem| &problem.warnings).for_each(|it| runner.warn(it));
        Ok(runner)
    }
}

/// For the commands that run programs on a problem's cases.
#[derive(clap::Args)]
pub struct JudgingFlags {
    #[command(flatten)]
    pub problem: ProblemFlags,
    /// Use the cases under DIR in place of the problem's
    #[arg(short, long)]
    dir: Option<PathBuf>,
    /// Only the cases that match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    globs: Vec<String>,
    #[command(flatten)]
    described: InputFlag,
    #[command(flatten)]
    check: CheckFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    pub headers: HeaderFlags,
    #[command(flatten)]
    pub running: RunFlags,
}

impl JudgingFlags {
    pub fn config(&self, submission: Option<&Path>) -> Result<Config> {
        self.headers.add_to(self.problem.config.load(submission)?)
    }

    pub fn choice(&self, purpose: Use) -> Result<ProblemChoice> {
        self.check.add_to(ProblemChoice {
            folder: self.dir.clone(),
            globs: self.globs.clone(),
            limits: self.limits.settings(),
            input: self.described.input.clone(),
            ..self.problem.choice(purpose)
        })
    }

    pub fn runner<'a>(
        &self,
        config: &'a Config,
        problems: &[Problem],
        observer: &'a dyn Observer,
    ) -> Result<Runner<'a>> {
        self.running.runner(config, problems, self.limits.debug, observer)
    }
}
