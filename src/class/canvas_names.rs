//! Giving files back the names that they had before Canvas numbered them.

use super::platform::before_renaming;
use crate::source::ProgramFiles;

/// Renames what can only have been renamed by Canvas. `uploads` are the names, earliest first.
/// Where two had one name, both stay as they are, and the earlier one is returned.
pub fn undo(files: &mut ProgramFiles, uploads: &[String]) -> Vec<String> {
    let mut sent_again = Vec::new();
    for (at, sent) in uploads.iter().enumerate() {
        let before = before_renaming(sent);
        let is_namesake = |other: &&String| *other != sent && before_renaming(other) == before;
        if let Some(later) = uploads[at..].iter().find(is_namesake) {
            // `part-1.c` and `part-2.c` are the student's own numbering.
            sent_again.extend((before == *sent || before == *later).then(|| sent.clone()));
        }
        if before == *sent || uploads.iter().any(|other| is_namesake(&other)) {
            continue;
        }
        let stem = super::split_extension(sent).0;
        let mentions = [sent.clone(), format!("/{stem}'"), format!("/{stem}\"")];
        let is_mentioned = files.own.iter().filter(|file| file.path != *sent).any(|file| {
            mentions.iter().any(|it| memchr::memmem::find(&file.bytes, it.as_bytes()).is_some())
        });
        if let Some(file) = files.own.iter_mut().find(|file| file.path == *sent && !is_mentioned) {
            files.notes.push(format!("{sent} was renamed to {before}, without Canvas's number"));
            file.path = before;
        }
    }
    sent_again
}
