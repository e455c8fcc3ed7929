//! The `submit`, `provide`, `build`, `run` and `languages` of a `[problems.NAME]` table.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::build::{ANY_LANGUAGE, Variant};
use crate::config::{Config, Leaks, ProblemTable};
use crate::problem::Problem;
use crate::source::{self, Submit};

pub fn apply(table: &ProblemTable, config: &Config, problem: &mut Problem) -> Result<()> {
    let (place, rule) = (format!("[problems.{}]", problem.name), &mut problem.build);
    (rule.build, rule.run) = (table.build.clone(), table.run.clone());
    rule.submit = Submit::new(&table.submit.0).map_err(|why| anyhow!("{place} submit: {why}"))?;
    for group in &table.groups {
        rule.case_lines.extend(group.run.clone());
        rule.variants.extend(group.debug.then_some(Variant::Debug));
        rule.variants.extend((group.leaks != Leaks::Allowed).then_some(Variant::Leaks));
    }
    rule.likely_name.clone_from(&problem.name);
    if let Some(names) = &table.languages {
        ensure!(!names.0.is_empty(), "{place} languages is empty; leave it out to allow all");
        let keys = names.0.iter().map(|name| config.language_key(name));
        let keys = keys.collect::<Result<_>>().with_context(|| format!("{place} languages"))?;
        rule.languages = Some(keys);
    }
    if let Some(folder) = table.provide.as_ref().map(|folder| config.base.join(folder)) {
        let stated = |path: &Option<std::path::PathBuf>, usual: &str| {
            path.clone().unwrap_or_else(|| Path::new(usual).join(&problem.name))
        };
        let reference = table.reference.iter().map(Into::into);
        let answers = [stated(&table.cases, "cases"), stated(&table.solutions, "reference")];
        for secret in answers.into_iter().chain(reference).map(|path| config.base.join(path)) {
            let real = secret.canonicalize().ok().zip(folder.canonicalize().ok());
            ensure!(
                !real.is_some_and(|(secret, folder)| secret.starts_with(folder)),
                "{place} provide: {} holds {}, which every submission could then read; \
                 give the provided files a folder of their own",
                folder.display(),
                secret.display()
            );
        }
        let files = source::read_provided(&folder).with_context(|| format!("{place} provide"))?;
        rule.include.insert(ANY_LANGUAGE.to_owned(), files);
    }
    Ok(())
}
