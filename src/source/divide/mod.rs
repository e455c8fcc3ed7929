//! Which of a student's files are for which problem of a homework.

mod claim;
mod sorter;
#[cfg(test)]
mod tests;
mod uses;

use std::collections::BTreeMap;

use super::read::{TOO_LARGE, unwrap_folders};
use super::{
    FileQuota, FileTree, ProgramEntry, ProgramFiles, ProgramSpec, Source, SourceFile, Submit,
    Unusable, is_zip, left_out, names, read::read, split_extension,
};
use crate::config::Config;
use crate::model::Reading;
use crate::text::some_of;
use sorter::{Pick, Sorter};

const MOST_NAMED: usize = 8;
/// The extensions and the stems of files that are no program in any language.
const DOCUMENTS: [&str; 8] = ["pdf", "doc", "docx", "odt", "md", "png", "jpg", "jpeg"];
const ABOUT: [&str; 5] = ["readme", "license", "makefile", "report", "notes"];

/// A problem, as far as it decides which files are its own.
pub struct Destination<'a> {
    pub name: &'a str,
    pub submit: &'a Submit,
}

/// One student's files, divided.
pub struct Division {
    /// A share for each problem, in their order.
    pub shares: Vec<Share>,
    /// What was renamed or left out, where that concerns no one problem.
    pub notes: Vec<String>,
}

/// What a student handed in for one problem.
pub struct Share {
    pub program: Result<ProgramSpec, Unusable>,
    /// Whether there is no file for the problem.
    pub is_missing: bool,
    /// Whether the student may have meant other files for it.
    pub is_disputable: bool,
    /// A note for each file that was taken on a guess.
    pub notes: Vec<String>,
}

impl Division {
    /// What concerns the files as a whole. It is disputable if any share is.
    pub fn reading(&self) -> Reading {
        let disputable = self.shares.iter().any(|share| share.is_disputable);
        Reading { entry: None, notes: self.notes.clone(), disputable }
    }

    /// Gives each of so many problems the same program, or the same reason that there is none.
    pub fn same(program: Result<ProgramSpec, Unusable>, problems: usize) -> Self {
        let share =
            |program| Share { program, is_missing: false, is_disputable: false, notes: Vec::new() };
        let shares = std::iter::repeat_n(program, problems).map(share).collect();
        Self { shares, notes: Vec::new() }
    }
}

/// Divides `files` among `problems`. `whole` has the name and the rest of each program's spec.
pub fn divide(
    whole: ProgramSpec,
    mut files: ProgramFiles,
    problems: &[Destination<'_>],
    config: &Config,
) -> Division {
    files.own.append(&mut files.neighbours);
    if problems.len() == 1 {
        let (source, notes) = (Source::Files(files.own), files.notes);
        return Division::same(Ok(ProgramSpec { source, notes, ..whole }), 1);
    }
    let loose = files.own.len();
    let zips = open_zips(&mut files, config);
    let is_opened = |file: &usize| zips.get(file).is_some_and(Result::is_ok);
    let sorter = Sorter::new(&files, loose, problems, config);
    let picks = Vec::from_iter((0..problems.len()).map(|problem| sorter.pick(problem)));

    let is_stray =
        |file: &usize| !is_opened(file) && !picks.iter().any(|pick| pick.files.contains(file));
    let strays = Vec::from_iter((0..files.own.len()).filter(is_stray));
    let may_be_work = |file: &&usize| {
        let file = &files.own[**file];
        let is_document = DOCUMENTS.contains(&&*file.extension().to_lowercase());
        config.is_code(file.path.as_ref()) || !(is_document || names::is_one_of(file, &ABOUT))
    };
    let stray_work = sorter.paths(strays.iter().filter(may_be_work));
    let has_left_out = files.notes.iter().any(|note| note.contains(TOO_LARGE));
    let share = |(pick, problem): (Pick, &Destination<'_>)| {
        let own = pick.files.iter().filter(|file| !is_opened(file));
        let mut own = Vec::from_iter(own.map(|&file| files.own[file].clone()));
        unwrap_folders(&mut own);
        let is_missing = own.is_empty();
        // The work may also be among what was too large to read.
        let is_disputable =
            !stray_work.is_empty() || !pick.doubts.is_empty() || (is_missing && has_left_out);
        let has_source = own.iter().any(|file| config.is_source(file.path.as_ref()));
        let program = match pick.files.iter().find_map(|file| zips.get(file)?.clone().err()) {
            Some(broken_zip) if !has_source => Err(broken_zip),
            _ if is_missing => Err(Unusable::Refused(why_missing(problem, &stray_work))),
            _ => Ok(ProgramSpec { source: Source::Files(own), ..whole.clone() }),
        };
        Share { program, is_missing, is_disputable, notes: pick.doubts }
    };
    let shares = picks.into_iter().zip(problems).map(share).collect();
    let strays = left_out(&sorter.paths(&strays), "as no problem's file");
    Division { shares, notes: files.notes.into_iter().chain(strays).collect() }
}

fn why_missing(problem: &Destination<'_>, strays: &[String]) -> String {
    if strays.is_empty() {
        return "nothing was handed in for this problem".to_owned();
    }
    let wanted = match problem.submit.is_empty() {
        true => format!("no file or folder is named {}", problem.name),
        false => format!("there is no {}", Vec::from_iter(problem.submit.patterns()).join(" or ")),
    };
    format!("{wanted}; found {}", some_of(strays, MOST_NAMED))
}

/// Adds the files of the zips that lie beside sources, as `list.zip` beside `stairs.py`. Gives
/// whether each could be read, by its place.
fn open_zips(files: &mut ProgramFiles, config: &Config) -> BTreeMap<usize, Result<(), Unusable>> {
    /// This bounds the memory, since each zip has a quota of its own.
    const MOST_OPENED: usize = 8;
    let is_source = |name: &str| config.is_source(name.as_ref());
    let zips = (0..files.own.len()).filter(|&file| is_zip(&files.own[file].path));
    let mut opened = BTreeMap::new();
    for place in Vec::from_iter(zips.take(MOST_OPENED)) {
        let SourceFile { path, bytes } = files.own[place].clone();
        let inside = FileTree::of_students_zip(&path, bytes).and_then(|tree| {
            read(&tree, &ProgramEntry::all_of(&tree, &[]), &is_source, FileQuota::IN_A_CLASS)
        });
        opened.insert(place, inside.as_ref().map(drop).map_err(Unusable::clone));
        let Ok(ProgramFiles { own, wrapper, .. }) = inside else { continue };
        let folder = split_extension(&path).0;
        let moved = |file: SourceFile| SourceFile {
            path: format!("{folder}/{wrapper}{}", file.path),
            ..file
        };
        files.own.extend(own.into_iter().map(moved));
    }
    opened
}
