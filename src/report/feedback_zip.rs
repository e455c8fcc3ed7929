//! `feedback.zip`: the feedback under the names that Canvas and Moodle take back.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{explain, feedback};
use crate::class::{feedback_name, moodle_team};
use crate::model::{Report, Submission};

pub const FILE: &str = "feedback.zip";

/// The zip, unless nobody can get a file that way. `warn` hears of those who are left out of it.
pub fn pack(report: &Report, warn: &mut dyn FnMut(String)) -> Result<Option<Vec<u8>>> {
    let mut by_name = BTreeMap::<String, Vec<&Submission>>::new();
    let mut left_out = BTreeMap::<&str, Vec<&Submission>>::new();
    for one in &report.submissions {
        let Some(downloaded) = one.latest_upload.as_ref().or(one.path.as_ref()) else { continue };
        match feedback_name(downloaded, one.id.as_deref()) {
            Ok(name) => by_name.entry(name).or_default().push(one),
            Err(reason) => left_out.entry(reason).or_default().push(one),
        }
    }
    if by_name.is_empty() {
        return Ok(None);
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (name, readers) in by_name {
        let Some(text) = common_text(report, &readers) else {
            let reason = "a team gets one file, and these members' marks or comments differ";
            left_out.entry(reason).or_default().extend(readers);
            continue;
        };
        zip.start_file(name, options)?;
        zip.write_all(text.as_bytes())?;
    }
    for (reason, students) in left_out {
        let names = Vec::from_iter(students.into_iter().map(explain::who)).join("; ");
        warn(format!("not in {FILE} ({reason}): {names}. Give them their files from feedback/"));
    }
    Ok(Some(zip.finish()?.into_inner()))
}

/// What all who get one file may read. `None` if that would show one member's mark to another.
fn common_text(report: &Report, readers: &[&Submission]) -> Option<String> {
    let mut texts = Vec::new();
    for &one in readers {
        let team = one.path.as_deref().and_then(moodle_team).filter(|_| readers.len() > 1);
        let as_team = team.map(|name| Submission { name, id: None, ..one.clone() });
        texts.push(feedback::text(report, as_team.as_ref().unwrap_or(one)));
    }
    texts.dedup();
    texts.pop().filter(|_| texts.is_empty())
}
