//! Which students a shard grades, and how `merge` knows that shards belong together.

use std::str::FromStr;

use anyhow::Result;

use super::records::identity;
use crate::class::{Class, Student};
use crate::digest::Digest;
use crate::model::Shard;
use crate::problem::Problem;
use crate::run::Runner;
use crate::sandbox::interrupt;

const MOST_SHARDS: u32 = 10_000;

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
    fn holds(self, student: &Student) -> bool {
        let number = u128::from_str_radix(&identity(student), 16).unwrap_or_default();
        number % u128::from(self.count) + 1 == u128::from(self.index)
    }

    /// `content` stands for the cases and the programs of the problem.
    pub(super) fn describe(
        self,
        problem: &Problem,
        class: &Class<'_>,
        content: Digest,
        runner: &Runner<'_>,
    ) -> Result<Shard> {
        let students = &class.students;
        Ok(Shard {
            index: self.index,
            count: self.count,
            fingerprint: of_run(problem, class, content, runner)?,
            class_size: students.len(),
            places: (0..students.len()).filter(|&place| self.holds(&students[place])).collect(),
            sheet: class.sheet.clone(),
            warnings: [&class.warnings[..], &problem.warnings].concat(),
        })
    }
}

/// Everything that decides a mark, but no path or toolchain: shards run on different machines.
fn of_run(
    problem: &Problem,
    class: &Class<'_>,
    content: Digest,
    runner: &Runner<'_>,
) -> Result<String> {
    let (config, limits) = (runner.config, &problem.limits);
    let mut digest = content
        .part(env!("CARGO_PKG_VERSION"))
        .settings(&(limits.fixed, limits.stated, limits.has_allowance, limits.derived_time.get()))
        .settings(&(&problem.scoring, &problem.build, &class.sheet))
        .settings(&(runner.options.debug, &config.build, &config.languages));
    for case in &problem.cases {
        digest = digest.settings(&(&case.name, &case.rules.group, case.rules.hidden));
    }
    for student in &class.students {
        interrupt::check()?;
        digest = digest.settings(&(&student.name, &student.id, student.late, &student.path));
        let source = class.program(student).map(|spec| spec.source);
        let Ok(crate::source::Source::Files(files)) = source else { continue };
        for file in files {
            digest = digest.part(file.path).part(file.bytes);
        }
    }
    Ok(digest.finish())
}
