//! The name under which a platform's bulk upload gives a file to a student.

use super::platform::{canvas_readings, moodle};

const FILE: &str = "feedback.txt";

/// `downloaded` is the student's file or folder in the download. The error says why there is no name.
pub fn feedback_name(downloaded: &str, id: Option<&str>) -> Result<String, &'static str> {
    const UNKNOWN: &str = "not named as in a platform's download";
    if downloaded.contains(['/', '\\']) {
        return Err(UNKNOWN);
    }
    if let Some(label) = moodle(downloaded) {
        if label.id == "0" {
            return Err("in no team, and Moodle takes a file back only for a team");
        }
        // Moodle takes the second word between underscores for the id.
        let name = label.student.replace('_', " ");
        // Before 4.1, it writes and expects one more underscore.
        let end = if label.file.is_empty() && downloaded.ends_with('_') { "_" } else { "" };
        return Ok(format!("{name}_{}_assignsubmission_file{end}/{FILE}", label.id));
    }
    let mut readings = canvas_readings(downloaded).into_iter();
    let label = readings.find(|label| Some(label.id.as_str()) == id).ok_or(UNKNOWN)?;
    label.upload.ok_or("typed text or a link, and Canvas takes a file back only for a file")?;
    // The student's own name for the file must go: Canvas ignores one that ends in `_link…`.
    Ok(format!("{}{FILE}", &downloaded[..downloaded.len() - label.file.len()]))
}

/// Whose a file or folder of Moodle's is, which is a team's name if several students share it.
pub fn moodle_team(downloaded: &str) -> Option<String> {
    Some(moodle(downloaded)?.student)
}
