//! The `-o` folder of `grade` and `merge`.

mod draft;
mod edits;
mod export;
mod shared_folder;

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Outcome;
use crate::commands::grade::{Gradebook, LARGEST_REPORT, NEW_CASES, REPORT_FILE};
use crate::files::{read_json, stays_inside};
use crate::formats::folder::{ANSWER_FILE, INPUT_FILE};
use crate::model::{Report, Verdict};
use crate::report::screen::Screen;
use crate::report::{class, csv, feedback, feedback_zip, html, json, regrade, sheet, similar};
use crate::sandbox::interrupt;
use crate::source::STATE_FOLDER;
use crate::text::{count, visible};
use draft::Draft;
pub use export::export;
pub use shared_folder::SharedFolder;

const MOST_REASONS: usize = 5;

pub struct Results {
    folder: PathBuf,
    _lock: File,
}

impl Results {
    /// Makes the folder, and keeps other runs out of it until this is dropped.
    pub fn open(folder: &Path) -> Result<Self> {
        let state = folder.join(STATE_FOLDER);
        let lock = state.join("lock");
        let made = fs::create_dir_all(&state).and_then(|()| File::create(&lock));
        let made = made.and_then(|lock| tempfile::tempfile_in(folder).map(|_| lock));
        let lock = made.map_err(|error| io::Error::from(error.kind()));
        let lock = lock.with_context(|| format!("cannot write in {}", folder.display()))?;
        // Some network file systems have no locks, and grading there must still work.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another gradelight is writing in {}; wait, or use another -o", folder.display());
        }
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }

    pub fn state(&self) -> PathBuf {
        self.folder.join(STATE_FOLDER)
    }

    /// Writes the files, and prints the class and the marks that changed. Each counterexample is
    /// `saved` under one of `finds`.
    pub fn publish(&self, gradebook: &Gradebook, finds: &[PathBuf], screen: &Screen) -> Result<()> {
        let earlier = read_json::<Report>(&self.folder.join(REPORT_FILE), LARGEST_REPORT);
        let mut warnings = Vec::new();
        let written = self.write(gradebook, finds, &mut |warning| warnings.push(warning));
        screen.end_progress();
        if written.is_ok() {
            screen.print(&class::table(&gradebook.report));
            if let Some(filled) = &gradebook.sheet {
                screen.print(&sheet::changes(&gradebook.report, filled));
            }
        }
        warnings.iter().for_each(|warning| screen.warn(warning));
        let names = written?.join(", ");
        let folder = visible(self.folder.as_os_str().as_encoded_bytes());
        screen.print(&format!("In {folder}: {names}\n"));
        if gradebook.unchanged > 0 {
            let unchanged = count(gradebook.unchanged, "submission");
            screen.print(&format!("Kept the results of {unchanged} from an earlier run.\n"));
        }
        if let Some(earlier) = earlier.filter(|earlier| earlier.error.is_none()) {
            screen.print(&regrade::changes(&earlier, &gradebook.report));
        }
        Ok(())
    }

    /// Gives the names that the teacher should know of.
    fn write(
        &self,
        gradebook: &Gradebook,
        finds: &[PathBuf],
        warn: &mut dyn FnMut(String),
    ) -> Result<Vec<&'static str>> {
        let mut draft = Draft::new(&self.folder, &self.state());
        let report = &gradebook.report;
        let mut names = vec!["grades.csv"];
        names.extend(gradebook.sheet.as_ref().map(|filled| sheet::file_name(filled.platform)));
        names.extend(["report.html", "feedback"]);
        let students = report.submissions.iter().map(|one| (&*one.name, one.id.as_deref()));
        for (submission, stem) in report.submissions.iter().zip(feedback::file_stems(students)) {
            let text = feedback::text(report, submission);
            draft.add_if_changed(format!("feedback/{stem}.txt"), text.as_bytes())?;
        }
        // A shard may hold only some of a team's members.
        if report.shard.is_none()
            && let Some(zip) = feedback_zip::pack(report, warn)?
        {
            draft.add_if_changed(feedback_zip::FILE.into(), &zip)?;
            names.push(feedback_zip::FILE);
        }
        if let Some(groups) = crate::similar::groups(report) {
            draft.add(similar::FILE.into(), |out| similar::write(report, &groups, out))?;
            names.push(similar::FILE);
        }
        names.extend((!saved_cases(report).is_empty()).then_some(NEW_CASES));
        for case in saved_cases(report) {
            let mut places =
                finds.iter().filter(|_| stays_inside(case)).map(|root| root.join(case));
            let place = places.find(|place| place.join(INPUT_FILE).is_file());
            let place =
                place.with_context(|| format!("{case}/{INPUT_FILE} is missing; grade again"))?;
            // A case of an interactive problem has no answer.
            for file in
                [INPUT_FILE, ANSWER_FILE].into_iter().filter(|file| place.join(file).is_file())
            {
                let copy = |out: &mut dyn Write| io::copy(&mut File::open(place.join(file))?, out);
                draft.add(format!("{case}/{file}"), |out| Ok(copy(out).map(drop)?))?;
            }
        }
        draft.add("report.html".into(), |out| html::write(report, out))?;
        if let Some(filled) = &gradebook.sheet {
            let name = sheet::file_name(filled.platform);
            draft.add(name.into(), |out| sheet::write(report, filled, out))?;
        }
        draft.add("grades.csv".into(), |out| csv::write(report, out))?;
        draft.add(REPORT_FILE.into(), |out| json::write(report, out))?;
        interrupt::check_signal()?;
        draft.move_into_place(warn).map(|()| names)
    }
}

/// Tells why some could not be judged, if that is so.
pub(super) fn outcome(report: &Report, screen: &Screen) -> Outcome {
    let unjudged = report.submissions.iter().filter(|one| one.verdict == Verdict::JudgeError);
    let unjudged = unjudged.flat_map(|one| one.by_problem());
    let reasons = unjudged.filter(|one| one.verdict == Verdict::JudgeError).map(|one| {
        let said = one.unjudged_case().map(|case| {
            format!("case {}: {}", case.name, case.message.as_deref().unwrap_or_default())
        });
        one.message.clone().or(said).unwrap_or_default()
    });
    let faults = report.findings.iter().map(|finding| finding.message.clone());
    let reasons: BTreeSet<String> = reasons.chain(faults).collect();
    reasons.iter().take(MOST_REASONS).for_each(|reason| screen.error(&visible(reason)));
    if reasons.is_empty() { Outcome::Passed } else { Outcome::Unjudged }
}

fn saved_cases(report: &Report) -> BTreeSet<&str> {
    let programs = report.submissions.iter().flat_map(|one| one.programs());
    let found = programs.filter_map(|one| one.counterexample.as_ref());
    found.filter_map(|found| found.saved.as_deref()).collect()
}
