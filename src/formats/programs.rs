//! A generator, a solver and a validator that are programs of the user's.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::arguments;
use crate::blob::Blob;
use crate::config::Convention;
use crate::model::Limits;
use crate::problem::{
    CaseRules, Generator, Invocation, Origin, Part, Problem, Recipe, Solver, Validator,
};
use crate::run::{self, Failure, HELPER_LIMITS, Helper, Runner, stderr_excerpt};
use crate::sandbox::HeadAndTail;
use crate::source::ProgramSpec;
use crate::text;

/// Gives the problem these programs in place of those that it has.
pub fn adopt(problem: &mut Problem, generator: Option<ProgramSpec>, solver: Option<ProgramSpec>) {
    if let Some(spec) = generator {
        let (spec, arguments) = arguments::split(spec);
        let sizes = problem.generator.as_ref().and_then(|earlier| earlier.sizes());
        let job = Generating { sizes, keeps_raw: problem.rules.keeps_raw };
        let helper = Helper::new("generator", spec);
        problem.generator = Some(Arc::new(ProgramPart { helper, arguments, job }));
    }
    if let Some(spec) = solver {
        problem.build.reference = spec.path().map(Into::into);
        problem.solver = Some(self::solver(spec, problem));
    }
}

pub fn solver(spec: ProgramSpec, problem: &Problem) -> Arc<dyn Solver> {
    let (spec, arguments) = arguments::split(spec);
    Arc::new(ProgramPart { helper: Helper::reference(spec, &problem.build), arguments, job: () })
}

pub fn validator(spec: ProgramSpec, convention: Convention) -> Arc<dyn Validator> {
    let (spec, arguments) = arguments::split(spec);
    Arc::new(ProgramPart { helper: Helper::new("validator", spec), arguments, job: convention })
}

/// One of the three, with the arguments that the user wrote after its name.
struct ProgramPart<Job> {
    helper: Arc<Helper>,
    arguments: Vec<String>,
    /// What only this kind of part needs to know.
    job: Job,
}

struct Generating {
    sizes: Option<RangeInclusive<u32>>,
    keeps_raw: bool,
}

impl<Job: Send + Sync> Part for ProgramPart<Job> {
    fn origin(&self) -> Origin<'_> {
        Origin::Program(&self.helper)
    }

    fn arguments(&self) -> &[String] {
        &self.arguments
    }
}

impl Generator for ProgramPart<Generating> {
    fn generate(&self, recipe: &Recipe, runner: &Runner<'_>) -> Result<Blob> {
        let (args, Recipe { seed, size, .. }) = (arguments::fill(&self.arguments, recipe), recipe);
        self.prepare(runner)?;
        let input = self.helper.output(&args, &Blob::default(), HELPER_LIMITS, runner);
        let input = input.with_context(|| format!("seed {seed}, size {size}"))?;
        Ok(if self.job.keeps_raw { input } else { input.cleaned()? })
    }

    fn sizes(&self) -> Option<RangeInclusive<u32>> {
        self.job.sizes.clone()
    }
}

impl Solver for ProgramPart<()> {
    fn solve_within(
        &self,
        input: &Blob,
        run: &Invocation,
        place: &str,
        time: Duration,
        runner: &Runner<'_>,
    ) -> Result<Blob> {
        let limits = Limits { cpu: time.min(HELPER_LIMITS.cpu), ..HELPER_LIMITS };
        let run = Invocation { args: [&self.arguments[..], &run.args].concat(), ..run.clone() };
        let (mut workspace, command) = run.set_up(self.helper.program(runner)?, limits, runner)?;
        let answer = self.helper.output_of(&mut workspace, &command, input, limits);
        answer.with_context(|| place.to_owned())
    }
}

impl Validator for ProgramPart<Convention> {
    /// Any end but the right exit code rejects, since many validators are a list of assertions.
    fn objection(
        &self,
        input: &Blob,
        rules: &CaseRules,
        runner: &Runner<'_>,
    ) -> Result<Option<String>> {
        let program = self.helper.program(runner)?;
        // A validator goes by its file's name, with or without the extension.
        let stem = program.name.rsplit_once('.').map_or(&*program.name, |(stem, _)| stem);
        let names = [Some(program.name.clone()), Some(stem.to_owned()), None];
        let flags = names.iter().find_map(|name| rules.validator_args.get(name));
        let (args, valid) = match self.job {
            Convention::Testlib => (Vec::new(), 0),
            Convention::Icpc => (flags.into_iter().flatten().chain(&rules.run.args).collect(), 42),
        };
        let command = run::command(program, self.arguments.iter().chain(args), HELPER_LIMITS);
        let mut stdout = HeadAndTail::default();
        let run = runner.workspace(program, &rules.run.files)?.run(&command, input, &mut stdout)?;
        let end = run::failure(&run, &HELPER_LIMITS).unwrap_or(Failure::ExitCode(0));
        let (name, how) = (text::visible(&program.name), end.describe(&run, &HELPER_LIMITS));
        match end {
            Failure::ExitCode(code) if code == valid => Ok(None),
            Failure::Over(_) | Failure::Unstarted(_) => bail!("the validator {name} failed: {how}"),
            Failure::ExitCode(_) | Failure::Crash(_) => {
                let said = stderr_excerpt(&run.stderr).or_else(|| stderr_excerpt(&stdout));
                Ok(Some(match said {
                    Some(said) if said.contains('\n') => format!("{name} says:\n{said}"),
                    Some(said) => format!("{name} says: {said}"),
                    None => format!("{name} ended with {how}, not with exit code {valid}"),
                }))
            }
        }
    }
}
