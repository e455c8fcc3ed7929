//! Which of a student's files are for which problem of a homework.

mod claim;
mod sorter;
#[cfg(test)]
mod tests;
mod uses;

use super::read::unwrap_folders;
use super::{
    FileQuota, FileTree, ProgramEntry, ProgramFiles, ProgramSpec, Source, SourceFile, Submit,
    Unusable, is_zip, left_out, read::read, split_extension,
};
use crate::config::Config;
use crate::text::some_of;
use sorter::{Pick, Sorter};

const MOST_NAMED: usize = 8;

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
    let sorter = Sorter::new(&files, loose, problems, config);
    let picks = Vec::from_iter((0..problems.len()).map(|problem| sorter.pick(problem)));

    let is_stray =
        |file: &usize| !zips.contains(file) && !picks.iter().any(|pick| pick.files.contains(file));
    let strays = Vec::from_iter((0..files.own.len()).filter(is_stray));
    let may_be_work = |file: &&usize| {
        let (file, packed) =
            (&files.own[**file], ["zip", "rar", "7z", "gz", "tgz", "tar", "ipynb"]);
        config.is_code(file.path.as_ref()) || packed.contains(&&*file.extension().to_lowercase())
    };
    let stray_work = sorter.paths(strays.iter().filter(may_be_work));
    let share = |(pick, problem): (Pick, &Destination<'_>)| {
        let mut own = Vec::from_iter(pick.files.iter().map(|&file| files.own[file].clone()));
        unwrap_folders(&mut own);
        let is_missing = own.is_empty();
        let is_disputable = !stray_work.is_empty() || !pick.doubts.is_empty();
        let program = match is_missing {
            true => Err(Unusable::Refused(why_missing(problem, &stray_work))),
            false => Ok(ProgramSpec { source: Source::Files(own), ..whole.clone() }),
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

/// Adds the files of the zips that lie beside sources, as `list.zip` beside `stairs.py`. Gives the
/// places of the zips that it opened.
fn open_zips(files: &mut ProgramFiles, config: &Config) -> Vec<usize> {
    /// This bounds the memory, since each zip has a quota of its own.
    const MOST_OPENED: usize = 8;
    let is_source = |name: &str| config.is_source(name.as_ref());
    let zips = (0..files.own.len()).filter(|&file| is_zip(&files.own[file].path));
    let mut opened = Vec::new();
    for place in Vec::from_iter(zips.take(MOST_OPENED)) {
        let SourceFile { path, bytes } = files.own[place].clone();
        let inside = FileTree::of_students_zip(&path, bytes).and_then(|tree| {
            read(&tree, &ProgramEntry::all_of(&tree, &[]), &is_source, FileQuota::IN_A_CLASS)
        });
        // A zip that cannot be read stays a file, which the problem of its name then names.
        let Ok(ProgramFiles { own, wrapper, .. }) = inside else { continue };
        let folder = split_extension(&path).0;
        let moved = |file: SourceFile| SourceFile {
            path: format!("{folder}/{wrapper}{}", file.path),
            ..file
        };
        files.own.extend(own.into_iter().map(moved));
        opened.push(place);
    }
    opened
}
