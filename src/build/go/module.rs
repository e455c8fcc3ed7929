//! A submission's `go.mod`, as the `go` command that is installed can use it.

use std::fs;

use crate::build::plan::CopyPlan;

const MODULE_FILE: &str = "go.mod";

/// Moves the entry point's module to the top, where the build starts.
pub fn fit_module(copy: &mut CopyPlan) {
    let input = &mut copy.recipe.input;
    let folders = copy.files.iter().filter(|file| file.name() == MODULE_FILE);
    let folders = folders.map(|file| &file.path[..file.path.len() - MODULE_FILE.len()]);
    let nearest = folders.filter(|it| input.main.starts_with(it)).max_by_key(|it| it.len());
    let Some(folder) = nearest.map(str::to_owned) else { return };
    let lift = |path: &mut String| {
        path.strip_prefix(&folder).map(str::to_owned).map(|rest| *path = rest).is_some()
    };
    lift(&mut input.main);
    input.sources.retain_mut(lift);
    // A workspace names folders on its author's machine.
    copy.files.retain_mut(|file| lift(&mut file.path) && file.path != "go.work");

    let root = copy.recipe.compiler.as_ref().and_then(super::root);
    let installed = root.and_then(|root| fs::read_to_string(root.join("VERSION")).ok());
    let module = copy.files.iter_mut().find(|file| file.path == MODULE_FILE);
    let Some((module, installed)) = module.zip(installed.as_deref().and_then(minor)) else {
        return;
    };
    let (text, stated) = at_most(&module.text(), installed);
    module.bytes = text.into_bytes();
    if let Some(stated) = stated.filter(|&stated| stated > installed) {
        let note = format!("go.mod asks for Go 1.{stated}, but it was built with 1.{installed}");
        copy.reading.notes.push(note);
        copy.reading.disputable = true;
    }
}

/// The 22 of `1.22.3` or of `go1.22rc1`.
fn minor(version: &str) -> Option<u32> {
    let rest = version.trim_start().trim_start_matches("go").strip_prefix("1.")?;
    rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

/// A `go.mod` that asks for no Go after the `installed` one, and the version that it asked for.
/// `go mod init` writes its own version there, whatever the code needs, and an older Go refuses it.
fn at_most(text: &str, installed: u32) -> (String, Option<u32>) {
    let mut stated = None;
    let lines = text.lines().map(|line| match line.trim_start().split_once([' ', '\t']) {
        Some(("toolchain", _)) => "\n".to_owned(),
        Some(("go", version)) if minor(version).is_some() => {
            stated = minor(version);
            format!("go 1.{}\n", stated.unwrap_or(installed).min(installed))
        }
        _ => format!("{line}\n"),
    });
    (lines.collect(), stated)
}
