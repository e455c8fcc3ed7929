//! `grade --export`: the sources that are judged, a folder a student, for JPlag or Dolos.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::SharedFolder;
use crate::class::Class;
use crate::problem::Homework;
use crate::report::feedback::file_stems;
use crate::report::screen::Screen;
use crate::run::Runner;
use crate::text::{count, visible};

/// Exports the whole class, in a shard too.
pub fn export(
    folder: &Path,
    homework: &Homework,
    class: &Class<'_>,
    runner: &Runner<'_>,
    screen: &Screen,
) -> Result<()> {
    let mut out = SharedFolder::open(folder)?;
    let stems = file_stems(class.students.iter().map(|one| (&*one.name, one.id.as_deref())));
    let (mut seen, mut exported) = (HashSet::new(), HashSet::new());
    // A team's members share one submission, which would match itself.
    for (student, stem) in class.students.iter().zip(stems).filter(|(it, _)| seen.insert(&it.path))
    {
        for (problem, share) in homework.problems.iter().zip(class.divide(student, homework).shares)
        {
            let plan = share.program.ok().and_then(|it| problem.plan(&it, runner).ok());
            for file in plan.iter().flat_map(|plan| plan.own_sources(&problem.build, runner.config))
            {
                out.add(&format!("{stem}/{}{}", homework.prefix(problem), file.path), &file.bytes)?;
                exported.insert(&student.path);
            }
        }
    }
    for path in out.finish()? {
        screen.warn(&format!("{} is out of date, but you edited it, so it stays", path.display()));
    }
    let folder = visible(folder.as_os_str().as_encoded_bytes());
    screen.print(&format!("In {folder}: the sources of {}\n", count(exported.len(), "submission")));
    Ok(())
}
