//! The `-o` folder. Every file is written aside first and only then moved into place, so a full
//! disk or an interrupt leaves an earlier gradebook as it was.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::cli::Outcome;
use crate::files::{folder_of, read_at_most, write_whole};
use crate::model::{Bytes, Report, Verdict};
use crate::report::screen::Screen;
use crate::report::{class, csv, feedback, html, json, sheet};
use crate::sandbox::interrupt;
use crate::session::grade::{Gradebook, NEW_CASES, REPORT_FILE};
use crate::submission::STATE_FOLDER;
use crate::text::visible;

/// Lists what was written, so that a later run removes its own stale files and nobody else's.
const MANIFEST: &str = "written.json";
const INPUT: &str = "input.txt";
const ANSWER: &str = "expected.txt";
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

    /// Writes the files and prints the class. Each counterexample is `saved` under one of `finds`.
    pub fn publish(&self, gradebook: &Gradebook, finds: &[PathBuf], screen: &Screen) -> Result<()> {
        self.write(gradebook, finds)?;
        screen.end_progress();
        screen.print(&class::table(&gradebook.report));
        let sheet = gradebook.sheet.as_ref().map(|filled| sheet::file_name(filled.platform));
        let has_finds = !saved_cases(&gradebook.report).is_empty();
        let names = [Some("grades.csv"), sheet, Some("report.html"), Some("feedback")];
        let names = names.into_iter().chain([has_finds.then_some(NEW_CASES)]).flatten();
        let folder = visible(self.folder.as_os_str().as_encoded_bytes());
        screen.print(&format!("In {folder}: {}\n", Vec::from_iter(names).join(", ")));
        Ok(())
    }

    fn write(&self, gradebook: &Gradebook, finds: &[PathBuf]) -> Result<()> {
        let mut draft = Draft::new(self);
        let report = &gradebook.report;
        for (submission, stem) in report.submissions.iter().zip(feedback::file_stems(report)) {
            let mut text = Vec::new();
            feedback::write(report, submission, &mut text)?;
            draft.add_if_changed(format!("feedback/{stem}.txt"), &text)?;
        }
        for case in saved_cases(report) {
            let mut places = finds.iter().filter(|_| is_inside(case)).map(|root| root.join(case));
            let place = places.find(|place| place.join(INPUT).is_file());
            let place = place.with_context(|| format!("{case}/{INPUT} is missing; grade again"))?;
            // A case of an interactive problem has no answer.
            for file in [INPUT, ANSWER].into_iter().filter(|file| place.join(file).is_file()) {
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
        interrupt::check()?;
        draft.move_into_place()
    }
}

/// Tells why some could not be judged, if that is so.
pub(in crate::cli) fn outcome(report: &Report, screen: &Screen) -> Outcome {
    let unjudged = report.submissions.iter().filter(|one| one.verdict == Verdict::JudgeError);
    let reasons = unjudged.map(|one| {
        let broken = one.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
        let said = broken.map(|case| {
            format!("case {}: {}", case.name, case.message.as_deref().unwrap_or_default())
        });
        one.message.clone().or(said).unwrap_or_default()
    });
    let faults = report.findings.iter().map(|finding| finding.message.clone());
    let reasons: BTreeSet<String> = reasons.chain(faults).collect();
    reasons.iter().take(MOST_REASONS).for_each(|reason| screen.error(&visible(reason)));
    if reasons.is_empty() { Outcome::Passed } else { Outcome::Unjudged }
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

fn saved_cases(report: &Report) -> BTreeSet<&str> {
    let found = report.submissions.iter().filter_map(|one| one.counterexample.as_ref());
    found.filter_map(|found| found.saved.as_deref()).collect()
}

fn is_inside(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

struct Draft<'a> {
    results: &'a Results,
    aside: PathBuf,
    /// Each is aside under its index, as a number.
    changed: Vec<String>,
    all: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    fn new(results: &'a Results) -> Self {
        let aside = results.state().join("draft");
        Self { results, aside, changed: Vec::new(), all: BTreeSet::new() }
    }

    fn add(&mut self, name: String, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let target = self.results.folder.join(&name);
        let write = || -> Result<()> {
            if target.is_dir() {
                bail!("a folder has that name");
            }
            fs::create_dir_all(folder_of(&target))?;
            fs::create_dir_all(&self.aside)?;
            let mut out = BufWriter::new(File::create(self.path_aside(self.changed.len()))?);
            fill(&mut out)?;
            Ok(out.flush()?)
        };
        write().with_context(|| format!("cannot write {}", target.display()))?;
        self.all.insert(name.clone());
        self.changed.push(name);
        Ok(())
    }

    /// A file that is left alone keeps its time stamp, which shows whose feedback is new.
    fn add_if_changed(&mut self, name: String, text: &[u8]) -> Result<()> {
        let earlier = read_at_most(&self.results.folder.join(&name), Bytes(text.len() as u64));
        if earlier.is_ok_and(|earlier| earlier == text) {
            self.all.insert(name);
            return Ok(());
        }
        self.add(name, |out| Ok(out.write_all(text)?))
    }

    fn path_aside(&self, index: usize) -> PathBuf {
        self.aside.join(index.to_string())
    }

    fn move_into_place(self) -> Result<()> {
        let (folder, manifest) = (&self.results.folder, self.results.state().join(MANIFEST));
        let listed = read_at_most(&manifest, Bytes::mib(64)).ok();
        let earlier: BTreeSet<String> =
            listed.and_then(|text| serde_json::from_slice(&text).ok()).unwrap_or_default();
        let record = |names: &BTreeSet<String>| {
            write_whole(&manifest, |out| Ok(serde_json::to_writer(out, names)?))
        };
        if !self.all.is_subset(&earlier) {
            record(&(&earlier | &self.all))?;
        }
        for (index, name) in self.changed.iter().enumerate() {
            let target = folder.join(name);
            fs::rename(self.path_aside(index), &target)
                .with_context(|| format!("cannot write {}", target.display()))?;
        }
        let stale = Vec::from_iter(earlier.difference(&self.all).filter(|name| is_inside(name)));
        for name in &stale {
            let path = folder.join(name);
            if let Err(error) = fs::remove_file(&path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(error).context(format!("cannot remove {}", path.display()));
            }
            for parent in path.ancestors().skip(1).take(name.matches('/').count()) {
                // This fails, rightly, while anything is left in it.
                let _ = fs::remove_dir(parent);
            }
        }
        if stale.is_empty() { Ok(()) } else { record(&self.all) }
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.aside);
    }
}
