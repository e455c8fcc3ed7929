//! Which students a shard grades, and how `merge` knows that shards belong together.

use std::str::FromStr;

use anyhow::Result;

use super::Grader;
use super::records::identity;
use crate::class::{Class, Student};
use crate::config::Config;
use crate::digest::Digest;
use crate::model::{Bytes, Shard};
use crate::problem::Homework;
use crate::sandbox::interrupt;
use crate::{build, files};

const MOST_SHARDS: u32 = 10_000;
const LARGEST_HEADER: Bytes = Bytes::mib(64);

#[derive(Clone, Copy, Debug)]
pub struct ShardChoice {
    index: u32,
    count: u32,
}

impl FromStr for ShardChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(i, n)| Some((i.parse().ok()?, n.parse().ok()?)));
        match numbers {
            Some((index @ 1.., count @ ..=MOST_SHARDS)) if index <= count => {
                Ok(Self { index, count })
            }
            _ => Err(format!(
                "expected I/N, such as 1/4, with I from 1 to N and N at most {MOST_SHARDS}"
            )),
        }
    }
}

impl ShardChoice {
    /// By who the student is, and not by their place in the class: a late submission then moves
    /// nobody else away from the shard that has their results.
    pub(super) fn holds(self, student: &Student) -> bool {
        let number = u128::from_str_radix(&identity(student), 16).unwrap_or_default();
        number % u128::from(self.count) + 1 == u128::from(self.index)
    }

    /// `options` stands for the flags that decide a mark, and `places` are this shard's students.
    pub(super) fn describe(
        self,
        homework: &Homework,
        graders: &[Grader<'_>],
        class: &Class<'_>,
        options: Digest,
        places: Vec<usize>,
    ) -> Result<Shard> {
        let of_problems = homework.problems.iter().flat_map(|problem| &problem.warnings);
        let mut settings = graders.iter().fold(options.settings(&homework.points), with_problem);
        if let Some(grader) = graders.first() {
            settings = with_headers(settings, grader.runner.config)?;
        }
        Ok(Shard {
            index: self.index,
            count: self.count,
            fingerprint: with_class(settings, class)?.finish(),
            class_size: class.students.len(),
            places,
            sheet: class.sheet.clone(),
            warnings: class.warnings.iter().chain(of_problems).cloned().collect(),
        })
    }
}

/// Adds all of a problem that decides a mark, but no path or toolchain: shards run on different
/// machines.
fn with_problem(digest: Digest, grader: &Grader<'_>) -> Digest {
    let Grader { problem, runner, .. } = grader;
    let (config, limits) = (runner.config, &problem.limits);
    let digest = digest
        .part(grader.fingerprints.content().finish())
        .part(env!("CARGO_PKG_VERSION"))
        .settings(&(limits.fixed, limits.stated, limits.has_allowance, limits.derived_time.get()))
        .settings(&(&problem.scoring, &problem.build, limits.max_timeouts))
        .settings(&(runner.options.debug, &config.build, &config.languages));
    let cases = problem.cases.iter();
    cases
        .fold(digest, |all, case| all.settings(&(&case.name, &case.rules.group, case.rules.hidden)))
}

/// Adds what is in the folders of `-I`, wherever they lie.
fn with_headers(mut digest: Digest, config: &Config) -> Result<Digest> {
    for (key, language) in &config.languages {
        for folder in build::include_folders(language, config) {
            for header in build::headers_in(&folder, config) {
                let name = header.strip_prefix(&folder)?.as_os_str().as_encoded_bytes();
                let bytes = files::read_at_most(&header, LARGEST_HEADER)?;
                digest = digest.part(key).part(name).part(bytes);
            }
        }
    }
    Ok(digest)
}

fn with_class(digest: Digest, class: &Class<'_>) -> Result<Digest> {
    let mut digest = digest.settings(&(&class.sheet, &class.language));
    for student in &class.students {
        interrupt::check_signal()?;
        let lateness = (student.late, student.days_late);
        digest = digest.settings(&(&student.name, &student.id, lateness, &student.path));
        for file in class.files(student).into_iter().flat_map(|(_, files)| files.own) {
            digest = digest.part(file.path).part(file.bytes);
        }
    }
    Ok(digest)
}
