//! Go's rules for which files belong to a build, where they differ for files that are named to it.

use std::env::consts;

use crate::build::plan::CopyPlan;
use crate::source::SourceFile;

const SYSTEMS: [&str; 9] =
    ["linux", "darwin", "windows", "freebsd", "netbsd", "openbsd", "plan9", "solaris", "js"];

/// Leaves out the sources for other systems, and renames an entry point that Go would pass over.
pub fn fit_sources(copy: &mut CopyPlan) {
    let input = &mut copy.recipe.input;
    for file in &mut copy.files {
        if file.path != input.main {
            if input.sources.contains(&file.path) && !is_for_this_system(file) {
                input.sources.retain(|path| *path != file.path);
            }
        } else if file.name().starts_with('_') || file.stem().ends_with("_test") {
            let folder = &file.path[..file.path.len() - file.name().len()];
            input.main = format!("{folder}main-{}-.go", file.stem());
            input.sources.retain(|path| *path != file.path);
            input.sources.push(input.main.clone());
            copy.reading.notes.push(format!("{} was built as {}", file.path, input.main));
            file.path.clone_from(&input.main);
        }
    }
}

/// By an ending such as `_windows.go`, and by a `//go:build` line, whose brackets are not heeded.
fn is_for_this_system(file: &SourceFile) -> bool {
    let system = consts::OS.replace("macos", "darwin");
    let processor = consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64");
    let holds = |term: &str| {
        let term = term.trim_matches([' ', '\t', '(', ')']);
        let tag = term.trim_start_matches('!');
        let is_set =
            [&*system, &*processor, "unix", "gc"].contains(&tag) || tag.starts_with("go1.");
        is_set == (tag == term)
    };
    let (text, ending) = (file.text(), file.stem().rsplit_once('_').map(|(_, ending)| ending));
    let condition = text.lines().find_map(|line| line.strip_prefix("//go:build "));
    ending.filter(|it| SYSTEMS.contains(it)).is_none_or(holds)
        && condition.is_none_or(|it| it.split("||").any(|all| all.split("&&").all(holds)))
}
