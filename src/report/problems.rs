//! What `problems` prints.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::explain::number;
use super::style::{BOLD, DIM};
use crate::config::Config;
use crate::formats;
use crate::problem::{Homework, Problem};
use crate::text::{self, visible, visible_lines};

pub fn list(config: &Config) -> String {
    let mut names = formats::names(config);
    names.extend(config.homework.keys().map(String::as_str));
    let width = names.iter().map(|name| name.width()).max().unwrap_or_default();
    let line = |name: &str| {
        let about = match crate::builtin::find(name).map(|builtin| builtin.about()) {
            Some(about) if about.aliases.is_empty() => about.title.to_owned(),
            Some(about) => {
                format!("{} {DIM}(also {}){DIM:#}", about.title, about.aliases.join(", "))
            }
            None if config.homework.contains_key(name) => {
                let problems = config.homework[name].problems();
                let problems = Vec::from_iter(problems.iter().map(|problem| problem.name));
                format!("a homework: {}", visible(problems.join(", ")))
            }
            None => format!(
                "{DIM}from {}{DIM:#}",
                visible(config.path.clone().unwrap_or_default().display().to_string())
            ),
        };
        format!(
            "{BOLD}{}{BOLD:#}{:padding$}  {about}\n",
            visible(name),
            "",
            padding = width - name.width()
        )
    };
    names.iter().copied().map(line).collect()
}

/// A homework's problems and points, or a problem's statement, limits and shapes.
pub fn describe(homework: &Homework) -> String {
    let mut page = match &homework.points {
        None => describe_problem(&homework.problems[0]),
        Some(points) => {
            let (name, total) = (visible(&homework.name), number(points.iter().sum()));
            let line = |(problem, points): (&Problem, &f64)| {
                format!("  {}: {} points\n", visible(&problem.name), number(*points))
            };
            let lines = String::from_iter(homework.problems.iter().zip(points).map(line));
            format!("{BOLD}{name}{BOLD:#} is a homework of {total} points:\n{lines}")
        }
    };
    for (percent, when) in
        [(homework.late.once, ""), (homework.late.per_day, " for each day begun")]
    {
        if percent > 0.0 {
            let _ = writeln!(page, "{BOLD}Late{BOLD:#}: {percent}% off what was earned{when}");
        }
    }
    page
}

fn describe_problem(problem: &Problem) -> String {
    let statement = problem.statement.as_deref().unwrap_or(&problem.name);
    let limits = problem.limits.stated;
    let time = match limits.time.filter(|_| problem.limits.timed_cases.is_empty()) {
        Some(time) => format!("{} s", time.as_secs_f64()),
        None => "a time derived from its accepted submissions".to_owned(),
    };
    let (memory, output) = (limits.memory.unwrap_or_default(), limits.output.unwrap_or_default());
    let mut page = format!(
        "{}\n\n{BOLD}Limits{BOLD:#}: {time}, {memory} of memory, {output} of output\n",
        visible_lines(statement.trim_end())
    );
    let generator = problem.generator.as_deref();
    let shapes = generator.map(|generator| generator.shapes()).unwrap_or_default();
    let width = shapes.iter().map(|(name, _)| name.len()).max();
    if let Some((sizes, width)) = generator.and_then(|generator| generator.sizes()).zip(width) {
        let (least, most, count) = (sizes.start(), sizes.end(), text::count(shapes.len(), "shape"));
        let _ = writeln!(page, "\n{BOLD}Shapes{BOLD:#}: {count}, in sizes from {least} to {most}");
        page.extend(shapes.iter().map(|(name, about)| format!("  {name:width$}  {about}\n")));
    }
    page
}
