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

pub fn describe(problem: &Problem, config: &Config) -> String {
    let statement = problem.statement.as_deref().unwrap_or(&problem.name);
    let limits = problem.limits.or(config.defaults.limits());
    let time =
        match limits.time.filter(|_| problem.limits.time.is_some() || problem.package.is_none()) {
            Some(time) => format!("{} s", time.as_secs_f64()),
            None => "a time derived from its accepted submissions".to_owned(),
        };
    let (memory, output) = (limits.memory.unwrap_or_default(), limits.output.unwrap_or_default());
    let mut page = format!(
        "{}\n\n{BOLD}Limits{BOLD:#}: {time}, {memory} of memory, {output} of output\n",
        visible_lines(statement.trim_end())
    );
    if let Some(about) = problem.builtin.map(|builtin| builtin.about()) {
        let (least, most, shapes) =
            (about.sizes.start(), about.sizes.end(), text::count(about.shapes.len(), "shape"));
        let _ = writeln!(page, "\n{BOLD}Shapes{BOLD:#}: {shapes}, in sizes from {least} to {most}");
        let width = about.shapes.iter().map(|shape| shape.name.len()).max().unwrap_or_default();
        page.extend(
            about.shapes.iter().map(|shape| format!("  {:width$}  {}\n", shape.name, shape.about)),
        );
    }
    page
}
