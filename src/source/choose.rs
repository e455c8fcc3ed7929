//! The rule for which language a submission is in, and which of its files starts the program.

use std::collections::{BTreeMap, BTreeSet};

use super::evidence::{Evidence, PatternCache, Survey};
use super::{SourceFile, kotlin, left_out, names};
use crate::config::{Config, Language};
use crate::text;

/// What the problem or the user asks for.
#[derive(Clone, Copy, Default)]
pub struct Wanted<'a> {
    /// A key of `[languages]`.
    pub language: Option<&'a str>,
    /// A file's path or name, or a class.
    pub entry: Option<&'a str>,
    pub problem: &'a str,
    /// The paths of files that were sent again later, under the same name.
    pub sent_again: &'a [String],
    /// The problem's own files among the rest, which belong to the program whatever their names.
    pub provided: &'a [SourceFile],
}

pub struct Choice<'a> {
    pub key: &'a str,
    pub language: &'a Language,
    /// The places, among the files, of the entry point and of all the sources.
    pub entry: usize,
    pub sources: Vec<usize>,
    pub notes: Vec<String>,
    /// Whether a source was passed over that might have been meant.
    pub is_disputable: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Undecided {
    NoSource,
    /// Two readings remain, and running the wrong one would be a wrong verdict.
    Several {
        language: String,
        reason: String,
    },
    /// The teacher's settings are at fault.
    Config(String),
}

pub fn choose<'a>(
    files: &[SourceFile],
    config: &'a Config,
    wanted: Wanted<'_>,
) -> Result<Choice<'a>, Undecided> {
    let found = sources(files, config, wanted.language)?;
    let table = |key: &str| config.language(key).map_err(Undecided::Config);
    let plain = |entry, (key, language)| {
        let (sources, notes) = (vec![entry], Vec::new());
        Choice { key, language, entry, sources, notes, is_disputable: false }
    };
    match found[..] {
        [] => return Err(Undecided::NoSource),
        [(place, language)] => return Ok(plain(place, language)),
        _ => {}
    }
    let survey = survey(files, &found, wanted);
    let all = &survey.sources;
    let starts = starts(&survey, wanted);
    let [start] = starts[..] else {
        let paths = Vec::from_iter(starts.iter().map(|&at| all[at].file.path.clone()));
        let paths = text::some_of(&paths, 8);
        return Err(Undecided::Several {
            language: all[starts[0]].key.to_owned(),
            reason: format!(
                "cannot tell which file starts the program ({paths}); name it main, or hand in only one"
            ),
        });
    };
    let parts = parts(&survey, start);
    let linking =
        parts.iter().find(|&&at| all[at].language.links.iter().any(|it| it == all[start].key));
    let language = table(all[*linking.unwrap_or(&start)].key)?;

    let mut unused = BTreeMap::<&str, Vec<String>>::new();
    let mut is_disputable = false;
    for one in (0..all.len()).filter(|at| !parts.contains(at)).map(|at| &all[at]) {
        let is_left_out = !one.goes_with(&all[start]) || one.language.build.uses("{sources}");
        let why = match one {
            _ if one.is_test => "as a test",
            _ if one.has_entry => "as another program",
            _ if is_left_out => "as the program does not use it",
            _ => continue,
        };
        is_disputable |= !one.is_test;
        unused.entry(why).or_default().push(one.file.path.clone());
    }
    Ok(Choice {
        sources: parts.iter().map(|&at| all[at].place).collect(),
        notes: unused.iter().filter_map(|(why, paths)| left_out(paths, why)).collect(),
        is_disputable,
        ..plain(all[start].place, language)
    })
}

/// Whether these files are one program of several sources, and not a file each from a class.
pub fn is_one_program(files: &[SourceFile], config: &Config) -> bool {
    let survey =
        survey(files, &sources(files, config, None).unwrap_or_default(), Wanted::default());
    let all = &survey.sources;
    let holds_all = |start: usize| {
        let parts = survey.with_needs(&[start]);
        let is_its_test =
            |at: usize| all[at].aside > 0 && survey.with_needs(&[at]).contains(&start);
        // A classmate's program can be named as a library is, but it stands by itself.
        let is_a_part =
            |at: usize| parts.contains(&at) && !(all[at].has_entry && all[at].reads_input);
        (0..all.len()).all(|at| at == start || is_a_part(at) || is_its_test(at))
    };
    all.len() > 1 && (0..all.len()).any(holds_all)
}

type PlacedSource<'a> = (usize, (&'a str, &'a Language));

/// The places of the sources, each with its language.
fn sources<'a>(
    files: &[SourceFile],
    config: &'a Config,
    asked: Option<&str>,
) -> Result<Vec<PlacedSource<'a>>, Undecided> {
    let Some(asked) = asked else {
        let found = files.iter().enumerate().filter_map(|(place, file)| {
            let language = config.language_of(file.extension()).transpose()?;
            Some(language.map(|language| (place, language)).map_err(Undecided::Config))
        });
        return found.collect();
    };
    let (key, language) = config.language(asked).map_err(Undecided::Config)?;
    // A language that was asked for by name may have no file with its own extension.
    let kinds: [&dyn Fn(&SourceFile) -> bool; 4] = [
        &|file| file.ends_in(&language.extensions),
        &|file| file.ends_in(&language.modules),
        &|file| files.len() == 1 || config.is_source(file.path.as_ref()),
        &|file| {
            let evidence = || Evidence::of((0, file), (key, language), &mut Default::default());
            !file.bytes.contains(&0) && !names::is_one_of(file, &["readme"]) && evidence().has_entry
        },
    ];
    let is_source = kinds.iter().find(|kind| files.iter().any(kind)).ok_or(Undecided::NoSource)?;
    let mut found = Vec::new();
    for (place, file) in files.iter().enumerate() {
        let linked = config.language_of(file.extension()).ok().flatten();
        let linked = linked.filter(|(other, _)| language.links.iter().any(|it| it == other));
        let own = is_source(file).then_some((key, language));
        found.extend(own.or(linked).map(|language| (place, language)));
    }
    Ok(found)
}

fn survey<'a>(
    files: &'a [SourceFile],
    found: &[PlacedSource<'a>],
    wanted: Wanted<'_>,
) -> Survey<'a> {
    let mut patterns = PatternCache::default();
    let evidence = found.iter().map(|&(place, language)| {
        let mut one = Evidence::of((place, &files[place]), language, &mut patterns);
        one.aside += usize::from(wanted.sent_again.contains(&one.file.path));
        if wanted.provided.contains(one.file) {
            (one.aside, one.is_test) = (0, false);
        }
        one
    });
    Survey::new(evidence.collect())
}

/// The sources that may start the program. Each sign keeps those that show it best.
fn starts(survey: &Survey<'_>, wanted: Wanted<'_>) -> Vec<usize> {
    let all = &survey.sources;
    let needs = Vec::from_iter((0..all.len()).map(|at| survey.with_needs(&[at])));
    let reads_input = |at: usize| needs[at].iter().any(|&part| all[part].reads_input);
    let reading = Vec::from_iter((0..all.len()).map(reads_input));
    let is_asked_for = |file: &SourceFile| {
        let is_its_class = |entry: &str| entry.rsplit('.').next() == Some(file.stem());
        wanted.entry.is_some_and(|it| it == file.path || it == file.name() || is_its_class(it))
    };
    type StartSign<'s> = &'s dyn Fn(usize, &[usize]) -> bool;
    let signs: [StartSign<'_>; 13] = [
        &|at, _| is_asked_for(all[at].file),
        &|at, _| !all[at].is_test,
        &|at, _| all[at].has_entry || all[at].has_weak_entry,
        &|at, _| all[at].has_entry,
        &|at, _| all[at].aside == 0 && names::is_named_after(all[at].file, wanted.problem),
        // An editor's "Hello, world" is named main too, but reads nothing.
        &|at, rivals| {
            let is_better = |&it: &usize| {
                reading[it] && all[it].key == all[at].key && all[it].aside <= all[at].aside
            };
            reading[at] || !rivals.iter().any(is_better)
        },
        &|at, rivals| rivals.iter().all(|&it| all[at].aside <= all[it].aside),
        &|at, _| names::is_one_of(all[at].file, names::MAIN),
        &|at, _| reading[at],
        &|at, rivals| !rivals.iter().any(|&it| it != at && needs[it].contains(&at)),
        &|at, _| names::is_one_of(all[at].file, names::LIKELY),
        &|at, _| ["", "src"].contains(&all[at].file.folder()),
        // A script beside a compiled program is there to try it out.
        &|at, _| !all[at].language.run.uses("{main}"),
    ];
    let mut starts = Vec::from_iter(0..all.len());
    for sign in signs {
        let showing = Vec::from_iter(starts.iter().copied().filter(|&at| sign(at, &starts)));
        if !showing.is_empty() {
            starts = showing;
        }
    }
    let first = &all[starts[0]];
    let is_same = |&at: &usize| {
        let content =
            |at: usize| BTreeSet::from_iter(needs[at].iter().map(|&it| &all[it].file.bytes));
        content(at) == content(starts[0]) && all[at].file.bytes == first.file.bytes
    };
    // With no entry point at all, a compiler that takes every source has more to say than we do.
    let is_for_the_compiler = !first.has_entry && first.language.build.uses("{sources}");
    let is_unmarked = first.language.links_all() && first.language.entry.is_none();
    if is_for_the_compiler || is_unmarked || starts.iter().all(is_same) {
        starts.truncate(1);
    }
    starts
}

/// The sources of the program that starts at `start`.
fn parts(survey: &Survey<'_>, start: usize) -> BTreeSet<usize> {
    let (all, entry) = (&survey.sources, &survey.sources[start]);
    let is_marked = entry.language.entry.is_some() || entry.language.starts_by_class();
    let rivals = Vec::from_iter(all.iter().filter(|one| one.has_entry && one.key == entry.key));
    // Code can be needed without being named: by a linker, for an operator, or by reflection.
    let takes_all = entry.language.links_all()
        || kotlin::is_kotlin(entry.file)
        || !(entry.has_entry || entry.has_weak_entry)
        || survey.with_needs(&[start]).iter().any(|&at| all[at].loads_by_name());
    let belongs = |one: &Evidence<'_>| {
        let nearness = |other: &Evidence<'_>| names::nearness(one.file, other.file);
        let is_copy = |other: &Evidence<'_>| {
            other.aside < one.aside && !other.defines.is_disjoint(&one.defines)
        };
        one.key == entry.key
            && !one.is_test
            && (!is_marked
                || !one.has_entry
                    && !all.iter().any(is_copy)
                    && (one.aside <= entry.aside || one.file.folder() == entry.file.folder())
                    && rivals.iter().all(|rival| nearness(rival) <= nearness(entry)))
    };
    let others = (0..all.len()).filter(|&at| takes_all && belongs(&all[at]));
    survey.with_needs(&Vec::from_iter(others.chain([start])))
}
