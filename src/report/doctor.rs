//! What `doctor` prints.

use std::fmt::Write;

use super::style::{BAD, BOLD, DIM, GOOD, WARN};
use super::terminal::block;
use crate::commands::doctor::{Diagnosis, Health};
use crate::model::SandboxLevel;
use crate::sandbox::{MAX_TASKS, Purpose};
use crate::text::visible;

pub fn page(diagnosis: &Diagnosis) -> String {
    let Diagnosis { level, parts, .. } = diagnosis;
    let mut page = format!("{BOLD}Sandbox: {level}{BOLD:#} {DIM}({parts}){DIM:#}\n");
    for (level, reason) in &diagnosis.refused {
        let _ = writeln!(page, "  {DIM}{level} does not work here: {}{DIM:#}", visible(reason));
    }
    let limits = format!(
        "limits on CPU time, wall time, memory, output, {MAX_TASKS} processes and {} of files",
        Purpose::Candidate.scratch()
    );
    let confined = [
        "programs read only themselves and their toolchain, and write only in their scratch folder",
        "no network, and no signals to other processes",
    ];
    let enforced =
        [limits.as_str(), "a clean environment and scratch folder for each case"].into_iter();
    for rule in
        enforced.chain(confined.into_iter().filter(|_| diagnosis.level != SandboxLevel::Off))
    {
        let _ = writeln!(page, "  {GOOD}ok{GOOD:#}       {rule}");
    }
    for gaps in diagnosis.gaps.chunk_by(|a, b| a.remedy == b.remedy) {
        page.extend(gaps.iter().map(|gap| format!("  {WARN}gap{WARN:#}      {}\n", gap.lack)));
        let is_chosen = diagnosis.refused.is_empty() && *level != SandboxLevel::Full;
        let remedy = if is_chosen { "leave out `--sandbox`" } else { gaps[0].remedy };
        let _ = writeln!(page, "           {DIM}remedy:{DIM:#} {remedy}");
    }
    if let Some(warning) = &diagnosis.stack_gap {
        let _ = writeln!(page, "  {WARN}warning{WARN:#}  {warning}");
    }

    page +=
        &format!("\n{BOLD}Languages{BOLD:#} {DIM}(each built and ran an empty program){DIM:#}\n");
    let width = diagnosis.languages.iter().map(|(title, _)| title.len()).max().unwrap_or_default();
    for (title, health) in &diagnosis.languages {
        let (colour, state, note) = match health {
            Health::Works(path) => (GOOD, "ok", path.display().to_string()),
            Health::Missing(reason) => (WARN, "missing", reason.clone()),
            Health::Untried => (DIM, "untried", "its table has no `empty_program`".to_owned()),
            Health::Broken(_) => (
                BAD,
                "broken",
                "if it needs more files, list them in [sandbox] `readable`".to_owned(),
            ),
        };
        let (title, note) = (visible(title), visible(note));
        let _ = writeln!(page, "  {colour}{state:8}{colour:#} {title:width$}  {note}");
        if let Health::Broken(reason) = health {
            page += &block("because", reason);
        }
    }
    let _ = writeln!(page, "\n{BOLD}Leaks and bad accesses{BOLD:#}");
    page += &match &diagnosis.leaks {
        (tool, None) => format!("  {GOOD}ok{GOOD:#}       {tool} found the line of a leak\n"),
        (tool, Some(fault)) => {
            let remedy = "a group with `leaks` needs gcc or clang, and best valgrind";
            format!(
                "  {WARN}missing{WARN:#}  {tool} does not work here; {remedy}\n{}",
                block("because", fault)
            )
        }
    };
    let cache = diagnosis.cache.as_ref().map(|path| path.display().to_string());
    let cache = cache.unwrap_or("none; set XDG_CACHE_HOME".to_owned());
    page + &format!("\n{BOLD}Build cache:{BOLD:#} {}\n", visible(cache))
}
