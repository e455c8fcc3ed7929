//! The groups of `test_group.yaml`: `sample`, `secret`, and the folders of `secret` that have one.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::data::DataFolder;
use super::metadata::Metadata;
use super::yaml;
use crate::problem::ScoreRule;
use crate::problem::scoring::{Combine, Goal, Group, GroupTree, Worth};

/// The folders that are groups, and how the cases of each are scored.
pub type ScoreRules = BTreeMap<String, ScoreRule>;

const AGGREGATIONS: [(&str, Combine); 3] =
    [("pass-fail", Combine::AllOrNothing), ("sum", Combine::Sum), ("min", Combine::Min)];

pub fn plan(root: &DataFolder, metadata: &Metadata) -> Result<(GroupTree, ScoreRules)> {
    let goal = if metadata.scoring { Goal::Most } else { Goal::Pass };
    let (mut plan, mut rules) = (GroupTree::new(goal, Group::new("")), ScoreRules::new());
    for folder in root.folders() {
        if folder.name == "sample" {
            plan.add(GroupTree::ROOT, Group { ignored: true, ..Group::new("sample") });
            rules.insert(folder.name.clone(), ScoreRule::Ignored);
            continue;
        }
        let mut add = |folder: &DataFolder, parent: usize| -> Result<usize> {
            let (group, rule) = match metadata.scoring {
                true => scored(folder, &plan, parent)?,
                false => (Group::new(&folder.name), ScoreRule::Forbidden),
            };
            rules.insert(folder.name.clone(), rule);
            Ok(plan.add(parent, group))
        };
        let secret = add(folder, GroupTree::ROOT)?;
        let groups: Vec<&DataFolder> = folder.folders().filter(|inner| inner.has_config).collect();
        let grouped: usize = groups.iter().map(|group| group.case_count()).sum();
        ensure!(
            !metadata.scoring || groups.is_empty() || grouped == folder.case_count(),
            "data/secret has groups, so each of its cases must be in a folder with a test_group.yaml"
        );
        for group in groups {
            add(group, secret)?;
        }
    }
    Ok((plan, rules))
}

fn scored(folder: &DataFolder, plan: &GroupTree, parent: usize) -> Result<(Group, ScoreRule)> {
    let (config, is_secret) = (&folder.config, parent == GroupTree::ROOT);
    if config.has("scoring") {
        let instead = "this draft's form is not supported; use max_score and score_aggregation";
        bail!(config.error("scoring", instead));
    }
    let stated =
        config.get("max_score", "a number or unbounded", |value| match value.as_str() {
            Some("unbounded") => Some(None),
            _ => yaml::number(value).filter(|most| *most >= 0.0).map(Some),
        })?;
    let most = stated.unwrap_or(is_secret.then_some(100.0));
    let usual = if is_secret { Combine::Sum } else { Combine::AllOrNothing };
    let combine = config.choice("score_aggregation", &AGGREGATIONS)?.unwrap_or(usual);
    let may_be_unbounded = combine != Combine::AllOrNothing && plan.groups()[parent].most.is_none();
    let (worth, rule) = match (most, combine) {
        (None, _) if may_be_unbounded => (Worth::Checked { rejected: 0.0 }, ScoreRule::Required),
        (None, _) => bail!(config.error("max_score", "this group needs one, as a number")),
        (Some(most), Combine::Min) => {
            (Worth::Fixed { accepted: most, rejected: 0.0 }, ScoreRule::AtMost(most))
        }
        (Some(most), Combine::Sum) => {
            (Worth::Share, ScoreRule::AtMost(most / folder.case_count().max(1) as f64))
        }
        (Some(_), _) => (Worth::Share, ScoreRule::Forbidden),
    };

    let mut requires = Vec::new();
    for name in config.words("require_pass")?.unwrap_or_default() {
        let found = plan.find(&name).or_else(|| plan.find(&format!("secret/{name}")));
        match found.filter(|&index| index != parent) {
            Some(index) => requires.push(index),
            // A package with no samples passes them all.
            None if name == "sample" => {}
            None => bail!(config.error("require_pass", format!("{name} is not an earlier group"))),
        }
    }
    Ok((Group { combine, worth, most, requires, ..Group::new(&folder.name) }, rule))
}
