//! The sentences that the reports share. All that they return is safe to show.

use crate::model::{
    Beam, Bytes, CaseInfo, CaseResult, Counterexample, Detail, DiffLine, GroupResult, Report, Side,
    Speaker, Submission, Turn, Verdict,
};
use crate::report::beam;
use crate::text::{count, excerpt, visible, visible_lines};

const MOST_BEAMS: usize = 3;
/// The most rows that a beam's picture has. A larger picture in text explains nothing.
const LARGEST_BEAM: usize = 20;

/// A case as a student may see it. What is hidden cannot be reached through this type.
pub struct ShownCase<'a> {
    result: &'a CaseResult,
    info: Option<&'a CaseInfo>,
}

pub fn cases<'a>(
    report: &'a Report,
    submission: &'a Submission,
) -> impl Iterator<Item = ShownCase<'a>> {
    let results = (submission.first_case..).zip(&submission.cases);
    results.map(|(index, result)| ShownCase { result, info: report.cases.get(index) })
}

impl ShownCase<'_> {
    pub fn name(&self) -> String {
        visible(&self.result.name)
    }

    pub fn verdict(&self) -> Verdict {
        self.result.verdict
    }

    pub fn earned(&self) -> f64 {
        self.result.earned()
    }

    pub fn wall_ms(&self) -> Option<f64> {
        self.open().map(|result| result.wall_ms)
    }

    pub fn note(&self) -> Option<String> {
        match self.open() {
            Some(result) => {
                let message = result.team_message.as_ref().or(result.message.as_ref());
                message.filter(|message| !message.is_empty()).map(visible)
            }
            None => Some("hidden case".to_owned()),
        }
    }

    /// The case's outcome on one line, as in "wrong answer: line 1: expected 1, got 2".
    pub fn headline(&self) -> String {
        let meaning = self.verdict().meaning();
        self.note().map_or(meaning.to_owned(), |note| format!("{meaning}: {note}"))
    }

    /// The input's length, or the largest number if the input is too large to show.
    pub fn input_size(&self) -> usize {
        self.input().map_or(usize::MAX, str::len)
    }

    pub fn has_evidence(&self) -> bool {
        let failure = self.open().filter(|result| result.verdict.is_failure());
        failure.is_some_and(|result| student_detail(result).is_some() || self.input().is_some())
    }

    /// The input, the diff and whatever else explains a failure.
    pub fn evidence(&self) -> String {
        let Some(result) = self.open().filter(|result| result.verdict.is_failure()) else {
            return String::new();
        };
        let mut parts = Vec::from_iter(self.input().map(|input| text_block("Input", input)));
        parts.extend(student_detail(result).iter().flat_map(detail_blocks));
        parts.extend(self.info.iter().flat_map(|info| beam_blocks(&info.beams)));
        parts.join("\n")
    }

    fn input(&self) -> Option<&str> {
        self.open().and(self.info).filter(|info| !info.interactive)?.input.as_deref()
    }

    fn open(&self) -> Option<&CaseResult> {
        let hidden = self.result.hidden || self.info.is_some_and(|info| info.hidden);
        (!hidden).then_some(self.result)
    }
}

/// A result's detail, less what a checker wrote for the teacher.
fn student_detail(result: &CaseResult) -> Option<Detail> {
    let mut detail = Detail::clone(result.detail.as_ref()?);
    if result.team_message.is_some() {
        detail.checker = detail.team_message.take();
    }
    (detail != Detail::default()).then_some(detail)
}

fn detail_blocks(detail: &Detail) -> Vec<String> {
    let mut blocks = Vec::from_iter(detail.command.iter().map(|line| text_block("Command", line)));
    if !detail.diff.is_empty() {
        blocks.push(block("Difference (- expected, + printed)", detail.diff.iter().map(diff_line)));
    }
    blocks.extend(detail.output.iter().map(|output| text_block("Output", output)));
    if !detail.exchange.is_empty() {
        blocks.push(block("Exchange (< interactor, > program)", detail.exchange.iter().map(turn)));
    }
    blocks.extend(detail.test.iter().map(|said| text_block("The test said", said)));
    blocks.extend(detail.checker.iter().map(|said| text_block("The checker said", said)));
    blocks.extend(detail.stderr.iter().map(|stderr| text_block("Standard error", stderr)));
    blocks.extend(detail.hint.iter().map(|hint| format!("Hint: {}", visible(hint))));
    blocks
}

fn beam_blocks(beams: &[Beam]) -> impl Iterator<Item = String> {
    let drawn = |one: &Beam| {
        let plain = anstream::adapter::strip_str(&beam::draw(one)).to_string();
        block("The right answer", plain.lines().map(str::to_owned))
    };
    beams.iter().filter(|one| one.rows.len() <= LARGEST_BEAM).take(MOST_BEAMS).map(drawn)
}

fn diff_line(line: &DiffLine) -> String {
    let text = visible(&line.text);
    match line.side {
        Side::Both => format!("  {:>4} | {text}", line.line),
        Side::Expected => format!("- {:>4} | {text}", line.line),
        Side::Actual => format!("+ {:>4} | {text}", line.line),
        Side::Note => format!("         {text}"),
    }
}

fn turn(turn: &Turn) -> String {
    let mark = if turn.from == Speaker::Interactor { '<' } else { '>' };
    format!("{mark} {}", visible(turn.text.trim_end_matches('\n')))
}

fn block(title: &str, lines: impl Iterator<Item = String>) -> String {
    lines.fold(format!("{title}:"), |block, line| format!("{block}\n  {line}"))
}

fn text_block(title: &str, text: &str) -> String {
    match excerpt(text.as_bytes(), 100, 400) {
        shown if shown.is_empty() => format!("{title}: nothing"),
        shown => block(title, shown.lines().map(str::to_owned)),
    }
}

pub fn counterexample(found: &Counterexample) -> String {
    let mut parts = vec![
        ShownCase { result: &found.result, info: None }.headline(),
        text_block(if found.truncated { "Input (its start)" } else { "Input" }, &found.input),
        text_block("Expected", &found.expected),
        text_block("Printed", &found.actual),
    ];
    if let Some(detail) = student_detail(&found.result) {
        let rest = Detail { diff: Vec::new(), output: None, ..detail };
        parts.extend(detail_blocks(&rest));
    }
    parts.extend(beam_blocks(&found.beams));
    parts.join("\n")
}

/// Says why no case ran, with the compiler's message. The text is empty if there is neither.
pub fn why_nothing_ran(submission: &Submission) -> String {
    let mut parts = Vec::from_iter(submission.message.iter().map(visible));
    let from_compiler = submission.compiler_message.iter().map(visible_lines);
    parts
        .extend(from_compiler.map(|text| block("The compiler said", text.lines().map(Into::into))));
    parts.join("\n")
}

/// The submission's name, with the id that tells namesakes apart.
pub fn who(submission: &Submission) -> String {
    match &submission.id {
        Some(id) => visible(format!("{} ({id})", submission.name)),
        None => visible(&submission.name),
    }
}

/// A submission's outcome, as in "Score 50% (WA, wrong answer), 1 of 2 cases passed".
pub fn standing(submission: &Submission) -> String {
    let Some(score) = submission.score else {
        return "No score: the grader could not judge this submission. That is not a zero.".into();
    };
    if submission.missing {
        return format!("Score {}%", percentage(score));
    }
    let (verdict, passed) = (submission.verdict, submission.passed());
    let cases = count(submission.cases.len(), "case");
    let score = percentage(score);
    if !submission.problems.is_empty() {
        // A homework's verdict is that of one problem, and would read as if it were of all.
        return format!("Score {score}%, {passed} of {cases} passed");
    }
    format!("Score {score}% ({verdict}, {}), {passed} of {cases} passed", verdict.meaning())
}

/// What the deadline took from the score, if anything.
pub fn missed_deadline(submission: &Submission) -> Option<String> {
    let missed = Some(submission.missed_deadline).filter(|&cases| cases > 0)?;
    submission.earned()?;
    Some(format!(
        "The deadline passed with {} not run, and so worth nothing",
        count(missed, "case")
    ))
}

/// The submission's language, and the limits that it ran under.
pub fn conditions(submission: &Submission) -> Option<String> {
    let language = visible(submission.language.as_ref()?);
    let seconds = submission.time_limit_ms? / 1000.0;
    let memory = Bytes::kib(submission.memory_limit_kb?);
    Some(format!("Run as {language}, with {seconds} s and {memory} for each case"))
}

/// The file that ran, and what was renamed or left out: a line each.
pub fn files(submission: &Submission) -> String {
    let entry = submission.reading.entry.iter().map(|file| format!("Program: {}\n", visible(file)));
    let notes = submission.reading.notes.iter().map(|note| format!("Note: {}\n", visible(note)));
    entry.chain(notes).collect()
}

/// Why a submission lost marks, on one line: the reason that nothing ran, or its first failure.
pub fn first_fault(report: &Report, submission: &Submission) -> Option<String> {
    if !submission.problems.is_empty() && submission.message.is_none() {
        let decisive = submission.by_problem().find(|one| one.verdict == submission.verdict)?;
        let fault = first_fault(report, &decisive)?;
        // The name of a case has its problem's already.
        let problem = decisive.message.as_ref().map(|_| format!("{}: ", visible(&decisive.name)));
        return Some(problem.unwrap_or_default() + &fault);
    }
    if let Some(message) = &submission.message {
        let said = submission.compiler_message.iter().flat_map(|text| text.lines());
        // A report that an earlier release wrote has the cause only in the compiler's message.
        let mut said = said.filter(|_| message.ends_with(" rejected it"));
        let first_error = said.find(|line| line.to_lowercase().contains("error"));
        return Some(visible(first_error.map_or(message.as_str(), str::trim)));
    }
    let decisive = |case: &ShownCase<'_>| case.verdict() == submission.verdict;
    let case =
        cases(report, submission).filter(|case| case.verdict().is_failure()).find(decisive)?;
    let note = case.note().unwrap_or_else(|| case.verdict().meaning().to_owned());
    Some(format!("{}: {note}", case.name()))
}

pub fn group_points(group: &GroupResult) -> String {
    let most = group.max_points.map_or(String::new(), |most| format!(" of {}", number(most)));
    let rule = if group.all_or_nothing { ", all or nothing" } else { "" };
    format!("{}{most} points{rule}", number(group.points))
}

/// Writes a number with at most two decimals.
pub fn number(value: f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

/// Writes a score as a percentage. Rounding never makes a full score of one that is short of it.
pub fn percentage(score: f64) -> String {
    number(if score < 100.0 - 1e-9 { score.min(99.99) } else { score })
}
