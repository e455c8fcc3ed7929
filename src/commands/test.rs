//! `test`: a class of one.

use std::sync::OnceLock;

use anyhow::Result;

use super::{Entry, Session};
use crate::build::{ProgramSpec, Source};
use crate::model::{CommandName, Report};

pub fn run(session: &Session<'_>, candidate: &ProgramSpec) -> Result<Report> {
    session.prepare()?;
    let open = |_: usize| {
        let mut entry =
            Entry { live: true, ..Entry::new(&candidate.name, session.plan(candidate)) };
        if let Source::Path(path) = &candidate.source {
            entry.submission.path = Some(path.display().to_string());
        }
        Ok(entry)
    };
    let finished = OnceLock::new();
    let cases = session.judge_all(1, &open, &|_, submission| {
        finished.get_or_init(|| submission);
        Ok(())
    })?;
    let report = Report::new(CommandName::Test, &session.problem.name, session.sandbox_level()?);
    Ok(Report { cases, submissions: finished.into_inner().into_iter().collect(), ..report })
}
