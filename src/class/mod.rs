//! A folder or a platform's zip, read as students and their files. Nothing is unpacked to disk.

mod adjust;
mod canvas_names;
mod directory;
mod enrol;
mod feedback_names;
mod owners;
mod platform;
mod roster;
mod spelling;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::config::Config;
use crate::model::Sheet;
use crate::problem::Homework;
use crate::source::{
    self, Division, FileQuota, FileTree, IsSource, ProgramEntry, ProgramFiles, ProgramSpec, Source,
    Unusable, is_zip, split_extension,
};
pub use adjust::read_adjustments;
pub use directory::Addressee;
pub use feedback_names::{feedback_name, moodle_team};
pub use roster::{Roster, SheetChoice};

const MOST_STUDENTS: usize = 20_000;

pub struct Class<'a> {
    /// The students are in natural order of their names.
    pub students: Vec<Student>,
    pub sheet: Option<Sheet>,
    pub warnings: Vec<String>,
    /// Whether the download or the roster would say so if a student were late.
    pub tells_who_is_late: bool,
    /// A key of `[languages]` for every student, where the extensions must not decide.
    pub language: Option<String>,
    tree: FileTree,
    config: &'a Config,
}

#[derive(Clone, Debug, Default)]
pub struct Student {
    pub name: String,
    pub id: Option<String>,
    /// Whether `id` came with the submission, and not from the roster.
    pub is_from_platform: bool,
    pub late: bool,
    /// The days begun since the deadline, where the platform says how late the student is.
    pub days_late: Option<u32>,
    /// The roster's name for the student, and their numbers, logins and addresses.
    pub aliases: Vec<String>,
    /// The student's first file or folder among the submissions. `None` if they sent nothing.
    pub path: Option<String>,
    /// The last of the student's files to reach Canvas, if that is not `path`.
    pub latest_upload: Option<String>,
    items: Vec<ProgramEntry>,
    /// The names of the student's files that came through Canvas, earliest first.
    uploads: Vec<String>,
}

impl<'a> Class<'a> {
    /// `not_submissions` are the teacher's own files and folders, which may lie among the students'.
    pub fn open(
        path: &Path,
        roster: Option<Roster>,
        not_submissions: &[PathBuf],
        homework: &Homework,
        config: &'a Config,
    ) -> Result<Self> {
        let tree = FileTree::open(path, not_submissions, homework.encoding())?;
        let is_known_id = |id: &str| roster.as_ref().is_some_and(|roster| roster.has_id(id));
        let (mut students, mut warnings) =
            owners::students(&tree, &is_known_id, &homework.destinations(), config);
        ensure!(
            !students.is_empty(),
            "{} holds no submissions; it should have a file, a folder or a zip for each student",
            path.display()
        );
        let tells_who_is_late = students.iter().any(|one| one.late || !one.uploads.is_empty())
            || roster.as_ref().is_some_and(|roster| roster.tells_who_is_late);
        let mut sheet = None;
        if let Some(roster) = roster {
            let unmatched;
            (students, unmatched) = enrol::join(students, &roster)?;
            warnings.extend(unmatched);
            warnings.extend(roster.warnings);
            sheet = roster.sheet;
        }
        let found = students.len();
        ensure!(
            found <= MOST_STUDENTS,
            "{} has {found} students, and the limit is {MOST_STUDENTS}; grade it in parts",
            path.display()
        );
        students.sort_by(|a, b| {
            let by_name =
                alphanumeric_sort::compare_str(a.name.to_lowercase(), b.name.to_lowercase());
            let id = |one: &Student| one.id.clone().unwrap_or_default();
            let by_id = || alphanumeric_sort::compare_str(id(a), id(b));
            by_name.then_with(by_id).then_with(|| (&a.name, &a.path).cmp(&(&b.name, &b.path)))
        });
        Ok(Self { students, sheet, warnings, tells_who_is_late, language: None, tree, config })
    }

    /// What each student may be called in the teacher's adjustments.
    pub fn addressees(&self) -> Vec<Addressee<'_>> {
        let students = self.students.iter();
        students
            .map(|it| Addressee { name: &it.name, id: it.id.as_deref(), aliases: &it.aliases })
            .collect()
    }

    /// A student's program for each problem.
    pub fn divide(&self, student: &Student, homework: &Homework) -> Division {
        let problems = homework.destinations();
        // One broken zip of several must cost only its own problem, so each is then read apart.
        let files = self.files(student).or_else(|unusable| match unusable {
            Unusable::Refused(_) if problems.len() > 1 && student.items.len() > 1 => {
                let is_kept = |name: &str| is_zip(name) || self.config.is_source(name.as_ref());
                self.read(student, &is_kept).or(Err(unusable))
            }
            _ => Err(unusable),
        });
        match files {
            Ok((whole, files)) => source::divide(whole, files, &problems, self.config),
            Err(unusable) => Division::same(Err(unusable), problems.len()),
        }
    }

    /// Reads a student's files into memory, with a spec that lacks only those.
    pub fn files(&self, student: &Student) -> Result<(ProgramSpec, ProgramFiles), Unusable> {
        self.read(student, &|name| self.config.is_source(name.as_ref()))
    }

    fn read(
        &self,
        student: &Student,
        is_source: IsSource<'_>,
    ) -> Result<(ProgramSpec, ProgramFiles), Unusable> {
        let refuse = |reason: &str| Err(Unusable::Refused(reason.to_owned()));
        if student.path.is_none() {
            return refuse("nothing was handed in");
        }
        let mut files = source::read(&self.tree, &student.items, is_source, FileQuota::IN_A_CLASS)?;
        if files.own.iter().all(|file| platform::TYPED_ENTRIES.contains(&file.path.as_str())) {
            return refuse("typed text or a link was handed in, not a file");
        }
        let sent_again = canvas_names::undo(&mut files, &student.uploads);
        let spec = ProgramSpec::new(&student.name, Source::Files(Vec::new()));
        Ok((ProgramSpec { sent_again, language: self.language.clone(), ..spec }, files))
    }
}
