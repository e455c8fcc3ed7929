//! Whether the validators that are programs refuse inputs that were spoiled on purpose.

use anyhow::Result;

use super::findings::Findings;
use crate::blob::Blob;
use crate::description::Description;
use crate::problem::{Case, Data, Origin, Problem};
use crate::run::Runner;
use crate::text;

const MOST_NAMED: usize = 5;
/// A sample is sought among this many cases, and is at most this long.
const MOST_READ: usize = 20;
const LONGEST_SAMPLE: u64 = 64 << 10;
/// The sizes of the described inputs that are spoiled.
const SIZES: [u32; 6] = [6, 5, 4, 3, 2, 6];

pub fn check(problem: &Problem, runner: &Runner<'_>, findings: &mut Findings) -> Result<()> {
    let is_program = |origin: Origin<'_>| matches!(origin, Origin::Program(_));
    let programs = Vec::from_iter(problem.validators.iter().filter(|one| is_program(one.origin())));
    let Some((case, sample)) = programs.first().and_then(|_| sample(problem, runner)) else {
        return Ok(());
    };
    // A validator that breaks on an input has not let it through.
    let accepts = |input: &[u8]| {
        let input = Blob::from(input);
        programs.iter().all(|one| matches!(one.objection(&input, &case.rules, runner), Ok(None)))
    };
    let spoiled = match &problem.description {
        Some(description) => by_description(description, accepts)?,
        None => by_guess(&case.name, &sample),
    };
    let passed =
        runner.workers.map(spoiled, |(input, flaw)| Ok(accepts(&input).then_some(flaw)))?;
    let mut flaws = Vec::from_iter(passed.into_iter().flatten());
    let summary = format!("the validator accepts {}:", text::count(flaws.len(), "spoiled input"));
    flaws.truncate(MOST_NAMED);
    if !flaws.is_empty() {
        findings.warn(format!("{summary}\n{}", flaws.join("\n")));
    }
    Ok(())
}

/// A short case, a stored one if there is any.
fn sample<'a>(problem: &'a Problem, runner: &Runner<'_>) -> Option<(&'a Case, Vec<u8>)> {
    let mut cases = Vec::from_iter(&problem.cases);
    cases.sort_by_key(|case| matches!(case.input, Data::Generated(_)));
    cases.into_iter().take(MOST_READ).find_map(|case| {
        let input = problem.input(case, runner).ok()?;
        let input = Some(input).filter(|input| (1..=LONGEST_SAMPLE).contains(&input.len()))?;
        Some((case, input.bytes().ok()?.into_owned()))
    })
}

/// Inputs that break the description, each with what is wrong. A validator that refuses some valid
/// ones is a filter, which leaves the rest to the description.
fn by_description(
    description: &Description,
    accepts: impl Fn(&[u8]) -> bool,
) -> Result<Vec<(Vec<u8>, String)>> {
    let valid =
        SIZES.into_iter().zip(0..).map(|(size, seed)| description.generate(None, size, seed));
    let valid = valid.collect::<Result<Vec<_>, _>>()?;
    if !valid.iter().all(|input| accepts(input)) {
        return Ok(Vec::new());
    }
    let longest = valid.iter().max_by_key(|input| input.len());
    let spoiled = longest.into_iter().flat_map(|input| description.spoil(input));
    let wrong = spoiled.chain(description.overstep()).filter(|one| !one.is_cosmetic);
    Ok(wrong.map(|one| (one.input, one.violation.to_string())).collect())
}

/// With no description, only what next to no format allows is known to be wrong.
fn by_guess(name: &str, sample: &[u8]) -> Vec<(Vec<u8>, String)> {
    let mut spoiled = vec![([b"\x01\x02", sample].concat(), "control characters at its start")];
    if sample.iter().all(|byte| b"0123456789-. \n".contains(byte)) {
        let first = sample.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        spoiled.push(([b"q?x", &sample[first..]].concat(), "a word for its first number"));
    }
    spoiled.into_iter().map(|(input, flaw)| (input, format!("{name} with {flaw}"))).collect()
}
