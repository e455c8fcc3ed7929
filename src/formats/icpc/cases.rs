//! The cases of a package, each with the settings that it inherits.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::data::{self, CaseOrFolder, DataFolder, StoredCase};
use super::dir::PackageDir;
use super::groups::ScoreRules;
use super::metadata::{FormatVersion, Metadata};
use super::yaml::Yaml;
use super::{MOST_NAMED, Remarks, flags, generators, groups, legacy};
use crate::compare::Comparison;
use crate::problem::scoring::Scoring;
use crate::problem::{Case, CaseRules, Data, Probe, ScoreRule, ValidatorArgs};
use crate::text::some_of;

/// All that `data/` defines.
pub struct TestData {
    pub cases: Vec<Case>,
    pub probes: Vec<(Case, Probe)>,
    pub scoring: Scoring,
    /// The rules for a new case: those of the last case, which is the likeliest to be under no special rule.
    pub rules: CaseRules,
    /// Whether verdicts add up as in the legacy format.
    pub legacy_rules: bool,
}

/// Makes the checks of a case from its comparison, its checker's arguments and its score rule.
pub type Judging<'a> = &'a dyn Fn(Comparison, &[String], ScoreRule) -> CaseRules;

/// What the cases in a folder inherit.
#[derive(Clone, Default)]
struct Inherited {
    group: Option<String>,
    hidden: bool,
    args: Vec<String>,
    checker_args: Vec<String>,
    comparison: Comparison,
    validator_args: ValidatorArgs,
    score: ScoreRule,
}

pub fn read(
    dir: &PackageDir,
    metadata: &Metadata,
    has_checker: bool,
    judging: Judging<'_>,
    remarks: &mut Remarks,
) -> Result<TestData> {
    let (root, probe_folders) = data::read(dir, &metadata.constants, remarks)?;
    let ungenerated = generators::warning(dir, &metadata.constants, &root);
    ensure!(
        root.case_count() > 0,
        "{} has no cases: {}",
        dir.show("data/secret"),
        ungenerated.as_deref().unwrap_or("expected .in files")
    );
    remarks.warnings.extend(ungenerated);
    let legacy_rules = metadata.version == FormatVersion::Legacy || root.uses_any(&legacy::KEYS);
    let (plan, rules) = match legacy_rules {
        true => legacy::plan(&root, metadata, has_checker)?,
        false => groups::plan(&root, metadata)?,
    };
    let collector = CaseCollector { dir, metadata, has_checker, judging, rules };
    let checker_args = metadata.validator_flags.clone();
    let comparison = collector.comparison(&checker_args, "problem.yaml")?;
    let plain = Inherited { hidden: true, checker_args, comparison, ..Inherited::default() };

    let mut found = Vec::new();
    collector.collect(&root, &plain, &mut found)?;
    let unanswered = found.iter().filter(|(files, _)| !files.has_answer && !metadata.interactive);
    let unanswered: Vec<String> = unanswered.map(|(files, _)| files.path("in")).collect();
    if !unanswered.is_empty() {
        let flaw = format!("there is no .ans file for {}", some_of(&unanswered, MOST_NAMED));
        // Only to the default validator is an answer the same thing as a right output.
        ensure!(!has_checker, "{}: {flaw}", dir.show(""));
        remarks.flaws.push(format!("{flaw}, so an accepted submission answers"));
    }

    let mut probes = Vec::new();
    let inherited = collector.under(plain.clone(), &root.config, "data")?;
    for folder in &probe_folders {
        let mut found = Vec::new();
        collector.collect(folder, &inherited, &mut found)?;
        for (files, case) in found {
            let kind = if folder.name == "invalid_input" {
                Probe::InvalidInput
            } else if files.has_answer && files.has_output {
                let path = dir.path(&files.path("out"));
                Probe::Output { path, is_right: folder.name == "valid_output" }
            } else {
                remarks.notes.push(format!("{} needs a .ans and a .out", files.path("in")));
                continue;
            };
            probes.push((case, kind));
        }
    }
    let cases = Vec::from_iter(found.into_iter().map(|(_, case)| case));
    let mut rules = cases.last().map(|last| CaseRules::clone(&last.rules)).unwrap_or_default();
    (rules.group, rules.hidden, rules.run.args, rules.run.files) = Default::default();
    Ok(TestData { cases, probes, scoring: Scoring::Groups(plan), rules, legacy_rules })
}

/// Turns folders into cases, handing each folder's settings down.
struct CaseCollector<'a> {
    dir: &'a PackageDir,
    metadata: &'a Metadata,
    has_checker: bool,
    judging: Judging<'a>,
    rules: ScoreRules,
}

impl CaseCollector<'_> {
    fn collect<'a>(
        &self,
        folder: &'a DataFolder,
        inherited: &Inherited,
        found: &mut Vec<(&'a StoredCase, Case)>,
    ) -> Result<()> {
        let mut settings = inherited.clone();
        settings.hidden &= folder.name != "sample";
        if let Some(&score) = self.rules.get(&folder.name) {
            (settings.group, settings.score) = (Some(folder.name.clone()), score);
        }
        let settings = self.under(settings, &folder.config, &format!("data/{}", folder.name))?;
        let shared = self.rules_of(settings.clone());
        for item in &folder.items {
            match item {
                CaseOrFolder::Folder(inner) => self.collect(inner, &settings, found)?,
                CaseOrFolder::Case(files) => {
                    found.push((files, self.case(files, &settings, &shared)?))
                }
            }
        }
        Ok(())
    }

    fn rules_of(&self, settings: Inherited) -> Arc<CaseRules> {
        let Inherited { group, hidden, args, checker_args, comparison, validator_args, score } =
            settings;
        let mut rules = (self.judging)(comparison, &checker_args, score);
        rules.run.args = args;
        Arc::new(CaseRules { group, hidden, validator_args, ..rules })
    }

    fn case(
        &self,
        files: &StoredCase,
        settings: &Inherited,
        shared: &Arc<CaseRules>,
    ) -> Result<Case> {
        let mut rules = match &files.config {
            Some(own) => self.rules_of(self.under(settings.clone(), own, &files.path("yaml"))?),
            None => Arc::clone(shared),
        };
        if files.has_files {
            Arc::make_mut(&mut rules).run.files = self.dir.read_all(&files.path("files"))?;
        }
        let text = |extension| Data::file(self.dir.path(&files.path(extension)));
        let answer = files.has_answer.then(|| text("ans"));
        Ok(Case { name: files.name.clone(), input: text("in"), answer, rules })
    }

    /// `settings` with what `config` changes. The keys of both formats are taken in either.
    fn under(&self, mut settings: Inherited, config: &Yaml, place: &str) -> Result<Inherited> {
        let either = |keys: [&'static str; 2]| keys.into_iter().find(|key| config.has(key));
        settings.args = config.words("args")?.unwrap_or(settings.args);
        settings.hidden = config.flag("full_feedback")?.map_or(settings.hidden, |full| !full);
        if let Some(key) = either(["input_validator_args", "input_validator_flags"]) {
            settings.validator_args = validator_args(config, key)?;
        }
        let Some(key) = either(["output_validator_args", "output_validator_flags"]) else {
            return Ok(settings);
        };
        let args = validator_args(config, key)?.into_values().flatten().collect();
        settings.checker_args = [self.metadata.validator_flags.clone(), args].concat();
        settings.comparison = self.comparison(&settings.checker_args, place)?;
        Ok(settings)
    }

    fn comparison(&self, args: &[String], place: &str) -> Result<Comparison> {
        flags::comparison(if self.has_checker { &[] } else { args })
            .with_context(|| self.dir.show(place))
    }
}

/// Reads arguments given as words, a map from validators to words, or the legacy pair of `name` and `flags`.
fn validator_args(config: &Yaml, key: &str) -> Result<ValidatorArgs> {
    if !config.value(key).is_some_and(Value::is_object) {
        return Ok(BTreeMap::from([(None, config.words(key)?.unwrap_or_default())]));
    }
    let map = config.map(key)?;
    let words = |key: &str| map.words(key).map(Option::unwrap_or_default);
    if let Ok(Some(name)) = map.text("name") {
        return Ok(BTreeMap::from([(Some(name), words("flags")?)]));
    }
    map.keys().map(|name| Ok((Some(name.to_owned()), words(name)?))).collect()
}
