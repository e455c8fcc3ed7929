//! The naming in which `N.run` is a case's shell line, beside `N.out`, `N.err` and `N.rc`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use globset::Glob;

use super::draft::CaseDraft;
use super::guess::LooseFile;
use super::keys::{Exit, StreamKeys};
use super::listing::Listing;
use super::naming::name_of;
use super::stated::CaseFileReader;
use crate::blob::Blob;
use crate::config::CONFIG_FILE;
use crate::model::Bytes;
use crate::problem::{ExitRule, Problem};
use crate::run::CaseLine;
use crate::{compare, files, text};

/// The extensions of the files that state a case, which no program may read.
const PARTS: [&str; 7] = ["run", "err", "rc", "desc", "pre", "post", "other"];
/// Where a line leaves the file that `N.other` is the answer for.
const OUTPUT_FOLDER: &str = "tests-out";
const MAX_PART: Bytes = Bytes::kib(96);

/// A case's files by their extensions.
type Parts = HashMap<&'static str, PathBuf>;

/// Takes the cases that have an `N.run`, an `N.err` or an `N.rc` out of `pairs` and `loose`, and
/// adds their files to `sources`.
pub fn take_drafts(
    root: &Path,
    Listing { pairs, loose, .. }: &mut Listing,
    problem: &Problem,
    reader: &mut CaseFileReader,
    sources: &mut Vec<PathBuf>,
) -> Result<Vec<CaseDraft>> {
    let mut cases: BTreeMap<String, Parts> = BTreeMap::new();
    for (file, (name, part)) in loose.iter().filter_map(|file| Some((file, part_of(file)?))) {
        cases.entry(name.to_owned()).or_default().insert(part, file.path.clone());
    }
    cases.retain(|name, parts| {
        let has = |part: &str| parts.contains_key(part);
        let is_numbered = name.ends_with(|last: char| last.is_ascii_digit());
        match pairs.get(name) {
            Some(pair) => has("run") || (pair.input.is_some() && (has("rc") || has("err"))),
            None => has("run") && (is_numbered || parts.len() > 1),
        }
    });
    loose.retain(|file| part_of(file).is_none_or(|(name, _)| !cases.contains_key(name)));

    sources.extend(cases.values().flat_map(Parts::values).cloned());
    let (mut drafts, mut inputs) = (Vec::new(), Vec::new());
    for (name, parts) in &cases {
        let (input, answer) = pairs.remove(name).unwrap_or_default().into_paths();
        let mut draft = CaseDraft { name: name.clone(), input, answer, ..CaseDraft::default() };
        read_parts(parts, &mut draft, problem, reader)?;
        sources.extend(draft.input.clone());
        inputs.extend(draft.input.take_if(|_| draft.line.is_some()));
        drafts.push(draft);
    }
    let homes = cases.values().filter_map(|parts| Some(files::folder_of(parts.get("run")?)));
    let homes: HashSet<&Path> = homes.collect();
    if homes.is_empty() {
        return Ok(drafts);
    }
    // Beside shell lines, an input with no answer is a file for them and not a case.
    let is_at_home = |path: &Path| path.ancestors().any(|folder| homes.contains(folder));
    let lone = pairs.extract_if(|_, pair| {
        pair.answer.is_none() && pair.input.as_ref().is_some_and(|input| is_at_home(&input.path))
    });
    inputs.extend(lone.filter_map(|(_, pair)| pair.into_paths().0));
    let is_data = |file: &mut LooseFile| {
        let is_own = |own: &PathBuf| files::is_same(own, &file.path);
        is_at_home(&file.path)
            && !(part_of(file).is_some() || file.is_named_as_answer())
            && !(file.path.ends_with(CONFIG_FILE) || problem.program_files().iter().any(is_own))
    };
    inputs.extend(loose.extract_if(.., is_data).map(|file| file.path));
    inputs.sort();
    for home in homes {
        let is_here = |draft: &&mut CaseDraft| {
            draft.line.is_some() && root.join(&draft.name).parent() == Some(home)
        };
        give_files(home, &inputs, &mut Vec::from_iter(drafts.iter_mut().filter(is_here)), reader)?;
    }
    Ok(drafts)
}

fn part_of(file: &LooseFile) -> Option<(&str, &'static str)> {
    let (name, extension) = file.relative.rsplit_once('.')?;
    Some((name, PARTS.iter().find(|part| part.eq_ignore_ascii_case(extension))?))
}

fn read_parts(
    parts: &Parts,
    draft: &mut CaseDraft,
    problem: &Problem,
    reader: &mut CaseFileReader,
) -> Result<()> {
    let read = |part: &str| {
        let bytes = parts.get(part).map(|path| files::read_at_most(path, MAX_PART)).transpose()?;
        anyhow::Ok(bytes.map(|bytes| text::decode_file(&bytes, problem.encoding)))
    };
    let place = |part: &str| parts.get(part).map(|path| format!("{}, line 1", path.display()));
    draft.place = ["run", "rc", "err"].into_iter().find_map(place).unwrap_or_default();
    if let Some(text) = read("run")? {
        ensure!(!text.trim().is_empty(), "{}: there is no command", draft.place);
        let line = |part| anyhow::Ok(read(part)?.unwrap_or_default().trim().to_owned());
        let (before, after) = (line("pre")?, line("post")?);
        draft.line = Some(CaseLine { before, after, is_from_script: true, ..CaseLine::new(&text) });
    }
    if let Some((code, place)) = read("rc")?.zip(place("rc")) {
        let code = code.trim().parse().ok();
        let code = code.with_context(|| format!("{place}: expected an exit code from 0 to 255"))?;
        draft.keys.exit = Some(Exit(ExitRule::Code(code)));
    }
    (draft.keys.stderr, draft.keys.hint) = (read("err")?.map(StreamKeys::Equals), read("desc")?);
    if let Some(path) = parts.get("other") {
        let name = format!("{OUTPUT_FOLDER}/{}", name_of(path));
        reader.start_case();
        draft.expected.push(reader.read(path, name)?);
    }
    if let Some(answer) = draft.answer.as_ref().filter(|_| problem.encoding.is_none()) {
        draft.is_binary = compare::is_binary(&Blob::open(answer)?.slice(0, 1 << 20)?);
    }
    Ok(())
}

/// Gives each case the files of `home` that are its own, nobody's, or named in its lines. The rest
/// belong to other cases, which may be hidden.
fn give_files(
    home: &Path,
    files: &[PathBuf],
    drafts: &mut [&mut CaseDraft],
    reader: &mut CaseFileReader,
) -> Result<()> {
    let last = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let names: HashSet<String> = drafts.iter().map(|draft| last(&draft.name)).collect();
    // `7.in`, `7.in.a` and `7b.in` are case 7's, and `70.in` is not.
    let owner = |file: &str| {
        let ends = file.match_indices(|next: char| !next.is_ascii_digit()).map(|(end, _)| end);
        ends.rev().find_map(|end| names.get(&file[..end]))
    };
    let inside = |path: &'_ PathBuf| Some(path.strip_prefix(home).ok()?.to_str()?.to_owned());
    let files = Vec::from_iter(files.iter().filter_map(|path| Some((path, inside(path)?))));
    let words = drafts.iter().map(|draft| draft.line.as_ref().map(CaseLine::words));
    let words = Vec::from_iter(words.map(Option::unwrap_or_default));

    // A folder that was renamed still goes by the name that its lines know.
    let called =
        words.iter().flatten().filter_map(|word| word.trim_start_matches("./").split_once('/'));
    let called = called.filter(|(folder, file)| {
        !["", "..", OUTPUT_FOLDER].contains(folder) && files.iter().any(|(_, name)| name == file)
    });
    let own_name = name_of(home);
    let folder = called.map(|(folder, _)| folder).min_by_key(|folder| *folder != own_name);
    let folder = folder.unwrap_or(&own_name);

    for (draft, words) in drafts.iter_mut().zip(&words) {
        let globs = words.iter().filter_map(|word| Glob::new(&last(word)).ok());
        let globs = Vec::from_iter(globs.map(|glob| glob.compile_matcher()));
        reader.start_case();
        for (path, name) in &files {
            if owner(name).is_none_or(|owner| *owner == last(&draft.name))
                || globs.iter().any(|glob| glob.is_match(last(name)))
            {
                draft.files.push(reader.read(path, format!("{folder}/{name}"))?);
            }
        }
        draft.folders = vec![folder.to_owned(), OUTPUT_FOLDER.to_owned()];
    }
    Ok(())
}
