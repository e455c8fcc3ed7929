//! `problem.yaml`.

use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use super::Remarks;
use super::dir::PackageDir;
use super::yaml::{Constants, Yaml};
use crate::config::{Factor, LimitSettings, Megabytes, Seconds};
use crate::model::Bytes;
use crate::problem::Timing;
use crate::text;

/// The limits that the format calls typical, and so what a package that states none was written for.
const USUAL_MEMORY: Bytes = Bytes::mib(2048);
const USUAL_VALIDATION: Seconds = Seconds(Duration::from_secs(60));

const KEYS: &str = "problem_format_version type limits validation validator_flags grading scoring \
    languages constants";
const OTHER_KEYS: &str = "name uuid version author credits source source_url license rights_owner \
    embargo_until keywords allow_file_writing libraries";
const LIMITS: &str = "time_limit time_multiplier time_multipliers time_safety_margin \
    time_resolution memory output code validation_time validation_memory validation_output \
    compilation_time compilation_memory";
const OTHER_LIMITS: &str = "validation_passes";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormatVersion {
    Legacy,
    /// A draft of 2025-09. Such packages mix its keys with legacy ones.
    Draft,
    Current,
}

pub struct Metadata {
    pub version: FormatVersion,
    pub scoring: bool,
    pub interactive: bool,
    /// Whether `validation` asks for the package's own validator.
    pub custom_validation: bool,
    /// Whether the package's validator must score every accepted case.
    pub custom_score: bool,
    pub lower_is_better: bool,
    pub validator_flags: Vec<String>,
    pub limits: LimitSettings,
    pub checker_limits: LimitSettings,
    pub build_limits: LimitSettings,
    pub code_limit: Option<Bytes>,
    pub timing: Timing,
    pub languages: Option<Vec<String>>,
    pub constants: Constants,
}

impl Metadata {
    pub fn read(dir: &PackageDir, remarks: &mut Remarks) -> Result<Self> {
        let yaml = Yaml::read(dir, "problem.yaml", &Constants::default())?;
        if !dir.has("problem.yaml") {
            remarks.notes.push("there is no problem.yaml, so every default holds".to_owned());
        }
        let version = version(&yaml)?;
        yaml.check_keys(KEYS, OTHER_KEYS, remarks)?;
        let kinds = kinds(&yaml)?;
        let is = |kind: &str| kinds.iter().any(|one| one == kind);
        ensure!(
            dir.list("static_validator")?.is_empty(),
            "{}: static validators are not supported",
            dir.show("static_validator")
        );

        let limits = yaml.map("limits")?;
        limits.check_keys(LIMITS, OTHER_LIMITS, remarks)?;
        let time = limits.setting("time_limit")?;
        let memory = limits.setting("memory")?.or(Some(Megabytes(USUAL_MEMORY)));
        let code_limit = limits.setting::<Megabytes>("code")?.map(|kib| Bytes(kib.0.as_kib()));
        let grading = yaml.map(if yaml.has("scoring") { "scoring" } else { "grading" })?;
        let objective = grading.choice("objective", &[("max", false), ("min", true)])?;
        let limits_of = |job: &str, usual: Option<Seconds>| -> Result<LimitSettings> {
            let time = limits.setting(&format!("{job}_time"))?.or(usual);
            Ok(LimitSettings::new(time, None, limits.setting(&format!("{job}_memory"))?, None))
        };
        Ok(Self {
            version,
            scoring: is("scoring"),
            interactive: is("interactive"),
            custom_validation: is("custom"),
            custom_score: is("score"),
            lower_is_better: objective.unwrap_or(false),
            validator_flags: yaml.words("validator_flags")?.unwrap_or_default(),
            limits: LimitSettings::new(time, None, memory, limits.setting("output")?),
            checker_limits: limits_of("validation", Some(USUAL_VALIDATION))?,
            build_limits: limits_of("compilation", None)?,
            code_limit,
            timing: timing(dir, &limits, version, remarks)?,
            languages: yaml.words("languages")?.filter(|languages| languages != &["all"]),
            constants: Constants::new(&yaml.map("constants")?)?,
        })
    }
}

fn version(yaml: &Yaml) -> Result<FormatVersion> {
    const KEY: &str = "problem_format_version";
    Ok(match yaml.text(KEY)?.as_deref() {
        None | Some("legacy" | "legacy-icpc") => FormatVersion::Legacy,
        Some("draft" | "2023-07" | "2023-07-draft" | "2025-09-draft") => FormatVersion::Draft,
        Some("2025-09") => FormatVersion::Current,
        Some(other) => {
            bail!(yaml.error(KEY, format!("{other} is not supported; legacy and 2025-09 are")))
        }
    })
}

/// The words of `type` and of `validation`, between which the formats moved some.
fn kinds(yaml: &Yaml) -> Result<Vec<String>> {
    let mut kinds = Vec::new();
    for (key, known) in [
        ("type", &["pass-fail", "scoring", "interactive"][..]),
        ("validation", &["default", "custom", "interactive", "score"]),
    ] {
        for word in yaml.words(key)?.unwrap_or_default() {
            if ["multi-pass", "submit-answer"].contains(&word.as_str()) {
                bail!(yaml.error(key, format!("{word} problems are not supported")));
            }
            let expected = format!("{word} is not one of {}", known.join(", "));
            ensure!(known.contains(&word.as_str()), yaml.error(key, expected));
            kinds.push(word);
        }
    }
    Ok(kinds)
}

fn timing(
    dir: &PackageDir,
    limits: &Yaml,
    version: FormatVersion,
    remarks: &mut Remarks,
) -> Result<Timing> {
    let multipliers = limits.map("time_multipliers")?;
    multipliers.check_keys("ac_to_time_limit time_limit_to_tle", "", remarks)?;
    let factor = |new: &str, old: &str| -> Result<Option<f64>> {
        let stated: Option<Factor> = multipliers.setting(new)?.or(limits.setting(old)?);
        Ok(stated.map(|factor| factor.0))
    };
    let (headroom, margin) = if version == FormatVersion::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
    let resolution = limits.setting::<Seconds>("time_resolution")?;
    Ok(Timing {
        headroom: factor("ac_to_time_limit", "time_multiplier")?.unwrap_or(headroom),
        margin: factor("time_limit_to_tle", "time_safety_margin")?.unwrap_or(margin),
        resolution: resolution.map_or(Duration::from_secs(1), |seconds| seconds.0),
        contest: time_limit_beside(dir)?.map(|seconds| seconds.0),
    })
}

/// The legacy format has no key for the time limit, so contests state it in DOMjudge's files.
fn time_limit_beside(dir: &PackageDir) -> Result<Option<Seconds>> {
    for file in [".timelimit", "domjudge-problem.ini"].into_iter().filter(|file| dir.has(file)) {
        let raw = dir.read(file, Bytes::kib(64))?;
        let content = text::decode_file(&raw, None);
        let stated = match file {
            ".timelimit" => content.split_whitespace().next(),
            _ => content.lines().find_map(|line| {
                let (key, value) = line.split_once('=')?;
                (key.trim() == "timelimit").then(|| value.trim().trim_matches(['"', '\'']))
            }),
        };
        if let Some(stated) = stated {
            let wrong = |expected| anyhow!("{}: {expected}", dir.show(file));
            return stated.parse().map(Some).map_err(wrong);
        }
    }
    Ok(None)
}
