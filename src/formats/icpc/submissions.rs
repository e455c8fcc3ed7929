//! `submissions/`, and what its folders and `submissions.yaml` expect of each program.

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};
use serde_json::Value;

use super::cases::TestData;
use super::dir::PackageDir;
use super::metadata::{FormatVersion, Metadata};
use super::yaml::{self, Yaml};
use super::{MOST_NAMED, Remarks, programs};
use crate::model::{Bytes, Verdict};
use crate::problem::covers;
use crate::problem::expectation::{self, Bound, Expectation, Rule, Solution};
use crate::source::ProgramSpec;
use crate::text::some_of;

const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const OTHER_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
/// Verdict folders of ours that no version of the format has.
const NOT_OF_THE_FORMAT: [&str; 3] =
    ["memory_limit_exceeded", "output_limit_exceeded", "compile_error"];

pub fn read(
    dir: &PackageDir,
    metadata: &Metadata,
    data: &TestData,
    remarks: &mut Remarks,
) -> Result<Vec<Solution>> {
    let config = Yaml::read(dir, "submissions/submissions.yaml", &metadata.constants)?;
    let mut sections = Vec::new();
    for key in config.keys() {
        sections.push((key, glob(&config, key)?, config.map(key)?));
    }
    let (mut solutions, mut unlabelled, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for folder in dir.list("submissions")? {
        if !folder.is_folder() {
            unlabelled.extend((folder.name != "submissions.yaml").then_some(folder.name));
            continue;
        }
        for (entry, mut spec) in programs::readable(dir, metadata, dir.list(&folder.path)?, remarks)
        {
            spec.name = format!("{}/{}", folder.name, entry.name);
            names.push(spec.name.clone());
            let mut rules = Vec::new();
            let mut default = default_rule(&folder.name).filter(|_| !data.legacy_rules);
            for (key, _, section) in sections.iter().filter(|(_, glob, _)| covers(glob, &spec.name))
            {
                spec.language = section.text("language")?.or(spec.language);
                spec.entry = section.text("entrypoint")?.or(spec.entry);
                let inherited = default.take_if(|_| key.trim_end_matches('/') == folder.name);
                rules.extend(rules_in(section, inherited.unwrap_or_default(), data)?);
            }
            rules.extend(default);
            rules.retain(|rule| !rule.is_empty());
            let tagged = match metadata.version == FormatVersion::Legacy && entry.is_file() {
                true => expected_results(&dir.read(&entry.path, Bytes::mib(256))?),
                false => None,
            };
            let labelled = expectation::folders().into_iter().find_map(|(name, expected)| {
                (name == folder.name && !NOT_OF_THE_FORMAT.contains(&name)).then_some(expected)
            });
            match tagged.or((!rules.is_empty()).then_some(Expectation::Rules(rules))).or(labelled) {
                Some(expectation) => solutions.push(Solution { spec, expectation }),
                None => unlabelled.push(spec.name),
            }
        }
    }
    if !unlabelled.is_empty() {
        let why = "no verdict folder or rule says what to expect";
        remarks.notes.push(format!("not run, since {why}: {}", some_of(&unlabelled, MOST_NAMED)));
    }
    let is_idle = |glob: &GlobMatcher| !names.iter().any(|name| covers(glob, name));
    for (key, ..) in sections.iter().filter(|(_, glob, _)| is_idle(glob)) {
        remarks.notes.push(config.error(key, "matches no submission").to_string());
    }
    solutions.sort_by_key(|solution| !solution.spec.name.starts_with("accepted/"));
    Ok(solutions)
}

/// The accepted submission that is likeliest to be quick, and its compiler installed.
pub fn model(solutions: &[Solution]) -> Option<ProgramSpec> {
    let accepted =
        solutions.iter().map(|one| &one.spec).filter(|one| one.name.starts_with("accepted/"));
    let preferred = ["cpp", "c", "rust", "python3", "java"];
    let rank = |spec: &&ProgramSpec| {
        let place = preferred.iter().position(|one| spec.language.as_deref() == Some(one));
        place.unwrap_or(preferred.len())
    };
    accepted.min_by_key(rank).cloned()
}

fn glob(config: &Yaml, key: &str) -> Result<GlobMatcher> {
    let built = GlobBuilder::new(key.trim_end_matches('/')).literal_separator(true).build();
    Ok(built.with_context(|| config.error(key, "not a pattern"))?.compile_matcher())
}

fn default_rule(folder: &str) -> Option<Rule> {
    let (permitted, required) = match folder {
        "accepted" => ("AC", ""),
        "rejected" => ("", "RTE TLE WA"),
        "wrong_answer" => ("AC WA", "WA"),
        "time_limit_exceeded" => ("AC TLE", "TLE"),
        "run_time_error" => ("AC RTE", "RTE"),
        "brute_force" => ("AC RTE TLE", "RTE TLE"),
        _ => return None,
    };
    let listed = |codes: &str| codes.split(' ').map(verdict).collect();
    Some(Rule { permitted: listed(permitted), required: listed(required), ..Rule::default() })
}

fn verdict(code: &str) -> Option<Verdict> {
    match code {
        "AC" => Some(Verdict::Accepted),
        "WA" => Some(Verdict::WrongAnswer),
        "TLE" => Some(Verdict::TimeLimit),
        "RTE" => Some(Verdict::RuntimeError),
        _ => None,
    }
}

/// The rule for all cases, and one for each pattern of cases.
fn rules_in(section: &Yaml, inherited: Rule, data: &TestData) -> Result<Vec<Rule>> {
    let mut rules = vec![rule(section, inherited)?];
    for key in section.keys().filter(|key| !RULE_KEYS.contains(key) && !OTHER_KEYS.contains(key)) {
        let scope = glob(section, key)?;
        if !data.cases.iter().any(|case| covers(&scope, &case.name)) && key != "sample" {
            return Err(section.error(key, "this is no key, and matches no case"));
        }
        let inner = section.map(key)?;
        if let Some(unknown) = inner.keys().find(|key| !RULE_KEYS.contains(key)) {
            return Err(inner.error(unknown, format!("expected one of {}", RULE_KEYS.join(", "))));
        }
        rules.push(rule(&inner, Rule { scope: Some(scope), ..Rule::default() })?);
    }
    Ok(rules)
}

fn rule(yaml: &Yaml, inherited: Rule) -> Result<Rule> {
    let verdicts = |key| {
        yaml.get(key, "a list of AC, WA, TLE and RTE", |value| {
            yaml::words(value)?.iter().map(|code| verdict(code)).collect()
        })
    };
    let score = yaml.get("score", "a number, or a list of two", |value| match value {
        Value::Array(ends) if ends.len() == 2 => {
            Some((yaml::number(&ends[0])?, yaml::number(&ends[1])?))
        }
        _ => yaml::number(value).map(|exact| (exact, exact)),
    })?;
    let bounds = [
        ("true", Bound::Implied),
        ("false", Bound::Neither),
        ("lower", Bound::Lower),
        ("upper", Bound::Upper),
    ];
    Ok(Rule {
        scope: inherited.scope,
        permitted: verdicts("permitted")?.or(inherited.permitted),
        required: verdicts("required")?.or(inherited.required),
        score,
        message: yaml.text("message")?,
        bound: yaml.choice("use_for_time_limit", &bounds)?.unwrap_or_default(),
    })
}

/// DOMjudge's way to allow several verdicts: a comment such as `@EXPECTED_RESULTS@: TIMELIMIT`.
fn expected_results(source: &[u8]) -> Option<Expectation> {
    let text = String::from_utf8_lossy(source);
    let listed = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.to_uppercase();
    let words = listed.split(|letter: char| !letter.is_alphabetic() && !"-_".contains(letter));
    let verdicts = words.filter_map(|word| match word.replace('-', "_").as_str() {
        "CORRECT" | "ACCEPTED" => Some(Verdict::Accepted),
        "WRONG_ANSWER" | "NO_OUTPUT" => Some(Verdict::WrongAnswer),
        "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => Some(Verdict::TimeLimit),
        "RUN_ERROR" | "RUN_TIME_ERROR" => Some(Verdict::RuntimeError),
        "OUTPUT_LIMIT" => Some(Verdict::OutputLimit),
        "COMPILER_ERROR" => Some(Verdict::CompileError),
        _ => None,
    });
    match verdicts.collect::<Vec<_>>() {
        none if none.is_empty() => None,
        only if only == [Verdict::Accepted] => Some(Expectation::Accepted),
        several => Some(Expectation::OneOf(several)),
    }
}
