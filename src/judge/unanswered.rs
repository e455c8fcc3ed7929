//! A run on an input that has no answer. It is shown, and is neither a pass nor a failure.

use anyhow::Result;

use super::Judged;
use crate::model::{CaseResult, Verdict};
use crate::problem::Case;
use crate::text;

const OUTPUT_LINES: usize = 100;
const OUTPUT_WIDTH: usize = 240;

/// `judged` is by the rules for an input with no answer, which look only at how the run ended.
pub fn result(case: &Case, Judged { mut result, output, .. }: Judged) -> Result<CaseResult> {
    let rest = match result.message.filter(|_| result.verdict.is_failure()) {
        Some(failure) => format!("even so, the run is {}: {failure}", result.verdict),
        None => "add an answer file".to_owned(),
    };
    result.message = Some(format!("no answer for {}; {rest}", case.place()));
    let start = output.slice(0, 64 << 10)?;
    let cut = if output.len() > start.len() as u64 { "\n…" } else { "" };
    let shown = text::excerpt(&start, OUTPUT_LINES, OUTPUT_WIDTH);
    result.detail.get_or_insert_default().output =
        Some(if shown.ends_with("\n…") { shown } else { shown + cut });
    Ok(CaseResult { verdict: Verdict::JudgeError, ..result })
}
