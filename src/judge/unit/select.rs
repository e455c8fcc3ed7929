//! Asking a framework for some of its tests by name.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::xml::TestRecord;
use crate::build::Program;
use crate::problem::{TestId, TestSelector};
use crate::source::SourceFile;

const PLUGIN: &str = "gradelight_select";

/// One of the console launcher's options that choose tests, with its value.
static JUNIT_SELECTOR: LazyLock<Regex> = LazyLock::new(|| {
    let value = r#"(?:'[^']*'|"[^"]*"|[^\s;&|<>'"-])(?:'[^']*'|"[^"]*"|[^\s;&|<>'"])*"#;
    let option = r"--scan-class-?path|--select-(?:class|package|method)|-[cpm]";
    Regex::new(&format!(r"\s(?:{option})(?:(?:=|[ \t]+){value}|\b)")).expect("a valid pattern")
});

/// The way to select tests, if `line` starts a framework that we know. Its results tell which, so
/// that a `make test` is recognised too.
pub fn recognise(line: &str, sample: &TestRecord) -> Option<TestSelector> {
    match sample.id.unique {
        Some(_) => without_selectors(line).map(|_| TestSelector::Junit),
        None => {
            (sample.suite == "pytest" || line.contains("pytest")).then_some(TestSelector::Pytest)
        }
    }
}

/// The parts of a console launcher's line before and after the options that choose tests.
fn without_selectors(line: &str) -> Option<(&str, String)> {
    // Earlier commands of the line, and the JVM itself, have options of the same letters.
    let starts = ["ConsoleLauncher", "-jar "].map(|mark| line.rfind(mark));
    let start = starts.into_iter().max().flatten().unwrap_or(0);
    let end = line[start..].find([';', '&', '|']).map_or(line.len(), |end| start + end);
    let first = start + JUNIT_SELECTOR.find(&line[start..end])?.start();
    let rest = JUNIT_SELECTOR.replace_all(&line[first..end], "");
    Some((&line[..first], format!("{rest}{}", &line[end..])))
}

/// The shell line that runs `tests`, or all with `None`, and the files that it needs.
pub fn line_for(
    program: &Program,
    selector: Option<TestSelector>,
    tests: Option<&[&TestId]>,
) -> (String, Vec<SourceFile>) {
    let (all, one) = (&program.test_lines[0], program.test_lines.get(1));
    // Otherwise one file that cannot be imported stops the tests of all the others.
    let whole = format!("export PYTEST_ADDOPTS=--continue-on-collection-errors\n{all}");
    match (selector, tests) {
        (Some(TestSelector::Pytest), Some(tests)) => {
            let names = Vec::from_iter(tests.iter().map(|test| [&test.class, &test.name]));
            let names = serde_json::json!(names).to_string();
            // The second copy serves a line that sets `PYTHONPATH` itself.
            let files = [".gradelight/", ""].into_iter().flat_map(|folder| {
                [("py", include_str!("gradelight_select.py")), ("json", &names)].map(
                    |(kind, text)| SourceFile {
                        path: format!("{folder}{PLUGIN}.{kind}"),
                        bytes: text.into(),
                    },
                )
            });
            let path = "\"$PWD/.gradelight${PYTHONPATH:+:$PYTHONPATH}\"";
            (format!("export PYTEST_PLUGINS={PLUGIN} PYTHONPATH={path}\n{whole}"), files.collect())
        }
        (Some(TestSelector::Junit), Some(tests)) => {
            let Some((before, after)) = without_selectors(all) else { return (whole, Vec::new()) };
            // A file of arguments, since a shell line cannot be longer than 128 KiB.
            let lines = String::from_iter(tests.iter().map(|test| junit_option(test)));
            let file = SourceFile { path: ".gradelight/tests".to_owned(), bytes: lines.into() };
            let place = format!("gradelight_tests=\"$PWD/{}\"", file.path);
            (format!("{place}\n{before} \"@$gradelight_tests\"{after}"), vec![file])
        }
        (Some(TestSelector::Line), Some([test])) => (fill(one.unwrap_or(all), test), Vec::new()),
        _ => (whole, Vec::new()),
    }
}

/// From an id such as `[engine:junit-jupiter]/[class:A]/[test-template:f(int)]/[test-template-invocation:#2]`.
fn junit_option(test: &TestId) -> String {
    let segments = test.unique.iter().flat_map(|id| id.split('/'));
    let mut segments = segments.filter_map(|one| one.trim_matches(['[', ']']).split_once(':'));
    let method =
        segments.find(|(kind, _)| ["method", "test-template", "test-factory"].contains(kind));
    let method = method.map_or(test.function().to_owned(), |(_, signature)| {
        signature.replace("%5B", "[").replace("%5D", "]")
    });
    let index = segments.next().and_then(|(_, index)| index.strip_prefix('#')?.parse::<u32>().ok());
    match index {
        Some(index) => {
            format!("\"--select-iteration=method:{}#{method}[{}]\"\n", test.class, index.max(1) - 1)
        }
        None => format!("\"--select-method={}#{method}\"\n", test.class),
    }
}

/// The names go in as variables, so that each stays one word whatever quotes are around it.
fn fill(line: &str, test: &TestId) -> String {
    let (mut filled, mut quote) = (String::new(), None);
    let mut rest = line;
    while let Some(next) = rest.chars().next() {
        let found = ["classname", "name"].into_iter().find_map(|key| {
            Some((key, rest.strip_prefix('{')?.strip_prefix(key)?.strip_prefix('}')?))
        });
        if let Some((key, after)) = found {
            let around = quote.map(String::from).unwrap_or_default();
            filled += &format!("{around}\"$gradelight_{key}\"{around}");
            rest = after;
            continue;
        }
        if matches!(next, '\'' | '"') && quote.is_none_or(|open| open == next) {
            quote = quote.xor(Some(next));
        }
        filled.push(next);
        rest = &rest[next.len_utf8()..];
    }
    let [class, name] = [&test.class, &test.name].map(|text| text.replace('\'', r"'\''"));
    format!("gradelight_classname='{class}' gradelight_name='{name}'\n{filled}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn junit_test(unique: &str) -> TestId {
        TestId { class: "p.A$B".into(), name: "f".into(), unique: Some(unique.into()) }
    }

    #[test]
    fn the_launchers_own_selectors_make_way() {
        for (line, halves) in [
            (
                "java -jar j.jar -cp . --scan-classpath --reports-dir r",
                "java -jar j.jar -cp .| --reports-dir r",
            ),
            ("java -jar j.jar execute --scan-class-path=out", "java -jar j.jar execute|"),
            (
                "mkdir -p r; java -p m a.ConsoleLauncher -c A -cp . -c 'B C'; mkdir -p s",
                "mkdir -p r; java -p m a.ConsoleLauncher| -cp .; mkdir -p s",
            ),
        ] {
            let (before, after) = halves.split_once('|').unwrap();
            assert_eq!(without_selectors(line), Some((before, after.into())));
        }
        assert_eq!(without_selectors("make test"), None);
    }

    #[test]
    fn an_iteration_is_selected_by_its_full_signature() {
        let test = junit_test(
            "[engine:e]/[class:p.A]/[test-template:f(%5BI, int)]/[test-template-invocation:#2]",
        );
        assert_eq!(junit_option(&test), "\"--select-iteration=method:p.A$B#f([I, int)[1]\"\n");
    }

    #[test]
    fn a_name_stays_one_word_in_any_quotes() {
        let test = TestId { class: "a b".into(), name: "it's $HOME \"`x`".into(), unique: None };
        let line = fill(r#"printf '%s\n' {name} '^{name}$' "{classname}.{name}""#, &test);
        let output = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
        let name = test.name;
        assert_eq!(output.stdout, format!("{name}\n^{name}$\na b.{name}\n").as_bytes());
    }
}
