//! What Canvas and Moodle write into the names in their bulk downloads.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::split_extension;

/// A name from a platform's download, taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub student: String,
    pub id: String,
    pub late: bool,
    /// The student's own name for the file. Empty for a Moodle folder.
    pub file: String,
    /// Canvas's number for the upload, which rises with time.
    pub upload: Option<u64>,
}

/// What text that was typed into the platform, or a link, is called in place of a file's name.
pub const TYPED_ENTRIES: [&str; 3] = ["text.html", "link.html", "onlinetext.html"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are fixed, and tested")
}

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)^(.*?)(?:_(\d+))?_assignsubmission_[a-z0-9]+(?:_(.*))?$"));
static ANONYMOUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)^(LATE_)?anon_([A-Za-z0-9]{4,5})_(?:(\d+)_(.+)|((?:text|link)\.html))$")
});
static AFTER_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?s)^(_LATE|_late)?_([1-9]\d*)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$")
});
static RENAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"-([1-7]|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})$"));

pub fn moodle(name: &str) -> Option<Label> {
    let found = MOODLE.captures(name)?;
    let file = found.get(3).map_or("", |file| file.as_str()).to_owned();
    // The team of those who are in no group has no number.
    let id = found.get(2).map_or("0", |id| id.as_str()).to_owned();
    Some(Label { student: found[1].into(), id, late: false, file, upload: None })
}

/// Every way to read `name` as Canvas's. There are several if the student's name ends in a number,
/// as `team_1` does, or the file's starts with one.
pub fn canvas_readings(name: &str) -> Vec<Label> {
    let label = |student: &str, found: regex_lite::Captures<'_>| Label {
        student: if student.is_empty() { &found[2] } else { student }.to_owned(),
        id: found[2].to_owned(),
        late: found.get(1).is_some(),
        file: found.get(4).or(found.get(5)).map_or("", |file| file.as_str()).to_owned(),
        upload: found.get(3).and_then(|upload| upload.as_str().parse().ok()),
    };
    if let Some(found) = ANONYMOUS.captures(name) {
        return vec![label("anon", found)];
    }
    let reading = |(at, _)| Some(label(&name[..at], AFTER_NAME.captures(&name[at..])?));
    let mut readings: Vec<Label> = name.match_indices('_').filter_map(reading).collect();
    // Canvas lowers the case of names, so this mark can only be where the name ends.
    if let Some(marked) = readings.iter().position(|reading| reading.late) {
        return vec![readings.swap_remove(marked)];
    }
    readings
}

pub fn is_labelled(name: &str) -> bool {
    moodle(name).is_some() || !canvas_readings(name).is_empty()
}

/// The label of each of a download's names. They are read together, since each helps with the rest.
pub fn labels(names: &[&str], is_known_id: &dyn Fn(&str) -> bool) -> Vec<Option<Label>> {
    let readings: Vec<Vec<Label>> = names
        .iter()
        .map(|name| moodle(name).map_or_else(|| canvas_readings(name), |label| vec![label]))
        .collect();
    let certain = readings.iter().filter(|readings| readings.len() == 1);
    let mut uploads: Vec<u64> = certain.filter_map(|readings| readings[0].upload).collect();
    uploads.sort_unstable();
    // One assignment's uploads are close in time, and so in number.
    let usual_upload = uploads.get(uploads.len() / 2).copied();
    let unlikeliness = |label: &Label| {
        let distance = usual_upload.zip(label.upload).map(|(usual, own)| usual.abs_diff(own));
        (!is_known_id(&label.id), distance)
    };
    let labels: Vec<Option<Label>> = readings
        .into_iter()
        .map(|readings| readings.into_iter().min_by_key(unlikeliness))
        .collect();
    without_lookalikes(labels)
}

/// Canvas never numbers two uploads alike, so `hw_1_2_a.c` and `hw_1_2_b.c` are not one student's.
fn without_lookalikes(labels: Vec<Option<Label>>) -> Vec<Option<Label>> {
    let key = |label: &Label| Some((label.id.clone(), label.upload?));
    let mut uses = HashMap::new();
    for key in labels.iter().flatten().filter_map(key) {
        *uses.entry(key).or_insert(0) += 1;
    }
    let is_real = |label: &Label| key(label).is_none_or(|key| uses[&key] == 1);
    labels.into_iter().map(|label| label.filter(is_real)).collect()
}

/// A file's name without the `-1` or `-<uuid>` that Canvas adds to one that was used before.
pub fn before_renaming(file: &str) -> String {
    let (stem, extension) = split_extension(file);
    match RENAME.find(stem) {
        Some(added) if added.start() > 0 => format!("{}{extension}", &stem[..added.start()]),
        _ => file.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(names: &[&str]) -> Vec<String> {
        let show = |label: Label| {
            let late = if label.late { " late" } else { "" };
            format!("{}|{}|{}{late}", label.student, label.id, label.file)
        };
        let labels = labels(names, &|_| false).into_iter();
        labels.map(|label| label.map(show).unwrap_or_default()).collect()
    }

    #[test]
    fn names_come_apart() {
        let (names, labels): (Vec<&str>, Vec<&str>) = [
            ("studenta_42_907_Main-1.java", "studenta|42|Main-1.java"),
            ("student_b_LATE_43_908_a_b.py", "student_b|43|a_b.py late"),
            ("학생_44_909_2151_mirror.cpp", "학생|44|2151_mirror.cpp"),
            ("team_1_45_910_main.c", "team_1|45|main.c"),
            ("student_07_46_911_main.c", "student_07|46|main.c"),
            ("studentc_47_text.html", "studentc|47|text.html"),
            ("_48_912_a.c", "48|48|a.c"),
            ("LATE_anon_x7Gq2_913_a.c", "anon|x7Gq2|a.c late"),
            ("Student D_5012_assignsubmission_file", "Student D|5012|"),
            ("Student D_5012_assignsubmission_file_", "Student D|5012|"),
            ("Student E_5013_assignsubmission_file_a_1_2_b.c", "Student E|5013|a_1_2_b.c"),
            ("student_f.cpp", ""),
            ("anon_user_main.c", ""),
        ]
        .into_iter()
        .unzip();
        assert_eq!(read(&names), labels);
    }

    #[test]
    fn a_teachers_own_numbering_is_not_canvas() {
        assert_eq!(read(&["hw_1_2_a.c", "hw_1_2_b.c"]), ["", ""]);
    }

    #[test]
    fn renames_are_undone() {
        for (file, before) in [
            ("Main-1.java", "Main.java"),
            ("util-0b9c8d7e-1a2b-4c3d-8e9f-001122334455.py", "util.py"),
            ("a-2.tar.gz", "a.tar.gz"),
            ("boj-2151.cpp", "boj-2151.cpp"),
            ("lab-8.c", "lab-8.c"),
            ("-1.c", "-1.c"),
        ] {
            assert_eq!(before_renaming(file), before);
        }
    }
}
