//! The groups and the hidden cases of a `[problems.NAME]` table.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use globset::Glob;

use crate::config::{Globs, GroupTable, ProblemTable};
use crate::problem::scoring::{Combine, Goal, Group, GroupTree, Scoring, Worth};
use crate::problem::{Case, CasePattern, CaseRules, Invocation, Problem};
use crate::run::CaseLine;
use crate::text;

/// Puts the cases in the table's groups, once they are found and before `--case` narrows them.
pub fn apply(table: &ProblemTable, problem: &mut Problem) -> Result<()> {
    if problem.lists_tests.is_some()
        || problem.cases.is_empty()
        || (table.groups.is_empty() && table.hidden.0.is_empty())
    {
        return Ok(());
    }
    let place = format!("[problems.{}]", problem.name);
    let hidden =
        compile(&table.hidden, &problem.cases).with_context(|| format!("{place} hidden"))?;
    let patterns_of = |group: &GroupTable| {
        compile(&group.cases, &problem.cases)
            .with_context(|| format!("{place} group \"{}\"", group.name))
    };
    let patterns = table.groups.iter().map(patterns_of).collect::<Result<Vec<_>>>()?;

    let mut shared = BTreeMap::new();
    for case in &mut problem.cases {
        let cover = |patterns: &Vec<CasePattern>| patterns.iter().any(|one| one.covers(case));
        let index = patterns.iter().position(cover);
        // A case that a hidden group names stays hidden, even where an earlier group takes it.
        let mut hiding = table.groups.iter().zip(&patterns).filter(|(group, _)| group.hidden);
        let hidden = cover(&hidden) || hiding.any(|(_, all)| cover(all));
        let group = index.map(|index| &table.groups[index].name);
        let rules = shared.entry((index, hidden, Arc::as_ptr(&case.rules))).or_insert_with(|| {
            let mut rules =
                CaseRules { group: group.cloned(), hidden, ..CaseRules::clone(&case.rules) };
            index.inspect(|&index| set_run(&table.groups[index], &mut rules.run));
            Arc::new(rules)
        });
        case.rules = Arc::clone(rules);
    }
    if table.groups.is_empty() {
        return Ok(());
    }
    for (index, group) in table.groups.iter().enumerate() {
        ensure!(
            shared.keys().any(|&(taken, ..)| taken == Some(index)),
            "{place} group \"{}\" has no case: a case belongs to the first group that matches it",
            group.name
        );
    }
    problem.scoring = Scoring::Groups(plan(&table.groups).context(place)?);
    problem.warnings.extend(warn_of_ungrouped(&problem.cases));
    Ok(())
}

/// A case's own line beats its group's.
fn set_run(group: &GroupTable, run: &mut Invocation) {
    (run.debug, run.leaks) = (group.debug, group.leaks);
    run.line = run.line.take().or(group.run.as_ref().map(|line| CaseLine::new(&line.0)));
}

fn plan(groups: &[GroupTable]) -> Result<GroupTree> {
    ensure!(groups.iter().any(|group| group.points.0 > 0.0), "every group has 0 points");
    let mut plan = GroupTree::new(Goal::Most, Group::new(""));
    for table in groups {
        ensure!(!table.name.is_empty(), "a group's name is empty");
        ensure!(plan.find(&table.name).is_none(), "two groups are named \"{}\"", table.name);
        let group = Group {
            combine: if table.all_or_nothing { Combine::AllOrNothing } else { Combine::Sum },
            worth: Worth::Share,
            most: Some(table.points.0),
            ..Group::new(&table.name)
        };
        plan.add(GroupTree::ROOT, group);
    }
    Ok(plan)
}

fn warn_of_ungrouped(cases: &[Case]) -> Option<String> {
    // What `stress` saves is never meant to carry points.
    let is_loose = |case: &&Case| case.rules.group.is_none() && !case.name.starts_with("found/");
    let loose = cases.iter().filter(is_loose).count();
    let first = &cases.iter().find(is_loose)?.name;
    Some(format!("no group holds {}, such as {first}: no points there", text::count(loose, "case")))
}

/// Refuses a pattern that matches nothing: a misspelt one would expose or drop cases.
fn compile(globs: &Globs, cases: &[Case]) -> Result<Vec<CasePattern>> {
    let checked = globs.0.iter().map(|text| {
        let pattern = CasePattern::new(text);
        if !cases.iter().any(|case| pattern.covers(case)) {
            Glob::new(text.trim_end_matches('/'))?;
            let names = cases.iter().map(|case| case.name.as_str());
            let example = text::nearest(text, names).unwrap_or(&cases[0].name);
            bail!("\"{text}\" matches no case; one is named \"{example}\"");
        }
        Ok(pattern)
    });
    checked.collect()
}
