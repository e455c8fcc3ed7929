//! The platform's own sheet with the grades filled in, and every other byte as it was.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;

use super::explain;
use crate::model::{Platform, Report, Sheet};

pub fn file_name(platform: Platform) -> &'static str {
    match platform {
        Platform::Canvas => "canvas.csv",
        Platform::Moodle => "moodle.csv",
    }
}

pub fn write(report: &Report, sheet: &Sheet, out: &mut dyn Write) -> Result<()> {
    let scored = report.submissions.iter().filter_map(|one| Some((one.id.as_deref()?, one.score?)));
    let scores: HashMap<&str, f64> = scored.collect();
    for gap in &sheet.gaps {
        let grade = scores.get(gap.id.as_str()).map(|score| score / 100.0 * sheet.full_mark);
        let mut grade = grade.map(explain::number).unwrap_or_default();
        if sheet.decimal_comma && grade.contains('.') {
            grade = format!("\"{}\"", grade.replace('.', ","));
        }
        write!(out, "{}{grade}", gap.before)?;
    }
    Ok(out.write_all(sheet.end.as_bytes())?)
}
