//! Other judges' problem formats, of which only the cases are read.

use std::path::Path;

/// The file that marks a format, the format, and what that file settles.
const FORMATS: [(&str, &str, &str); 4] = [
    ("problem.xml", "Polygon", "limits, checker, interactor, groups and points"),
    ("task.yaml", "CMS", "limits, checker, graders, subtasks and points"),
    ("init.yml", "DMOJ", "checker, batches, points and archive of cases"),
    ("info.toml", "Library Checker", "time limit, checker and generators"),
];

/// Names the format, and what is left unread, if `file` has the name of a format's mark.
pub fn describe(file: &Path) -> Option<String> {
    let (_, format, unread) = FORMATS.iter().find(|(mark, ..)| file.ends_with(mark))?;
    Some(format!(
        "{} marks a {format} problem, whose {unread} are not read; \
         give its cases with -d, and the rest with -t, -m and --checker, or in config.toml",
        file.display()
    ))
}

/// Describes the format whose mark lies in `folder`.
pub fn describe_folder(folder: &Path) -> Option<String> {
    let mut marks = FORMATS.iter().map(|(mark, ..)| folder.join(mark));
    describe(&marks.find(|mark| mark.is_file())?)
}
