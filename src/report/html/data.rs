//! What the page's script draws from. A class repeats its mistakes, so each is stored once.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::beam;
use crate::model::{Beam, CaseInfo, CaseResult, Counterexample, Detail, Report, Submission};
use crate::report::{explain, mark};
use crate::text::{visible, visible_lines};

/// Pictures kept for one input, and the most cells in one: more would be a blur.
const MOST_BEAMS: usize = 4;
const MOST_CELLS: usize = 100 * 100;

/// Each text is JSON that can stand inside a `<script>`.
pub struct PageData {
    pub cases: Vec<String>,
    pub submissions: Vec<String>,
    pub failures: Vec<String>,
    /// SVG, not JSON.
    pub pictures: Vec<String>,
}

impl PageData {
    pub fn of(report: &Report) -> Self {
        let mut shared = Shared::default();
        Self {
            cases: report.cases.iter().map(|case| embed(shared.case(case))).collect(),
            submissions: report
                .submissions
                .iter()
                .map(|one| embed(shared.submission(report, one)))
                .collect(),
            failures: shared.failures.into_list(),
            pictures: shared.pictures.into_list(),
        }
    }
}

fn embed(value: Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// Numbers each distinct text, from 0.
#[derive(Default)]
struct Pool(HashMap<String, usize>);

impl Pool {
    fn number(&mut self, text: String) -> usize {
        let next = self.0.len();
        *self.0.entry(text).or_insert(next)
    }

    fn into_list(self) -> Vec<String> {
        let mut numbered: Vec<(String, usize)> = self.0.into_iter().collect();
        numbered.sort_unstable_by_key(|&(_, number)| number);
        numbered.into_iter().map(|(text, _)| text).collect()
    }
}

#[derive(Default)]
struct Shared {
    failures: Pool,
    outputs: Pool,
    pictures: Pool,
}

impl Shared {
    fn case(&mut self, case: &CaseInfo) -> Value {
        json!({
            "name": visible(&case.name),
            "group": case.group.as_ref().map(visible),
            "hidden": case.hidden,
            "interactive": case.interactive,
            "input": case.input.as_ref().map(visible_lines),
            "beams": self.beams(&case.beams),
        })
    }

    fn submission(&mut self, report: &Report, one: &Submission) -> Value {
        let results = Vec::from_iter(one.cases.iter().map(|result| self.result(result)));
        let steps = mark::steps(one).into_iter().map(|step| [step.what, step.amount]);
        let mut problems = Vec::new();
        for problem in &one.problems {
            problems.push(json!({
                "name": visible(&problem.result.name),
                "cases": [problem.result.first_case, problem.case_count],
                "points": problem.points().map(explain::number),
                "outOf": mark::points(problem),
                "program": self.program(&problem.result),
            }));
        }
        json!({
            "name": visible(&one.name),
            "id": one.id.as_ref().map(visible),
            "path": one.path.as_ref().map(visible),
            "verdict": one.verdict,
            "score": one.score.map(explain::percentage),
            "steps": Vec::from_iter(steps),
            "labels": mark::labels(one),
            "comment": one.comment().map(visible_lines),
            "unexpected": one.as_expected == Some(false),
            "missing": one.missing,
            "language": one.language.as_ref().map(visible),
            "doubtful": one.has_zero_by_our_choice(),
            "stillWrong": one.is_wrong_despite_passing(),
            "fault": explain::first_fault(report, one),
            "program": self.program(one),
            "problems": problems,
            "results": results,
        })
    }

    /// What was built and run for one problem, and how that went apart from the cases.
    fn program(&mut self, one: &Submission) -> Value {
        let groups = one.groups.iter();
        let groups = groups.map(|g| json!([visible(&g.name), g.verdict, explain::group_points(g)]));
        json!({
            "verdict": one.verdict,
            "entry": one.reading.entry.as_ref().map(visible),
            "fileNotes": Vec::from_iter(one.reading.notes.iter().map(visible)),
            "conditions": explain::conditions(one),
            "message": one.message.as_ref().map(visible),
            "compiler": one.compiler_message.as_ref().map(visible_lines),
            "groups": Vec::from_iter(groups),
            "runs": one.search.as_ref().map(|search| search.runs),
            "found": one.counterexample.as_ref().map(|found| self.found(found)),
        })
    }

    /// `[verdict, CPU ms, memory KiB, failure's number, output's number]`.
    fn result(&mut self, result: &CaseResult) -> Value {
        let output = result.output_hash.clone().map(|hash| self.outputs.number(hash));
        let cpu_ms = (result.cpu_ms * 10.0).round() / 10.0;
        json!([result.verdict, cpu_ms, result.memory_kb, self.failure(result), output])
    }

    fn failure(&mut self, result: &CaseResult) -> Option<usize> {
        if result.message.is_none() && result.detail.is_none() && result.credit.is_none() {
            return None;
        }
        let nothing = Detail::default();
        let detail = result.detail.as_deref().unwrap_or(&nothing);
        let diff =
            detail.diff.iter().map(|line| json!([line.side, line.line, visible(&line.text)]));
        let turns = detail.exchange.iter().map(|t| json!([t.from, visible(t.text.trim_end())]));
        let failure = json!({
            "message": result.message.as_ref().map(visible),
            "credit": result.credit,
            "command": detail.command.as_ref().map(visible_lines),
            "diff": Vec::from_iter(diff),
            "exchange": Vec::from_iter(turns),
            "output": detail.output.as_ref().map(visible_lines),
            "test": detail.test.as_ref().map(visible_lines),
            "checker": detail.checker.as_ref().map(visible_lines),
            "told": detail.team_message.as_ref().or(result.team_message.as_ref()).map(visible_lines),
            "stderr": detail.stderr.as_ref().map(visible_lines),
            "hint": detail.hint.as_ref().map(visible),
        });
        Some(self.failures.number(embed(failure)))
    }

    fn found(&mut self, found: &Counterexample) -> Value {
        json!({
            "verdict": found.result.verdict,
            "failure": self.failure(&found.result),
            "input": visible_lines(&found.input),
            "expected": visible_lines(&found.expected),
            "actual": visible_lines(&found.actual),
            "truncated": found.truncated,
            // A script's numbers cannot hold 64 bits.
            "seed": found.seed.to_string(),
            "saved": found.saved.as_ref().map(visible),
            "beams": self.beams(&found.beams),
        })
    }

    /// `[picture's number, caption]` for each.
    fn beams(&mut self, beams: &[Beam]) -> Vec<Value> {
        let fits = |beam: &&Beam| beam.rows.iter().map(String::len).sum::<usize>() <= MOST_CELLS;
        let drawn = beams.iter().filter(fits).take(MOST_BEAMS);
        drawn
            .map(|one| json!([self.pictures.number(beam::svg(one)), visible(&one.caption)]))
            .collect()
    }
}
