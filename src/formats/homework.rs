//! A `[homework.NAME]` table, or any one problem, as a [`Homework`].

use anyhow::{Context, Result, bail, ensure};

use super::{ProblemChoice, chosen_name, full_name, load, names, table_of};
use crate::config::{Config, HomeworkTable, Percentage};
use crate::problem::{Case, CasePattern, Homework, LateRule, Problem};
use crate::run::Runner;
use crate::text;

const MOST_PROBLEMS: usize = 100;

pub fn load_homework(choice: &ProblemChoice, config: &Config) -> Result<Homework> {
    let named = chosen_name(choice, config).and_then(|name| config.homework.get_key_value(&name));
    let Some((name, table)) = named else {
        let problem = load(choice, config)?;
        let (name, late) = (problem.name.clone(), late_rule_of(&problem, config));
        return Ok(Homework {
            name,
            problems: vec![problem],
            points: None,
            late,
            unchosen: vec![],
        });
    };
    ensure!(
        choice.folder.is_none() && choice.input.is_none(),
        "-d and --input are for one problem, and {name} is a homework; name one of its problems with -p"
    );
    let late = late_rule(table.late_penalty, table.late_penalty_per_day);
    let mut all: Vec<(Problem, f64)> = Vec::new();
    for (member, points) in members(name, table, config)? {
        let choice = ProblemChoice { name: Some(member.clone()), globs: vec![], ..choice.clone() };
        let mut problem = load(&choice, config).with_context(|| format!("{name}: {member}"))?;
        let is_new = all.iter().all(|(other, _)| other.name != problem.name);
        ensure!(is_new, "[homework.{name}] has two problems named {}", problem.name);
        if ![LateRule::default(), late].contains(&late_rule_of(&problem, config)) {
            problem
                .warnings
                .push(format!("its late penalty is unused; that of [homework.{name}] counts"));
        }
        problem.warnings.iter_mut().for_each(|it| *it = format!("{}: {it}", problem.name));
        all.push((problem, points));
    }
    // `--case` waits for the unit tests to be listed.
    let is_listed = all.iter().all(|(problem, _)| problem.lists_tests.is_none());
    choose(name, late, all, if is_listed { &choice.globs } else { &[] })
}

/// Finishes loading the problems whose cases only a run can list. With `afresh`, no earlier list stands.
pub fn add_homework_tests(
    homework: &mut Homework,
    choice: &ProblemChoice,
    config: &Config,
    afresh: bool,
    runner: &Runner<'_>,
) -> Result<()> {
    if homework.problems.iter().all(|problem| problem.lists_tests.is_none()) {
        return Ok(());
    }
    let globs = if homework.points.is_none() { &choice.globs[..] } else { &[] };
    for problem in &mut homework.problems {
        super::add_unit_tests(problem, globs, config, afresh, runner)?;
    }
    if let Some(points) = homework.points.take() {
        let all = homework.problems.drain(..).zip(points).collect();
        *homework = choose(&homework.name, homework.late, all, &choice.globs)?;
    }
    Ok(())
}

/// The homework of the problems in which `--case` selects something.
fn choose(
    name: &str,
    late: LateRule,
    mut all: Vec<(Problem, f64)>,
    globs: &[String],
) -> Result<Homework> {
    narrow(&mut all, globs)?;
    let (chosen, unchosen): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(problem, _)| !problem.cases.is_empty() || globs.is_empty());
    let (mut problems, points): (Vec<Problem>, _) = chosen.into_iter().unzip();
    let unchosen = Vec::from_iter(unchosen.into_iter().map(|(problem, _)| problem));
    problems[0].secrets.extend(unchosen.iter().flat_map(|problem| problem.secrets.clone()));
    Ok(Homework { name: name.to_owned(), problems, points: Some(points), late, unchosen })
}

/// What `-p` would call each problem of a homework, with its points.
pub fn members(name: &str, table: &HomeworkTable, config: &Config) -> Result<Vec<(String, f64)>> {
    let file = config.path.clone().unwrap_or_default();
    let place = |line: usize| format!("{}, line {line}: [homework.{name}]", file.display());
    let (listed, known, here) = (table.problems(), names(config), place(table.line()));
    ensure!(!known.contains(&full_name(name)), "{here} has a problem's name; rename one of them");
    ensure!(
        (1..=MOST_PROBLEMS).contains(&listed.len()),
        "{here} needs from 1 to {MOST_PROBLEMS} problems, as in problems = {{ stairs = 5 }}"
    );
    let members = listed.into_iter().map(|listed| {
        let (member, package) = (listed.name, config.base.join(listed.name));
        if known.contains(&full_name(member)) {
            return Ok((member.to_owned(), listed.points));
        }
        if package.is_file() || package.join("problem.yaml").is_file() {
            return Ok((package.display().to_string(), listed.points));
        }
        let way_out = match text::nearest(member, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("add [problems.{member}], or give the path of a package"),
        };
        bail!("{} there is no problem `{member}`; {way_out}", place(listed.line))
    });
    members.collect()
}

/// Keeps the cases that `--case` selects, by their own names or as `PROBLEM/CASE`.
fn narrow(problems: &mut [(Problem, f64)], globs: &[String]) -> Result<()> {
    let selector = |glob: &str, problem: &Problem| {
        let own = glob.strip_prefix(&format!("{}/", problem.name)).unwrap_or(glob);
        let pattern = CasePattern::of_flag(own, &problem.cases);
        let is_whole = glob.trim_end_matches('/') == problem.name;
        move |case: &Case| is_whole || pattern.selects(case)
    };
    for glob in globs {
        let matches = problems.iter().any(|(one, _)| one.cases.iter().any(selector(glob, one)));
        ensure!(matches, "--case {glob} matches no case; give PROBLEM/CASE, or a problem's name");
    }
    for (problem, _) in problems.iter_mut().filter(|_| !globs.is_empty()) {
        let selectors = Vec::from_iter(globs.iter().map(|glob| selector(glob, problem)));
        problem.cases.retain(|case| selectors.iter().any(|selects| selects(case)));
    }
    Ok(())
}

fn late_rule_of(problem: &Problem, config: &Config) -> LateRule {
    let table = table_of(&problem.name, config);
    table.map(|it| late_rule(it.late_penalty, it.late_penalty_per_day)).unwrap_or_default()
}

fn late_rule(once: Option<Percentage>, per_day: Option<Percentage>) -> LateRule {
    LateRule { once: once.unwrap_or_default().0, per_day: per_day.unwrap_or_default().0 }
}
