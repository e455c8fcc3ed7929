//! `doctor`: what works on this machine, found by trying it.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::Session;
use crate::build::{self, BuildError};
use crate::judge::{Attempt, Test};
use crate::model::{SandboxLevel, Verdict};
use crate::sandbox::{self, Gap, interrupt};

pub struct Diagnosis {
    pub level: SandboxLevel,
    pub refused: Vec<(SandboxLevel, String)>,
    pub gaps: Vec<Gap>,
    pub stack_gap: Option<String>,
    pub languages: Vec<(String, Health)>,
    pub cache: Option<PathBuf>,
}

pub enum Health {
    /// Its empty program built and ran, with this tool.
    Works(PathBuf),
    Missing(String),
    Broken(String),
    /// Its table has no `empty_program` to try.
    Untried,
}

pub fn run(session: &Session<'_>) -> Result<Diagnosis> {
    let sandbox = session.judge.sandbox;
    let (level, refused) = (sandbox.level()?, sandbox.refused()?.to_vec());
    let languages = session.pool.install(|| {
        let tables = session.config.languages.par_iter();
        tables
            .map(|(key, language)| {
                (language.title.clone().unwrap_or_else(|| key.clone()), examine(session, key))
            })
            .collect()
    });
    interrupt::check()?;
    Ok(Diagnosis {
        level,
        refused,
        gaps: sandbox::gaps(level),
        stack_gap: session.stack_gap(),
        languages,
        cache: build::cache_folder(),
    })
}

fn examine(session: &Session<'_>, key: &str) -> Health {
    let Some(specimen) = session.judge.builder.specimen(key) else { return Health::Untried };
    let plan = match session.plan(&specimen) {
        Ok(plan) => plan,
        Err(BuildError::NotInstalled(reason)) => return Health::Missing(reason),
        Err(other) => return Health::Broken(other.to_string()),
    };
    let try_it = || -> Result<()> {
        let program = session
            .judge
            .builder
            .build(&plan)
            .map_err(|error| error.for_tool("an empty program"))?;
        let result = session
            .judge
            .run(&program, session.limits(&plan), &Test::default(), Attempt::Alone)?
            .result;
        let said = result.detail.and_then(|detail| detail.stderr).unwrap_or_default();
        let message = result.message.unwrap_or_default();
        ensure!(
            result.verdict == Verdict::Accepted,
            "an empty program gets {}: {message}\n{said}",
            result.verdict
        );
        Ok(())
    };
    match try_it() {
        Ok(()) => Health::Works(plan.tool().map(PathBuf::from).unwrap_or_default()),
        Err(error) => Health::Broken(format!("{error:#}")),
    }
}
