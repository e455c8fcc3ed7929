//! Whether the inputs are valid, the answers right, and the validators strict.

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::Findings;
use crate::blob::Blob;
use crate::build::{Program, ProgramSpec, Source, on_path};
use crate::commands::Session;
use crate::model::{Event, Verdict};
use crate::problem::{Case, CaseSettings, Probe, ProbeKind};
use crate::sandbox::interrupt;

const GRAMMAR_INTERPRETERS: [&str; 2] = ["checktestdata", "pyctd"];
const NONSENSE: &str = "qzx -98765.4321 !?\nnonsense\n";

enum Trouble {
    Fault(String),
    /// No solution can be judged on the case.
    Unusable(String),
    Unchecked(String),
}

struct Inspector<'a> {
    session: &'a Session<'a>,
    has_validators: bool,
    grammars: Vec<Program>,
}

/// Returns whether solutions can be judged on every case.
pub fn check(session: &Session<'_>, findings: &mut Findings) -> Result<bool> {
    (session.observer)(Event::Status("checking the cases"));
    let inspector = Inspector::new(session, findings);
    let problem = session.problem;
    // Its accepted submissions, the reference among them, are all judged on the stored answers.
    let asks_reference =
        problem.reference.is_some() && problem.package.is_none() && problem.interactor.is_none();
    if asks_reference {
        session.judge.reference()?;
    }
    let probes = problem.package.iter().flat_map(|package| &package.probes).collect::<Vec<_>>();
    let troubles: Vec<Trouble> = session.pool.install(|| {
        let cases = problem.cases.par_iter().map(|case| inspector.case(case, asks_reference));
        let all = cases.chain(probes.par_iter().map(|probe| inspector.probe(probe)));
        let unchecked = |error| Some(Trouble::Unchecked(format!("{error:#}")));
        all.filter_map(|outcome| outcome.unwrap_or_else(unchecked)).collect()
    });
    interrupt::check()?;

    let (mut faults, mut usable) = (Vec::new(), true);
    for trouble in troubles {
        match trouble {
            Trouble::Fault(message) => faults.push(message),
            Trouble::Unusable(message) => {
                usable = false;
                faults.push(message);
            }
            Trouble::Unchecked(message) if !findings.broke => findings.broken(message),
            Trouble::Unchecked(_) => {}
        }
    }
    findings.faults(faults);
    if usable && !problem.checkers.is_empty() && problem.interactor.is_none() {
        inspector.try_nonsense(findings)?;
    }
    Ok(usable)
}

impl<'a> Inspector<'a> {
    fn new(session: &'a Session<'a>, findings: &mut Findings) -> Self {
        let problem = session.problem;
        let built =
            session.judge.validators().inspect_err(|error| findings.broken(format!("{error:#}")));
        let mut grammars = Vec::new();
        for path in problem.package.iter().flat_map(|package| &package.grammars) {
            match interpreter_of(session, path) {
                Ok(program) => grammars.push(program),
                Err(reason) => findings.warn(reason),
            }
        }
        if problem.builtin.is_none() && problem.validators.is_empty() && grammars.is_empty() {
            findings.warn("no input validator ran, so the inputs are unchecked");
        }
        Self { session, has_validators: built.is_ok_and(|all| !all.is_empty()), grammars }
    }

    fn objection(&self, input: &Blob, settings: &CaseSettings) -> Result<Option<String>> {
        let judge = &self.session.judge;
        for grammar in &self.grammars {
            if let Some(reason) = judge.objection(grammar, &[], 0, input, settings)? {
                return Ok(Some(reason));
            }
        }
        if self.has_validators { judge.validate(input, settings) } else { Ok(None) }
    }

    fn case(&self, case: &Case, asks_reference: bool) -> Result<Option<Trouble>> {
        let judge = &self.session.judge;
        let loaded = judge.load(case);
        // An invalid input is the likeliest reason for a reference solution to fail.
        let input = loaded.as_ref().map(|test| test.input.clone()).or_else(|_| judge.input(case));
        let objection =
            input.ok().map(|input| self.objection(&input, &case.settings)).transpose()?;
        let invalid =
            objection.flatten().map(|why| format!("the input of {} is invalid; {why}", case.name));
        let test = match (loaded, invalid) {
            (Ok(test), None) => test,
            (Ok(_), Some(invalid)) => return Ok(Some(Trouble::Fault(invalid))),
            (Err(error), invalid) => {
                return Ok(Some(Trouble::Unusable(invalid.unwrap_or(format!("{error:#}")))));
            }
        };
        if !asks_reference || case.answer.is_none() {
            return Ok(None);
        }
        let solved = match judge.solve(&test.input, &case.place()) {
            Ok(solved) => solved,
            Err(error) => return Ok(Some(Trouble::Fault(format!("{error:#}")))),
        };
        let result = judge.assess(&test, solved)?;
        let (place, why) = (case.answer_place(), result.message.unwrap_or_default());
        match result.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => bail!("case {}: {why}", case.name),
            _ => Ok(Some(Trouble::Fault(format!(
                "the reference solution disagrees with {place} ({why})"
            )))),
        }
    }

    fn probe(&self, Probe { case, kind }: &Probe) -> Result<Option<Trouble>> {
        let (judge, name) = (&self.session.judge, &case.name);
        let fault = match kind {
            ProbeKind::InvalidInput if !self.has_validators && self.grammars.is_empty() => None,
            ProbeKind::InvalidInput => {
                let objection = self.objection(&judge.input(case)?, &case.settings)?;
                objection.is_none().then(|| format!("no input validator rejects {name}"))
            }
            ProbeKind::Output { path, is_right } => {
                let result = judge.assess(&judge.load(case)?, Blob::open(path)?)?;
                let (wanted, got) = (
                    if *is_right { Verdict::Accepted } else { Verdict::WrongAnswer },
                    result.verdict,
                );
                (got != wanted)
                    .then(|| format!("the output {name} must get {wanted}, but gets {got}"))
            }
        };
        Ok(fault.map(Trouble::Fault))
    }

    fn try_nonsense(&self, findings: &mut Findings) -> Result<()> {
        let (judge, Some(case)) = (&self.session.judge, self.session.problem.cases.last()) else {
            return Ok(());
        };
        let result = judge.assess(&judge.load(case)?, NONSENSE.into())?;
        match (result.verdict, result.message.unwrap_or_default()) {
            (Verdict::Accepted, _) => {
                findings.warn(format!("the checker accepts nonsense on {}", case.name))
            }
            (Verdict::JudgeError, why) => {
                findings.warn(format!("given nonsense on {}, {why}", case.name))
            }
            _ => {}
        }
        Ok(())
    }
}

/// A program that checks its input against this grammar, or why there is none.
fn interpreter_of(session: &Session<'_>, grammar: &Path) -> Result<Program, String> {
    let name = ProgramSpec::at(grammar).name;
    if !name.ends_with(".ctd") {
        return Err(format!("the validator {name} was not run: VIVA is not supported"));
    }
    let built = GRAMMAR_INTERPRETERS.into_iter().find_map(|interpreter| {
        // By its whole path, so that the sandbox also lets in what a script's `#!` line names.
        let found = on_path(interpreter)?;
        let words = [&found, grammar].map(|path| path.to_string_lossy().into_owned()).to_vec();
        let spec = ProgramSpec::new(&name, Source::Command { words, base: "/".into() });
        session.judge.builder.build_tool(&spec, "the validator").ok()
    });
    let missing = GRAMMAR_INTERPRETERS.join(" nor ");
    built.ok_or_else(|| format!("the validator {name} was not run: neither {missing} is on PATH"))
}
