//! What `problems` prints.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::style::{BOLD, DIM};
use crate::config::Config;
use crate::formats::{self};
use crate::problem::Problem;
use crate::text::{self, visible, visible_lines};

pub fn list(config: &Config) -> String {
    let names = formats::names(config);
    let width = names.iter().map(|name| name.width()).max().unwrap_or_default();
    let line = |name: &str| {
        let about = match crate::builtin::find(name).map(|builtin| builtin.about()) {
            Some(about) if about.aliases.is_empty() => about.title.to_owned(),
            Some(about) => {
                format!("{} {DIM}(also {}){DIM:#}", about.title, about.aliases.join(", "))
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

pub fn describe(problem: &Problem) -> String {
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
