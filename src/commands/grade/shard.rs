//! Which students a shard grades, and how `merge` knows that shards belong together.

use std::str::FromStr;

use anyhow::Result;

use super::Request;
use super::fingerprints::Fingerprints;
use super::kept::identity;
use crate::class::Student;
use crate::commands::Session;
use crate::digest::Digest;
use crate::model::Shard;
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

    pub(super) fn describe(
        self,
        session: &Session<'_>,
        request: &Request<'_>,
        fingerprints: &Fingerprints,
    ) -> Result<Shard> {
        let students = &request.class.students;
        Ok(Shard {
            index: self.index,
            count: self.count,
            fingerprint: of_run(session, request, fingerprints)?,
            class_size: students.len(),
            places: (0..students.len()).filter(|&place| self.holds(&students[place])).collect(),
            sheet: request.class.sheet.clone(),
            warnings: [&request.class.warnings[..], &session.problem.warnings].concat(),
        })
    }
}

/// Everything that decides a mark, but no path or toolchain: shards run on different machines.
fn of_run(
    session: &Session<'_>,
    request: &Request<'_>,
    fingerprints: &Fingerprints,
) -> Result<String> {
    let (problem, config, options) = (session.problem, session.config, session.options);
    let mut digest = Digest::default()
        .part(env!("CARGO_PKG_VERSION"))
        .part(fingerprints.content())
        .settings(&(options.limits, options.debug, request.stress_runs, &request.class.sheet))
        .settings(&(
            problem.limits,
            session.derived_time.get(),
            problem.same_limits_for_all,
            &problem.scoring,
            &problem.include,
        ))
        .settings(&problem.package.as_ref().map(|rules| (&rules.languages, rules.code_limit)))
        .settings(&(config.defaults.limits(), &config.build, &config.languages));
    for case in &problem.cases {
        digest = digest.settings(&(&case.name, &case.settings.group, case.settings.hidden));
    }
    for student in &request.class.students {
        interrupt::check()?;
        digest = digest.settings(&(&student.name, &student.id, student.late, &student.path));
        let source = request.class.program(student).map(|spec| spec.source);
        let Ok(crate::source::Source::Files(files)) = source else { continue };
        for file in files {
            digest = digest.part(file.path).part(file.bytes);
        }
    }
    Ok(digest.finish())
}
