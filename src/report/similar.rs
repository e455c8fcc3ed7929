//! `similar.csv`, and the same groups for the class page. Both are for the teacher alone.

use std::io::Write;

use anyhow::Result;

use super::csv::{sheet_writer, text};
use crate::model::Report;
use crate::similar::SimilarGroup;

pub const FILE: &str = "similar.csv";

/// How much weight a group deserves.
pub fn note(group: &SimilarGroup<'_>) -> &'static str {
    if group.may_be_chance {
        "short or common, so it may be chance"
    } else {
        "the same but for comments, spacing and names"
    }
}

/// A row for each student of each group.
pub fn write(report: &Report, groups: &[SimilarGroup<'_>], out: &mut dyn Write) -> Result<()> {
    let mut table = sheet_writer(out)?;
    table.write_record(["group", "problem", "student", "id", "file", "size", "note"])?;
    for (number, group) in (1usize..).zip(groups) {
        for one in group.students.iter().map(|&place| &report.submissions[place]) {
            let [id, path] = [&one.id, &one.path].map(|cell| cell.as_deref().unwrap_or_default());
            let (number, size) = (number.to_string(), group.size.to_string());
            let row = [&*number, group.problem, &one.name, id, path, &size, note(group)];
            table.write_record(row.map(text))?;
        }
    }
    Ok(table.flush()?)
}
