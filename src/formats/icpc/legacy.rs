//! The groups of `testdata.yaml`, where every folder is one.

use anyhow::{Result, bail};

use super::data::DataFolder;
use super::groups::ScoreRules;
use super::metadata::Metadata;
use super::yaml::{self, Yaml};
use crate::problem::ScoreRule;
use crate::problem::scoring::{Combine, Goal, Group, GroupTree, VerdictRule, Worth};

pub const KEYS: [&str; 6] =
    ["on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range"];

/// The grading keys of `testdata.yaml`. Each is inherited from the nearest folder above that sets it.
#[derive(Clone)]
struct LegacySettings {
    stops_early: bool,
    flags: Vec<String>,
    accepted: f64,
    rejected: f64,
    range: [Option<f64>; 2],
}

pub fn plan(
    root: &DataFolder,
    metadata: &Metadata,
    has_checker: bool,
) -> Result<(GroupTree, ScoreRules)> {
    let defaults = LegacySettings {
        stops_early: true,
        flags: Vec::new(),
        accepted: 1.0,
        rejected: 0.0,
        range: [None; 2],
    };
    let settings = defaults.under(&root.config)?;
    let goal = match (metadata.scoring, metadata.lower_is_better) {
        (false, _) => Goal::Pass,
        (true, false) => Goal::Most,
        (true, true) => Goal::Least { best: settings.range[0] },
    };
    // The drafts lost the word that says whether the validator scores.
    let may_score = metadata.scoring && has_checker && !metadata.custom_validation;
    let rule = match metadata.custom_score {
        true => ScoreRule::Required,
        false if may_score => ScoreRule::Points,
        false => ScoreRule::Forbidden,
    };
    let mut plan = GroupTree::new(goal, settings.group("", rule));
    plan.root_decides = true;
    let mut rules = ScoreRules::new();
    let mut pending: Vec<_> =
        root.folders().map(|one| (one, GroupTree::ROOT, settings.clone())).collect();
    let ignores_sample = settings.flags.iter().any(|flag| flag == "ignore_sample");
    pending.reverse();
    while let Some((folder, parent, inherited)) = pending.pop() {
        let settings = inherited.under(&folder.config)?;
        let ignored = ignores_sample && folder.name == "sample";
        let index = plan.add(parent, Group { ignored, ..settings.group(&folder.name, rule) });
        rules.insert(folder.name.clone(), rule);
        let inner: Vec<_> = folder.folders().map(|one| (one, index, settings.clone())).collect();
        pending.extend(inner.into_iter().rev());
    }
    Ok((plan, rules))
}

impl LegacySettings {
    fn under(self, config: &Yaml) -> Result<Self> {
        if config.choice("grading", &[("default", false), ("custom", true)])? == Some(true) {
            bail!(config.error("grading", "custom graders are not supported"));
        }
        let stops_early = config.choice("on_reject", &[("break", true), ("continue", false)])?;
        let range = config.get("range", "two numbers, such as 0 100", |value| {
            let ends: Option<Vec<f64>> =
                yaml::words(value)?.iter().map(|end| end.parse().ok()).collect();
            let ends: [f64; 2] = ends?.try_into().ok()?;
            (ends[0] <= ends[1]).then(|| ends.map(|end| end.is_finite().then_some(end)))
        })?;
        Ok(Self {
            stops_early: stops_early.unwrap_or(self.stops_early),
            flags: config.words("grader_flags")?.unwrap_or(self.flags),
            accepted: config.number("accept_score")?.unwrap_or(self.accepted),
            rejected: config.number("reject_score")?.unwrap_or(self.rejected),
            range: range.unwrap_or(self.range),
        })
    }

    fn group(&self, name: &str, rule: ScoreRule) -> Group {
        let Self { accepted, rejected, stops_early, .. } = *self;
        let mut group = Group {
            stops_early,
            verdict: VerdictRule::Worst,
            worth: match rule {
                ScoreRule::Required => Worth::Checked { rejected },
                _ => Worth::Fixed { accepted, rejected },
            },
            most: self.range[1],
            ..Group::new(name)
        };
        for flag in &self.flags {
            match flag.as_str() {
                "worst_error" | "no_errors" => group.verdict = VerdictRule::Worst,
                "first_error" => group.verdict = VerdictRule::First,
                "always_accept" => group.verdict = VerdictRule::AlwaysAccept,
                "accept_if_any_accepted" => group.one_is_enough = true,
                "sum" => group.combine = Combine::Sum,
                "avg" => group.combine = Combine::Average,
                "min" => group.combine = Combine::Min,
                "max" => group.combine = Combine::Max,
                _ => {}
            }
        }
        group
    }
}
