//! Whether the inputs are valid, the answers right, and the validators strict.

use anyhow::{Result, bail};

use super::findings::Findings;
use super::spoiled;
use super::weakness::InputSurvey;
use crate::blob::Blob;
use crate::judge::assess;
use crate::model::{Event, Verdict};
use crate::problem::{Case, Check, Part, Probe, Problem};
use crate::run::Runner;
use crate::sandbox::interrupt;

const NONSENSE: &str = "qzx -98765.4321 !?\nnonsense\n";

enum Trouble {
    Fault(String),
    /// No solution can be judged on the case.
    Unusable(String),
}

#[derive(Clone, Copy)]
struct Inspector<'a> {
    problem: &'a Problem,
    runner: &'a Runner<'a>,
    survey: &'a InputSurvey<'a>,
    /// Whether there are validators, and all of them were built.
    can_validate: bool,
}

/// Returns whether solutions can be judged on every case.
pub fn check(problem: &Problem, runner: &Runner<'_>, findings: &mut Findings) -> Result<bool> {
    runner.tell(Event::Status("checking the cases"));
    let built = problem.validators.iter().try_for_each(|validator| validator.prepare(runner));
    let built = built.inspect_err(|error| findings.broken(format!("{error:#}")));
    if problem.validators.is_empty() && problem.cases.iter().any(|case| case.rules.test.is_none()) {
        findings.warn("no input validator ran, so the inputs are unchecked");
    }
    let can_validate = built.is_ok() && !problem.validators.is_empty();
    let survey = &InputSurvey::new(problem);
    let inspector = Inspector { problem, runner, survey, can_validate };
    if problem.self_test.asks_solver {
        problem.solver()?.prepare(runner)?;
    }
    let mut troubles = runner.workers.map(&problem.cases, |case| Ok(inspector.case(case)))?;
    let probe = |(case, probe): &(Case, Probe)| Ok(inspector.probe(case, probe));
    troubles.extend(runner.workers.map(&problem.self_test.probes, probe)?);
    interrupt::check()?;

    let (mut faults, mut usable) = (Vec::new(), true);
    for trouble in troubles.into_iter().filter_map(Result::transpose) {
        match trouble {
            Ok(Trouble::Fault(message)) => faults.push(message),
            Ok(Trouble::Unusable(message)) => {
                usable = false;
                faults.push(message);
            }
            Err(error) if !findings.broke => findings.broken(format!("{error:#}")),
            Err(_) => {}
        }
    }
    findings.faults(faults);
    if usable {
        survey.report(findings);
    }
    if can_validate {
        spoiled::check(problem, runner, findings)?;
    }
    let has_checker = |case: &&Case| {
        case.rules.needs_answer()
            && case.rules.checks.iter().any(|one| matches!(one, Check::Checker(_)))
    };
    if let Some(case) = problem.cases.last().filter(has_checker).filter(|_| usable) {
        let result = assess(&problem.load(case, runner)?, NONSENSE.into(), runner)?;
        let (name, why) = (&case.name, result.message.unwrap_or_default());
        match result.verdict {
            Verdict::Accepted => findings.warn(format!("the checker accepts nonsense on {name}")),
            Verdict::JudgeError => findings.warn(format!("given nonsense on {name}, {why}")),
            _ => {}
        }
    }
    Ok(usable)
}

impl Inspector<'_> {
    fn case(&self, case: &Case) -> Result<Option<Trouble>> {
        let Self { problem, runner, survey, can_validate } = *self;
        if case.rules.test.is_some() {
            return Ok(None);
        }
        let loaded = problem.load(case, runner);
        // An invalid input is the likeliest reason for a reference solution to fail.
        let input =
            loaded.as_ref().map(|one| one.input.clone()).or_else(|_| problem.input(case, runner));
        input.iter().try_for_each(|input| survey.add(case, input))?;
        let auditor = problem.auditor.as_deref().map(|one| one as &dyn Part);
        let objection = input
            .ok()
            .filter(|_| can_validate)
            .map(|input| problem.objection(&input, &case.rules, auditor, runner));
        let invalid = objection
            .transpose()?
            .flatten()
            .map(|why| format!("the input of {} is invalid; {why}", case.name));
        let loaded = match (loaded, invalid) {
            (Ok(loaded), None) => loaded,
            (Ok(_), Some(invalid)) => return Ok(Some(Trouble::Fault(invalid))),
            (Err(error), invalid) => {
                return Ok(Some(Trouble::Unusable(invalid.unwrap_or(format!("{error:#}")))));
            }
        };
        if !problem.self_test.asks_solver || case.answer.is_none() {
            return Ok(None);
        }
        let result =
            match problem.solver()?.solve(&loaded.input, &case.rules.run, &case.place(), runner) {
                Ok(solved) => assess(&loaded, solved, runner)?,
                Err(error) => return Ok(Some(Trouble::Fault(format!("{error:#}")))),
            };
        let (place, why) = (case.answer_place(), result.message.unwrap_or_default());
        match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => bail!("case {}: {why}", case.name),
            _ => Ok(Some(Trouble::Fault(format!(
                "the reference solution disagrees with {place} ({why})"
            )))),
        }
    }

    fn probe(&self, case: &Case, probe: &Probe) -> Result<Option<Trouble>> {
        let (Self { problem, runner, can_validate, .. }, name) = (*self, &case.name);
        let fault = match probe {
            Probe::InvalidInput if !can_validate => None,
            Probe::InvalidInput => {
                let objection =
                    problem.objection(&problem.input(case, runner)?, &case.rules, None, runner)?;
                objection.is_none().then(|| format!("no input validator rejects {name}"))
            }
            Probe::Output { path, is_right } => {
                let got = assess(&problem.load(case, runner)?, Blob::open(path)?, runner)?.verdict;
                let wanted = if *is_right { Verdict::Accepted } else { Verdict::WrongAnswer };
                (got != wanted)
                    .then(|| format!("the output {name} must get {wanted}, but gets {got}"))
            }
        };
        Ok(fault.map(Trouble::Fault))
    }
}
