//! Reading JUnit XML, as pytest, the JUnit Platform, Maven and most other frameworks write it.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::problem::TestId;

pub const MAX_TESTS: usize = 10_000;

/// One `<testcase>`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TestRecord {
    pub id: TestId,
    /// The name of the `<testsuite>` that it is in.
    pub suite: String,
    pub time: Duration,
    pub outcome: TestOutcome,
    pub message: String,
    /// The text inside the failure, which is usually a trace.
    pub trace: String,
}

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestOutcome {
    #[default]
    Passed,
    Skipped,
    /// An exception that no assertion threw.
    Error,
    Failed,
}

/// The tests, in the order of the file. No entity that the file defines is ever expanded.
pub fn parse(xml: &str) -> Result<Vec<TestRecord>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut records, mut depth, mut has_root) = (Vec::new(), 0_usize, false);
    // The open `<testcase>` with its depth, and the text of the element that is open inside it.
    let (mut open, mut text) = (None::<(TestRecord, usize)>, String::new());
    let (mut suite, mut is_trace) = (String::new(), false);
    loop {
        match reader.read_event()? {
            Event::Start(tag) => {
                let name = tag.local_name();
                let is_suite = matches!(name.as_ref(), b"testsuites" | b"testsuite");
                ensure!(depth > 0 || is_suite, "it does not start with <testsuite>");
                (depth, has_root) = (depth + 1, true);
                text.clear();
                match &mut open {
                    Some((record, at)) if depth == *at + 1 => is_trace = note(&tag, record)?,
                    None if is_suite => {
                        suite = crate::text::shorten(&attribute(&tag, "name")?, 200)
                    }
                    None if name.as_ref() == b"testcase" => {
                        open = Some((TestRecord { suite: suite.clone(), ..start(&tag)? }, depth));
                    }
                    _ => {}
                }
            }
            Event::End(_) => {
                match &mut open {
                    Some((_, at)) if depth == *at => records.extend(open.take().map(|one| one.0)),
                    Some((record, _)) if std::mem::take(&mut is_trace) => {
                        record.trace = std::mem::take(&mut text);
                    }
                    Some((record, _)) => {
                        let unique = text.lines().find_map(|line| line.strip_prefix("unique-id: "));
                        record.id.unique = record.id.unique.take().or(unique.map(Into::into));
                    }
                    None => {}
                }
                ensure!(records.len() <= MAX_TESTS, "it has more than {MAX_TESTS} tests");
                depth -= 1;
            }
            Event::Text(piece) => text += &piece.decode()?,
            Event::CData(piece) => text += &piece.decode()?,
            Event::GeneralRef(name) => text += &unescape(&format!("&{};", name.decode()?)),
            Event::Eof if !has_root => bail!("it holds no XML"),
            Event::Eof if depth > 0 => bail!("it is cut short"),
            Event::Eof => return Ok(records),
            _ => {}
        }
    }
}

fn start(tag: &BytesStart<'_>) -> Result<TestRecord> {
    let (class, name) = (attribute(tag, "classname")?, attribute(tag, "name")?);
    let seconds = attribute(tag, "time")?.parse().unwrap_or(0.0);
    // GoogleTest and CTest may say it only here.
    let outcome = match &*attribute(tag, "status")? {
        "notrun" | "disabled" | "skipped" => TestOutcome::Skipped,
        "fail" | "failed" => TestOutcome::Failed,
        _ => TestOutcome::Passed,
    };
    let time = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let (id, time) = (TestId { class, name, unique: None }, time.min(Duration::from_secs(86_400)));
    Ok(TestRecord { id, time, outcome, ..TestRecord::default() })
}

/// Takes in a child of a `<testcase>`. Gives whether it is now what explains the test.
fn note(tag: &BytesStart<'_>, record: &mut TestRecord) -> Result<bool> {
    let outcome = match tag.local_name().as_ref() {
        b"failure" => TestOutcome::Failed,
        b"error" => TestOutcome::Error,
        b"skipped" => TestOutcome::Skipped,
        _ => return Ok(false),
    };
    let is_explained = !record.message.is_empty() || !record.trace.is_empty();
    if outcome < record.outcome || (outcome == record.outcome && is_explained) {
        return Ok(false);
    }
    (record.outcome, record.message) = (outcome, attribute(tag, "message")?);
    let kind = attribute(tag, "type")?;
    if outcome == TestOutcome::Error && !record.message.is_empty() && !kind.is_empty() {
        record.message = format!("{kind}: {}", record.message);
    }
    Ok(true)
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Result<String> {
    let Some(found) = tag.try_get_attribute(name)? else { return Ok(String::new()) };
    Ok(unescape(&String::from_utf8_lossy(&found.value)))
}

/// Frameworks write references that XML forbids, such as `&#0;`, and no test fails for that.
fn unescape(raw: &str) -> String {
    quick_xml::escape::unescape(raw).map_or_else(|_| raw.to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SAMPLE: &str = r#"<?xml version="1.0"?><testsuites><testsuite name="s">
        <testcase classname="a.B" name="x[&lt;1&gt;]" time="0.5"/>
        <testcase classname="a.B" name="y()"><failure message="1 &amp;&#10;2">at &lt;here&gt;</failure>
          <error message="later"/><system-out><![CDATA[
unique-id: [engine:e]
]]></system-out></testcase>
        <testcase name="z" status="notrun"/>
        <testcase name="w" time="-1"><error type="Oops" message="&#0;"/></testcase>
        </testsuite></testsuites>"#;

    #[test]
    fn each_test_has_its_worst_outcome_and_the_message_for_that() {
        use TestOutcome::*;
        let records = parse(SAMPLE).unwrap();
        let told = records.iter().map(|one| (&*one.id.name, one.outcome, &*one.message));
        assert_eq!(
            Vec::from_iter(told),
            [
                ("x[<1>]", Passed, ""),
                ("y()", Failed, "1 &\n2"),
                ("z", Skipped, ""),
                ("w", Error, "Oops: &#0;")
            ]
        );
        assert_eq!(records[0].time, Duration::from_millis(500));
        assert_eq!(records[1].trace, "at <here>");
        assert_eq!(records[1].id.unique.as_deref(), Some("[engine:e]"));
    }

    #[test]
    fn a_file_that_is_cut_anywhere_is_refused() {
        assert!((0..SAMPLE.len()).all(|end| parse(&SAMPLE[..end]).is_err()));
        assert!(parse("<html><testcase name='a'/></html>").is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_message_can_pass_a_test_or_add_one(message in r#"(<testcase name="b"/>|</failure>|]]>|["'&<>]|\PC){0,12}"#) {
            let text = quick_xml::escape::escape(&message);
            let xml = format!(
                r#"<testsuite><testcase name="a"><failure message="{text}">{text}</failure></testcase></testsuite>"#
            );
            let records = parse(&xml).unwrap();
            prop_assert_eq!(records.len(), 1);
            prop_assert_eq!(records[0].outcome, TestOutcome::Failed);
            prop_assert_eq!([&records[0].message, &records[0].trace], [&message, &message]);
        }
    }
}
