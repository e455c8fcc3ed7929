//! A case as the files that state it, with its input and answer written out.

use std::collections::BTreeMap;

use anyhow::Result;
use toml::{Table, Value};

use crate::compare::Comparison;
use crate::formats::folder::{ANSWER_FILE, CASE_FILE, INPUT_FILE};
use crate::problem::{CaseRules, Check, ExitRule, Invocation, LoadedCase, Stream, TextRule};
use crate::run::CaseLine;

/// Contents by their paths from the folder of cases.
pub type CaseContents = BTreeMap<String, Vec<u8>>;

/// `usual` are the problem's rules, which a case need not repeat.
pub fn of(case: &LoadedCase, usual: &CaseRules) -> Result<CaseContents> {
    match case.rules.run.line.as_ref().filter(|line| line.is_from_script) {
        Some(line) => scripted(case, line),
        None => in_a_folder(case, usual),
    }
}

fn in_a_folder(case: &LoadedCase, usual: &CaseRules) -> Result<CaseContents> {
    let (rules, mut out) = (&*case.rules, CaseContents::new());
    let mut put =
        |path: &str, bytes: &[u8]| out.insert(format!("{}/{path}", case.name), bytes.into());
    put(INPUT_FILE, &case.input.bytes()?);
    if rules.needs_answer() {
        put(ANSWER_FILE, &case.answer.bytes()?);
    }
    let Invocation { files, folders, .. } = &rules.run;
    for file in files {
        put(&format!("files/{}", file.path), &file.bytes);
    }
    let is_empty =
        |folder: &&String| !files.iter().any(|it| it.path.starts_with(&format!("{folder}/")));
    for folder in folders.iter().filter(is_empty) {
        put(&format!("files/{folder}/.gitkeep"), b"");
    }
    for check in &rules.checks {
        if let Check::File(file, _) = check {
            put(&format!("expected/{}", file.path), &file.bytes);
        }
    }
    let keys = keys(rules, usual);
    if !keys.is_empty() || !rules.needs_answer() {
        put(CASE_FILE, keys.to_string().as_bytes());
    }
    Ok(out)
}

fn keys(rules: &CaseRules, usual: &CaseRules) -> Table {
    let mut keys = Table::new();
    let mut set =
        |key: &str, value: Option<Value>| keys.extend(value.map(|it| (key.to_owned(), it)));
    let run = &rules.run;
    set("args", (!run.args.is_empty()).then(|| run.args.clone().into()));
    set("run", run.line.as_ref().map(|line| line.text.clone().into()));
    set("time", rules.limits.time.map(|time| time.as_secs_f64().into()));
    set("memory", rules.limits.memory.map(|memory| (memory.0 as f64 / 1_048_576.0).into()));
    set("hint", rules.hint.clone().map(Into::into));
    set("exit", exit(rules));
    set("stdout", stream(rules, Stream::Stdout));
    set("stderr", stream(rules, Stream::Stderr));
    if let Some(own) = comparison(rules) {
        let problems = comparison(usual).unwrap_or_default();
        let compares_output = rules.checks.iter().any(|check| matches!(check, Check::Stdout(_)));
        let replaces_checker = compares_output && usual.checkers().next().is_some();
        let mode = Value::try_from(own.mode).ok();
        set("compare", mode.filter(|_| own.mode != problems.mode || replaces_checker));
        set("epsilon", own.absolute.filter(|_| own.absolute != problems.absolute).map(Into::into));
        set(
            "ignore_case",
            (own.ignore_case != problems.ignore_case).then(|| own.ignore_case.into()),
        );
    }
    keys
}

fn comparison(rules: &CaseRules) -> Option<Comparison> {
    rules.checks.iter().find_map(|check| match check {
        Check::Stdout(how) | Check::Text(_, _, how) | Check::File(_, how) => Some(*how),
        _ => None,
    })
}

fn exit(rules: &CaseRules) -> Option<Value> {
    rules.checks.iter().find_map(|check| match check {
        Check::Exit(ExitRule::Code(code)) => Some((*code).into()),
        Check::Exit(ExitRule::Nonzero) => Some("nonzero".into()),
        Check::Exit(ExitRule::Any) => Some("any".into()),
        Check::Exit(ExitRule::Waits) => Some("waits".into()),
        _ => None,
    })
}

fn stream(rules: &CaseRules, wanted: Stream) -> Option<Value> {
    let mut parts = BTreeMap::<&str, Vec<&str>>::new();
    for check in &rules.checks {
        let Check::Text(stream, rule, _) = check else { continue };
        let (key, text) = match rule {
            _ if *stream != wanted => continue,
            TextRule::Equals(text) => return Some(text.clone().into()),
            TextRule::Contains(text) => ("contains", text),
            TextRule::Lacks(text) => ("lacks", text),
            TextRule::Regex(text) => ("regex", text),
        };
        parts.entry(key).or_default().push(text);
    }
    (!parts.is_empty()).then(|| parts.into())
}

/// No `case.toml` can state a line that was written for bash, so the case keeps its naming.
fn scripted(case: &LoadedCase, line: &CaseLine) -> Result<CaseContents> {
    let (rules, mut out) = (&*case.rules, CaseContents::new());
    let mut put =
        |part: &str, bytes: &[u8]| out.insert(format!("{}.{part}", case.name), bytes.into());
    let (code, hint) = (exit(rules).map(|code| code.to_string()), rules.hint.clone());
    let (code, hint) = (code.unwrap_or_default(), hint.unwrap_or_default());
    let parts = [("run", &line.text), ("pre", &line.before), ("post", &line.after)];
    for (part, text) in parts.into_iter().chain([("rc", &code), ("desc", &hint)]) {
        if !text.is_empty() {
            put(part, format!("{text}\n").as_bytes());
        }
    }
    if rules.needs_answer() {
        put("out", &case.answer.bytes()?);
    }
    for check in &rules.checks {
        match check {
            Check::Text(Stream::Stderr, TextRule::Equals(text), _) => put("err", text.as_bytes()),
            Check::File(file, _) => put("other", &file.bytes),
            _ => None,
        };
    }
    let home = case.name.rfind('/').map_or("", |end| &case.name[..=end]);
    for file in &rules.run.files {
        let inside = file.path.split_once('/').map_or(&*file.path, |(_, inside)| inside);
        out.insert(format!("{home}{inside}"), file.bytes.clone());
    }
    Ok(out)
}
