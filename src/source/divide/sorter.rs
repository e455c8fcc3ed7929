//! Picking one problem's files: those that are surely its own, else the likeliest, and their helpers.

use std::collections::BTreeSet;

use super::claim::{Claim, Ground, claims};
use super::uses::Mentions;
use super::{Destination, MOST_NAMED};
use crate::config::Config;
use crate::source::{ProgramFiles, SourceFile, names};

/// All of a student's files, which go by their index.
pub struct Sorter<'a> {
    files: &'a [SourceFile],
    /// For each file, each problem's claim on it.
    claims: Vec<Vec<Option<Claim>>>,
    /// The files from this index on were in a zip beside sources, which may be only a backup.
    loose: usize,
    problems: &'a [Destination<'a>],
    config: &'a Config,
}

/// One problem's files.
pub struct Pick {
    pub files: BTreeSet<usize>,
    /// A note for each source that was taken on a guess.
    pub doubts: Vec<String>,
}

impl<'a> Sorter<'a> {
    pub fn new(
        files: &'a ProgramFiles,
        loose: usize,
        problems: &'a [Destination<'a>],
        config: &'a Config,
    ) -> Self {
        let claims = files.own.iter().map(|file| claims(file, &files.wrapper, problems)).collect();
        Self { files: &files.own, claims, loose, problems, config }
    }

    pub fn pick(&self, problem: usize) -> Pick {
        let mut files = self.those(|file| self.owner(file) == Some(problem));
        // A file that `submit` names in full may be one that several problems share.
        let asked = || self.problems[problem].submit.patterns();
        let shared = self.those(|file| {
            let name = self.files[file].name();
            file < self.loose
                && asked()
                    .any(|pattern| SourceFile::named(pattern).name().eq_ignore_ascii_case(name))
                && !self.has_name(&files, name)
                && !self.is_in_anothers_folder(file, problem)
        });
        let mut guessed = BTreeSet::new();
        if !files.iter().any(|&file| self.is_source(file)) {
            guessed = if shared.is_empty() { self.guess(problem) } else { shared.clone() };
        }
        let doubts = guessed.iter().filter(|&&file| self.is_source(file)).take(MOST_NAMED);
        let mut doubts = Vec::from_iter(doubts.filter_map(|&file| self.doubt(file, problem)));
        let mut sources = files.iter().filter(|&&file| self.is_source(file)).peekable();
        if let Some(&&first) = sources.peek()
            && sources.all(|&file| self.ground(file, problem) == Some(Ground::NameAlone))
        {
            let path = &self.files[first].path;
            doubts
                .push(format!("{path} has the problem's name, but is not a file that it asks for"));
        }
        files.extend(shared.into_iter().chain(guessed));
        if !files.is_empty() {
            files.extend(self.driver_of(problem));
            self.add_helpers(&mut files);
        }
        Pick { files, doubts }
    }

    /// The problems with the best claim on a file.
    fn claimants(&self, file: usize) -> Vec<usize> {
        let claims = &self.claims[file];
        let best = claims.iter().flatten().max();
        (0..claims.len()).filter(|&one| best.is_some() && claims[one].as_ref() == best).collect()
    }

    /// The problem that a file is for beyond doubt.
    fn owner(&self, file: usize) -> Option<usize> {
        let [only] = self.claimants(file)[..] else { return None };
        (file < self.loose && self.ground(file, only) > Some(Ground::NearName)).then_some(only)
    }

    /// The likeliest files for a problem that has no source beyond doubt.
    fn guess(&self, problem: usize) -> BTreeSet<usize> {
        let possible = self.those(|file| {
            self.claimants(file).contains(&problem)
                || self.claims[file][problem].as_ref().is_some_and(|claim| claim.is_by_stem)
        });
        let sources = possible.iter().filter(|&&file| self.is_source(file));
        let rank = |file: usize| (self.ground(file, problem), file < self.loose);
        let best = sources.map(|&file| rank(file)).max();
        possible.into_iter().filter(|&file| Some(rank(file)) == best).collect()
    }

    fn doubt(&self, file: usize, problem: usize) -> Option<String> {
        let (path, name) = (&self.files[file].path, self.problems[problem].name);
        let others = self.claimants(file).into_iter().filter(|&other| other != problem);
        let others = Vec::from_iter(others.map(|other| self.problems[other].name));
        if !others.is_empty() {
            let others = others.join(" or ");
            return Some(format!("{path} could also be for {others}; it is tried for {name}"));
        }
        let is_near = self.ground(file, problem) == Some(Ground::NearName);
        is_near.then(|| format!("{path} is taken for {name}, the nearest name"))
    }

    /// A `main.c` that is nobody's by its name, and that uses this problem's files alone.
    fn driver_of(&self, problem: usize) -> BTreeSet<usize> {
        self.those(|file| {
            let is_main = self.is_source(file) && names::is_one_of(&self.files[file], names::MAIN);
            is_main && self.claimants(file).is_empty() && {
                let mentions = Mentions::of(&self.files[file], self.config);
                let is_used = |file: &SourceFile| {
                    mentions.surely_needs(file)
                        || (file.extension() == "java" && mentions.may_need(file))
                };
                let used = self.those(|other| is_used(&self.files[other]));
                let owners = used.into_iter().filter_map(|other| self.owner(other));
                BTreeSet::from_iter(owners) == BTreeSet::from([problem])
            }
        })
    }

    /// Adds the files that `own` use, and those that they use in turn.
    fn add_helpers(&self, own: &mut BTreeSet<usize>) {
        let is_code = |file: usize| self.config.is_code(self.files[file].path.as_ref());
        let free = self.those(|file| self.owner(file).is_none());
        let mut users = Vec::from_iter(own.iter().copied());
        while let Some(user) = users.pop() {
            if !is_code(user) {
                continue;
            }
            let mentions = Mentions::of(&self.files[user], self.config);
            let needed = self.those(|place| {
                let file = &self.files[place];
                let may_be_needed = || {
                    (file.name().eq_ignore_ascii_case("makefile")
                        || (is_code(place) && mentions.may_need(file)))
                        && (place < self.loose) == (user < self.loose)
                        && !self.has_name(own, file.name())
                };
                !own.contains(&place)
                    && (mentions.surely_needs(file) || (free.contains(&place) && may_be_needed()))
            });
            users.extend(&needed);
            own.extend(needed);
        }
    }

    fn those(&self, test: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        (0..self.files.len()).filter(|&file| test(file)).collect()
    }

    fn ground(&self, file: usize, problem: usize) -> Option<Ground> {
        Some(self.claims[file][problem].as_ref()?.ground)
    }

    fn is_source(&self, file: usize) -> bool {
        self.config.is_source(self.files[file].path.as_ref())
    }

    fn has_name(&self, files: &BTreeSet<usize>, name: &str) -> bool {
        files.iter().any(|&file| self.files[file].name() == name)
    }

    fn is_in_anothers_folder(&self, file: usize, problem: usize) -> bool {
        let mut claims = self.claims[file].iter().enumerate();
        claims
            .any(|(one, claim)| one != problem && claim.as_ref().is_some_and(|it| it.is_by_folder))
    }

    pub fn paths<'b>(&self, files: impl IntoIterator<Item = &'b usize>) -> Vec<String> {
        files.into_iter().map(|&file| self.files[file].path.clone()).collect()
    }
}
